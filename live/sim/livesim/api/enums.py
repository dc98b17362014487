"""Live's enumerations. A member is an int that prints as its name."""

from __future__ import annotations

from typing import Any


class _Member(int):
    name: str

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


def enum(title: str, names: str, **numbered: int) -> Any:
    """`names` count from 0."""
    kind: Any = type(title, (_Member,), {"names": {}, "values": {}})
    for name, number in {**{name: n for n, name in enumerate(names.split())}, **numbered}.items():
        member = kind(number)
        member.name = name
        kind.names[name] = kind.values[number] = member
        setattr(kind, name, member)
    return kind


Quantization = enum(
    "Quantization",
    "q_no_q q_8_bars q_4_bars q_2_bars q_bar q_half q_half_triplet q_quarter q_quarter_triplet "
    "q_eight q_eight_triplet q_sixtenth q_sixtenth_triplet q_thirtytwoth",
)
RecordingQuantization = enum(
    "RecordingQuantization",
    "rec_q_no_q rec_q_quarter rec_q_eight rec_q_eight_triplet rec_q_eight_eight_triplet rec_q_sixtenth "
    "rec_q_sixtenth_triplet rec_q_sixtenth_sixtenth_triplet rec_q_thirtysecond",
)
ClipLaunchQuantization = enum(
    "ClipLaunchQuantization",
    "q_global q_none q_8_bars q_4_bars q_2_bars q_bar q_half q_half_triplet q_quarter q_quarter_triplet "
    "q_eighth q_eighth_triplet q_sixteenth q_sixteenth_triplet q_thirtysecond",
)
GridQuantization = enum(
    "GridQuantization",
    "no_grid g_8_bars g_4_bars g_2_bars g_bar g_half g_quarter g_eighth g_sixteenth g_thirtysecond count",
)
MapMode = enum(
    "MapMode",
    "absolute relative_signed_bit relative_binary_offset relative_two_compliment relative_signed_bit2 "
    "absolute_14_bit relative_smooth_signed_bit relative_smooth_binary_offset relative_smooth_two_compliment "
    "relative_smooth_signed_bit2",
)
FilterType = enum(
    "FilterType",
    "hotswap_off instrument_hotswap audio_effect_hotswap midi_effect_hotswap drum_pad_hotswap "
    "midi_track_devices samples count",
    disabled=-1,
)
RoutingTypeCategory = enum(
    "RoutingTypeCategory", "external rewire resampling master track parent_group_track none invalid"
)
RoutingChannelLayout = enum("RoutingChannelLayout", "midi mono stereo")
DeviceInsertMode = enum("DeviceInsertMode", "default selected_left selected_right count")
CaptureDestination = enum("CaptureDestination", "auto session arrangement")
CaptureMode = enum("CaptureMode", "all all_except_selected")
SessionRecordStatus = enum("SessionRecordStatus", "off on transition")
TimeFormat = enum("TimeFormat", "ms_time smpte_24 smpte_25 smpte_30 smpte_30_drop smpte_29")
ClipSlotPlayingState = enum("ClipSlotPlayingState", "stopped started recording")
LaunchMode = enum("LaunchMode", "trigger gate toggle repeat")
WarpMode = enum("WarpMode", "beats tones texture repitch complex rex complex_pro count")
DeviceType = enum("DeviceType", "undefined instrument audio_effect", midi_effect=4)
AutomationState = enum("AutomationState", "none playing overridden")
ParameterState = enum("ParameterState", "enabled irrelevant disabled")
Relation = enum("Relation", "ancestor equal descendant none")

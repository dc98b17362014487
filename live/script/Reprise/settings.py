"""Reads the small values that a producer can set and that are no parameter of a device.

They go by their names in Live's API, each as a number. One that this Live lacks is left out.
"""

from typing import Any, Dict, Iterable

from .values import Json, attempt, finite

Settings = Dict[str, float]

SPLIT_STEREO = 1  # Live.MixerDevice.MixerDevice.panning_modes

# By Device.class_name.
_OF_DEVICES = {
    "InstrumentVector": [
        "oscillator_1_wavetable_category",
        "oscillator_1_wavetable_index",
        "oscillator_1_effect_mode",
        "oscillator_2_wavetable_category",
        "oscillator_2_wavetable_index",
        "oscillator_2_effect_mode",
        "filter_routing",
        "mono_poly",
        "poly_voices",
        "unison_mode",
        "unison_voice_count",
    ],
    "OriginalSimpler": ["playback_mode", "slicing_playback_mode", "retrigger", "voices", "pitch_bend_range"],
    "Drift": [
        "voice_mode_index",
        "voice_count_index",
        "pitch_bend_range",
        "mod_matrix_lfo_source_index",
        "mod_matrix_filter_source_1_index",
        "mod_matrix_filter_source_2_index",
        "mod_matrix_shape_source_index",
        "mod_matrix_pitch_source_1_index",
        "mod_matrix_pitch_source_2_index",
        "mod_matrix_source_1_index",
        "mod_matrix_source_2_index",
        "mod_matrix_source_3_index",
        "mod_matrix_target_1_index",
        "mod_matrix_target_2_index",
        "mod_matrix_target_3_index",
    ],
    "Eq8": ["global_mode", "oversample"],
}
_OF_SAMPLES = ["start_marker", "end_marker", "gain", "warping", "warp_mode", "slicing_style"]
_OF_DRUM_CHAINS = ["in_note", "out_note", "choke_group"]


def _read(owner: Any, names: Iterable[str], prefix: str = "") -> Settings:
    found = {}
    for name in names:
        try:
            found[prefix + name] = finite(float(getattr(owner, name)))
        except (AttributeError, RuntimeError):
            continue
    return found


def _colour(owner: Any) -> int:
    index = owner.color_index
    return -1 if index is None else int(index)


def of_song(song: Any) -> Settings:
    return {"swing_amount": song.swing_amount, "groove_amount": song.groove_amount}


def of_scene(scene: Any) -> Settings:
    found = _read(scene, ("tempo", "time_signature_numerator", "time_signature_denominator"))
    found["color_index"] = _colour(scene)
    return found


def of_track(track: Any, mixer: Any) -> Settings:
    found = _read(mixer, ("crossfade_assign", "panning_mode"))
    found["color_index"] = _colour(track)
    controls = [] if "crossfade_assign" in found else ["crossfader"]  # only the main track has no side
    if found.get("panning_mode") == SPLIT_STEREO:
        controls += ["left_split_stereo", "right_split_stereo"]
    for name in controls:
        control = attempt(lambda name=name: getattr(mixer, name))  # type: ignore[misc]
        if control is not None and control.automation_state == 0:
            found[name] = control.value
    return found


def of_clip(clip: Any, in_session: bool) -> Settings:
    found: Settings = {"color_index": _colour(clip), "has_groove": +clip.has_groove}
    if in_session:
        found["launch_mode"] = int(clip.launch_mode)
        found["launch_quantization"] = int(clip.launch_quantization)
        found["legato"] = +clip.legato
        found["velocity_amount"] = clip.velocity_amount
    return found


def of_chain(chain: Any, drums: bool) -> Settings:
    return _read(chain, _OF_DRUM_CHAINS) if drums else {}


def of_device(device: Any, class_name: str) -> Json:
    """The fields that a device's reading gains: its settings and, for a Simpler with one sample, that file."""
    # An older Live shows the device, but none of its settings.
    if class_name not in _OF_DEVICES or not hasattr(device, _OF_DEVICES[class_name][0]):
        return {}
    found: Json = {"settings": _read(device, _OF_DEVICES[class_name])}
    sample = attempt(lambda: getattr(device, "sample", None)) if class_name == "OriginalSimpler" else None
    if sample is not None:
        found["sample"] = sample.file_path or ""
        found["settings"].update(_read(sample, _OF_SAMPLES, "sample_"))
    return found

"""Tracks of every kind, and scenes."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

from ..process import process
from .clip import Clip, Slot
from .device import Device, Strip
from .node import Node, Part, living
from .parameter import UNITY, Parameter, knob, switch

MIDI, AUDIO, GROUP, RETURN, MAIN = "midi", "audio", "group", "return", "main"


class Trigger(NamedTuple):
    slot: Slot | None  # None is the track's stop button
    due: int
    records: bool = False
    length: int | None = None


class Playing(NamedTuple):
    clip: Clip
    since: int
    song_time: float


class TrackView(Part):
    transient = ("selected_device",)

    selected_device: Device | None = None
    insert_mode: int = 0
    collapsed: bool = False

    @property
    def selected(self) -> Device | None:
        chosen = living(self.selected_device)
        return chosen if self.parent.holds(chosen) else next(iter(self.parent.devices), None)


class Mixer(Part):
    crossfade_assign: int = 1
    panning_mode: int = 0


class Track(Strip):
    owns = (*Strip.owns, "slots", "arrangement", "view", "split_panning")
    refers = ("group", "input_track", "output_track")
    transient = (
        "playing", "trigger", "follows_arrangement", "routing_ready", "rerouted", "implicit_arm", "first_data",
        "created_armed",
    )  # fmt: skip

    mixer: Mixer
    kind: str = MIDI
    # An empty name is automatic. A Set from Live brings the text that Live had chosen.
    automatic_text: str = ""
    number_offset: int = 0
    slots: tuple[Slot, ...] = ()
    arrangement: tuple[Clip, ...] = ()
    group: Track | None = None
    folded: bool = False
    frozen: bool = False
    arm: bool = False
    implicit_arm: bool = False
    monitoring: int = 1
    data: str = "{}"
    first_data: str = "{}"
    created_armed: bool = False

    input: str = "external"
    input_track: Track | None = None
    input_channel: int = 0
    output: str = "main"
    output_track: Track | None = None
    output_channel: int = 0
    routing_ready: bool = True
    rerouted: tuple[int, float] | None = None  # the tick and the time at which its input last changed

    playing: Playing | None = None
    trigger: Trigger | None = None
    follows_arrangement: bool = True

    def __init__(self, **fields: Any) -> None:
        self.volume = knob("Track Volume", UNITY, "fader")
        self.panning = knob("Track Panning", 0, "pan", -1)
        self.split_panning = (knob("Left Split Stereo", -1, "pan", -1), knob("Right Split Stereo", 1, "pan", -1))
        self.activator = switch("Speaker On")
        self.mixer = Mixer()
        self.view = TrackView()
        super().__init__(**fields)

    @property
    def label(self) -> str:
        if self.kind == MAIN:
            return self.name or ("Main" if process.quirks.version >= (12,) else "Master")
        if self.kind == RETURN:
            text = self.name or self.automatic_text or (self.devices[0].name if self.devices else "Return")
            return f"{chr(65 + _position(self, self.parent.returns))}-{text}"
        if self.name and not self.name.startswith("#"):
            return self.name
        number = str(_position(self, self.parent.tracks) + 1 + self.number_offset)
        if not self.name:
            return f"{number}-{self.automatic_text or self._text()}"
        text = self.name.lstrip("#")
        return number.zfill(len(self.name) - len(text)) + text

    @property
    def script_name(self) -> str:
        """Live shows each leading # as a digit of the track's number. What a script then reads is unknown."""
        typed = self.name.startswith("#") and self.kind != RETURN and process.quirks["hash-name-as-typed"]
        return self.name if typed else self.label

    def _text(self) -> str:
        if self.kind == MIDI:
            return self.instrument.name if self.instrument else "MIDI"
        if self.kind == GROUP:
            return "Group"
        clips = (slot.clip for slot in self.slots if slot.clip)
        return next((clip.name for clip in clips if clip.name and clip.name + "." in clip.file_path), "Audio")

    @property
    def holds_clips(self) -> bool:
        return self.kind in (MIDI, AUDIO)

    @property
    def takes_midi(self) -> bool:
        return self.kind == MIDI

    @property
    def has_audio_output(self) -> bool:
        return self.kind != MIDI or self.instrument is not None

    @property
    def records(self) -> bool:
        return self.arm or self.implicit_arm

    def groups(self) -> Iterator[Track]:
        """The groups around this track, innermost first."""
        group = living(self.group)
        while group:
            yield group
            group = living(group.group)

    @property
    def visible(self) -> bool:
        return not any(group.folded for group in self.groups())

    def family(self) -> tuple[Track, ...]:
        """This track and, for a group, everything in it."""
        if self.kind != GROUP:
            return (self,)
        return tuple(track for track in self.parent.tracks if track is self or self in track.groups())

    @property
    def muted_via_solo(self) -> bool:
        soloed = [track for track in self.parent.tracks + self.parent.returns if track.solo]
        if not soloed or self.solo or self.kind in (RETURN, MAIN):
            return False
        return not any(track in self.groups() or self in track.groups() for track in soloed)

    def check_not_frozen(self) -> None:
        if self.frozen:
            raise RuntimeError("The track is frozen")

    def set_arm(self, arm: bool) -> None:
        stuck = self.kind == AUDIO and self.arm and process.quirks["disarm-refused"]
        input_deleted = self.input == "track" and not living(self.input_track)
        if not stuck and not input_deleted:
            self.put("arm", arm)

    def awaken(self, parent: Node | None) -> None:
        if not self.pointer:
            self.first_data = self.data
        elif not self.life and process.quirks["undo-loses-data"]:
            self.data = "{}"
        elif not self.life and process.history.redoing and process.quirks["redo-restores-first-data"]:
            self.data = self.first_data
        super().awaken(parent)

    def renew(self) -> None:
        data = self.data
        super().renew()
        self.data = data


def _position(track: Track, tracks: tuple[Track, ...]) -> int:
    return tracks.index(track) if track in tracks else 0


def send(index: int) -> Parameter:
    return knob(f"Send {chr(65 + index)}", 0, "send")


class Scene(Node):
    transient = ("triggered",)

    name: str = ""
    color_index: int = 0
    tempo: float = 120.0
    tempo_enabled: bool = False
    numerator: int = 4
    denominator: int = 4
    signature_enabled: bool = False
    triggered: bool = False

    @property
    def slots(self) -> tuple[Slot, ...]:
        index = self.parent.scenes.index(self)
        return tuple(track.slots[index] for track in self.parent.tracks)

"""The Set as a whole, and what is selected in it."""

from __future__ import annotations

from typing import Any

from ..process import process
from .clip import Clip
from .node import Node, Part, living
from .parameter import UNITY, knob
from .track import MAIN, MIDI, Scene, Track

SHORTEST_LOOP = 1.0
SCALES = {
    "Major": (0, 2, 4, 5, 7, 9, 11),
    "Minor": (0, 2, 3, 5, 7, 8, 10),
    "Dorian": (0, 2, 3, 5, 7, 9, 10),
    "Mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "Lydian": (0, 2, 4, 6, 7, 9, 11),
    "Phrygian": (0, 1, 3, 5, 7, 8, 10),
    "Locrian": (0, 1, 3, 5, 6, 8, 10),
    "Whole Tone": (0, 2, 4, 6, 8, 10),
    "Half-whole Dim.": (0, 1, 3, 4, 6, 7, 9, 10),
    "Whole-half Dim.": (0, 2, 3, 5, 6, 8, 9, 11),
    "Minor Blues": (0, 3, 5, 6, 7, 10),
    "Minor Pentatonic": (0, 3, 5, 7, 10),
    "Major Pentatonic": (0, 2, 4, 7, 9),
    "Harmonic Minor": (0, 2, 3, 5, 7, 8, 11),
    "Harmonic Major": (0, 2, 4, 5, 7, 8, 11),
    "Dorian #4": (0, 2, 3, 6, 7, 9, 10),
    "Phrygian Dominant": (0, 1, 4, 5, 7, 8, 10),
    "Melodic Minor": (0, 2, 3, 5, 7, 9, 11),
}


class CuePoint(Node):
    name: str = ""
    time: float = 0.0


class Selection(Part):
    refers = ("track", "scene", "clip")

    track: Track | None = None
    scene: Scene | None = None
    clip: Clip | None = None
    draw_mode: bool = False
    follow_song: bool = False

    @property
    def selected_track(self) -> Track:
        return living(self.track) or self.parent.tracks[0]

    @property
    def selected_scene(self) -> Scene:
        return living(self.scene) or self.parent.scenes[0]

    def select(self, track: Track) -> None:
        if track is self.track or not track.life or not track.visible:
            return
        if process.quirks["arm-before-selection"]:
            self._arm_only(track)
            process.notify_midway()
        self.put("track", track)
        if process.quirks["arm-follows-selection"]:
            self._arm_only(track)
        if process.quirks["implicit-arm"]:
            for each in self.parent.tracks:
                each.put("implicit_arm", each is track and each.kind == MIDI)

    def _arm_only(self, track: Track) -> None:
        for each in self.parent.tracks:
            if track.holds_clips and each.holds_clips:
                each.set_arm(each is track and not each.frozen)

    def follow(self, track: Track) -> None:
        """Live selects what is new at once, and again later, over whatever a script selected since."""
        self.select(track)
        if not process.quirks["selection-same-tick"]:
            process.later(lambda: self.select(track), 0.6 if process.quirks["selection-late"] else 0)


class Song(Node):
    owns = ("tracks", "returns", "main", "scenes", "cue_points", "view", "tempo", "crossfader", "cue_volume")
    transient = ("transport", "launcher", "file_path", "foreign", "record_mode")

    # Those of `playback`, which the host gives a Set when it opens it.
    transport: Any
    launcher: Any

    tracks: tuple[Track, ...] = ()
    returns: tuple[Track, ...] = ()
    scenes: tuple[Scene, ...] = ()
    cue_points: tuple[CuePoint, ...] = ()
    file_path: str = ""
    foreign: bool = False  # the file is not the simulator's own, so its folder is left alone
    saves: int = 0
    data: str = "{}"

    numerator: int = 4
    denominator: int = 4
    root_note: int = 0
    scale_name: str = "Major"
    scale_mode: bool = False
    quantization: int = 4
    recording_quantization: int = 0
    start_time: float = 0.0
    loop: bool = False
    loop_start: float = 0.0
    loop_length: float = 16.0
    record_mode: bool = False
    metronome: bool = False
    overdub: bool = False
    punch_in: bool = False
    punch_out: bool = False
    nudge_up: bool = False
    nudge_down: bool = False
    automation_record: bool = False
    link: bool = False
    link_start_stop: bool = False
    tempo_follower: bool = False
    groove_amount: float = 1.0
    swing_amount: float = 0.0

    def __init__(self, **fields: Any) -> None:
        self.main = Track(kind=MAIN, output="external")
        self.view = Selection()
        self.tempo = knob("Song Tempo", 120, "bpm", 20, 999)
        self.crossfader = knob("Crossfade", 0, "pan", -1)
        self.cue_volume = knob("Preview Volume", UNITY, "fader")
        super().__init__(**fields)

    @property
    def bar(self) -> float:
        return self.numerator * 4 / self.denominator

    @property
    def loop_end(self) -> float:
        return self.loop_start + self.loop_length

    @property
    def length(self) -> float:
        """How far the Arrangement reaches, which is some way past the last thing in it."""
        return max(self.last_event, self.loop_end, 200.0, *(cue.time for cue in self.cue_points)) + 32

    @property
    def last_event(self) -> float:
        return max((clip.end_time for track in self.tracks for clip in track.arrangement), default=0.0)

"""Takes: from the first frame of a recording to its finished clip and file."""

from __future__ import annotations

import os
from contextlib import contextmanager, suppress
from typing import Iterator

from ..audio.mix import Feed, Mix, Ruler
from ..audio.project import Project
from ..audio.takefile import TakeFile, chosen_format
from ..model.beats import PULSES, pulses
from ..model.clip import Clip, Slot
from ..model.routing import POST_MIXER, TAPS
from ..model.song import Song
from ..model.track import AUDIO, Track
from ..process import process

_OPEN_ENDED = 63072000.0
_PRE_ROLL_FRAMES = 8704
_BUFFER_FRAMES = 512
_POST_ROLL_BEATS = 0.96


class Take:
    def __init__(self, track: Track, clip: Clip, began: int, length: int | None) -> None:
        self.track, self.clip, self.began = track, clip, began
        self.ends = None if length is None else began + max(1, length)
        self.file: TakeFile | None = None
        self.ruler = Ruler(began, 0, 0.0)
        self.feed = Feed(track, 0)


class Takes:
    def __init__(self, song: Song) -> None:
        self._song = song
        self._format = chosen_format()
        self._mix = Mix(song, self._format.rate)
        self._project = Project()
        self._unfinished: list[TakeFile] = []
        self._spares: dict[Track, str] = {}
        self._made = 0
        self.running: list[Take] = []  # in Session slots
        self._arranging: list[Take] = []

    def _frames_per_pulse(self) -> float:
        return self._format.rate * 60 / self._song.tempo.value / PULSES

    def new_clip(self, track: Track) -> Clip:
        self._made += 1
        end = 0.0 if process.quirks["length-grows-while-recording"] else _OPEN_ENDED
        clip = Clip(name=f"{track.label} {self._made}", is_audio=track.kind == AUDIO, recording=True)
        clip.color_index, clip.loop_end, clip.end_marker = track.color_index, end, end
        return clip

    def begin(self, slot: Slot, length: int | None) -> None:
        clip = slot.clip or self.new_clip(slot.parent)
        take = Take(slot.parent, clip, self._song.transport.elapsed, length)
        slot.clip = None  # a clip that was there while the slot waited is undone like any other
        slot.edit("clip", clip)
        self.running.append(take)
        self._start(take)

    def begin_in_arrangement(self, track: Track) -> Take:
        take = Take(track, self.new_clip(track), self._song.transport.elapsed, None)
        self._arranging.append(take)
        self._start(take)
        return take

    def _start(self, take: Take) -> None:
        take.feed.latency = self._latency(take.track)
        if take.clip.is_audio:
            with _logged():
                self._open_file(take)

    def _latency(self, track: Track) -> int:
        """How many frames late another track's signal is in a take."""
        if track.input != "track":
            return 0
        transport = self._song.transport
        buffers = int(track.monitoring != 2)
        buffers += track.input_channel % len(TAPS) != POST_MIXER and process.quirks["post-fx-late"]
        if transport.started != transport.elapsed and process.quirks["takes-start-apart"]:
            buffers += len(self.running) % 3
        return buffers * _BUFFER_FRAMES

    def _open_file(self, take: Take) -> None:
        clip, rate = take.clip, self._format.rate
        clip.file_path = self._spares.pop(take.track, "") or self._new_file(take.track)
        take.file = TakeFile(clip.file_path, self._format)
        if process.quirks["locked-takes"] and os.name != "nt":
            self._project.locks.hold(clip.file_path)
        if process.quirks["no-audio-device"]:
            take.file.append(0, 0, 2)
        elif process.quirks["pre-roll"]:
            take.file.append(0, 0, _PRE_ROLL_FRAMES)
        start = _PRE_ROLL_FRAMES / rate if take.file.frames == _PRE_ROLL_FRAMES else 0.0
        clip.sample_rate, clip.warp_markers = float(rate), ((0.0, start), (1.0, start + 60 / self._song.tempo.value))
        take.ruler = Ruler(take.began, take.file.frames, self._frames_per_pulse())

    def _new_file(self, track: Track) -> str:
        set_path = "" if self._song.foreign else self._song.file_path
        return self._project.new_file(set_path, track.label, self._format.suffix)

    def record(self, step: int) -> None:
        """Records the next `step` pulses."""
        now = self._song.transport.elapsed
        for take in self.running + self._arranging:
            if process.quirks["length-grows-while-recording"]:
                take.clip.loop_end = take.clip.end_marker = (now + step - take.began) / PULSES
            if take.file:
                if take.ruler.frames_per_pulse != self._frames_per_pulse():
                    take.ruler = Ruler(now, take.ruler.at(now), self._frames_per_pulse())
                    self._mark(take)
                left, right = self._mix.render(step, take.ruler, take.feed)
                take.file.append(left, right, take.ruler.at(now + step) - take.ruler.at(now))

    def _mark(self, take: Take) -> None:
        """Pins the beat at which the tempo changed to its place in the file."""
        beat, seconds = (take.ruler.pulse - take.began) / PULSES, take.ruler.frame / self._format.rate
        before = [marker for marker in take.clip.warp_markers[:-1] if marker[0] < beat and marker[1] < seconds]
        take.clip.warp_markers = (*before, (beat, seconds), (beat + 1, seconds + 60 / self._song.tempo.value))

    def end(self, take: Take) -> None:
        (self.running if take in self.running else self._arranging).remove(take)
        clip, file, now = take.clip, take.file, self._song.transport.elapsed
        clip.loop_end = clip.end_marker = max(now - take.began, PULSES // 1000) / PULSES
        clip.put("recording", False)
        if not file:
            return
        if process.quirks["pre-roll"] and take.ends == now:
            file.append(0, 0, round(pulses(_POST_ROLL_BEATS) * self._frames_per_pulse()))
        clip.sample_length = file.frames
        process.record.write("take", track=take.track.serial, path=clip.file_path, frames=file.frames)
        if process.quirks["late-header"]:
            self._unfinished.append(file)
            process.later(file.finish, 0.5)
        else:
            file.finish()
        with _logged():
            if process.quirks["locked-takes"] and os.name == "nt":
                file.finish()
                self._project.locks.hold(clip.file_path)
            if take.track.life and take.track.records:
                self._spares[take.track] = self._new_file(take.track)

    def drop_spares(self, everything: bool = False) -> None:
        """An armed track holds an empty file for its next take, until it is disarmed."""
        for track in [track for track in self._spares if everything or not (track.life and track.records)]:
            with suppress(OSError):
                os.remove(self._spares.pop(track))

    @contextmanager
    def collected(self, set_path: str) -> Iterator[None]:
        """Takes in the temporary project join the Set that is saved inside this block, if it succeeds."""
        clips = [node for node in self._song.walk() if isinstance(node, Clip) and not node.recording]
        paths = {clip: clip.file_path for clip in clips if self._project.is_temporary(clip.file_path)}
        for file in self._unfinished:
            file.finish()
        copies = {path: self._project.copy_in(path, set_path) for path in set(paths.values())}
        for clip, path in paths.items():
            clip.put("file_path", copies[path])
        try:
            yield
        except BaseException:
            for clip, path in paths.items():
                clip.put("file_path", path)
            raise
        self.drop_spares(everything=True)
        for path in copies:
            with _logged():
                self._project.let_go(path)

    def close(self) -> None:
        for take in self.running + self._arranging:
            self.end(take)
        for file in self._unfinished:
            file.finish()
        self.drop_spares(everything=True)
        self._project.locks.release()


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        process.log(f"Recording failed: {error}")

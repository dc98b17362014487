"""What a track records over a stretch of time. The same Set gives the same samples, however the ticks fall."""

from __future__ import annotations

import bisect
import wave
from collections import Counter
from typing import Iterator, NamedTuple

from ..model.beats import PULSES, pulses
from ..model.clip import Clip, Note, clip_position
from ..model.device import Device
from ..model.parameter import fader_db
from ..model.song import Song
from ..model.track import Track
from ..process import process
from . import effects, lanes, signal, synth
from .delay import DelayLine

_VELOCITY_SCALE = 128
_TRACK_SCALE = lanes.FULL_SCALE // synth.BIAS // _VELOCITY_SCALE
_MAX_GAIN = 32.0
_CLIPPING = synth.BIAS * _VELOCITY_SCALE // 4  # -12 dBFS, which a driven signal does not pass
_SHORTEST_DRUM = PULSES // 2


class Ruler(NamedTuple):
    """Turns elapsed pulses into the frames of a take, for as long as the tempo holds."""

    pulse: int
    frame: int
    frames_per_pulse: float

    def at(self, pulse: int) -> int:
        return self.frame + round((pulse - self.pulse) * self.frames_per_pulse + 1e-6)


class _Pass(NamedTuple):
    """Part of one run through a clip, in the clip's own pulses."""

    clip: Clip
    entry: int  # notes before this are not played in this run
    start: int
    end: int
    origin: int  # the elapsed pulse that the clip's zero falls on


class _Score(NamedTuple):
    source: tuple[Note, ...]
    starts: list[int]
    notes: list[tuple[int, int, Note]]
    longest: int


class Feed:
    """What one track records. `latency` is in frames."""

    def __init__(self, receiver: Track, latency: int) -> None:
        self.receiver, self.latency = receiver, latency
        self.revision = -1
        self.voices: list[signal.Voice] = []
        self.switches: dict[Device, bool] = {}  # of the devices on the voices' tracks
        self.lines: dict[tuple[Track, int], DelayLine] = {}

    def rewire(self, song: Song) -> bool:
        """Follows a change to the Set, and says whether it switched a device that is heard."""
        if self.revision == process.revision:
            return False
        self.revision, self.voices = process.revision, signal.Wiring(song, self.receiver).voices()
        before, self.switches = self.switches, {d: d.active for voice in self.voices for d in voice.track.devices}
        return any(before.get(device, on) != on for device, on in self.switches.items())


class Mix:
    def __init__(self, song: Song, rate: int) -> None:
        self._song, self._rate = song, rate
        self._synth = synth.Synth(rate)
        self._scores: dict[Clip, _Score] = {}

    def render(self, step: int, ruler: Ruler, feed: Feed) -> tuple[int, int]:
        """Left and right for the next `step` pulses, as lanes."""
        clicks = feed.rewire(self._song) and process.quirks["bypass-clicks"]
        now = self._song.transport.elapsed
        frames = range(ruler.at(now), ruler.at(now + step))
        left = right = lanes.FULL_SCALE // 2 if clicks and frames else 0
        ways: Counter[Track] = Counter()
        lines, feed.lines = feed.lines, {}
        for voice in feed.voices:
            ways[voice.track] += 1
            key = (voice.track, ways[voice.track])
            block = self._played(voice, step, ruler, frames)
            copies, line = [(block, 1.0)], lines.get(key)
            if feed.latency or voice.response is not effects.DRY:
                line = feed.lines[key] = line or DelayLine(self._rate, feed.latency)
                copies = line.passed(block, len(frames), voice.response)
            elif line and process.quirks["bypass-keeps-tail"]:
                feed.lines[key] = line
                copies += line.passed(0, len(frames), line.response)
            for copy, gain in copies:
                left += copy * round(min(voice.left, _MAX_GAIN) * gain * _TRACK_SCALE)
                right += copy * round(min(voice.right, _MAX_GAIN) * gain * _TRACK_SCALE)
        return left, right

    def _played(self, voice: signal.Voice, step: int, ruler: Ruler, frames: range) -> int:
        block = 0
        for each in self._passes(voice.track, step):
            block += self._notes(each, voice.tone, ruler, frames) if voice.tone else self._file(each, ruler, frames)
        if block and voice.drive > 1:
            return lanes.clipped(block, len(frames), round(_CLIPPING / voice.drive))
        return block

    def _passes(self, track: Track, step: int) -> Iterator[_Pass]:
        now, position = self._song.transport.elapsed, self._song.transport.position
        spans = [(track.playing.clip, track.playing.since, now, now + step)] if track.playing else []
        for clip in track.arrangement if track.follows_arrangement else ():
            since, until = pulses(clip.start_time) - position + now, pulses(clip.end_time) - position + now
            if since < now + step and until > now:
                spans.append((clip, since, max(now, since), min(now + step, until)))
        for clip, since, start, end in spans:
            while start < end and not clip.muted and not clip.recording:
                at = clip_position(clip, start - since)
                if at is None:
                    break
                first_run = at == pulses(clip.start_marker) + start - since
                length = min(end - start, pulses(clip.loop_end) - at)
                yield _Pass(
                    clip, pulses(clip.start_marker if first_run else clip.loop_start), at, at + length, start - at
                )
                start += length

    def _score(self, clip: Clip) -> _Score:
        score = self._scores.get(clip)
        if score is None or score.source is not clip.notes:
            notes = sorted((pulses(note.start), pulses(note.duration), note) for note in clip.notes if not note.mute)
            longest = max([_SHORTEST_DRUM, *(duration for _, duration, _ in notes)])
            score = self._scores[clip] = _Score(clip.notes, [start for start, _, _ in notes], notes, longest)
        return score

    def _notes(self, run: _Pass, tone: synth.Tone, ruler: Ruler, frames: range) -> int:
        score, loop_end, block = self._score(run.clip), pulses(run.clip.loop_end), 0
        first = bisect.bisect_left(score.starts, max(run.entry, run.start - score.longest))
        for start, written, note in score.notes[first : bisect.bisect_left(score.starts, run.end)]:
            duration = min(_SHORTEST_DRUM if tone.drums else written, loop_end - start)
            if start + duration > run.start:
                sound = self._synth.note(tone, note.pitch, int(duration * ruler.frames_per_pulse) - 2)
                offset = frames.start - ruler.at(run.origin + start)
                heard = sound[max(0, offset) * lanes.BYTES : max(0, offset + len(frames)) * lanes.BYTES]
                block += lanes.signed(heard, synth.BIAS) * round(note.velocity) << max(0, -offset) * lanes.BITS
        return block

    def _file(self, run: _Pass, ruler: Ruler, frames: range) -> int:
        """The left channel of an integer WAV at the device's rate, not stretched. Any other file is silent."""
        clip, first, last = run.clip, ruler.at(run.origin + run.start), ruler.at(run.origin + run.end)
        seconds = clip.seconds_at(run.entry / PULSES) if clip.warping else run.entry / PULSES
        try:
            with wave.open(clip.file_path) as sound:
                width, stride = sound.getsampwidth(), sound.getsampwidth() * sound.getnchannels()
                if width < 2 or sound.getframerate() != self._rate:
                    return 0
                sound.setpos(round(seconds * self._rate) + first - ruler.at(run.origin + run.entry))
                data = sound.readframes(last - first)
        except (OSError, EOFError, wave.Error):
            return 0
        count = len(data) // stride
        spread = bytearray(count * lanes.BYTES)
        for byte in (1, 2):
            spread[byte :: lanes.BYTES] = data[width - 3 + byte : count * stride : stride]
        bias = lanes.ones(count) * synth.BIAS
        gain = round(_VELOCITY_SCALE * 10 ** ((fader_db(clip.gain) + 18) / 20))
        return ((int.from_bytes(spread, "little") ^ bias) - bias) * gain << (first - frames.start) * lanes.BITS

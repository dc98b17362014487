"""Session view: slots that are fired, wait for their boundary, then play or record."""

from __future__ import annotations

from ..model.beats import LONGEST_BEATS, PULSES, pulses
from ..model.clip import Clip, Slot, clip_position
from ..model.song import Song
from ..model.track import GROUP, Playing, Scene, Track, Trigger
from ..process import process
from .arranging import ArrangementRecorder
from .automation import Follower
from .takes import Take, Takes


class Launcher:
    def __init__(self, song: Song) -> None:
        self._song = song
        self._active: list[Track] = []
        self._scene: tuple[Scene, int] | None = None
        self.takes = Takes(song)
        self._arrangement = ArrangementRecorder(song, self.takes)
        self._automation = Follower(song)

    @property
    def record_status(self) -> int:
        if any(track.trigger and track.trigger.records for track in self._active):
            return 2
        return 1 if self.takes.running else 0

    def fire(self, slot: Slot, beats: float | None = None, quantization: int | None = None) -> None:
        track = slot.parent
        if not slot.life:
            return
        if track.kind == GROUP:
            for member in track.family()[1:]:
                self._fire_one(member.slots[slot.index], quantization, may_record=False)
            return
        self._fire_one(slot, quantization, beats)
        if track.trigger and track.trigger.records and process.quirks["armed-tracks-record"]:
            for other in self._song.tracks:
                if other is not track and other.records and not other.slots[slot.index].clip:
                    self._fire_one(other.slots[slot.index], quantization)

    def fire_scene(self, scene: Scene) -> None:
        if scene.life:
            scene.put("triggered", True)
            if not self._song.transport.playing:
                self._song.transport.start()
            for slot in scene.slots:
                self._fire_one(slot, None, may_record=process.quirks["scene-records-armed"])
            self._scene = (scene, self._song.transport.boundary(self._song.quantization))

    def _fire_one(
        self, slot: Slot, quantization: int | None, beats: float | None = None, may_record: bool = True
    ) -> None:
        track, transport = slot.parent, self._song.transport
        records = may_record and not slot.clip and track.records
        if not track.holds_clips or not (slot.clip or records or slot.has_stop_button):
            return
        if (slot.clip or records) and not transport.playing:
            transport.start()
            if records and process.quirks["count-in"]:
                transport.counting_in_until = transport.elapsed + pulses(self._song.bar)
        if quantization is None:
            own = slot.clip.launch_quantization if slot.clip else 0
            quantization = own - 1 if own else self._song.quantization
        due = max(transport.boundary(quantization), transport.counting_in_until if transport.counting_in else 0)
        self._trigger(track, Trigger(slot, due, records, None if beats is None else pulses(beats)))
        if records and process.quirks["clip-while-triggered"]:
            slot.put("clip", self.takes.new_clip(track))

    def stop(self, track: Track, quantized: bool = True) -> None:
        due = self._song.transport.boundary(self._song.quantization if quantized else 0)
        for member in track.family() if track.life else ():
            if member.playing or member.trigger:
                self._trigger(member, Trigger(None, due))

    def _trigger(self, track: Track, trigger: Trigger | None) -> None:
        old = track.trigger
        if old and old.records and old.slot and old.slot.clip and old.slot.clip.recording:
            old.slot.put("clip", None)
        track.trigger = trigger
        process.revision += 1
        if track not in self._active:
            self._active.append(track)

    def record_armed_tracks(self, beats: float | None) -> None:
        first = self._song.scenes.index(self._song.view.selected_scene)
        for track in self._song.tracks:
            slot = next((slot for slot in track.slots[first:] if not slot.clip), None)
            if slot and track.records:
                self._fire_one(slot, None, beats)

    def end_recordings(self) -> None:
        for track in self._active:
            if track.trigger and track.trigger.records:
                self._trigger(track, None)
        for take in list(self.takes.running):
            self._end(take)

    def halt(self) -> None:
        """The transport has stopped. Clips stay launched, and sound again when it starts."""
        self.end_recordings()
        self._arrangement.settle()
        for track in self._active:
            self._trigger(track, None)
            if process.quirks["stop-ends-clips"]:
                self._play(track, None)
        self._end_scene_wait()

    def rewind(self) -> None:
        for track in self._active:
            if track.playing and not track.playing.clip.recording and not track.follows_arrangement:
                self._play(track, track.playing.clip)

    def skip(self, track: Track, beats: float) -> None:
        if track.playing and not track.playing.clip.recording and abs(beats) <= LONGEST_BEATS:
            track.playing = track.playing._replace(since=track.playing.since - pulses(beats))

    def stop_all(self, quantized: bool) -> None:
        for track in self._song.tracks:
            self.stop(track, quantized)

    def back_to_arrangement(self, tracks: tuple[Track, ...]) -> None:
        for track in tracks:
            self.stop(track, quantized=False)
            track.put("follows_arrangement", True)

    def until_next_event(self) -> int | None:
        times = [track.trigger.due for track in self._active if track.trigger]
        times += [take.ends for take in self.takes.running if take.ends is not None]
        times += [self._scene[1]] if self._scene else []
        return min(times) - self._song.transport.elapsed if times else None

    def settle(self) -> None:
        """Does what is due now."""
        now = self._song.transport.elapsed
        for take in list(self.takes.running):
            if take.ends == now or not take.clip.life or not take.track.records:
                self._end(take)
        for track in list(self._active):
            if track.trigger and (track.trigger.due <= now or process.quirks["no-audio-device"]):
                self._launch(track, track.trigger)
            playing = track.playing
            if playing and not (playing.clip.life and self._still_plays(playing, now)):
                self._play(track, None)
            if not track.playing and not track.trigger:
                self._active.remove(track)
        if self._scene and self._scene[1] <= now:
            scene = self._scene[0]
            if scene.tempo_enabled:
                self._song.tempo.put("value", scene.tempo)
            if scene.signature_enabled:
                self._song.put("numerator", scene.numerator)
                self._song.put("denominator", scene.denominator)
            self._end_scene_wait()
        self._arrangement.settle()
        self._automation.follow()

    @staticmethod
    def _still_plays(playing: Playing, now: int) -> bool:
        clip = playing.clip
        return clip.looping or clip.recording or clip_position(clip, now - playing.since) is not None

    def _end_scene_wait(self) -> None:
        if self._scene:
            self._scene[0].put("triggered", False)
            self._scene = None

    def _launch(self, track: Track, trigger: Trigger) -> None:
        for take in [take for take in self.takes.running if take.track is track]:
            self._end(take)
        slot = trigger.slot if trigger.slot and trigger.slot.life else None
        if trigger.records and slot and track.records and (not slot.clip or slot.clip.recording):
            track.trigger = None
            self.takes.begin(slot, trigger.length)
        self._trigger(track, None)
        self._play(track, slot.clip if slot else None)
        if slot:
            track.follows_arrangement = False  # an empty slot's stop button stops the Arrangement's clips too

    def _end(self, take: Take) -> None:
        self.takes.end(take)
        self._play(take.track, take.clip if take.clip.life else None)

    def _play(self, track: Track, clip: Clip | None) -> None:
        transport = self._song.transport
        track.playing = Playing(clip, transport.elapsed, transport.position / PULSES) if clip else None
        track.follows_arrangement = track.follows_arrangement and clip is None
        process.revision += 1

import random
from contextlib import suppress

from livesim import producer

from .bench import Bench
from .test_sets import everything


class RandomWork(Bench):
    def action(self, chance):
        song, pick = self.song, chance.choice
        track, index = pick(song.tracks), chance.randrange(len(song.tracks))
        slot, scene = pick(track.clip_slots[:3]), chance.randrange(len(song.scenes))
        sound = pick(self.item("sounds", "Bass").children).name
        return pick(
            [
                lambda: song.create_audio_track(index),
                lambda: song.create_midi_track(),
                lambda: song.duplicate_track(index),
                lambda: song.delete_track(index),
                lambda: song.duplicate_scene(scene),
                lambda: song.delete_scene(scene),
                lambda: song.capture_and_insert_scene(),
                lambda: song.create_return_track(),
                lambda: song.delete_return_track(0),
                lambda: producer.group(track),
                lambda: producer.move_track(track, 0),
                lambda: self.load(track, "sounds", "Bass", sound),
                lambda: track.delete_device(0),
                lambda: track.duplicate_clip_to_arrangement(slot.clip, index) if slot.has_clip else None,
                lambda: setattr(track, pick(["arm", "solo", "mute"]), chance.random() < 0.6),
                lambda: setattr(track, "input_routing_type", pick(track.available_input_routing_types[:3])),
                lambda: setattr(track, "output_routing_type", pick(track.available_output_routing_types)),
                lambda: setattr(song, "tempo", chance.uniform(300, 999)),
                lambda: self.recorder().clip_slots[0].fire(record_length=2, launch_quantization=0),
                slot.fire,
                slot.delete_clip,
                song.scenes[scene].fire,
                song.stop_playing,
                song.undo,
                song.redo,
            ]
        )

    def test_any_work_leaves_a_set_that_saves_opens_and_undoes(self):
        odd = ("late-load", "clip-while-triggered", "moved-track-is-new", "pre-roll")
        for seed, (quirks, kind) in enumerate([((), "json"), (odd, "als"), ((), "als")]):
            chance = random.Random(seed)
            self.start(*quirks, record=self.path("record"))
            self.song.add_visible_tracks_listener(self.names)
            for _ in range(150):
                # Live may refuse an action. What must not fail is the tick.
                with suppress(RuntimeError, IndexError, ValueError, self.Live.Base.LimitationError):
                    self.action(chance)()
                self.live.tick(chance.randrange(4))
                if chance.random() < 0.02:
                    self.live.host.save(self.path(f"song{seed}.{kind}"))
            self.song.stop_playing()
            self.live.advance(0.5)
            self.live.host.save(self.path(f"song{seed}.{kind}"))
            names = self.names()
            while self.song.can_undo:
                self.song.undo()
            self.assertEqual(self.names(), ["Drums", "Bass", "Chords"], seed)
            self.live.host.open(self.path(f"song{seed}.{kind}"))
            self.assertEqual([track["name"] for track in everything(self.song)["tracks"]], names, seed)

from livesim import producer
from livesim.stepped import Crashed

from .bench import Bench


class Writing(Bench):
    def arrange(self, time=0):
        return self.bass.duplicate_clip_to_arrangement(self.bass.clip_slots[0].clip, time)

    def test_an_arrangement_write_moves_the_playhead_and_may_lose_a_tail(self):
        self.start("arrangement-write-loses-tail")
        self.arrange()
        self.bass.create_midi_clip(2, 2)
        self.live.tick()
        self.assertEqual([(c.start_time, c.end_time) for c in self.bass.arrangement_clips], [(0, 2), (2, 4)])
        self.assertEqual(self.song.current_song_time, 2)

    def test_an_arrangement_clip_copied_onto_another_crashes(self):
        clip = self.arrange()
        self.bass.duplicate_clip_to_arrangement(clip, 8)
        self.assertRaises(Crashed, self.bass.duplicate_clip_to_arrangement, clip, 15)

    def test_a_session_clips_envelopes_overwrite_the_lanes_or_vanish(self):
        for quirks, value in (((), 0.5), (("arranged-envelopes-vanish",), -1)):
            self.start(*quirks)
            pan = self.bass.mixer_device.panning
            producer.automate(pan, points=[(0, -1)])
            producer.draw_envelope(self.bass.clip_slots[0].clip, pan, [(0, 0.5)])
            self.assertFalse(self.arrange(8).has_envelopes)
            for time, want in ((10, value), (17, -1)):
                self.song.current_song_time = time
                self.live.tick()
                self.assertEqual(pan.value, want)

    def test_copying_to_a_slot_overwrites_it(self):
        self.bass.duplicate_clip_slot(0)
        self.assertEqual(self.bass.clip_slots[1].clip.name, "Verse Bass")

    def test_a_new_scene_is_selected_and_has_the_tempo_of_the_one_above(self):
        self.song.scenes[1].tempo = 90
        scene = self.song.create_scene(2)
        self.assertEqual([scene.name, scene.tempo, self.song.view.selected_scene], ["", 90, scene])

    def test_live_12_0_makes_no_audio_clips_and_returns_no_midi_clip(self):
        for quirk, offered in (("live-12-0", False), ("live-11", True)):
            self.start(quirk)
            slot = self.bass.clip_slots[2]
            self.assertEqual([hasattr(each, "create_audio_clip") for each in (slot, self.bass)], [offered] * 2)
            self.assertEqual([slot.create_clip(4) is not None, slot.has_clip], [offered, True])

    def test_an_import_may_be_unwarped(self):
        path = self.record().file_path
        producer.set_quirk("audio-imports-unwarped")
        clip = self.song.tracks[-1].clip_slots[1].create_audio_clip(path)
        self.assertEqual([clip.warping, clip.length], [False, 0.2])

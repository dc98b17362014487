from livesim import producer

from .bench import Bench


class Automation(Bench):
    @property
    def pan(self):
        return self.bass.mixer_device.panning

    def test_a_lane_moves_its_parameter_as_the_song_plays(self):
        producer.automate(self.pan, points=[(0, 0), (4, 1)])
        self.song.start_playing()
        self.live.advance(1.01)
        self.assertAlmostEqual(self.pan.value, 0.5, 2)

    def test_a_write_overrides_a_lane_until_it_is_enabled_again_a_tick_later(self):
        activator = self.bass.mixer_device.track_activator
        producer.automate(activator)
        self.bass.mute = True
        self.live.tick()
        activator.re_enable_automation()
        self.assertEqual(
            [activator.automation_state, self.bass.mute, self.song.re_enable_automation_enabled], [2, 1, 1]
        )
        self.live.tick()
        self.assertEqual([activator.automation_state, self.bass.mute], [1, False])

    def test_the_song_discards_every_override(self):
        both = [self.pan, self.track("Drums").mixer_device.panning]
        for pan in both:
            producer.automate(pan)
            pan.value = 1
        self.live.tick()
        self.song.re_enable_automation()
        self.live.tick()
        self.assertEqual([(pan.automation_state, pan.value) for pan in both], [(1, 0), (1, 0)])

    def test_a_write_that_overrides_nothing_lasts_until_the_song_plays(self):
        self.start("writes-keep-automation")
        producer.automate(self.pan)
        self.pan.value = 1
        self.live.tick()
        self.assertEqual([self.pan.automation_state, self.pan.value], [1, 1])
        self.song.start_playing()
        self.live.tick()
        self.assertEqual(self.pan.value, 0)

    def test_a_lane_is_hidden_until_its_track_is_back_in_the_arrangement(self):
        producer.automate(self.pan)
        for action, state in (
            (self.bass.clip_slots[0].fire, 0),
            (lambda: self.bass.stop_all_clips(False), 0),
            (lambda: setattr(self.song, "back_to_arranger", False), 1),
        ):
            action()
            self.live.tick()
            self.assertEqual(self.pan.automation_state, state)

    def test_an_envelope_flags_and_moves_a_parameter_only_while_its_clip_plays(self):
        clip = self.bass.clip_slots[0].clip
        producer.draw_envelope(clip, self.pan, [(0, 0.5)])
        self.assertEqual([self.pan.automation_state, self.pan.value], [0, 0])
        clip.fire()
        self.live.tick()
        self.song.duplicate_track(1)
        self.assertEqual([self.pan.automation_state, self.song.tracks[2].mixer_device.panning.automation_state], [1, 0])
        self.bass.stop_all_clips(False)
        self.live.tick()
        self.assertEqual([self.pan.automation_state, self.pan.value], [0, 0.5])

    def test_writes_become_automation_while_live_records_it(self):
        for armed, state in ((False, 0), (True, 1)):
            self.start()
            self.song.session_automation_record, self.song.record_mode = armed, True
            self.live.advance(0.5)
            self.bass.mute = True
            self.song.stop_playing()
            self.song.current_song_time = 0
            self.live.tick()
            self.assertEqual(
                [self.bass.mixer_device.track_activator.automation_state, self.bass.mute], [state, not armed]
            )

    def test_only_a_session_clips_own_automation_can_be_read(self):
        clip, other = (slot.clip for slot in self.bass.clip_slots[:2])
        clip.create_automation_envelope(self.pan).insert_step(1, 1, 0.5)
        self.assertEqual(
            [clip.automation_envelope(self.pan).value_at_time(t) for t in (0, 1, 1.5, 2)], [0, 0.5, 0.5, 0]
        )
        self.assertIsNone(self.bass.duplicate_clip_to_arrangement(clip, 0).automation_envelope(self.pan))
        producer.draw_envelope(other)
        self.assertEqual([other.has_envelopes, len(other.automation_envelopes)], [True, 0])

    def test_an_envelope_goes_with_its_device(self):
        clip = self.bass.clip_slots[0].clip
        producer.draw_envelope(clip, self.bass.devices[0].parameters[2])
        self.load(self.bass, "sounds", "Bass", "Acid Bass.adv")
        self.assertTrue(clip.has_envelopes)
        self.load(self.bass, "sounds", "Bass", "Warm Bass.adv")
        self.assertFalse(clip.has_envelopes)

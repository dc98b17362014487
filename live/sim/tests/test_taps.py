import math

from livesim import producer
from livesim.stepped import Crashed

from .bench import Bench, level, samples

PRE_FX, POST_FX, POST_MIXER = range(3)


class Listening(Bench):
    def listener(self, source, tap=None):
        track = self.song.create_audio_track(-1)
        self.live.tick()
        routes = track.available_input_routing_types
        track.input_routing_type = next(route for route in routes if route.attached_object == source)
        track.arm, track.current_monitoring_state = True, 2
        if tap is not None:
            self.live.tick()
            track.input_routing_channel = track.available_input_routing_channels[tap]
        return track

    def takes(self, source, *listeners, channel=0):
        self.song.tempo, self.song.is_playing = 600, False
        self.live.tick()
        source.clip_slots[0].fire()
        slots = [next(slot for slot in track.clip_slots if not slot.has_clip) for track in listeners]
        for slot in slots:
            slot.fire(record_length=2)
        self.live.advance(0.25)
        return [samples(slot.clip.file_path, channel) for slot in slots]


class Taps(Listening):
    def test_each_tap_hears_only_what_comes_before_it(self):
        self.bass.insert_device("Utility").parameters[1].value = -6
        self.bass.devices[1].parameters[0].value = 0
        self.bass.mixer_device.volume.value, self.bass.mixer_device.panning.value = 0.7, -1
        pre, post, mixed = map(level, self.takes(self.bass, *(self.listener(self.bass, tap) for tap in range(3))))
        self.assertAlmostEqual(post - pre, -6, delta=0.5)
        self.assertAlmostEqual(mixed - post, -6 + 3.01, delta=0.05)

    def test_a_mute_or_a_solo_elsewhere_spares_post_fx_unless_a_quirk_says_not(self):
        for quirk, track, field in (("muted-post-fx-silent", 1, "mute"), ("solo-silences-post-fx", 0, "solo")):
            for quirks in ((), (quirk,)):
                self.start(*quirks)
                setattr(self.song.tracks[track], field, True)
                takes = self.takes(self.bass, self.listener(self.bass, POST_FX), self.listener(self.bass, POST_MIXER))
                self.assertEqual([level(take) > -40 for take in takes], [not quirks, False])

    def test_takes_fired_together_match_to_the_frame_but_for_latency(self):
        for quirks, monitoring, late in (((), 2, 0), ((), 1, 512), (("post-fx-late",), 2, 512)):
            self.start(*quirks)
            post_fx = self.listener(self.bass, POST_FX)
            post_fx.current_monitoring_state = monitoring
            first, second = self.takes(self.bass, post_fx, self.listener(self.bass))
            self.assertGreater(level(first), -40)
            self.assertLessEqual(max(abs(a - b) for a, b in zip(first[late:], second)), 1)

    def test_a_listener_that_monitors_doubles_its_source_in_the_mix(self):
        listener, recorder = self.listener(self.bass, POST_FX), self.recorder()
        (alone,) = self.takes(self.bass, recorder)
        listener.current_monitoring_state = 1
        (doubled,) = self.takes(self.bass, recorder)
        self.assertAlmostEqual(level(doubled) - level(alone), 6.02, 1)

    def test_a_group_is_heard_unless_it_is_not_offered(self):
        group = producer.group("Bass")
        self.assertGreater(level(self.takes(self.bass, self.listener(group, POST_FX))[0]), -40)
        producer.set_quirk("groups-are-no-inputs")
        self.assertRaises(StopIteration, self.listener, group)

    def test_a_racks_chains_add_channels_after_the_tracks_three(self):
        listener = self.listener(self.track("Drums"))
        self.live.tick()
        names = [each.display_name for each in listener.available_input_routing_channels]
        self.assertEqual(names[:4], ["Pre FX", "Post FX", "Post Mixer", "Tape Kit | Kick | Pre FX"])

    def test_how_long_listing_channels_crashes_is_a_quirk(self):
        for quirk, seconds, crashes in (
            ("channel-list-safe", 0, False),
            ("channel-list-crashes-longer", 0.3, True),
            ("channel-list-crashes-longer", 0.5, False),
            ("channel-list-always-crashes", 1, True),
        ):
            self.start(quirk)
            listener = self.listener(self.bass)
            self.live.advance(seconds)
            if crashes:
                self.assertRaises(Crashed, getattr, listener, "available_input_routing_channels")
            else:
                self.assertEqual(len(listener.available_input_routing_channels), 3)


class Effects(Listening):
    def test_every_effect_is_heard_on_midi_and_audio_tracks_until_it_is_switched_off(self):
        voice = self.record().canonical_parent.canonical_parent
        for track in (self.bass, voice):
            listener = self.listener(track, POST_FX)
            (dry,) = self.takes(track, listener)
            for path in (
                ("audio_effects", "Reverb", "Small Room.adv"),
                ("audio_effects", "Auto Filter", "Dull.adv"),
                ("user_library", "Presets", "Audio Effects", "Crunch.adv"),
            ):
                self.load(track, *path)
                effect = track.view.selected_device
                (wet,) = self.takes(track, listener)
                self.assertGreater(level([a - b for a, b in zip(wet, dry)]), level(dry) - 30, path)
                self.assertTrue(math.isfinite(level(wet)))
                effect.parameters[0].value = 0
                self.assertEqual(self.takes(track, listener), [dry])

    def test_switching_an_effect_off_may_click_or_leave_its_tail(self):
        ends = {}
        for quirks in ((), ("bypass-clicks",), ("bypass-keeps-tail",)):
            self.start(*quirks)
            reverb, slot = self.bass.insert_device("Reverb"), self.listener(self.bass, POST_FX).clip_slots[0]
            self.bass.clip_slots[0].fire()
            slot.fire(record_length=0.5)
            self.live.advance(0.1)
            reverb.parameters[0].value = 0
            self.live.advance(0.2)
            ends[quirks] = samples(slot.clip.file_path)
        changed = [sum(a != b for a, b in zip(ends[()], take)) for take in ends.values()]
        self.assertEqual([changed[1], changed[2] > 1000], [1, True])

    def test_an_effect_lands_after_the_selection_or_at_the_end(self):
        for quirks, index in (((), 1), (("effects-load-at-end",), 2)):
            self.start(*quirks)
            self.load(self.bass, "audio_effects", "Reverb")
            self.assertEqual(self.bass.devices[index].name, "Reverb")

    def test_beside_the_selection_is_inside_its_rack(self):
        drums = self.track("Drums")
        chain = drums.devices[0].chains[0]
        for mode, counts in ((2, [1, 2]), (0, [2, 2])):
            self.song.view.select_device(chain.devices[0])
            drums.view.device_insert_mode = mode
            self.load(drums, "audio_effects", "Reverb")
            self.assertEqual([len(drums.devices), len(chain.devices)], counts)

    def test_a_sidechain_keeps_listening_to_the_original(self):
        compressor = self.bass.insert_device("Compressor")
        compressor.input_routing_type = compressor.available_input_routing_types[0]
        self.song.duplicate_track(1)
        self.song.duplicate_track(0)
        sources = [track.devices[2].input_routing_type.attached_object for track in self.song.tracks[2:4]]
        self.assertEqual(sources, [self.song.tracks[0]] * 2)
        self.assertFalse(hasattr(self.bass.insert_device("Glue Compressor"), "input_routing_type"))

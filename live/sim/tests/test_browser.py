from livesim import producer
from livesim.stepped import Crashed

from .bench import Bench

PLUGINS = ("plugins", "VST3", "Example Audio")


def walk(item, path=()):
    yield path, item
    for child in item.children:
        yield from walk(child, (*path, child.name))


class Loading(Bench):
    def devices(self, track):
        return [device.name for device in track.devices]

    def test_everything_named_bass_loads_as_an_instrument(self):
        roots = [self.item(root) for root in ("sounds", "instruments", "drums", "plugins", "user_library", "packs")]
        found = [item for root in roots for path, item in walk(root) if "bass" in "/".join(path).lower()]
        loaded = set()
        for item in (item for item in found if item.is_loadable):
            self.application.browser.load_item(item)
            self.assertEqual(self.devices(self.bass), [item.name.split(".")[0], "Auto Filter"])
            loaded.add(item.name)
        self.assertGreaterEqual(len(loaded), 5)

    def test_a_preset_of_the_same_class_keeps_the_device(self):
        device = self.bass.devices[0]
        parameter, before = device.parameters[2], device.parameters[2].value
        self.load(self.bass, "sounds", "Bass", "Acid Bass.adv")
        self.assertEqual(device.name, "Acid Bass")
        self.assertNotEqual(parameter.value, before)
        self.song.undo()
        self.assertEqual([device, self.bass.devices[0].name], [None, "Round Bass"])

    def test_a_hotswap_target_redirects_the_load_and_filters_the_tree(self):
        browser = self.application.browser
        self.assertRaises(RuntimeError, setattr, browser, "hotswap_target", None)
        browser.hotswap_target = self.track("Chords").devices[0]
        self.assertEqual(len(browser.audio_effects.children), 0)
        self.load(self.bass, "sounds", "Bass", "Warm Bass.adv")
        self.assertEqual([self.devices(self.track("Chords")), self.bass.devices[0].name], [["Warm Bass"], "Round Bass"])

    def test_some_loads_make_a_track(self):
        self.load(self.song.create_audio_track(-1), "instruments", "Operator")
        self.load(self.bass, "clips", "Four Kicks.alc")
        self.assertEqual(self.names(), ["Drums", "Bass", "3-MIDI", "Chords", "5-Audio", "6-Operator"])

    def test_the_first_device_arms_its_track_alone(self):
        self.bass.arm = True
        track = self.song.create_midi_track(-1)
        self.load(track, "samples", "Rim Shot.wav")
        self.assertEqual([track.devices[0].class_name, track.arm, self.bass.arm], ["OriginalSimpler", True, False])

    def test_a_failed_load_changes_nothing_and_says_nothing(self):
        self.load(self.bass, *PLUGINS, "Broken Synth")
        producer.freeze("Bass")
        self.load(self.bass, *PLUGINS, "Nebula")
        self.assertEqual(self.devices(self.bass), ["Round Bass", "Auto Filter"])

    def test_a_late_load_goes_to_the_track_selected_at_the_call(self):
        self.start("late-load")
        self.load(self.bass, *PLUGINS, "Nebula")
        self.song.view.selected_track = self.song.tracks[0]
        self.assertEqual(self.bass.devices[0].name, "Round Bass")
        self.live.advance(0.4)
        self.assertEqual([self.bass.devices[0].name, len(self.bass.devices[0].parameters)], ["Nebula", 1])

    def test_a_plug_in_formats_only_its_current_value(self):
        self.load(self.bass, *PLUGINS, "Monolith Bass")
        parameter = self.bass.devices[0].parameters[1]
        self.assertEqual(parameter.str_for_value(parameter.value), "0.50")
        self.assertRaises(Crashed, parameter.str_for_value, parameter.max)

    def test_the_same_plug_in_is_reset_or_left_as_it_is(self):
        for quirks, name in (((), "Monolith Bass"), (("same-plugin-ignored",), "Mine")):
            self.start(*quirks)
            self.load(self.bass, *PLUGINS, "Monolith Bass")
            self.bass.devices[0].name = "Mine"
            self.load(self.bass, *PLUGINS, "Monolith Bass")
            self.assertEqual(self.bass.devices[0].name, name)

    def test_a_max_device_can_show_its_parameters_late(self):
        self.start("late-max-parameters")
        self.load(self.bass, "user_library", "Presets", "Instruments", "Patchwork.amxd")
        self.live.advance(1)
        self.song.duplicate_track(1)
        for counts in ([1, 1], [13, 1], [13, 13]):
            self.assertEqual([len(track.devices[0].parameters) for track in self.song.tracks[1:3]], counts)
            self.live.advance(1.1)

    def test_insert_device_takes_exact_names_and_one_instrument(self):
        self.assertRaises(ValueError, self.bass.insert_device, "reverb")
        self.assertRaises(RuntimeError, self.bass.insert_device, "Operator")
        self.bass.insert_device("Arpeggiator")
        moved = self.bass.devices[2]
        self.song.move_device(moved, self.track("Chords"), 0)
        self.assertEqual(self.devices(self.bass), ["Arpeggiator", "Round Bass"])
        self.assertEqual(self.track("Chords").devices[1], moved)

    def test_the_huge_browser_has_two_hundred_thousand_more(self):
        self.start("huge-browser")
        self.assertEqual(sum(len(box.children) for box in self.item("user_library", "Archive").children), 200_000)

    def test_a_fragile_browser_needs_its_vectors_kept_and_its_walks_sliced(self):
        self.start("fragile-browser")
        kept = self.application.browser.sounds.children
        self.assertEqual(kept[0].name, "Bass")
        orphan = self.application.browser.sounds.children[0]
        self.assertRaises(Crashed, getattr, orphan, "name")
        self.assertRaises(Crashed, lambda: [kept[0].name for _ in range(500)])

import gzip
import os
import re
from pathlib import Path
from xml.etree import ElementTree

from livesim import producer
from livesim.formats.errors import SetError

from .bench import Bench, samples

VOLUME = "DeviceChain/Mixer/Volume/"
TARGET = VOLUME + "AutomationTarget"


class Saving(Bench):
    def save(self, name="song.als"):
        self.live.host.save(self.path(name))
        return ElementTree.fromstring(gzip.decompress(Path(self.path(name)).read_bytes())).find("LiveSet")

    def identities(self, name="song.als"):
        """By name, each track's Id and its volume's automation target."""
        return {
            value(track, "Name/EffectiveName"): (int(track.get("Id")), int(track.find(TARGET).get("Id")))
            for track in self.save(name).find("Tracks")
        }

    def open_as_if_from_live(self):
        """Opens what the XML alone says."""
        self.save()
        xml = re.sub(b"<!--.*?-->", b"", gzip.decompress(Path(self.path("song.als")).read_bytes()))
        Path(self.path("real.als")).write_bytes(xml)
        self.live.host.open(self.path("real.als"))

    def test_values_are_at_lives_paths_and_in_its_units(self):
        self.bass.mixer_device.volume.value, self.bass.mute = 0.7, True
        self.bass.set_data("tag", "<é>")
        bass = self.save().find("Tracks")[1]
        self.assertAlmostEqual(float(value(bass, VOLUME + "Manual")), 0.501187, 5)
        self.assertEqual([bass.tag, value(bass, "DeviceChain/Mixer/Speaker/Manual")], ["MidiTrack", "false"])
        self.assertEqual(value(bass, "ViewData"), '{"tag": "<\\u00e9>"}')
        self.assertEqual([each.tag for each in bass.find("DeviceChain/DeviceChain/Devices")], ["Drift", "AutoFilter"])
        notes = "DeviceChain/MainSequencer/ClipSlotList/ClipSlot/ClipSlot/Value/MidiClip/Notes/KeyTracks/*/Notes/*"
        self.assertEqual(len(bass.findall(notes)), 20)

    def test_the_xml_alone_holds_automation_envelopes_sidechains_groups_and_locators(self):
        producer.automate(self.bass.mixer_device.panning, points=[(0, 0), (8, 1)])
        producer.draw_envelope(self.bass.clip_slots[0].clip, self.bass.mixer_device.volume, [(0, 0.5), (2, 0.75)])
        producer.draw_envelope(self.bass.clip_slots[1].clip)
        producer.sidechain(self.bass.insert_device("Compressor"), "Drums")
        producer.add_locator("Drop", 16)
        producer.group("Chords").name = "# Keys"
        self.open_as_if_from_live()
        mixer, (first, second) = self.bass.mixer_device, (slot.clip for slot in self.bass.clip_slots[:2])
        self.assertEqual([mixer.panning.automation_state, second.has_envelopes], [1, True])
        self.assertAlmostEqual(first.automation_envelope(mixer.volume).value_at_time(1), 0.625, 5)
        self.assertEqual(self.bass.devices[2].input_routing_type.attached_object, self.track("Drums"))
        self.assertEqual([self.track("Chords").group_track.name, self.song.cue_points[0].time], ["3 Keys", 16])

    def test_a_set_sounds_the_same_after_reopening(self):
        self.load(self.bass, "plugins", "VST3", "Example Audio", "Monolith Bass")
        self.load(self.track("Chords"), "user_library", "Presets", "Instruments", "Patchwork.amxd")
        producer.change_hidden_state(self.bass.devices[0], -3)
        self.save()
        before = samples(self.record(playing=("Drums", "Bass", "Chords")).file_path)
        self.live.host.open(self.path("song.als"))
        after = self.record(playing=("Drums", "Bass", "Chords")).file_path
        self.assertEqual([samples(after), os.path.dirname(after)], [before, self.path("Samples", "Recorded")])

    def test_a_track_keeps_its_numbers_and_a_copy_gets_new_ones(self):
        first = self.identities()
        self.song.duplicate_track(1)
        self.song.tracks[2].name = "Copy"
        producer.move_track("Copy", 0)
        second = self.identities()
        self.assertEqual({name: second[name] for name in first}, first)
        self.assertEqual(second["Copy"][0], max(number for number, _ in first.values()) + 1)
        self.live.host.open(self.path("song.als"))
        self.assertEqual(self.identities("other.als"), second)
        saved = self.save()
        pointees = [int(each.get("Id")) for each in saved.iter() if each.tag.endswith("Target") and each.get("Id")]
        self.assertEqual(len(pointees), len(set(pointees)))
        self.assertLess(max(pointees), int(value(saved, "NextPointeeId")))

    def test_an_id_returns_after_a_delete_and_both_numbers_after_an_older_save(self):
        self.identities("old.als")
        numbers = []
        for name in ("Lost", "Next", "After reverting"):
            if name == "After reverting":
                self.live.host.open(self.path("old.als"))
            self.song.create_midi_track(-1).name = name
            numbers.append(self.identities()[name])
            self.song.delete_track(3)
        self.assertEqual([numbers[1][0], numbers[2]], [numbers[0][0], numbers[0]])
        self.assertNotEqual(numbers[1][1], numbers[0][1])

    def test_saves_differ_by_noise_and_only_a_restless_plug_in_in_its_state(self):
        self.load(self.bass, "plugins", "VST3", "Example Audio", "Monolith Bass")
        self.load(self.track("Chords"), "plugins", "VST3", "Example Audio", "Nebula")
        saves = [self.save(), self.save()]
        producer.change_hidden_state(self.bass.devices[0])
        first, second, third = ([each.text for each in save.iter("ProcessorState")] for save in [*saves, self.save()])
        self.assertEqual([first[0] == second[0], first[1] == second[1], second[0] == third[0]], [True, False, False])
        self.assertNotEqual(*(ElementTree.tostring(save.find("Tracks")[0]) for save in saves))

    def test_what_the_simulator_does_not_model_survives_a_save_under_a_new_name(self):
        self.open_as_if_from_live()
        real = Path(self.path("real.als"))
        real.write_bytes(real.read_bytes().replace(b"</Drift>", b'<Novelty Value="7" /></Drift>'))
        self.live.host.open(str(real))
        self.assertRaisesRegex(SetError, "did not write it", self.live.host.save, str(real))
        self.song.duplicate_track(1)
        self.assertEqual([each.get("Value") for each in self.save("new.als").iter("Novelty")], ["7", "7"])

    def test_the_last_ten_saves_are_kept_byte_for_byte_in_backup(self):
        self.live.host.new()
        os.mkdir(self.path("Backup"))
        theirs = Path(self.path("Backup", "song [2001-01-01 000000].als"))
        theirs.write_bytes(b"not the simulator's")
        contents = []
        for _ in range(12):
            self.save()
            contents.append(Path(self.path("song.als")).read_bytes())
        backups = sorted(Path(self.path("Backup")).iterdir())
        self.assertEqual([each.read_bytes() for each in backups], [theirs.read_bytes(), *contents[1:-1]])
        self.assertEqual(sorted(os.listdir(self.dir)), ["Backup", "song.als"])

    def test_any_name_survives(self):
        self.bass.name = name = 'a\0<"&\n\ud800-->'
        self.save()
        self.live.host.open(self.path("song.als"))
        self.assertEqual(self.names()[1], name)


class Recovery(Bench):
    def crash_and_recover(self, *quirks):
        self.start("new-tracks-armed", *quirks, recovery=self.path("recovery"))
        self.live.host.save(self.path("song.als"))
        self.bass.arm = self.bass.solo = self.bass.mute = True
        self.bass.set_data("tag", "source")
        self.song.duplicate_track(1)
        self.song.tracks[2].set_data("tag", "copy")
        self.song.create_midi_track(-1).name = "New"
        self.live.tick()
        self.live = None  # Live dies without closing
        self.start(*quirks, recovery=self.path("recovery"))

    def test_only_the_undo_history_comes_back(self):
        self.crash_and_recover()
        self.assertEqual([self.song.file_path, self.song.can_undo], [self.path("song.als"), True])
        self.assertEqual(
            [(t.name, t.mute, t.arm, t.solo, t.get_data("tag", None)) for t in self.song.tracks[1:]],
            [
                ("Bass", True, False, False, None),
                ("Bass", True, False, False, "source"),
                ("Chords", False, False, False, None),
                ("New", False, True, False, None),
            ],
        )
        self.stop()
        self.assertFalse(os.path.exists(self.path("recovery")))

    def test_the_path_the_data_and_the_moment_of_the_replay_have_quirks(self):
        self.crash_and_recover("recovery-forgets-path", "recovery-keeps-data", "scripts-load-before-recovery")
        bass = self.bass
        self.assertEqual([len(self.names()), self.song.file_path], [3, ""])
        self.live.advance(1.1)
        self.assertEqual([bass.get_data("tag", None), self.song.tracks[2].get_data("tag", None)], ["source", "copy"])

    def test_another_file_is_never_taken_for_a_recovery_file(self):
        Path(self.path("notes")).write_text("mine")
        self.assertRaisesRegex(SetError, "not the simulator's", self.start, recovery=self.path("notes"))


def value(element, path):
    return element.find(path).get("Value")

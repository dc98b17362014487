import math
import os
import struct
import sys
import unittest
from pathlib import Path

from livesim import producer

from .bench import Bench, level, samples


class Launching(Bench):
    def test_playback_changes_on_a_later_tick(self):
        self.bass.clip_slots[0].fire()
        self.assertEqual([self.song.is_playing, self.bass.playing_slot_index], [False, -1])
        self.live.tick()
        self.assertEqual([self.song.is_playing, self.bass.playing_slot_index, self.song.back_to_arranger], [1, 0, 1])

    def test_a_scene_waits_for_the_bar(self):
        self.song.scenes[0].fire()
        self.live.advance(0.5)
        self.song.scenes[1].fire()
        self.live.advance(1.4)
        self.assertEqual([self.song.scenes[1].is_triggered, self.bass.fired_slot_index], [True, 1])
        self.live.advance(0.2)
        self.assertEqual([self.song.scenes[1].is_triggered, self.bass.playing_slot_index], [False, 1])

    def test_a_take_waits_records_then_plays(self):
        self.song.start_playing()
        slot = self.recorder().clip_slots[0]
        self.live.advance(0.1)
        slot.fire(record_length=2)
        states = []
        for seconds in (1, 1.5, 1):
            self.live.advance(seconds)
            states.append((slot.is_triggered, slot.is_recording, slot.is_playing, self.song.session_record_status))
        self.assertEqual(states, [(1, 0, 0, 2), (0, 1, 1, 1), (0, 0, 1, 0)])
        self.assertRaises(RuntimeError, slot.fire, record_length=2)

    def test_an_empty_slot_on_an_unarmed_track_is_a_stop_button(self):
        self.bass.clip_slots[0].fire()
        self.live.tick(5)
        self.bass.clip_slots[3].fire(record_length=4, launch_quantization=0)
        self.live.tick()
        self.assertEqual([self.bass.clip_slots[3].has_clip, self.bass.clip_slots[0].is_playing], [False, False])

    def test_other_armed_tracks_record_only_under_the_quirk(self):
        for quirks in ((), ("armed-tracks-record",)):
            self.start(*quirks)
            self.bass.arm = True
            self.recorder().clip_slots[3].fire(record_length=4)
            self.live.tick()
            self.assertEqual(self.bass.clip_slots[3].is_recording, bool(quirks))

    def test_a_recording_outlasts_a_reload_unless_a_quirk_says_not(self):
        for quirks in ((), ("unload-stops-recording",)):
            self.start(*quirks)
            slot = self.recorder().clip_slots[0]
            slot.fire(record_length=4)
            self.live.tick(5)
            self.live.host.reload()
            self.assertEqual(slot.is_recording, not quirks)


class Sound(Bench):
    def heard(self, **options):
        return level(samples(self.record(**options).file_path))

    def test_a_take_is_the_same_however_the_ticks_fall(self):
        takes = []
        for stall in (0, 0.0137, 0.61):
            self.start()
            self.song.tempo = 587
            slot = self.recorder().clip_slots[0]
            self.song.scenes[0].fire()
            slot.fire(record_length=10)
            self.live.tick()
            while slot.is_recording:
                self.live.stall(stall)
                self.live.tick()
            takes.append(samples(slot.clip.file_path))
        self.assertEqual(len(takes[0]), round(10 * 60 / 587 * 44100))
        self.assertGreater(level(takes[0]), -30)
        self.assertTrue(takes[0] == takes[1] == takes[2])

    def test_faders_act_on_the_mix_by_the_decibels_they_show(self):
        full = self.heard()
        self.bass.mixer_device.volume.value = 0.7
        self.assertAlmostEqual(self.heard(), full - 6, delta=0.05)
        producer.group("Bass").mixer_device.volume.value = 0.7
        self.song.master_track.mixer_device.volume.value = 0.925
        self.assertAlmostEqual(self.heard(), full - 9, delta=0.05)

    def test_mute_and_solo_act_through_groups(self):
        alone, both = self.heard(), ("Bass", "Chords")
        group = producer.group("Bass")
        group.solo = True
        self.assertEqual(self.heard(playing=both), alone)
        group.mute = True
        self.assertEqual(self.heard(playing=both), -math.inf)
        group.mute, group.solo, self.bass.solo = False, False, True
        self.assertEqual(self.heard(playing=both), alone)

    def test_a_mute_in_mid_take_is_heard_from_then_on(self):
        slot = self.recorder().clip_slots[0]
        self.track("Chords").clip_slots[0].fire()
        slot.fire(record_length=1)
        self.live.advance(0.26)
        self.track("Chords").mute = True
        self.live.advance(0.3)
        take = samples(slot.clip.file_path)
        self.assertEqual([level(take[10900:11025]) > -50, level(take[11025:])], [True, -math.inf])

    def test_sounds_differ_in_level(self):
        levels = []
        for name in ("Growl Bass.adv", "Rubber Bass.adv", "Wire Bass.adv"):
            self.load(self.bass, "sounds", "Bass", name)
            levels.append(self.heard())
        self.assertTrue(levels[0] > levels[1] + 2 > levels[2] + 3, levels)
        self.load(self.bass, "user_library", "Presets", "Instruments", "Silence.adv")
        self.assertEqual(self.heard(), -math.inf)

    def test_a_filter_changes_the_tone(self):
        bright = samples(self.record().file_path)
        self.bass.devices[1].parameters[2].value = 0.1
        self.assertNotEqual(samples(self.record().file_path), bright)

    def test_a_loud_mix_clips_and_does_not_wrap(self):
        quiet = samples(self.record().file_path)
        self.bass.insert_device("Utility").parameters[1].value = 30
        loud = samples(self.record().file_path)
        self.assertEqual([min(loud), max(loud)], [-32768, 32767])
        self.assertTrue(all(a * b >= 0 for a, b in zip(quiet, loud)))

    def test_the_arrangement_plays_and_loops(self):
        self.bass.duplicate_clip_to_arrangement(self.bass.clip_slots[0].clip, 4)
        self.song.start_time, self.song.loop_start, self.song.loop_length, self.song.loop = 4, 4, 1, True
        take = samples(self.record(playing=()).file_path)
        self.assertGreater(level(take), -30)
        self.assertEqual(take[:4410], take[4410:])

    def test_an_unmuted_take_is_heard_in_the_next(self):
        first = self.record()
        first.canonical_parent.canonical_parent.mute, self.bass.mute = False, True
        pairs = zip(samples(self.record(playing=()).file_path), samples(first.file_path))
        self.assertLessEqual(max(abs(a - b) for a, b in pairs), 1)


class Files(Bench):
    def test_the_header_is_unfinished_until_the_take_ends(self):
        track = self.recorder()
        track.name = "Take: 1/2"
        track.clip_slots[0].fire()
        self.live.advance(0.11)
        path = Path(track.clip_slots[0].clip.file_path)
        self.assertRegex(path.as_posix(), r" Temp Project/Samples/Recorded/Take_ 1_2 0001 \[[-\d]+ \d{6}\]\.wav$")
        data = path.read_bytes()
        self.assertEqual([data[12:16], data[72:80], len(data)], [b"JUNK", b"data\0\0\0\0", 80 + 4410 * 6])
        self.song.stop_playing()
        self.live.tick()
        self.assertEqual(len(samples(str(path))), 4851)

    def test_an_armed_track_holds_an_empty_next_take(self):
        folder = Path(self.record().file_path).parent
        self.assertEqual([file.stat().st_size for file in sorted(folder.iterdir())], [80 + 8820 * 6, 0])
        self.live.tick()
        self.assertEqual(len(os.listdir(folder)), 1)

    def test_markers_find_the_take_behind_a_pre_roll(self):
        plain = samples(self.record().file_path)
        self.start("pre-roll")
        clip = self.record()
        start, take = round(clip.beat_to_sample_time(clip.start_marker)), samples(clip.file_path)
        self.assertEqual([start, take[start : start + 8820]], [8704, plain])
        self.assertGreater(len(take), start + 8820)

    def test_formats_hold_the_same_sound(self):
        want = samples(self.record().file_path)[1000] / 32768
        for quirk, start, size, decode in (
            ("take-16-bit", 80, 4, lambda data: struct.unpack("<h", data[:2])[0] / 32768),
            ("take-float", 80, 8, lambda data: struct.unpack("<f", data[:4])[0]),
            ("take-aiff", 54, 6, lambda data: struct.unpack(">h", data[:2])[0] / 32768),
            ("take-extensible", 104, 6, lambda data: struct.unpack("<h", data[1:3])[0] / 32768),
        ):
            self.start(quirk)
            data = Path(self.record().file_path).read_bytes()
            self.assertEqual(len(data), start + 8820 * size, quirk)
            self.assertAlmostEqual(decode(data[start + 1000 * size :]), want, delta=1e-4)

    def test_the_first_save_moves_or_copies_takes(self):
        for quirks in ((), ("save-copies-takes",)):
            self.start(*quirks)
            clip = self.record()
            old, audio = clip.file_path, samples(clip.file_path)
            self.live.host.save(self.path("song.json"))
            self.assertEqual(os.path.dirname(clip.file_path), self.path("Samples", "Recorded"))
            self.assertEqual([samples(clip.file_path), os.path.exists(old)], [audio, bool(quirks)])

    @unittest.skipIf(sys.platform == "win32", "there the lock is the system's own")
    def test_a_locked_take_opens_once_the_set_is_closed(self):
        self.start("locked-takes")
        path = self.record().file_path
        with self.assertRaises(OSError) as caught:
            samples(path)
        self.assertNotIsInstance(caught.exception, FileNotFoundError)
        self.live.host.new()
        self.assertEqual(len(samples(path)), 8820)

    def test_with_no_audio_device_time_stands_and_a_take_has_two_frames(self):
        self.start("no-audio-device")
        clip = self.record()
        self.live.tick()
        self.assertEqual([self.song.current_song_time, os.path.getsize(clip.file_path)], [0, 92])

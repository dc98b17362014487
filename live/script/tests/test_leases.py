import sys
import types
from unittest import mock

from bench import Bench, check, put


class Holding(Bench):
    def solo(self, **terms):
        self.bass = self.id("Bass")
        self.write(put(self.bass, "solo", True, lease="L"), leases=[dict({"id": "L", "seconds": 2}, **terms)])
        self.assertTrue(self.track("Bass").solo)

    def assert_ended(self, reason, solo=False):
        lease = self.lease("L")
        self.assertEqual((lease["state"], lease["reason"], self.track("Bass").solo), ("ended", reason, solo))

    def test_a_value_goes_back_at_the_deadline_and_not_before(self):
        self.solo()
        self.live.advance(1.9)
        self.assertTrue(self.track("Bass").solo)
        self.live.advance(0.2)
        self.assert_ended("deadline")

    def test_a_note_forgets_what_held_only_before_the_start(self):
        notes = [{"of": self.id(name), "fact": "sounding"} for name in ("Bass", "Drums")]
        self.solo(notes=notes, start={"of": "song", "fact": "tempo", "is": 90.0}, startWithin=5)
        self.live.tick()
        self.track("Bass").mute, self.track("Drums").solo = True, True
        self.live.advance(0.2)
        self.live.song.tempo = 90.0
        self.live.advance(0.2)
        self.assertEqual(self.lease("L")["notes"], [None, True])

    def test_the_note_of_a_take_never_moves_to_a_clip_that_replaces_it(self):
        track = self.live.song.create_audio_track(-1)
        track.name, track.arm, slot = "Take", True, track.clip_slots[0]
        self.solo(seconds=60, notes=[{"of": self.id("Take"), "fact": "take"}])
        slot.fire(record_length=1.0, launch_quantization=0)
        self.live.advance(2)
        (own,) = self.lease("L")["notes"]
        self.assertEqual(own["path"], slot.clip.file_path)

        slot.delete_clip()
        slot.fire(record_length=1.0, launch_quantization=0)
        self.live.advance(2)
        self.assertNotEqual(own["path"], slot.clip.file_path)
        self.assertEqual(self.lease("L")["notes"], [own])

    def test_tracks_are_deleted_one_to_a_tick(self):
        self.solo(after=[{"verb": "delete_track", "of": self.id(name)} for name in ("Drums", "Chords")])
        counts = []
        for _ in range(300):
            self.live.tick()
            counts.append(len(self.live.song.tracks))
        self.assertEqual(list(dict.fromkeys(counts)), [3, 2, 1])
        self.assert_ended("deadline")

    def test_a_value_goes_back_when_a_condition_stops_holding(self):
        self.solo(**{"while": [{"of": "song", "fact": "tempo", "stays": True, "reason": "tempo"}]})
        self.live.song.tempo = 90.0
        self.live.tick()
        self.assert_ended("tempo")

    def test_an_attended_lease_lasts_only_while_its_operation_asks_after_it(self):
        self.solo(seconds=60, attended=1)
        for attending in (True, True, False):
            self.live.advance(0.7)
            self.assertEqual(self.ask("leases", ids=["L"], attending=attending)["leases"][0]["state"], "holding")
        self.live.advance(0.4)
        self.assert_ended("unattended")

    def test_a_stall_is_not_taken_for_a_daemon_that_has_gone(self):
        self.solo(seconds=60, attended=1)
        self.clock.monotonic = lambda: self.live.now + 10
        self.live.advance(0.2)
        self.assertTrue(self.track("Bass").solo)

    def test_a_value_goes_back_when_the_script_unloads(self):
        self.solo()
        epoch = self.announcement["epoch"]
        self.live.host.reload()
        last = self.logged(epoch)[-2]["lease"]
        self.assertEqual((last["state"], last["reason"], self.track("Bass").solo), ("ended", "unloaded", False))

    def test_a_value_that_the_producer_has_touched_is_left_alone(self):
        self.solo()
        for value in (False, True):
            self.track("Bass").solo = value
            self.live.tick()
        self.live.advance(2.1)
        self.assert_ended("deadline", solo=True)

    def mute_until_live_records_automation(self):
        self.solo()
        self.write(put(self.bass, "mute", True, lease="L"))
        self.live.song.session_automation_record = self.live.song.record_mode = True
        self.live.advance(10)

    def test_a_value_that_live_would_record_goes_back_only_once_the_recording_ends(self):
        self.mute_until_live_records_automation()
        bass = self.track("Bass")
        self.assertEqual((self.lease("L")["state"], bass.solo, bass.mute), ("stopping", False, True))
        self.live.song.record_mode = False
        self.live.advance(0.2)
        self.assert_ended("deadline")
        self.assertEqual((bass.mute, bass.mixer_device.track_activator.automation_state), (False, 0))

    def test_a_value_that_live_would_record_is_reported_as_still_held_when_the_script_unloads(self):
        self.mute_until_live_records_automation()
        epoch = self.announcement["epoch"]
        self.live.host.reload()
        last = self.logged(epoch)[-2]["lease"]
        self.assertEqual(([hold["fact"] for hold in last["holds"]], len(last["errors"])), (["mute"], 1))
        self.assertEqual(self.track("Bass").mixer_device.track_activator.automation_state, 0)

    def unreadable_solo(self):
        return mock.patch.object(type(self.track("Bass")), "solo", mock.PropertyMock(side_effect=RuntimeError))

    def test_a_read_that_fails_for_a_while_is_not_taken_for_the_producers_change(self):
        self.solo()
        with self.unreadable_solo():
            self.live.advance(0.5)
        self.live.advance(1.6)
        self.assert_ended("deadline")

    def test_a_value_that_cannot_be_read_at_the_end_is_reported_as_still_held(self):
        self.solo()
        with self.unreadable_solo():
            self.live.advance(2.1)
        lease = self.lease("L")
        self.assertEqual((len(lease["holds"]), len(lease["errors"]), lease["putBack"]), (1, 1, []))

    def test_a_write_that_depends_on_an_ended_lease_is_refused(self):
        self.solo()
        self.live.advance(2.1)
        receipt = self.write(put(self.bass, "mute", True), holding=["L"])
        self.assertEqual(
            (receipt["outcome"], receipt["code"], self.track("Bass").mute), ("not_executed", "lease", False)
        )

    def test_a_write_that_fails_half_way_cleans_up_at_once(self):
        bass = self.id("Bass")
        steps = put(bass, "solo", True, lease="L"), put(bass, "monitoring", 9)
        self.assertEqual(self.write(*steps, leases=[{"id": "L", "seconds": 60}])["outcome"], "partial")
        self.assert_ended("failed")

    def test_the_clock_runs_from_the_start_which_has_its_own_deadline(self):
        self.solo(start=check("song", "playing", True), startWithin=5)
        self.live.advance(4)
        self.live.song.start_playing()
        self.live.advance(1.9)
        self.assertTrue(self.track("Bass").solo)
        self.live.advance(0.3)
        self.assert_ended("deadline")

    def test_a_start_that_never_comes_ends_the_lease(self):
        self.solo(start=check("song", "playing", True), startWithin=1)
        self.live.advance(1.1)
        self.assert_ended("never_started")

    def test_clean_up_that_does_not_read_back_is_an_error_after_three_seconds(self):
        self.solo(quiet=[check("song", "playing", True, reason="still silent")])
        self.live.advance(4.9)
        self.assertEqual(self.lease("L")["state"], "stopping")
        self.live.advance(0.3)
        self.assert_ended("deadline")
        self.assertEqual(self.lease("L")["errors"], ["still silent"])


class WithoutTheTimer(Bench):
    quirks = ("timer-dead",)

    def test_a_scene_that_cuts_a_take_is_seen_after_a_stall(self):
        self.patch(sys.modules["Reprise.probes"], "time", types.SimpleNamespace(perf_counter=lambda: self.live.now))
        track = self.live.song.create_audio_track(-1)
        track.name, track.arm, self.live.song.clip_trigger_quantization = "Take", True, 0
        track.clip_slots[0].fire(record_length=64.0)
        self.live.advance(1)
        take = self.id("Take")
        ends = [check(take, "cut_by_scene:64", False, reason="scene"), check(take, "recording", True, reason="over")]
        self.write(leases=[{"id": "L", "seconds": 60, "while": ends}])
        self.live.song.scenes[1].fire()
        self.live.tick()
        self.live.stall(1)
        self.live.advance(0.2)
        self.assertEqual(self.lease("L")["reason"], "scene")

import os
import sys

from bench import Bench, check, put
from livesim import producer
from livesim.stepped import Crashed


class AtMostOnce(Bench):
    def copy(self, **more):
        return self.draft({"verb": "duplicate_track", "of": self.id("Bass"), "as": "$copy", "tag": "t"}, **more)

    def assert_refused(self, write, code):
        receipt = self.ask("write", **write)
        self.assertEqual((receipt["outcome"], receipt["code"], self.names().count("Bass")), ("not_executed", code, 1))

    def test_a_write_heard_twice_runs_once_and_gives_the_same_receipt(self):
        write = self.copy()
        first, second = self.ask("write", **write), self.ask("write", **write)
        self.assertEqual((first["outcome"], second, self.names().count("Bass")), ("applied", first, 2))
        self.assertEqual(self.ask("settle", write=write["id"]), first)

    def test_a_write_for_another_epoch_is_refused(self):
        self.assert_refused(self.copy(epoch="000000000000"), "epoch")

    def test_a_write_that_waited_out_a_stall_is_refused(self):
        write = self.copy()
        self.live.stall(5.1)
        self.assert_refused(write, "late")

    def test_a_deadline_beyond_five_seconds_is_refused(self):
        self.assert_refused(self.copy(deadline=self.clock.monotonic() + 60), "late")

    def test_a_settled_write_is_barred_for_good(self):
        write = self.copy()
        self.assertEqual(self.ask("settle", write=write["id"])["outcome"], "not_executed")
        self.assert_refused(write, "barred")

    def test_an_old_write_is_still_known_after_many_more(self):
        write = self.copy()
        self.ask("write", **write)
        writes = self.live.instance("Reprise")._instance._writes
        for n in range(300):
            writes.settle({"write": f"other{n}"})
        self.assertEqual(self.ask("settle", write=write["id"])["outcome"], "applied")

    def test_began_is_logged_before_the_first_step(self):
        write = self.copy()
        producer.crash_at(1, "Song.duplicate_track")
        with self.assertRaises(Crashed):
            self.ask("write", **write)
        last = self.logged()[-1]
        self.assertEqual((last["event"], last["write"]), ("began", write["id"]))

    def test_the_log_ends_with_the_receipt_and_then_closed(self):
        epoch = self.announcement["epoch"]
        receipt = self.ask("write", **self.copy())
        self.live.host.reload()
        entries = self.logged(epoch)
        self.assertEqual([each["event"] for each in entries], ["opened", "began", "receipt", "closed"])
        self.assertEqual((entries[2]["receipt"], entries[3]["began"]), (receipt, 1))

    def test_a_write_is_refused_if_began_cannot_be_logged(self):
        write = self.copy()
        os.remove(str(self.home / "live" / (write["epoch"] + ".log")))
        self.assert_refused(write, "log")

    def test_a_line_cut_by_a_full_disk_refuses_the_write_and_spoils_no_later_line(self):
        write, real = self.copy(), os.write
        self.patch(sys.modules["Reprise.receipts"].os, "write", lambda fd, line: real(fd, line[:9]))
        self.assert_refused(write, "log")
        os.write = real
        later = self.write(put(self.id("Bass"), "mute", True))
        lines = (self.home / "live" / (write["epoch"] + ".log")).read_text().splitlines()
        self.assertTrue(lines[-2].startswith('{"event":"began"') and later["write"] in lines[-2], lines)


class Guards(Bench):
    def test_a_failed_guard_says_which_and_runs_no_step(self):
        bass = self.id("Bass")
        receipt = self.write(put(bass, "mute", True), guards=[check(bass, "solo", False), check(bass, "name", "Low")])
        self.assertEqual((receipt["outcome"], receipt["guard"], receipt["found"]), ("not_executed", 1, "Bass"))
        self.assertFalse(self.track("Bass").mute)

    def test_no_guard_holds_of_a_deleted_track_whose_pointer_is_reused(self):
        bass = self.id("Bass")
        self.live.song.delete_track(1)
        self.live.song.create_midi_track(1).name = "Bass"
        self.assertNotEqual(self.id("Bass"), bass)
        receipt = self.write(put(bass, "mute", True), guards=[check(bass, "name", "Low", **{"not": True})])
        self.assertEqual((receipt["outcome"], self.track("Bass").mute), ("not_executed", False))

    def test_an_unknown_verb_refuses_the_whole_write(self):
        receipt = self.write(put(self.id("Bass"), "mute", True), {"verb": "undo"})
        self.assertEqual((receipt["outcome"], self.track("Bass").mute), ("not_executed", False))

    def test_a_step_that_fails_after_another_is_partial(self):
        bass = self.id("Bass")
        receipt = self.write(put(bass, "mute", True), put(bass, "monitoring", 9), put(bass, "solo", True))
        self.assertEqual((receipt["outcome"], receipt["done"]), ("partial", 1))
        self.assertEqual((self.track("Bass").mute, self.track("Bass").solo), (True, False))

    def test_a_delete_that_live_refuses_is_not_executed(self):
        for _ in range(2):
            self.live.song.delete_track(0)
        producer.freeze("Chords")
        track = self.id("Chords")
        device = self.ask("facts", facts=[{"of": track, "fact": "instrument"}])["values"][0]["id"]
        for step in ({"verb": "delete_track", "of": track}, {"verb": "delete_device", "of": device}):
            receipt = self.write(step)
            self.assertEqual((receipt["outcome"], receipt["code"]), ("not_executed", "refused"))

    def test_a_delete_never_takes_a_group_along(self):
        producer.group("Drums", "Bass")
        outcomes = [self.write({"verb": "delete_track", "of": self.id(name)})["outcome"] for name in ("Drums", "Bass")]
        self.assertEqual((outcomes, self.track("Bass").is_grouped), (["applied", "not_executed"], True))

    def test_a_content_digest_ignores_automation_and_sees_an_edit(self):
        ask = lambda: self.ask("facts", facts=[{"of": self.id("Bass"), "fact": "devices"}])["values"]  # noqa: E731
        moving, still = self.track("Bass").devices[0].parameters[1:3]
        producer.automate(moving)
        before = ask()
        producer.drift(moving, moving.max if moving.value != moving.max else moving.min)
        self.assertEqual(ask(), before)
        still.value = still.max if still.value != still.max else still.min
        self.assertNotEqual(ask(), before)

    def test_a_content_digest_sees_the_mixer_of_a_racks_chain(self):
        ask = lambda: self.ask("facts", facts=[{"of": self.id("Drums"), "fact": "devices"}])["values"][0]  # noqa: E731
        chain, digests = self.track("Drums").devices[0].chains[0], [ask()]
        chain.mixer_device.panning.value = -0.5
        digests.append(ask())
        chain.solo = True
        self.assertEqual(len({*digests, ask()}), 3)


class FullSet(Bench):
    quirks = ("lite",)

    def test_a_track_that_live_refuses_is_not_executed(self):
        while len(self.names()) < 8:
            self.live.song.create_midi_track(-1)
        receipt = self.write({"verb": "create_audio_track", "as": "$new", "tag": "t"})
        self.assertEqual((receipt["outcome"], receipt["code"], len(self.names())), ("not_executed", "full", 8))

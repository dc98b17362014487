from bench import Bench, check, put


class Marks(Bench):
    def marks(self):
        return self.ask("outline")["song"]["marks"].split()

    def hold(self, lease, arm):
        bass = self.id("Bass")
        self.write(put(bass, "tag", "t"), put(bass, "arm", arm, lease=lease), leases=[{"id": lease, "seconds": 2}])

    def save_and_reopen(self):
        self.live.host.save(str(self.home / "song.json"))
        self.live.host.open(str(self.home / "song.json"))
        self.live.tick()

    def test_a_value_is_marked_for_as_long_as_it_is_held(self):
        self.hold("L", True)
        self.assertEqual(self.marks(), ["L/t/arm"])
        self.live.advance(2.1)
        self.assertEqual(self.marks(), [])

    def test_a_saved_mark_stays_until_its_value_changes(self):
        self.hold("L", True)
        for _ in range(2):
            self.save_and_reopen()
            self.assertEqual(self.marks(), ["L/t/arm"])
        for arm in (False, True):
            self.track("Bass").arm = arm
            self.assertEqual(self.marks(), [])

    def test_a_leftover_that_a_later_lease_borrows_is_still_a_leftover(self):
        self.hold("L", True)
        self.save_and_reopen()
        self.hold("M", False)
        self.assertEqual(self.marks(), ["L/t/arm", "M/t/arm"])
        self.live.advance(2.1)
        self.assertEqual((self.marks(), self.track("Bass").arm), (["L/t/arm"], True))

    def test_a_borrowing_that_was_saved_is_forgotten_once_it_is_put_back(self):
        for lease, arm in (("L", True), ("M", False)):
            self.hold(lease, arm)
            self.save_and_reopen()
        self.assertEqual(self.marks(), ["L/t/arm", "M/t/arm"])
        for arm, left in ((True, ["L/t/arm"]), (False, [])):
            self.track("Bass").arm = arm
            self.assertEqual(self.marks(), left)

    def test_whatever_else_is_stored_under_the_key_is_no_mark(self):
        for value in (None, 7, "{", "[1]", '{"a": 1}'):
            self.live.song.set_data("reprise.held", value)
            self.assertEqual(self.marks(), [])


class StuckArm(Bench):
    quirks = ("disarm-refused",)

    def test_a_value_that_live_will_not_change_stays_marked_while_the_lease_waits_for_it(self):
        quiet = check("$new", "arm", False, reason="still armed")
        self.write(
            {"verb": "create_audio_track", "as": "$new", "tag": "t"},
            put("$new", "arm", True, lease="L"),
            leases=[{"id": "L", "seconds": 1, "cleanup": [put("$new", "arm", False)], "quiet": [quiet]}],
        )
        self.live.advance(2)
        self.assertEqual((self.lease("L")["state"], self.ask("outline")["song"]["marks"]), ("stopping", "L/t/arm"))
        self.live.advance(3)
        self.assertEqual((len(self.lease("L")["holds"]), self.ask("outline")["song"]["marks"]), (1, "L/t/arm"))
        self.assertEqual(self.lease("L")["errors"], ["still armed"])

    def test_an_arm_that_live_will_not_put_back_is_reported(self):
        self.write(
            {"verb": "create_audio_track", "as": "$new", "tag": "t"},
            put("$new", "arm", True, lease="L"),
            leases=[{"id": "L", "seconds": 0}],
        )
        (error,) = self.lease("L")["errors"]
        self.assertIn("Live ignored the change", error)

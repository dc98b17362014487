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


class Focus(Bench):
    def copy(self):
        self.live.song.view.selected_track = self.track("Drums")
        self.live.advance(0.2)
        self.track("Bass").arm = True
        self.arms = [each.arm for each in self.live.song.tracks]
        self.write(
            {"verb": "duplicate_track", "of": self.id("Bass"), "as": "$copy", "tag": "t"},
            put("$copy", "name", "Copy"),
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$copy"}]}],
        )

    def test_selection_and_arms_end_as_they_were(self):
        self.copy()
        self.live.advance(1.5)
        self.assertEqual(self.live.song.view.selected_track.name, "Drums")
        self.assertEqual([each.arm for each in self.live.song.tracks], [*self.arms[:2], False, *self.arms[2:]])
        self.assertEqual((self.lease("L")["state"], self.lease("L")["errors"]), ("ended", []))

    def test_the_producer_may_select_the_copy_afterwards(self):
        self.copy()
        self.live.advance(1.1)
        self.live.song.view.selected_track = self.track("Copy")
        self.live.advance(1.5)
        self.assertEqual(self.live.song.view.selected_track.name, "Copy")


class ArmsByHand(Bench):
    def arms(self):
        return [each.name for each in self.live.song.tracks if each.arm]

    def test_those_changed_in_the_tick_of_lives_late_move_stay(self):
        self.track("Drums").arm = True
        self.write(
            {"verb": "duplicate_track", "of": self.id("Bass"), "as": "$copy", "tag": "t"},
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$copy"}]}],
        )
        self.track("Drums").arm, self.track("Chords").arm = False, True
        self.live.advance(1.5)
        self.assertEqual(self.arms(), ["Chords"])

    def test_those_changed_in_the_tick_in_which_a_load_shows_stay(self):
        self.track("Drums").arm = True
        bass = self.id("Bass")
        awaited = check(bass, "name", "Bass", reason="loaded")
        self.write(leases=[{"id": "L", "seconds": 4, "heed": True, "focus": [{"of": bass}], "while": [awaited]}])
        self.track("Drums").arm, self.track("Chords").arm, self.track("Bass").name = False, True, "Loaded"
        self.live.advance(1.5)
        self.assertEqual((self.arms(), self.lease("L")["reason"]), (["Chords"], "loaded"))


class LateFocus(Focus):
    quirks = ("selection-late", "arm-follows-selection", "duplicate-disarms-source")


class UnreliableFocus(Focus):
    quirks = ("selection-same-tick", "selection-set-fails", "timer-dead")


class DefaultTrack(Bench):
    quirks = ("track-template", "arm-follows-selection")

    def test_an_arm_that_a_new_track_took_comes_back_although_the_template_disarms_that_track(self):
        self.track("Bass").arm = True
        self.write(
            {"verb": "create_audio_track", "as": "$new", "tag": "t"},
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$new"}]}],
        )
        self.live.advance(1.5)
        self.assertEqual([each.name for each in self.live.song.tracks if each.arm], ["Bass"])


class SameTick(Bench):
    quirks = ("selection-late",)

    def test_a_copy_that_the_producer_arms_as_live_selects_it_stays_armed(self):
        self.live.song.view.selected_track = self.track("Drums")
        self.write(
            {"verb": "duplicate_track", "of": self.id("Bass"), "as": "$copy", "tag": "t"},
            put("$copy", "name", "Copy"),
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$copy"}]}],
        )
        self.live.song.view.selected_track = self.track("Copy")
        self.track("Copy").arm = True
        self.live.tick()
        self.assertEqual((self.live.song.view.selected_track.name, self.track("Copy").arm), ("Drums", True))

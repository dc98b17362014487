from unittest import mock

from bench import Bench, check, put
from livesim.api.watches import watches
from livesim.model.track import Track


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
        self.write(leases=[{"id": "L", "seconds": 4, "keepArms": True, "focus": [{"of": bass}], "while": [awaited]}])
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
    """The producer clicks in the very tick in which Live selects our track or shows a sound on it."""

    quirks = ("selection-late",)

    def arms(self):
        return [each.name for each in self.live.song.tracks if each.arm]

    def click_as_live_selects_the_copy(self, armed, clicked):
        self.live.song.view.selected_track = self.track("Drums")
        for name in armed:
            self.track(name).arm = True
        self.write(
            {"verb": "duplicate_track", "of": self.id("Bass"), "as": "$copy", "tag": "t"},
            put("$copy", "name", "Copy"),
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$copy"}]}],
        )
        self.live.song.view.selected_track = self.track("Copy")
        for name in clicked:
            self.track(name).arm = not self.track(name).arm
        self.live.tick()
        self.assertEqual(self.live.song.view.selected_track.name, "Drums")

    def test_the_copy_stays_armed(self):
        self.click_as_live_selects_the_copy([], ["Copy"])
        self.assertEqual(self.arms(), ["Copy"])

    def test_the_copy_stays_armed_although_the_selected_track_was_armed_already(self):
        self.click_as_live_selects_the_copy(["Drums"], ["Copy"])
        self.assertEqual(self.arms(), ["Drums", "Copy"])

    def test_an_arm_that_is_moved_from_the_source_to_the_copy_stays_there(self):
        self.click_as_live_selects_the_copy(["Bass"], ["Bass", "Copy"])
        self.assertEqual(self.arms(), ["Copy"])

    def test_no_track_is_disarmed_even_for_a_moment_while_live_records(self):
        self.live.song.record_mode = True
        arms = []
        with mock.patch.object(Track, "set_arm", lambda track, arm: (arms.append(arm), track.put("arm", arm))):
            self.click_as_live_selects_the_copy([], ["Copy"])
        self.assertEqual((self.arms(), False in arms), (["Copy"], False))

    def load_onto(self, name):
        track = self.id(name)
        before = self.ask("facts", facts=[{"of": track, "fact": "instrument"}])["values"][0]
        item = self.ask("find", paths=[["instruments", "Simpler"]])["items"][0]
        awaited = check(track, "instrument", before, reason="loaded")
        lease = {"id": "L", "seconds": 4, "keepArms": True, "focus": [{"of": track}], "while": [awaited]}
        self.write({"verb": "load_item", "of": track, "item": item["key"]}, leases=[lease])

    def test_a_track_stays_armed_as_its_instrument_is_replaced(self):
        self.track("Drums").arm = True
        self.load_onto("Bass")
        self.track("Drums").arm, self.track("Bass").arm = False, True
        self.live.advance(2)
        self.assertEqual((self.arms(), self.lease("L")["reason"]), (["Bass"], "loaded"))

    def test_the_arms_that_a_first_instrument_takes_come_back(self):
        for _ in self.track("Bass").devices:
            self.track("Bass").delete_device(0)
        self.track("Drums").arm = True
        self.load_onto("Bass")
        self.live.advance(2)
        self.assertEqual((self.arms(), self.lease("L")["reason"]), (["Drums"], "loaded"))


class SameTickOfALateLoad(SameTick):
    quirks = ("selection-late", "late-load")

    def test_a_track_that_is_selected_while_the_sound_loads_ends_selected(self):
        self.live.song.view.selected_track = self.track("Chords")
        self.load_onto("Bass")
        self.live.song.view.selected_track = self.track("Drums")
        self.live.advance(3)
        self.assertEqual((self.live.song.view.selected_track.name, self.arms()), ("Drums", []))


class ArmFollowsSelection(Bench):
    quirks = ("arm-follows-selection",)
    ticks_to_tell_apart = 0

    def arms_after(self, clicked, ticks_between=0):
        self.live.song.view.selected_track = self.track("Drums")
        self.track("Chords").arm = True
        self.write(
            {"verb": "duplicate_track", "of": self.id("Bass"), "as": "$copy", "tag": "t"},
            put("$copy", "name", "Copy"),
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$copy"}]}],
        )
        for name in clicked:
            self.track(name).arm = not self.track(name).arm
        for _ in range(ticks_between):
            self.live.tick()
        self.live.advance(1.5)
        self.assertEqual((self.lease("L")["state"], watches.count("Reprise")), ("ended", 0))
        return [each.name for each in self.live.song.tracks if each.arm]

    def test_what_live_moves_goes_back(self):
        self.assertEqual(self.arms_after([]), ["Drums", "Chords"])

    def test_the_same_change_by_the_producer_just_before_it_stays(self):
        self.assertEqual(self.arms_after(["Copy", "Chords"]), ["Drums", "Copy"])

    def test_a_disarm_just_before_it_stays_while_live_records(self):
        self.live.song.record_mode = True
        self.assertEqual(self.arms_after(["Chords"], self.ticks_to_tell_apart), ["Drums"])

    def delete_selected(self):
        self.live.song.view.selected_track = self.track("Bass")
        self.track("Drums").arm = True
        changes = []
        self.track("Drums").add_arm_listener(lambda: changes.append("Drums"))
        self.assertEqual(self.write({"verb": "delete_track", "of": self.id("Bass")})["outcome"], "applied")
        self.live.advance(0.2)
        self.assertEqual([each.name for each in self.live.song.tracks if each.arm], ["Drums"])
        return changes

    def test_deleting_the_selected_track_leaves_the_other_arms_as_they_were(self):
        self.delete_selected()
        self.assertEqual(self.live.song.view.selected_track.name, "Chords")

    def test_deleting_the_selected_track_disarms_nothing_even_for_a_moment_while_live_records(self):
        self.live.song.record_mode = True
        self.assertEqual(self.delete_selected(), [])


class ArmBeforeSelection(ArmFollowsSelection):
    quirks = ("arm-before-selection", "selection-late")
    # In this order no listener can tell the two apart, so the script has to look between them.
    ticks_to_tell_apart = 10

    def test_the_same_change_by_the_producer_just_before_it_stays(self):
        self.assertEqual(self.arms_after(["Copy", "Chords"], self.ticks_to_tell_apart), ["Drums", "Copy"])

    def test_what_live_moves_goes_back_while_it_records(self):
        self.live.song.record_mode = True
        self.assertEqual(self.arms_after([]), ["Drums", "Chords"])


class ArmBeforeAPromptSelection(Bench):
    quirks = ("arm-before-selection",)

    def test_another_track_that_the_producer_arms_in_the_same_tick_stays_armed(self):
        self.assertEqual(ArmFollowsSelection.arms_after(self, ["Bass"]), ["Drums", "Bass", "Chords"])


class SelectedByHand(Bench):
    """The producer selects a track before Live's late move."""

    quirks = ("arm-follows-selection",)
    seconds_before = 0

    def after_selecting(self, name):
        self.live.advance(self.seconds_before)
        self.live.song.view.selected_track = self.track(name)
        self.live.advance(2)
        self.assertEqual((self.lease("L")["state"], self.lease("L")["errors"]), ("ended", []))
        self.assertEqual(watches.count("Reprise"), 0)
        return self.live.song.view.selected_track.name, [each.name for each in self.live.song.tracks if each.arm]

    def test_that_track_ends_selected_and_armed_after_a_copy(self):
        self.live.song.view.selected_track = self.track("Drums")
        self.write(
            {"verb": "duplicate_track", "of": self.id("Bass"), "as": "$copy", "tag": "t"},
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$copy"}]}],
        )
        self.assertEqual(self.after_selecting("Chords"), ("Chords", ["Chords"]))

    def test_that_track_ends_selected_and_armed_after_a_load_onto_the_one_that_was_selected(self):
        self.live.song.view.selected_track = self.track("Bass")
        item, bass = self.ask("find", paths=[["instruments", "Drift"]])["items"][0], self.id("Bass")
        self.write(
            {"verb": "load_item", "of": bass, "item": item["key"]},
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": bass}]}],
        )
        self.assertEqual(self.after_selecting("Chords"), ("Chords", ["Chords"]))


class SelectedByHandWellBefore(SelectedByHand):
    quirks = ("arm-follows-selection", "selection-late")
    seconds_before = 0.2


class SelectedByHandWithTheArmFirst(SelectedByHand):
    quirks = ("arm-before-selection",)


class ArmBeforeALateLoad(Bench):
    quirks = ("arm-before-selection", "late-load")

    def test_the_arms_that_a_load_moves_come_back(self):
        self.live.song.view.selected_track = self.track("Chords")
        self.track("Drums").arm = True
        SameTick.load_onto(self, "Bass")
        self.live.advance(2)
        self.assertEqual((SameTick.arms(self), self.lease("L")["reason"]), (["Drums", "Chords"], "loaded"))


class RightAfterALoad(Bench):
    def test_the_producer_may_select_the_track_as_soon_as_live_has(self):
        self.live.song.view.selected_track = self.track("Chords")
        SameTick.load_onto(self, "Bass")
        self.assertEqual((self.live.song.view.selected_track.name, self.lease("L")["reason"]), ("Chords", "loaded"))
        self.live.advance(0.2)
        self.live.song.view.selected_track = self.track("Bass")
        self.live.advance(2)
        self.assertEqual((self.live.song.view.selected_track.name, self.lease("L")["state"]), ("Bass", "ended"))


class DuringALateLoad(Bench):
    """A Set that is saved meanwhile keeps its arms, and whoever plays the armed track is still heard."""

    quirks = ("arm-follows-selection", "late-load")

    def setUp(self):
        super().setUp()
        self.live.song.view.selected_track = self.track("Chords")
        self.track("Drums").arm = True
        SameTick.load_onto(self, "Bass")

    def test_only_the_selection_waits_for_the_sound(self):
        self.assertEqual((self.lease("L")["state"], self.live.song.view.selected_track.name), ("holding", "Bass"))
        self.assertEqual(SameTick.arms(self), ["Drums", "Chords"])

    def test_a_track_that_the_producer_disarms_meanwhile_stays_so(self):
        self.track("Drums").arm = False
        self.live.advance(2)
        self.assertEqual((SameTick.arms(self), self.lease("L")["reason"]), (["Chords"], "loaded"))


class LateMoveDuringALateLoad(Bench):
    quirks = ("arm-follows-selection", "late-load", "selection-late")

    def test_the_arms_go_back_before_the_sound_shows(self):
        self.live.song.view.selected_track = self.track("Chords")
        self.write(
            {"verb": "duplicate_track", "of": self.id("Drums"), "as": "$copy", "tag": "t"},
            put("$copy", "name", "Copy"),
            leases=[{"id": "K", "seconds": 0, "focus": [{"of": "$copy"}]}],
        )
        self.live.advance(0.4)
        SameTick.load_onto(self, "Bass")
        while self.live.song.view.selected_track.name != "Copy":
            self.assertEqual(self.lease("L")["state"], "holding")
        self.live.tick()
        self.assertEqual((SameTick.arms(self), self.lease("L")["state"]), (["Chords"], "holding"))


class DuringALateLoadWithTheArmFirst(DuringALateLoad):
    quirks = ("arm-before-selection", "late-load")


class LateFocusWithTheArmFirst(Focus):
    quirks = ("arm-before-selection", "duplicate-disarms-source")


class DefaultTrackWithTheArmFirst(DefaultTrack):
    quirks = ("arm-before-selection", "track-template")


class Unloading(Bench):
    def errors_after_a_reload(self):
        epoch = self.announcement["epoch"]
        self.write(
            {"verb": "duplicate_track", "of": self.id("Bass"), "as": "$copy", "tag": "t"},
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$copy"}]}],
        )
        self.live.host.reload()
        self.live.advance(1)
        return self.logged(epoch)[-2]["lease"]["errors"]

    def test_a_late_move_that_no_lease_sees_is_reported_if_and_only_if_it_arms(self):
        errors = self.errors_after_a_reload()
        self.assertEqual((len(errors), self.live.song.tracks[2].arm), (len(self.quirks), bool(self.quirks)))


class UnloadingWhereTheArmFollows(Unloading):
    quirks = ("arm-follows-selection",)


class SeveralLateMoves(Bench):
    quirks = ("selection-late",)

    def test_each_is_put_back_when_one_lease_has_made_a_track_and_loaded_onto_it(self):
        self.live.song.view.selected_track = self.track("Drums")
        item = self.ask("find", paths=[["instruments", "Drift"]])["items"][0]
        lease = {"id": "L", "seconds": 60, "focus": [{"of": "$new"}]}
        new = self.write({"verb": "create_midi_track", "as": "$new", "tag": "t"}, leases=[lease])["bound"]["$new"]
        self.live.advance(0.2)
        self.write({"verb": "load_item", "of": new, "item": item["key"]}, leases=[dict(lease, focus=[{"of": new}])])
        self.write({"verb": "end_lease", "lease": "L", "reason": "done"})
        self.live.advance(2)
        self.assertEqual((self.live.song.view.selected_track.name, self.lease("L")["state"]), ("Drums", "ended"))


class StuckArm(Bench):
    quirks = ("disarm-refused", "arm-follows-selection")

    def test_a_new_track_that_live_will_not_disarm_is_reported_once(self):
        self.write(
            {"verb": "create_audio_track", "as": "$new", "tag": "t"},
            put("$new", "name", "New"),
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$new"}]}],
        )
        self.live.advance(1.5)
        (error,) = self.lease("L")["errors"]
        self.assertIn('would not disarm "New"', error)

    def test_every_track_that_live_will_not_disarm_is_named(self):
        self.write(
            {"verb": "create_audio_track", "as": "$one", "tag": "t"},
            put("$one", "name", "One"),
            {"verb": "create_audio_track", "as": "$two", "tag": "u"},
            put("$two", "name", "Two"),
            leases=[{"id": "L", "seconds": 0, "focus": [{"of": "$one"}, {"of": "$two"}]}],
        )
        self.assertRegex(self.lease("L")["errors"][0], '"One".*"Two"')

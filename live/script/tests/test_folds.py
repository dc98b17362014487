from bench import Bench
from livesim import producer


class FoldedGroups(Bench):
    def select_bass_in_two_folded_groups(self):
        inner = producer.group(self.track("Bass"), self.track("Chords"))
        self.groups = [inner, producer.group(inner)]
        self.live.song.view.selected_track = self.track("Drums")
        for group in self.groups:
            group.fold_state = 1
        bass = self.id("Bass")
        receipt = self.write(
            {"verb": "select_track", "of": bass}, leases=[{"id": "L", "seconds": 1, "focus": [{"of": bass}]}]
        )
        self.assertEqual((receipt["outcome"], self.view()), ("applied", ("Bass", [False, False])))

    def view(self):
        return self.live.song.view.selected_track.name, [bool(group.fold_state) for group in self.groups]

    def test_they_are_unfolded_for_a_selection_and_folded_again_by_its_lease(self):
        self.select_bass_in_two_folded_groups()
        self.live.advance(2.5)
        self.assertEqual((self.view(), self.lease("L")["errors"]), (("Drums", [True, True]), []))

    def test_they_stay_open_around_a_track_that_the_producer_has_selected(self):
        self.select_bass_in_two_folded_groups()
        self.live.song.view.selected_track = self.track("Chords")
        self.live.advance(2.5)
        self.assertEqual(self.view(), ("Chords", [False, False]))

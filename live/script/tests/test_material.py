from bench import Bench

TIMING = {
    "looping": True,
    "loopStart": 4,
    "loopEnd": 8,
    "startMarker": 5,
    "endMarker": 8,
    "numerator": 3,
    "denominator": 4,
    "muted": False,
}


class Material(Bench):
    @property
    def set(self):
        return self.track("Bass").canonical_parent

    def make(self, **place):
        clip = dict({"name": "Hook", "slot": None, "timing": TIMING}, **place)
        steps = (
            {"verb": "make_clip", "of": self.id("Bass"), "as": "$clip", "clip": clip},
            {"verb": "add_notes", "of": "$clip", "notes": [[61, 4, 0.5, 90, 0, 0.5, 0, 64]]},
        )
        return self.ask("write", **self.draft(*steps))["outcome"]

    def assert_hook(self, clip):
        notes = [(n.pitch, n.start_time, n.probability) for n in clip.get_all_notes_extended()]
        self.assertEqual((clip.name, clip.loop_start, clip.loop_end, clip.start_marker), ("Hook", 4, 8, 5))
        self.assertEqual(notes, [(61, 4, 0.5)])

    def test_a_clip_is_made_in_a_free_slot_and_never_in_a_taken_one(self):
        self.assertEqual(
            [self.make(slot=2), self.make(slot=2), self.make(slot=999)], ["applied"] + 2 * ["not_executed"]
        )
        self.assert_hook(self.track("Bass").clip_slots[2].clip)

    def test_an_arrangement_clip_is_made_only_where_there_is_room(self):
        outcomes = [self.make(startBeats=start, endBeats=start + 16) for start in (400, 408, 416)]
        self.assertEqual(outcomes, ["applied", "not_executed", "applied"])
        clip = self.track("Bass").arrangement_clips[-2]
        self.assertEqual((clip.start_time, clip.end_time, self.set.current_song_time), (400, 416, 0))
        self.assert_hook(clip)

    def test_a_new_scene_takes_neither_the_selection_nor_a_tempo(self):
        self.set.scenes[0].tempo_enabled, self.set.scenes[0].tempo = True, 99.0
        selected = self.set.view.selected_scene
        self.ask("write", **self.draft({"verb": "insert_scene", "scene": {"index": 1, "name": "Drop"}}))
        scene = self.set.scenes[1]
        self.assertEqual((scene.name, scene.tempo_enabled, self.set.view.selected_scene), ("Drop", False, selected))

from livesim import producer

from .bench import Bench


class Transport(Bench):
    def after(self, action):
        action()
        self.live.tick()
        return self.song.current_song_time

    def test_the_shortest_loop_is_one_beat(self):
        self.song.loop_length = 0.5
        self.assertEqual(self.song.loop_length, 1)
        self.start("short-loop-raises")
        self.assertRaises(RuntimeError, setattr, self.song, "loop_length", 0.5)

    def test_nothing_is_set_beyond_the_songs_length(self):
        for name in ("loop_start", "loop_length", "start_time"):
            self.assertRaises(RuntimeError, setattr, self.song, name, self.song.song_length + 1)

    def test_continuing_ignores_a_playhead_that_was_set_while_stopped(self):
        self.assertEqual(self.after(lambda: setattr(self.song, "current_song_time", 16)), 16)
        self.assertEqual(self.after(self.song.continue_playing), 0)

    def test_a_second_stop_resets_the_start_marker(self):
        self.song.start_time = 6
        self.assertEqual(self.after(self.song.start_playing), 6)
        for marker in (6, 0):
            self.after(self.song.stop_playing)
            self.assertEqual(self.song.start_time, marker)

    def test_with_a_clip_launched_play_starts_at_a_bar_line(self):
        self.after(self.bass.clip_slots[0].fire)
        self.song.start_time = 6
        self.assertEqual(self.after(self.song.start_playing), 4)

    def test_starting_does_not_undo_a_return_to_the_arrangement_of_the_same_tick(self):
        self.after(self.bass.clip_slots[0].fire)
        self.song.back_to_arranger = False
        self.after(self.song.start_playing)
        self.assertEqual([self.song.back_to_arranger, self.bass.playing_slot_index], [False, -1])

    def test_a_cue_moves_the_marker_or_waits_for_the_bar(self):
        late, early = producer.add_locator("Late", 32), producer.add_locator("Early", 8)
        self.assertEqual(list(self.song.cue_points), [late, early])
        self.assertEqual([self.after(early.jump), self.song.start_time], [8, 8])
        self.after(self.song.start_playing)
        self.assertLess(self.after(late.jump), 9)
        self.live.advance(2.49)
        self.assertAlmostEqual(self.song.current_song_time, 33, 3)

    def test_a_cue_toggles_on_the_grid_and_misses_a_playhead_of_the_same_tick(self):
        self.song.current_song_time = 8.2
        for times in ([0], [0, 8], [0]):
            self.after(self.song.set_or_delete_cue)
            self.assertEqual([cue.time for cue in self.song.cue_points], times)

    def test_live_11_cannot_name_a_cue(self):
        self.start("live-11")
        self.assertRaises(AttributeError, setattr, producer.add_locator("Drop", 8), "name", "Other")

    def test_every_armed_track_records_exactly_the_punched_brace_over_its_clips(self):
        self.bass.duplicate_clip_to_arrangement(self.bass.clip_slots[0].clip, 0)
        self.song.loop_start, self.song.loop_length = 1, 2
        self.bass.arm = self.song.punch_in = self.song.punch_out = self.song.record_mode = True
        self.live.advance(2)
        self.assertEqual([(c.start_time, c.end_time) for c in self.bass.arrangement_clips], [(0, 1), (1, 3), (3, 8)])


class Scenes(Bench):
    def test_a_scene_applies_its_tempo_and_is_selected_unless_told_not(self):
        verse, chorus = self.song.scenes[:2]
        self.assertEqual([chorus.tempo, chorus.time_signature_numerator], [-1, -1])
        chorus.tempo = 90
        chorus.fire(can_select_scene_on_launch=False)
        self.live.tick()
        self.assertEqual([self.song.tempo, self.song.view.selected_scene], [90, verse])
        chorus.fire()
        self.assertEqual(self.song.view.selected_scene, chorus)

    def test_an_empty_slot_stops_its_track_or_may_record(self):
        for quirks, index in (((), -2), (("scene-records-armed",), 3)):
            self.start(*quirks)
            self.bass.arm = True
            self.song.scenes[3].fire()
            self.live.tick()
            self.assertEqual(self.bass.playing_slot_index, index)


class Names(Bench):
    def test_a_hidden_track_cannot_be_or_stay_selected(self):
        group = producer.group("Bass")
        group.fold_state = 1
        self.assertEqual(self.song.view.selected_track, group)
        self.assertRaisesRegex(RuntimeError, "invisible", setattr, self.song.view, "selected_track", self.bass)

    def test_a_leading_hash_reads_as_the_number_or_as_typed(self):
        for quirks, want in (((), ["1 Kit", "02-"]), (("hash-name-as-typed",), ["# Kit", "##-"])):
            self.start(*quirks)
            self.song.tracks[0].name, self.song.tracks[1].name = "# Kit", "##-"
            self.assertEqual(self.names()[:2], want)

    def test_a_bad_index_and_a_palette_colour_are_as_in_live(self):
        self.assertRaisesRegex(IndexError, "^Index out of range$", lambda: self.song.tracks[3])
        self.bass.color = 0x1AFF2F
        self.assertEqual(self.bass.color, 0x1AFF2F)

from livesim import producer
from livesim.stepped import Crashed

from .bench import Bench


class Wrappers(Bench):
    def test_each_read_gives_a_fresh_but_equal_wrapper(self):
        first, second = self.song.tracks[0], self.song.tracks[0]
        self.assertIsNot(first, second)
        self.assertEqual({first}, {second})
        self.assertIn(first, self.song.tracks)
        self.assertFalse(hasattr(self.song.tracks, "index"))

    def test_a_deleted_object_equals_none_and_raises_a_type_error(self):
        track = self.bass
        clip = track.clip_slots[0].clip
        self.song.delete_track(1)
        self.assertEqual([track, clip], [None, None])
        for use in (lambda: track.name, lambda: track._live_ptr, clip.fire, lambda: setattr(track, "mute", True)):
            self.assertRaises(TypeError, use)

    def test_a_pointer_is_reused_unless_a_quirk_says_not(self):
        for quirks, reused in (((), True), (("unique-pointers",), False)):
            self.start(*quirks)
            old = self.bass
            pointer = old._live_ptr
            self.song.delete_track(1)
            new = self.song.create_midi_track(1)
            self.assertEqual(new._live_ptr == pointer, reused)
            self.assertNotEqual(new, old)

    def test_call_shapes_are_enforced(self):
        song = self.song
        for call in (
            lambda: song.delete_track(1.0),
            lambda: song.delete_track(arg2=1),
            lambda: song.get_data("key"),
            lambda: song.create_midi_track(index=0),
            lambda: song.create_midi_track(0.0),
            lambda: self.bass.clip_slots[3].fire(launch_quantization=4.0),
            lambda: setattr(self.bass, "name", 3),
            lambda: setattr(song.view, "selected_track", song.scenes[0]),
            lambda: self.Live.Base.Timer(print, 10.0),
        ):
            self.assertRaises(TypeError, call)
        self.assertRaises(AttributeError, setattr, song, "file_path", "x")
        self.assertEqual(song.create_midi_track(Index=0), song.tracks[0])

    def test_what_does_not_apply_raises_through_hasattr(self):
        group = producer.group("Bass")
        for owner, name in (
            (group, "arm"),
            (group, "arrangement_clips"),
            (self.song.return_tracks[0], "current_monitoring_state"),
            (self.song.master_track, "mute"),
            (self.bass, "fold_state"),
            (self.bass.clip_slots[0].clip, "file_path"),
            (self.bass.mixer_device.volume, "value_items"),
            (self.bass.mixer_device.track_activator, "default_value"),
        ):
            self.assertRaises(RuntimeError, hasattr, owner, name)

    def test_members_newer_than_the_version_are_absent(self):
        def offered():
            volume = self.bass.mixer_device.volume
            members = ((self.song, "file_path"), (self.bass, "insert_device"), (volume, "add_display_value_listener"))
            return [hasattr(owner, name) for owner, name in members]

        for quirks, want in ((["live-too-old"], [0, 0, 0]), (["live-11"], [1, 0, 0]), ([], [1, 1, 1])):
            self.start(*quirks)
            self.assertEqual(offered(), want)


class Tracks(Bench):
    def test_a_copy_follows_its_source_with_its_name_state_and_data(self):
        source = self.bass
        source.arm = source.solo = True
        source.set_data("tag", ("a", 1))
        self.assertIsNone(self.song.duplicate_track(1))
        copy = self.song.tracks[2]
        self.assertEqual([copy.name, copy.arm, copy.solo, copy.get_data("tag", 0)], ["Bass", True, True, ["a", 1]])
        copy.set_data("tag", None)
        self.assertEqual([source.get_data("tag", 0), copy.get_data("tag", 0)], [["a", 1], None])

    def test_a_copy_of_a_group_has_its_own_children(self):
        producer.group("Drums", "Bass")
        self.song.duplicate_track(0)
        self.assertEqual(self.names(), ["1-Group", "Drums", "Bass", "4-Group", "Drums", "Bass", "Chords"])
        self.assertEqual(self.song.tracks[5].group_track, self.song.tracks[3])

    def test_live_selects_a_new_track_again_later(self):
        for quirks, after in (((), [2, 2]), (("selection-late",), [0, 2]), (("selection-same-tick",), [0, 0])):
            self.start(*quirks)
            self.song.duplicate_track(1)
            self.song.view.selected_track = self.song.tracks[0]
            for seconds, index in zip((0.01, 0.7), after):
                self.live.advance(seconds)
                self.assertEqual(self.song.view.selected_track, self.song.tracks[index])

    def test_an_automatic_name_follows_position_and_instrument(self):
        self.bass.name = ""
        self.song.create_audio_track(0).name = "Mine "
        self.assertEqual(self.names(), ["Mine", "Drums", "3-Round Bass", "Chords"])

    def test_routing_lists_come_late(self):
        for quirks, seconds in (((), 0.01), (("slow-ticks",), 0.1), (("slow-routing",), 5.6)):
            self.start(*quirks)
            track = self.song.create_audio_track(-1)
            self.live.advance(seconds * 0.4)
            self.assertEqual([route.display_name for route in track.available_input_routing_types], [""])
            self.live.advance(seconds * 0.6)
            self.assertIn(2, [route.category for route in track.available_input_routing_types])

    def test_routing_lists_wait_for_the_save_panel(self):
        producer.open_dialog(seconds=1)
        track = self.song.create_audio_track(-1)
        for seconds, ready in ((0.9, False), (0.2, True)):
            self.live.advance(seconds)
            self.assertEqual(len(track.available_input_routing_types) > 1, ready)

    def test_the_save_panel_can_make_the_path_unreadable(self):
        self.start("save-panel-fails-reads")
        producer.open_dialog("Sure?")
        self.assertEqual(self.song.file_path, "")
        producer.open_dialog()
        self.assertRaises(RuntimeError, getattr, self.song, "file_path")

    def test_listing_channels_just_after_rerouting_crashes(self):
        track = self.recorder()
        self.assertRaises(Crashed, getattr, track, "available_input_routing_channels")
        self.live.tick()
        self.assertEqual(len(track.available_input_routing_channels), 1)

    def test_a_template_overwrites_what_was_set_in_the_creating_tick(self):
        self.start("track-template")
        track = self.song.create_audio_track(-1)
        track.arm = True
        self.live.tick()
        self.assertEqual([track.arm, len(track.devices)], [False, 1])

    def test_an_edition_limit_is_not_a_runtime_error(self):
        self.start("lite")
        for _ in range(5):
            self.song.duplicate_track(0)
        with self.assertRaises(self.Live.Base.LimitationError) as caught:
            self.song.duplicate_track(0)
        self.assertNotIsInstance(caught.exception, RuntimeError)
        self.assertEqual(len(self.names()), 8)

    def test_a_moved_track_keeps_its_object_unless_a_quirk_says_not(self):
        for quirks, kept in (((), True), (("moved-track-is-new",), False)):
            self.start(*quirks)
            old = self.bass
            producer.move_track("Bass", 0)
            self.assertEqual([self.names()[0], old == self.bass], ["Bass", kept])


class Undo(Bench):
    def test_undoing_a_delete_makes_a_new_object(self):
        for quirks, tag in (((), "mine"), (("undo-loses-data",), None)):
            self.start(*quirks)
            old, pointer = self.bass, self.bass._live_ptr
            old.set_data("tag", "mine")
            self.song.delete_track(1)
            self.song.undo()
            self.assertEqual([old, self.bass.get_data("tag", None)], [None, tag])
            self.assertNotEqual(self.bass._live_ptr, pointer)

    def test_a_redone_copy_has_its_last_data_or_its_first_or_none(self):
        for quirks, tag in (((), "copy"), (("redo-restores-first-data",), "source"), (("undo-loses-data",), None)):
            self.start(*quirks)
            self.bass.set_data("tag", "source")
            self.song.duplicate_track(1)
            self.song.tracks[2].set_data("tag", "copy")
            self.song.undo()
            self.song.redo()
            self.assertEqual(self.song.tracks[2].get_data("tag", None), tag)

    def test_parameter_changes_are_a_step_of_their_own_in_a_bracket(self):
        self.song.begin_undo_step()
        self.song.duplicate_track(1)
        self.song.tracks[2].mute = True
        self.song.tracks[2].name = "Other"
        self.song.end_undo_step()
        self.song.undo()
        self.assertFalse(self.track("Other").mute)
        self.song.undo()
        self.assertEqual([self.names(), self.song.can_undo], [["Drums", "Bass", "Chords"], False])
        self.song.redo()
        self.assertIn("Other", self.names())

    def test_data_arm_and_solo_make_no_step(self):
        self.bass.set_data("tag", 1)
        self.bass.arm = self.bass.solo = True
        self.assertFalse(self.song.can_undo)


class Listeners(Bench):
    def test_a_listener_may_not_write(self):
        self.bass.add_mute_listener(lambda: setattr(self.bass, "name", "Changed"))
        self.bass.mixer_device.track_activator.value = 0
        self.song.undo()
        self.assertIn("Bass", self.names())
        self.assertIn("triggered by notifications", self.live.log[0])
        self.assertIn("during undo or redo", self.live.log[1])

    def test_listeners_fire_now_later_or_never(self):
        for quirks, want in (((), [1, 1]), (("listeners-deferred",), [0, 1]), (("listeners-silent",), [0, 0])):
            self.start(*quirks)
            heard = []
            self.bass.add_input_routing_type_listener(lambda heard=heard: heard.append(1))
            self.bass.name = "Renamed"
            at_once = len(heard)
            self.live.tick()
            self.assertEqual([at_once, len(heard)], want)

    def test_removing_a_listener_that_is_not_attached_raises(self):
        self.assertRaisesRegex(RuntimeError, "Observer not connected", self.song.remove_tracks_listener, print)


class Parameters(Bench):
    def test_values_are_float32_within_their_range(self):
        volume = self.bass.mixer_device.volume
        volume.value = 0.7
        self.assertEqual(volume.value, 0.699999988079071)
        for bad in (1.01, float("nan"), 1e300):
            self.assertRaises(RuntimeError, setattr, volume, "value", bad)

    def test_values_are_displayed_as_live_displays_them(self):
        volume, cutoff = self.bass.mixer_device.volume, self.bass.devices[1].parameters[2]
        texts = [volume.str_for_value(value) for value in (1, 0.85, 0.7, 0.4, 0.2, 0.1, 0)]
        self.assertEqual(texts, ["6.0 dB", "0.0 dB", "-6.0 dB", "-18.0 dB", "-34.4 dB", "-48.6 dB", "-inf dB"])
        for hertz, text in ((800, "800 Hz"), (1200, "1.20 kHz")):
            cutoff.display_value = hertz
            self.assertEqual(cutoff.str_for_value(cutoff.value), text)


class Clips(Bench):
    def notes(self, clip):
        return [(note.pitch, note.start_time, note.duration) for note in clip.get_all_notes_extended()]

    def test_notes_come_by_pitch_then_time_and_overlaps_are_cut(self):
        clip, note = self.bass.clip_slots[3].create_clip(4), self.Live.Clip.MidiNoteSpecification
        clip.add_new_notes((note(127, -1, 1), note(60, 0, 4), note(60, 1, 1)))
        self.assertEqual(self.notes(clip), [(60, 0, 1), (60, 1, 1), (127, -1, 1)])
        self.assertRaises(ValueError, clip.add_new_notes, (note(61, 0, 1), note(128, 0, 1)))
        self.assertEqual(len(self.notes(clip)), 3)

    def test_a_note_changes_only_when_modifications_are_applied(self):
        clip = self.bass.clip_slots[0].clip
        before, notes = self.notes(clip), clip.get_all_notes_extended()
        notes[0].pitch = 100
        self.assertEqual(self.notes(clip), before)
        clip.apply_note_modifications(notes)
        self.assertEqual([note.note_id for note in clip.get_notes_extended(100, 1, 0, 8)], [notes[0].note_id])
        clip.remove_notes_by_id([notes[0].note_id])
        self.assertEqual(self.notes(clip), before[1:])

    def test_an_arrangement_clip_splits_the_one_under_it(self):
        self.bass.duplicate_clip_to_arrangement(self.bass.clip_slots[0].clip, 4)
        self.bass.create_midi_clip(6, 2)
        self.assertEqual([(c.start_time, c.end_time) for c in self.bass.arrangement_clips], [(4, 6), (6, 8), (8, 12)])

    def test_an_envelope_is_copied_with_its_track(self):
        self.bass.clip_slots[0].clip.create_automation_envelope(self.bass.mixer_device.volume).insert_step(0, 1, 0.5)
        self.song.duplicate_track(1)
        copy = self.song.tracks[2]
        self.assertEqual(copy.clip_slots[0].clip.automation_envelope(copy.mixer_device.volume).value_at_time(0), 0.5)

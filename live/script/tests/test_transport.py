from bench import Bench


class Stopping(Bench):
    def test_a_live_that_is_stopped_keeps_its_start_marker(self):
        self.live.song.start_time = 8.0
        self.assertEqual(self.write({"verb": "stop_playing"})["outcome"], "applied")
        self.live.advance(0.2)
        self.assertEqual(self.live.song.start_time, 8.0)

    def test_a_stop_just_behind_a_start_still_counts(self):
        self.write({"verb": "start_playing"}, {"verb": "stop_playing"})
        self.live.advance(0.2)
        self.assertFalse(self.live.song.is_playing)

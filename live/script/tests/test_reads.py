import itertools
import sys
import types

from bench import Bench, put
from livesim import producer


class Reads(Bench):
    def test_a_watching_read_is_not_charged_for_a_stall(self):
        stalls = itertools.count()
        clock = types.SimpleNamespace(perf_counter=lambda: next(stalls) * 3.0, thread_time=lambda: 0.0)
        self.patch(sys.modules["Reprise.watching"], "time", clock)
        self.assertLess(self.exchange(self.packet("watch", {"kind": "outline", "body": {}}))["ok"]["seconds"], 1)

    def test_no_channel_of_resampling_is_read(self):
        import Live

        self.live.song.create_audio_track(-1).name = "Take"
        self.live.tick()
        track = self.id("Take")
        self.write(put(track, "input", 2))
        self.patch(Live.Track.Track, "input_routing_channel", property(lambda _: self.fail("it was read")))
        route = self.ask("track", id=track, have=[], holdsClips=True)["track"]["input"]
        self.assertEqual(route, {"name": "Resampling", "category": 2, "channel": "", "trackId": None})

    def test_a_parameter_that_is_not_a_number_reads_as_one(self):
        device = self.ask("facts", facts=[{"of": self.id("Bass"), "fact": "instrument"}])["values"][0]["id"]
        producer.drift(self.track("Bass").devices[0].parameters[2], float("nan"))
        self.assertEqual(self.ask("facts", facts=[{"of": device, "fact": "parameter:Osc Shape"}])["values"], [0])

    def test_a_save_is_logged_though_the_path_was_unreadable_under_the_save_panel(self):
        producer.set_quirk("save-panel-fails-reads")
        producer.open_dialog(seconds=0.5)
        self.live.host.save(str(self.home / "song.json"))
        self.live.advance(0.6)
        self.assertEqual(self.logged()[-1]["to"], self.live.song.file_path)

import json
import sys
from pathlib import Path

from livesim import producer
from livesim.stepped import Crashed

from .bench import Bench

WITNESS = """
import Live
from _Framework.ControlSurface import ControlSurface
events, songs = [], []

class Witness(ControlSurface):
    def __init__(self, c_instance):
        super().__init__(c_instance)
        events.append("create")
        songs.append(self.song())
        self.ticks = self.displays = 0
        self.task = lambda: None
        self.timer = Live.Base.Timer(callback=self.tick, interval=1, repeat=True, start=True)

    def tick(self):
        self.ticks += 1
        self.task()

    def update_display(self):
        super().update_display()
        self.displays += 1

    def build_midi_map(self, handle):
        Live.MidiMap.forward_midi_note(self._c_instance.handle(), handle, 1, 36)

    def receive_midi(self, message):
        self._send_midi(message)

    def disconnect(self):
        events.append("disconnect")
        self.timer.stop()

def create_instance(c_instance):
    return Witness(c_instance)
"""


class Scripts(Bench):
    def setUp(self):
        super().setUp()
        self.folder = self.script("Witness", WITNESS)

    def witness(self, *quirks, **options):
        self.start(*quirks, scripts=[self.folder], **options)
        return self.live.instance("Witness")

    def test_timers_run_every_tick_and_update_display_every_tenth(self):
        for quirks, want in (((), [100, 10]), (("timer-dead",), [0, 10]), (("dialogs-block",), [0, 0])):
            script = self.witness(*quirks)
            producer.open_dialog("Really?")
            self.live.advance(1)
            self.assertEqual([script.ticks, script.displays], want)

    def test_an_exception_stops_a_timer_for_good(self):
        script = self.witness()
        script.task = lambda: 1 / 0
        self.live.advance(0.2)
        self.assertEqual([script.ticks, script.displays], [1, 2])
        self.assertIn("RemoteScriptError: ZeroDivisionError", self.live.log[0])

    def test_another_set_kills_wrappers_and_keeps_modules(self):
        self.witness()
        module = sys.modules["Witness"]
        self.live.host.reload()
        self.assertEqual(module.songs, [self.song] * 2)
        self.live.host.new()
        self.assertEqual(module.songs, [None, None, self.song])
        self.assertEqual(module.events, ["create", "disconnect"] * 2 + ["create"])

    def test_a_script_that_fails_to_load_leaves_the_others_running(self):
        broken = self.script("Broken", "import sibling")
        Path(broken, "sibling.py").write_text("")
        self.start(scripts=[broken, self.folder])
        self.live.tick()
        self.assertIn("sibling", self.live.log[0])
        self.assertEqual(self.live.instance("Witness").ticks, 1)

    def test_only_forwarded_midi_and_sysex_arrive(self):
        self.witness()
        wanted = [(0x91, 36, 100), (0x81, 36, 0), (0xF0, 1, 0xF7)]
        for message in [(0x90, 36, 100), (0x91, 37, 100), (0xB1, 36, 100), *wanted]:
            self.live.host.midi(message)
        self.assertEqual(producer.sent_midi("Witness"), wanted)

    def test_unbracketed_edits_from_a_timer_pile_into_one_step(self):
        self.witness().task = lambda: self.song.create_midi_track(-1)
        self.live.tick(3)
        self.song.undo()
        self.assertEqual(len(self.names()), 3)

    def test_the_record_names_script_target_and_values_up_to_a_crash(self):
        script = self.witness(record=self.path("record"))
        serial = producer.serial("Bass")

        def task():
            self.bass.mute = True
            self.song.duplicate_track(1)
            self.song.delete_track(0)

        script.task = task
        producer.crash_at(2)
        self.assertRaises(Crashed, self.live.tick)
        start, mute, copy, crash = map(json.loads, Path(self.path("record")).read_text().splitlines())
        self.assertEqual([start["event"], crash["event"]], ["start", "crash"])
        want = {
            "script": "Witness",
            "member": "Track.mute",
            "serial": serial,
            "name": "Bass",
            "old": False,
            "new": True,
        }
        self.assertEqual({key: mute[key] for key in want}, want)
        self.assertEqual(copy["callback"], mute["callback"])
        self.assertEqual(copy["changes"][0]["added"], [producer.serial(self.song.tracks[2])])

    def test_timing_counts_a_scripts_callbacks_since_the_reset(self):
        self.witness()
        self.live.advance(0.1)
        producer.reset_timing()
        self.live.advance(0.1)
        self.assertEqual(producer.timing("Witness")["callbacks"], 11)

    def test_a_v2_component_gets_the_song_only_inside_the_guard(self):
        from _Framework.EncoderElement import EncoderElement
        from ableton.v2.control_surface import ControlSurface
        from ableton.v2.control_surface.component import Component

        surface = ControlSurface(self.witness()._c_instance)
        with surface.component_guard():
            self.assertEqual([Component().song, surface.song], [self.song] * 2)
        self.assertRaises(RuntimeError, Component)
        self.assertEqual(EncoderElement(1, 2, 3, 0).message_identifier(), 3)

import itertools
import json

from bench import Bench
from livesim import producer

PAD, PEDAL = (0x90, 36), (0xB1, 64)


class Controller(Bench):
    def setUp(self):
        super().setUp()
        self.revisions = itertools.count(1)

    def body(self, **given):
        revision = next(self.revisions)
        empty = {"revision": revision, "stamp": str(revision), "controls": [], "lights": [], "dark": []}
        return {**empty, "learnUntil": 0, **given}

    def set_up(self, **given):
        self.ask("midi", **self.body(**given))
        self.live.advance(0.2)

    def play(self, *message):
        """Returns the message as the daemon hears it, and how old it is said to be."""
        self.live.host.midi(message)
        self.socket.settimeout(30)
        body = json.loads(self.osc.decode(self.socket.recv(9000))[2][-1])
        self.socket.settimeout(0.002)
        return tuple(body["bytes"]), self.clock.time() - body["at"]

    def test_only_mapped_controls_are_taken(self):
        self.live.advance(0.2)
        self.assertEqual(producer.forwarded_midi(), [])
        self.set_up(controls=[PAD, PEDAL])
        self.assertEqual(producer.forwarded_midi(), [PAD, PEDAL])
        self.live.host.midi((0xF0, *[1] * 9000, 0xF7))
        self.assertEqual(self.play(0x80, 36, 0)[0], (0x80, 36, 0))

    def test_learning_ends_by_itself_however_long_it_was_asked_for(self):
        self.set_up(controls=[PAD], learnUntil=self.clock.time() + 3600)
        self.assertEqual(len(producer.forwarded_midi()), 2 * 16 * 128)
        self.live.advance(5.1)
        self.assertEqual(producer.forwarded_midi(), [PAD])

    def test_a_late_set_up_does_not_win(self):
        late = self.body(controls=[PEDAL], learnUntil=self.clock.time() + 3)
        self.set_up(controls=[PAD])
        self.assertEqual(self.ask("midi", **late), {"revision": 2, "stamp": "2"})
        self.live.advance(0.2)
        self.assertEqual(producer.forwarded_midi(), [PAD])

    def test_what_comes_out_of_a_stall_is_as_old_as_the_stall(self):
        self.set_up(controls=[PAD])
        self.live.stall(4)
        self.assertGreater(self.play(*PAD, 127)[1], 3.9)
        self.live.tick()
        self.assertGreater(self.play(*PAD, 127)[1], 3.9)
        self.live.advance(0.1)
        self.assertLess(self.play(*PAD, 127)[1], 0.1)

    def test_a_light_goes_out_when_it_is_forgotten_or_the_script_unloads(self):
        self.set_up(lights=[(*PAD, 127)], dark=[(*PAD, 0)])
        self.live.instance("Reprise").refresh_state()
        self.assertEqual(producer.sent_midi(), [(*PAD, 127)] * 2)
        self.set_up(lights=[(*PEDAL, 127)], dark=[(*PEDAL, 0)])
        self.assertEqual(producer.sent_midi(), [(*PAD, 0), (*PEDAL, 127)])
        self.live.instance("Reprise").disconnect()
        self.assertEqual(producer.sent_midi(), [(*PEDAL, 0)])

import ast
import itertools
import random
import sys
import unittest
from unittest import mock

from bench import SOURCES, Bench, put

PRESENT_IN_LIVE = {
    "socket", "json", "struct", "zlib", "hashlib", "tempfile", "os", "sys", "time", "logging", "errno", "re",
    "traceback", "importlib", "math", "collections", "functools", "itertools", "contextlib", "enum", "typing", "Live",
}  # fmt: skip


class Sources(unittest.TestCase):
    def nodes(self):
        for path in SOURCES.glob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                yield path.name, node

    def test_only_modules_known_to_be_in_live_are_imported(self):
        for name, node in self.nodes():
            if isinstance(node, ast.Import):
                self.assertLessEqual({each.name for each in node.names}, PRESENT_IN_LIVE, name)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                self.assertIn(node.module, PRESENT_IN_LIVE, name)

    def test_text_is_never_evaluated_and_undo_is_never_called(self):
        for name, node in self.nodes():
            if isinstance(node, ast.Name):
                self.assertNotIn(node.id, ("eval", "exec", "compile", "__import__"), name)
            elif isinstance(node, ast.Attribute):
                self.assertNotIn(node.attr, ("undo", "redo", "sha1", "sha256"), name)


class Link(Bench):
    def test_the_surface_has_every_method_that_live_calls(self):
        names = (
            "disconnect", "connect_script_instances", "refresh_state", "build_midi_map", "update_display",
            "receive_midi", "can_lock_to_devices", "suggest_input_port", "suggest_output_port", "suggest_map_mode",
        )  # fmt: skip
        self.assertEqual([name for name in names if not hasattr(self.live.instance("Reprise"), name)], [])

    def test_a_packet_without_the_secret_is_dropped(self):
        write = self.draft(put(self.id("Bass"), "mute", True))
        self.assertIsNone(self.exchange(self.packet("write", write, secret="0" * 32), ticks=5))
        self.assertFalse(self.track("Bass").mute)

    def test_damaged_packets_change_nothing_and_stop_nothing(self):
        chance = random.Random(7)
        sound = self.packet("write", self.draft(put(self.id("Bass"), "mute", True)))
        body = sound.index(b"{")
        wire = self.live.instance("Reprise")._instance._wire
        sender = self.socket.getsockname()
        for _ in range(20000):
            packet = bytearray(sound)
            for _ in range(chance.randint(1, 4)):
                at = chance.randrange(len(packet))
                packet[at : at + chance.choice((0, 1, 1, 4, 999))] = bytes([chance.choice((0, 255, 44, 115, 105))])
            request = wire.accept(bytes(packet), sender)
            if request is not None:
                self.assertEqual(request.text, sound[body:].rstrip(b"\0"))
        self.assertIn("glance", self.ask("ping"))

    def test_a_bad_request_gets_an_error_and_the_next_an_answer(self):
        for kind, body in (
            ("write", []),
            ("nonsense", {}),
            ("facts", {"facts": [{"of": "song", "fact": "__class__"}]}),
        ):
            self.assertIn("error", self.exchange(self.packet(kind, body)))
        self.assertIn("glance", self.ask("ping"))

    def test_a_socket_closed_under_the_script_is_replaced_and_announced(self):
        epoch = self.announcement["epoch"]
        self.live.instance("Reprise")._instance._wire._socket.close()
        self.live.tick(10)
        self.assertIn("glance", self.ask("ping"))
        self.assertEqual(self.announcement["epoch"], epoch)

    def longest_wait(self):
        """In ticks, over every phase."""
        waits = []
        for phase in range(1, 11):
            self.live.tick(phase)
            began = self.live.now
            self.ask("ping")
            waits.append(round((self.live.now - began) * 100))
        return max(waits)

    def test_the_script_looks_on_every_tick_for_minutes_after_a_write_and_otherwise_rests(self):
        self.assertEqual(self.longest_wait(), 3)
        bass = self.id("Bass")
        self.assertEqual(self.longest_wait(), 1)
        self.live.advance(2)
        self.assertEqual(self.longest_wait(), 3)
        self.write(put(bass, "mute", True))
        self.live.stall(290)
        self.assertEqual(self.longest_wait(), 1)
        self.live.stall(10)
        self.assertEqual(self.longest_wait(), 3)

    def send(self, packet):
        self.socket.sendto(packet, ("127.0.0.1", self.announcement["port"]))

    def tick_with(self, *arrivals):
        """Returns the ms of one tick, whose clock gains 0.1 at each look. Each packet comes so many ms into it."""
        waiting, looks = list(arrivals), itertools.count()

        def perf_counter():
            ms = next(looks) / 10
            while waiting and waiting[0][0] <= ms:
                self.send(waiting.pop(0)[1])
            return ms / 1000

        with mock.patch.object(self.clock, "perf_counter", perf_counter):
            self.live.tick()
        for _, packet in waiting:
            self.send(packet)
        return next(looks) / 10

    def test_a_write_that_is_expected_runs_in_the_tick_that_it_would_have_missed(self):
        mute = put(self.id("Bass"), "mute", True)
        self.send(self.packet("expect", {}))
        self.assertLess(self.tick_with((2, self.packet("write", self.draft(mute)))), 2.5)
        self.assertTrue(self.track("Bass").mute)

    def test_a_write_that_does_not_come_holds_live_for_3_ms_once(self):
        mute = put(self.id("Bass"), "mute", True)
        self.send(self.packet("expect", {}))
        self.assertLess(self.tick_with((4, self.packet("write", self.draft(mute)))), 3.5)
        self.assertFalse(self.track("Bass").mute)
        self.assertLess(self.tick_with(), 0.5)
        self.assertTrue(self.track("Bass").mute)
        for _ in range(5):
            self.send(self.packet("expect", {}))
        self.assertLess(self.tick_with(), 3.5)
        self.send(self.packet("ping", {}))
        self.assertLess(self.tick_with(), 0.5)

    def test_a_write_that_has_come_is_not_waited_for(self):
        mute = put(self.id("Bass"), "mute", True)
        self.send(self.packet("expect", {}))
        self.send(self.packet("write", self.draft(mute)))
        self.assertLess(self.tick_with(), 0.5)
        self.assertTrue(self.track("Bass").mute)

    def test_a_tick_that_has_run_a_write_waits_for_no_other(self):
        bass = self.id("Bass")
        self.send(self.packet("write", self.draft(put(bass, "mute", True))))
        self.send(self.packet("expect", {}))
        self.assertLess(self.tick_with((1, self.packet("write", self.draft(put(bass, "mute", False))))), 0.5)
        self.assertTrue(self.track("Bass").mute)

    def test_each_load_is_a_new_epoch_and_leaves_one_announcement(self):
        before = self.announcement
        self.live.host.reload()
        self.live.tick(20)
        self.assertNotEqual(self.announcement["epoch"], before["epoch"])
        self.assertNotEqual(self.announcement["secret"], before["secret"])
        self.assertEqual(self.announcement["version"], sys.modules["Reprise.version"].VERSION)

    def test_save_as_is_logged_with_no_daemon(self):
        self.write(put("song", "tag", "mine"))
        self.live.host.save(str(self.home / "song.json"))
        self.live.tick(2)
        move = self.logged()[-1]
        self.assertEqual(
            (move["event"], move["from"], move["to"], move["tag"]), ("path", "", self.live.song.file_path, "mine")
        )

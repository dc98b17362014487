"""The real script in the simulator, on a clock moved by hand, spoken to over a real socket."""

import atexit
import compileall
import hashlib
import itertools
import json
import shutil
import socket
import sys
import tempfile
import types
import unittest
from pathlib import Path
from unittest import mock

SOURCES = Path(__file__).resolve().parents[1] / "Reprise"
sys.path.insert(0, str(SOURCES.parents[1] / "sim"))

from livesim.stepped import Stepped  # noqa: E402

# Live imports a script once, so all tests share one copy and only its configuration changes.
_scratch = Path(tempfile.mkdtemp(prefix="script"))
atexit.register(shutil.rmtree, str(_scratch), True)
FOLDER = Path(shutil.copytree(str(SOURCES), str(_scratch / "Reprise")))
compileall.compile_dir(str(FOLDER), quiet=1)  # each test imports it afresh
_count = itertools.count()


def put(of, fact, value, **more):
    return dict(verb="set", of=of, fact=fact, value=value, **more)


def check(of, fact, value, **more):
    return dict({"of": of, "fact": fact, "is": value}, **more)


class Bench(unittest.TestCase):
    quirks = ()

    def setUp(self):
        self.home = _scratch / f"home{next(_count)}"
        (FOLDER / "reprise.json").write_text(json.dumps({"home": str(self.home)}))
        self.live = Stepped(scripts=[str(FOLDER)], quirks=self.quirks)
        self.addCleanup(self.live.close)
        self.addCleanup(lambda: self.assertEqual([line for line in self.live.log if "Traceback" in line], []))
        looks = itertools.count()  # a tick's work is timed by these, so a slow machine takes no more ticks
        self.clock = types.SimpleNamespace(
            time=lambda: 1e9 + self.live.now, monotonic=lambda: self.live.now, perf_counter=lambda: next(looks) * 2e-5
        )
        for name, module in list(sys.modules.items()):
            if name.startswith("Reprise.") and hasattr(module, "time"):
                self.patch(module, "time", self.clock)
        self.osc = sys.modules["Reprise.osc"]
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(0.002)
        self.addCleanup(self.socket.close)
        self.live.tick()

    def patch(self, owner, name, value):
        patcher = mock.patch.object(owner, name, value)
        patcher.start()
        self.addCleanup(patcher.stop)

    @property
    def announcement(self):
        (path,) = (self.home / "live").glob("*.json")
        return json.loads(path.read_text())

    def logged(self, epoch=None):
        path = self.home / "live" / ((epoch or self.announcement["epoch"]) + ".log")
        return [json.loads(line) for line in path.read_text().splitlines()]

    def packet(self, kind, body, secret=None):
        text = json.dumps(body).encode()
        head = [(secret or self.announcement["secret"]).encode(), b"r%d" % next(_count), kind.encode(), 0, 1]
        return self.osc.encode(b"/reprise/ask", [*head, hashlib.md5(text).hexdigest().encode(), text])

    def exchange(self, packet, ticks=500):
        """Returns the reply, or None if there is none within so many ticks."""
        self.socket.sendto(packet, ("127.0.0.1", self.announcement["port"]))
        for _ in range(ticks):
            self.live.tick()
            try:
                while True:
                    address, _, arguments = self.osc.decode(self.socket.recv(9000))
                    if address == b"/reprise/reply":
                        return json.loads(arguments[-1])
            except socket.timeout:
                pass
        return None

    def ask(self, kind, **body):
        reply = self.exchange(self.packet(kind, body))
        self.assertIn("ok", reply)
        return reply["ok"]

    def draft(self, *steps, **more):
        head = {"id": f"w{next(_count)}", "epoch": self.announcement["epoch"], "deadline": self.clock.monotonic() + 5}
        return dict(head, steps=steps, **more)

    def write(self, *steps, **more):
        return self.ask("write", **self.draft(*steps, **more))

    def id(self, name):
        return next(each["id"] for each in self.ask("outline")["tracks"] if each["name"] == name)

    def track(self, name):
        return next(each for each in self.live.song.tracks if each.name == name)

    def names(self):
        return [each.name for each in self.live.song.tracks]

    def lease(self, lease_id):
        return self.ask("leases", ids=[lease_id])["leases"][0]

"""A Remote Script for tests: the producer's hand, and a witness of what is really in the Set.

It connects to the test that started Live, runs the Python that it is sent on Live's main
thread, and ends Live when that test is gone.
"""

from __future__ import annotations

import json
import os
import socket
import sys
import traceback
from typing import Any

from livesim import producer
from livesim.api.writes import record_own_changes
from livesim.process import process

from .network import Network

Live: Any = sys.modules["Live"]


class Line:
    """It outlives each instance, as do the network's faults."""

    def __init__(self) -> None:
        port, secret = os.environ["REPRISE_HAND"].split()
        self._socket = socket.create_connection(("127.0.0.1", int(port)))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._heard = b""
        self.send(json.dumps({"value": secret}))

    def send(self, text: str) -> None:
        self._socket.setblocking(True)
        self._socket.sendall(text.encode() + b"\n")
        self._socket.setblocking(False)

    def receive(self) -> Any:
        while not self._heard.endswith(b"\n"):
            try:
                block = self._socket.recv(1 << 20)
            except BlockingIOError:
                return None
            except OSError:
                block = b""
            if not block:
                os._exit(0)
            self._heard += block
        request, self._heard = json.loads(self._heard), b""
        return request


_line = Line()
_network = Network()
_names: dict[str, Any] = {"Live": Live, "net": _network, "ui": producer}
process.hands.add(__name__)


def _listed(vector: Any) -> list[Any]:
    return list(vector)


class Hand:
    def __init__(self, song: Any) -> None:
        def index(name: str) -> int:
            return [track.name for track in song.tracks].index(name)

        _names.update(song=song, index=index, track=lambda name: song.tracks[index(name)])
        self._timer = Live.Base.Timer(self.update_display, 10, repeat=True, start=True)

    def update_display(self) -> None:
        _network.send_due()
        request = _line.receive()
        if request is None:
            return
        mode, source = request
        if mode == "exec":
            process.history.end()  # each thing that a person does is an undo step of its own
        try:
            reply = json.dumps(
                {"value": eval(compile(source, "<hand>", mode), _names)}, default=_listed, allow_nan=False
            )
        except Exception:
            reply = json.dumps({"error": traceback.format_exc()})
        if mode == "exec":
            process.history.end()
        record_own_changes()
        _line.send(reply)

    def disconnect(self) -> None:
        self._timer.stop()


def create_instance(c_instance: Any) -> Hand:
    return Hand(c_instance.song())

"""The UDP socket, and texts of any length carried over it in parts.

    /reprise/ask    secret id kind index count digest text    a part of a request
    /reprise/reply  secret id kind index count digest text    a part of its answer
    /reprise/pull   secret id first count                     asks for more of an answer
    /reprise/note   secret serial kind text                   unasked, to the last daemon heard

The digest is the MD5 of the whole text.
"""

import collections
import contextlib
import errno
import hashlib
import socket
import time
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

from . import osc
from .values import encode

PART_BYTES = 7700  # leaves room for the header within 8,000 bytes
LARGEST_PACKET = 8192
WINDOW = 8  # parts sent at once; a longer burst can overflow the receiver
MAX_REQUEST_PARTS = 64
MAX_UNFINISHED = 64
MAX_FROZEN = 64
KEEP_SECONDS = 10.0
PACKETS_PER_TICK = 128
# Windows reports an earlier send to a closed port, and an oversized packet, on receive.
HARMLESS = (errno.ECONNRESET, errno.ECONNREFUSED, errno.EMSGSIZE, errno.EINTR, 10022, 10040, 10054)

Address = Tuple[str, int]


class Request(NamedTuple):
    id: bytes
    kind: bytes
    text: bytes
    sender: Address


class Frozen(NamedTuple):
    kind: bytes
    text: bytes
    digest: bytes
    at: float


def _md5(text: bytes) -> bytes:
    return hashlib.md5(text).hexdigest().encode("ascii")


class Wire:
    def __init__(self, secret: str) -> None:
        self.secret = secret
        self._secret = secret.encode("ascii")
        self._socket: Optional[socket.socket] = None
        self._port = 0
        self._peer: Optional[Address] = None
        self._early: Optional[Tuple[bytes, Address]] = None
        self._serial = 0
        self._unfinished: collections.OrderedDict[bytes, Dict[int, bytes]] = collections.OrderedDict()
        self._frozen: collections.OrderedDict[bytes, Frozen] = collections.OrderedDict()

    def bind(self) -> int:
        """Returns the port, opening a socket if there is none: Live has closed them unasked."""
        if self._socket is None:
            fresh = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
            try:
                fresh.setblocking(False)
                if hasattr(socket, "SO_EXCLUSIVEADDRUSE"):
                    fresh.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
                with contextlib.suppress(OSError):
                    fresh.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
                fresh.bind(("127.0.0.1", 0))
            except OSError:
                fresh.close()
                raise
            self._socket, self._port = fresh, fresh.getsockname()[1]
        return self._port

    def close(self) -> None:
        if self._socket is not None:
            with contextlib.suppress(OSError):
                self._socket.close()
        self._socket = None

    def silent(self) -> bool:
        """Whether no packet is waiting. One that is, is kept for `receive`."""
        if self._socket is None or self._early is not None:
            return False
        try:
            self._early = self._socket.recvfrom(LARGEST_PACKET)
        except BlockingIOError:
            return True
        return False

    def receive(self) -> List[Request]:
        """Drains the socket and returns the requests that are now whole, in order."""
        requests = []
        for _ in range(PACKETS_PER_TICK):
            if self._socket is None:
                break
            try:
                packet, sender = self._early or self._socket.recvfrom(LARGEST_PACKET)
            except BlockingIOError:
                break
            except OSError as error:
                if error.errno not in HARMLESS:
                    self.close()
                continue
            self._early = None
            request = self.accept(packet, sender)
            if request is not None:
                requests.append(request)
        while self._frozen and time.monotonic() - next(iter(self._frozen.values())).at > KEEP_SECONDS:
            self._frozen.popitem(last=False)
        return requests

    def accept(self, packet: bytes, sender: Address) -> Optional[Request]:
        """Takes one packet. Whatever is malformed or lacks the secret is dropped unanswered."""
        try:
            address, tags, decoded = osc.decode(packet)
        except ValueError:
            return None
        arguments: List[Any] = decoded
        if not arguments or arguments[0] != self._secret:
            return None
        if address == b"/reprise/pull" and tags == b"ssii":
            self._send_parts(arguments[1], arguments[2], arguments[3], sender)
        if address != b"/reprise/ask" or tags != b"sssiiss":
            return None
        _, request_id, kind, index, count, checksum, part = arguments
        if not 0 <= index < count <= MAX_REQUEST_PARTS or len(request_id) + len(kind) > 96:
            return None
        self._peer = sender
        if request_id in self._frozen:
            self._send_parts(request_id, 0, WINDOW, sender)
            return None
        text = part if count == 1 else self._assemble(request_id, index, count, part)
        if text is None or _md5(text) != checksum:
            return None
        return Request(request_id, kind, text, sender)

    def _assemble(self, request_id: bytes, index: int, count: int, part: bytes) -> Optional[bytes]:
        parts = self._unfinished.setdefault(request_id, {})
        parts[index] = part
        if all(each in parts for each in range(count)):
            del self._unfinished[request_id]
            return b"".join(parts[each] for each in range(count))
        if len(self._unfinished) > MAX_UNFINISHED:
            self._unfinished.popitem(last=False)
        return None

    def reply(self, request: Request, answer: str) -> None:
        text = answer.encode("ascii")
        if len(text) <= PART_BYTES:
            self._send(b"/reprise/reply", [request.id, request.kind, 0, 1, _md5(text), text], request.sender)
            return
        self._frozen[request.id] = Frozen(request.kind, text, _md5(text), time.monotonic())
        if len(self._frozen) > MAX_FROZEN:
            self._frozen.popitem(last=False)
        self._send_parts(request.id, 0, WINDOW, request.sender)

    def _send_parts(self, request_id: bytes, first: int, wanted: int, to: Address) -> None:
        frozen = self._frozen.pop(request_id, None)
        if frozen is None:
            return
        self._frozen[request_id] = frozen._replace(at=time.monotonic())
        count = -(-len(frozen.text) // PART_BYTES)
        for index in range(max(first, 0), min(first + min(wanted, WINDOW), count)):
            part = frozen.text[index * PART_BYTES : (index + 1) * PART_BYTES]
            self._send(b"/reprise/reply", [request_id, frozen.kind, index, count, frozen.digest, part], to)

    def notify(self, kind: str, body: Any) -> None:
        """Tells the daemon something small, once. With no daemon listening it is lost."""
        if self._peer is not None:
            self._serial += 1
            self._send(b"/reprise/note", [self._serial, kind.encode(), encode(body).encode()], self._peer)

    def _send(self, address: bytes, arguments: List[osc.Argument], to: Address) -> None:
        if self._socket is not None:
            # A packet that cannot be sent is a lost packet, and the daemon asks again.
            with contextlib.suppress(OSError):
                self._socket.sendto(osc.encode(address, [self._secret, *arguments]), to)

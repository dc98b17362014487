"""OSC 1.0 messages of strings and 32-bit integers, which is all that the link uses."""

import struct
from typing import List, Sequence, Tuple, Union

Argument = Union[bytes, int]


def _padded(text: bytes) -> bytes:
    return text + b"\0" * (4 - len(text) % 4)


def encode(address: bytes, arguments: Sequence[Argument]) -> bytes:
    tags = b"," + b"".join(b"i" if isinstance(each, int) else b"s" for each in arguments)
    body = [struct.pack(">i", each) if isinstance(each, int) else _padded(each) for each in arguments]
    return b"".join([_padded(address), _padded(tags), *body])


def _string(packet: bytes, at: int) -> Tuple[bytes, int]:
    end = packet.index(b"\0", at)
    return packet[at:end], end + 4 - end % 4


def decode(packet: bytes) -> Tuple[bytes, bytes, List[Argument]]:
    """Returns the address, the type tags and the arguments. Raises ValueError for anything else."""
    address, at = _string(packet, 0)
    tags, at = _string(packet, at)
    if not tags.startswith(b","):
        raise ValueError("no type tags")
    arguments: List[Argument] = []
    for tag in tags[1:]:
        if tag == ord("s"):
            text, at = _string(packet, at)
            arguments.append(text)
        elif tag == ord("i") and at + 4 <= len(packet):
            arguments.append(struct.unpack_from(">i", packet, at)[0])
            at += 4
        else:
            raise ValueError("unsupported argument")
    if at != len(packet):
        raise ValueError("wrong length")
    return address, tags[1:], arguments

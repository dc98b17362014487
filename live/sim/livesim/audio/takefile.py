"""A stereo file as Live writes one: audio as it comes, and the sizes in the header only at the end."""

from __future__ import annotations

import struct
from typing import NamedTuple

from ..process import process
from . import lanes

_GUID_TAIL = bytes.fromhex("000000001000800000aa00389b71")


class Format(NamedTuple):
    rate: int
    width: int  # 4 is float
    aiff: bool
    extensible: bool

    @property
    def suffix(self) -> str:
        return ".aif" if self.aiff else ".wav"

    def header(self, frames: int | None) -> bytes:
        """With None, the sizes are zero."""
        size = (frames or 0) * 2 * self.width
        order, chunks = (">I", self._aiff(frames)) if self.aiff else ("<I", self._wav(size))
        total = 0 if frames is None else len(chunks) + size
        return (b"FORM" if self.aiff else b"RIFF") + struct.pack(order, total) + chunks

    def _wav(self, size: int) -> bytes:
        code, bits = 3 if self.width == 4 else 1, self.width * 8
        layout = struct.pack("<HIIHH", 2, self.rate, self.rate * 2 * self.width, 2 * self.width, bits)
        if self.extensible:
            fmt = b"\xfe\xff" + layout + struct.pack("<HHIH", 22, bits, 3, code) + _GUID_TAIL
        else:
            fmt = struct.pack("<H", code) + layout
        junk = b"JUNK" + struct.pack("<I", 28) + bytes(28)
        return b"WAVE" + junk + b"fmt " + struct.pack("<I", len(fmt)) + fmt + b"data" + struct.pack("<I", size)

    def _aiff(self, frames: int | None) -> bytes:
        bits = self.rate.bit_length()
        common = struct.pack(">HIHHQ", 2, frames or 0, self.width * 8, 16382 + bits, self.rate << (64 - bits))
        form = b"AIFF"
        if self.width == 4:
            form, common = b"AIFCFVER" + struct.pack(">II", 4, 0xA2805140), common + b"fl32\0\0"
        sound = struct.pack(">III", 0 if frames is None else 8 + frames * 2 * self.width, 0, 0)
        return form + b"COMM" + struct.pack(">I", len(common)) + common + b"SSND" + sound

    def encode(self, left: int, right: int, frames: int) -> bytes:
        channels = [lanes.twos_complement(block, frames) for block in (left, right)]
        if self.width == 4:
            pairs = zip(*map(lanes.unpack, channels))
            samples = [sample / lanes.FULL_SCALE for pair in pairs for sample in pair]
            return struct.pack(f"{'>' if self.aiff else '<'}{len(samples)}f", *samples)
        encoded = bytearray(frames * 2 * self.width)
        for side, channel in enumerate(map(_clipped, channels)):
            for byte in range(self.width):
                place = side * self.width + (self.width - 1 - byte if self.aiff else byte)
                encoded[place :: 2 * self.width] = channel[7 - self.width + byte :: lanes.BYTES]
        return bytes(encoded)


_SIGNS = bytes(0xFF if byte & 0x80 else 0 for byte in range(256))


def _clipped(channel: bytes) -> bytes:
    if channel[6 :: lanes.BYTES].translate(_SIGNS) == channel[7 :: lanes.BYTES]:
        return channel
    return lanes.pack(max(-lanes.FULL_SCALE, min(lanes.FULL_SCALE - 1, sample)) for sample in lanes.unpack(channel))


def chosen_format() -> Format:
    quirks = process.quirks
    width = 4 if quirks["take-float"] else 2 if quirks["take-16-bit"] else 3
    return Format(48000 if quirks["take-48k"] else 44100, width, quirks["take-aiff"], quirks["take-extensible"])


class TakeFile:
    """When the disk fails, the file keeps what it has and takes no more, and Live goes on."""

    def __init__(self, path: str, form: Format) -> None:
        self.frames = 0
        self._format = form
        self._file = open(path, "wb", buffering=0)  # noqa: SIM115 - open until finish
        self._failed = False
        self._write(form.header(None))

    def append(self, left: int, right: int, frames: int) -> None:
        if frames and not self._failed and self._write(self._format.encode(left, right, frames)):
            self.frames += frames

    def finish(self) -> None:
        if not self._file.closed:
            self._file.seek(0)
            self._write(self._format.header(self.frames))
            self._file.close()

    def _write(self, data: bytes) -> bool:
        try:
            if self._file.write(data) != len(data):
                raise OSError("the disk is full")
        except OSError as error:
            process.log(f"Recording failed: {error}")
            self._failed = True
        return not self._failed

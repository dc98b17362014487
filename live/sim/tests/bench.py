"""A simulated Live for one test, with a temporary folder of its own."""

import array
import math
import os
import tempfile
import textwrap
import unittest
import wave
from unittest import mock

from livesim.stepped import Stepped


class Bench(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = os.path.realpath(folder.name)
        patch = mock.patch.object(tempfile, "tempdir", self.dir)
        patch.start()
        self.addCleanup(patch.stop)
        self.live = None
        self.addCleanup(self.stop)
        self.start()

    def start(self, *quirks, **options):
        self.stop()
        self.live = Stepped(quirks=quirks, **options)
        self.Live = __import__("Live")
        self.application = self.Live.Application.get_application()

    def stop(self):
        if self.live:
            self.live.close()
            self.live = None

    @property
    def song(self):
        return self.live.song

    @property
    def bass(self):
        return self.track("Bass")

    def track(self, name):
        return next(track for track in self.song.tracks if track.name == name)

    def names(self):
        return [track.name for track in self.song.tracks]

    def path(self, *names):
        return os.path.join(self.dir, *names)

    def script(self, name, source):
        os.mkdir(self.path(name))
        with open(self.path(name, "__init__.py"), "w") as file:
            file.write(textwrap.dedent(source))
        return self.path(name)

    def item(self, root, *names):
        item = getattr(self.application.browser, root)
        for name in names:
            item = next(child for child in item.children if child.name == name)
        return item

    def load(self, track, *path):
        self.song.view.selected_track = track
        self.application.browser.load_item(self.item(*path))

    def recorder(self):
        track = self.song.create_audio_track(-1)
        self.live.tick()
        track.input_routing_type = next(route for route in track.available_input_routing_types if route.category == 2)
        track.arm = track.mute = True
        return track

    def record(self, beats=2, playing=("Bass",)):
        """Records from a standing start at 600 BPM, and returns the clip."""
        self.song.tempo = 600
        self.song.is_playing = False
        recorder = self.recorder()
        for name in playing:
            self.track(name).clip_slots[0].fire()
        recorder.clip_slots[0].fire(record_length=beats)
        self.live.advance(beats / 10 + 0.05)
        recorder.arm = False
        return recorder.clip_slots[0].clip


def samples(path, channel=0):
    """The top 16 bits of one channel of a 24-bit take."""
    with wave.open(path) as sound:
        data = sound.readframes(sound.getnframes())
    pairs = bytearray(len(data) // 3)
    pairs[0::2], pairs[1::2] = data[channel * 3 + 1 :: 6], data[channel * 3 + 2 :: 6]
    return array.array("h", bytes(pairs))


def level(values):
    power = sum(value * value for value in values) / len(values)
    return 10 * math.log10(power / 2**30) if power else -math.inf

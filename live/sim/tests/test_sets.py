import gzip
import os
from pathlib import Path
from unittest import mock

from livesim import producer
from livesim.formats import als
from livesim.formats.errors import SetError

from .bench import Bench

CLIP = """<MidiClip><CurrentStart Value="16"/><CurrentEnd Value="24"/><Name Value="Riff"/>
  <Loop><LoopStart Value="1"/><LoopEnd Value="5"/><StartRelative Value="0.5"/><LoopOn Value="true"/></Loop>
  <Notes><KeyTracks><KeyTrack><MidiKey Value="127"/><Notes>
    <MidiNoteEvent Time="-1" Duration="0.5" Velocity="90" Probability="0.5" IsEnabled="false" NoteId="7"/>
  </Notes></KeyTrack></KeyTracks></Notes></MidiClip>"""
SET = f"""<?xml version="1.0" encoding="UTF-8"?><Ableton><LiveSet><Tracks>
<GroupTrack Id="1"><Name><EffectiveName Value="1-Group"/><UserName Value=""/></Name></GroupTrack>
<MidiTrack Id="2"><Name><UserName Value="Flûte"/></Name><TrackGroupId Value="1"/>
  <ViewData Value="{{&quot;tag&quot;: [1]}}"/>
  <AutomationEnvelopes><Envelopes><AutomationEnvelope><EnvelopeTarget><PointeeId Value="9"/></EnvelopeTarget>
    <Automation><Events>
      <FloatEvent Time="-63072000" Value="0.5011872"/><FloatEvent Time="8" Value="0.5011872"/>
    </Events></Automation></AutomationEnvelope></Envelopes>
  </AutomationEnvelopes>
  <DeviceChain>
    <Mixer><Speaker><Manual Value="false"/></Speaker>
      <Volume><Manual Value="0.5011872"/><AutomationTarget Id="9"/></Volume></Mixer>
    <MainSequencer><ClipSlotList><ClipSlot/><ClipSlot><ClipSlot><Value>{CLIP}</Value></ClipSlot></ClipSlot></ClipSlotList>
      <ClipTimeable><ArrangerAutomation><Events>{CLIP}</Events></ArrangerAutomation></ClipTimeable></MainSequencer>
    <DeviceChain><Devices><DrumGroupDevice><Branches><DrumBranch><Name><EffectiveName Value="Kick"/></Name>
      <BranchInfo><ReceivingNote Value="92"/></BranchInfo>
      <DeviceChain><MidiToAudioDeviceChain><Devices><Drift><Filter_Frequency><Manual Value="800"/>
        <MidiControllerRange><Min Value="20"/><Max Value="20000"/></MidiControllerRange>
      </Filter_Frequency></Drift></Devices></MidiToAudioDeviceChain></DeviceChain>
    </DrumBranch></Branches></DrumGroupDevice>
    <MxDeviceAudioEffect><ParameterList><ParameterList>
      <MxDFloatParameter><Name Value="Depth"/><Timeable><Manual Value="0.5"/></Timeable></MxDFloatParameter>
      <MxDFloatParameter><Name Value="Rate"/><Timeable><Manual Value="0.25"/></Timeable></MxDFloatParameter>
    </ParameterList></ParameterList></MxDeviceAudioEffect></Devices></DeviceChain>
  </DeviceChain></MidiTrack>
<ReturnTrack Id="3"><Name><EffectiveName Value="A-Room"/><UserName Value="Room"/></Name></ReturnTrack>
</Tracks><MainTrack><DeviceChain><Mixer><Tempo><Manual Value="96"/></Tempo>
<TimeSignature><Manual Value="302"/></TimeSignature></Mixer></DeviceChain></MainTrack>
<Scenes><Scene/><Scene/></Scenes></LiveSet></Ableton>""".encode()

_OWNED = [
    "tracks",
    "return_tracks",
    "scenes",
    "clip_slots",
    "arrangement_clips",
    "devices",
    "chains",
    "parameters",
    "sends",
]


def everything(thing):
    """All that a script can read of an object and of what it holds."""
    seen = {}
    for name in (name for name in dir(thing) if not name.startswith("_")):
        try:
            value = getattr(thing, name)
        except RuntimeError:
            continue
        if name in _OWNED:
            seen[name] = [everything(each) for each in value]
        elif name in ("clip", "mixer_device", "volume", "master_track", "input_routing_type") and value is not None:
            seen[name] = everything(value)
        elif isinstance(value, (str, int, float)) and name != "can_undo":
            seen[name] = value
    if getattr(thing, "is_midi_clip", False):
        seen["notes"] = [everything(note) for note in thing.get_all_notes_extended()]
    return seen


class Sets(Bench):
    def file(self, name, data):
        Path(self.path(name)).write_bytes(data)
        return self.path(name)

    def test_an_als_opens_with_its_tracks_clips_devices_and_data(self):
        self.live.host.open(self.file("song.als", gzip.compress(SET)))
        song, track = self.song, self.track("Flûte")
        self.assertEqual(
            [song.name, song.tempo, song.signature_numerator, song.signature_denominator], ["song", 96, 6, 8]
        )
        self.assertEqual([track.group_track.name, song.return_tracks[0].name], ["1-Group", "A-Room"])
        volume = track.mixer_device.volume
        self.assertEqual([track.mute, volume.str_for_value(volume.value), volume.automation_state], [1, "-6.0 dB", 1])
        self.assertEqual(track.get_data("tag", None), [1])
        self.assertEqual([each.name for each in track.devices[1].parameters][-2:], ["Depth", "Rate"])
        clip, placed = track.clip_slots[1].clip, track.arrangement_clips[0]
        self.assertEqual([clip.length, clip.start_marker, placed.start_time, placed.end_time], [4, 1.5, 16, 24])
        (note,) = clip.get_all_notes_extended()
        self.assertEqual([note.pitch, note.start_time, note.mute, note.probability, note.note_id], [127, -1, 1, 0.5, 7])
        cutoff = track.devices[0].drum_pads[36].chains[0].devices[0].parameters[1]
        self.assertEqual([cutoff.name, cutoff.str_for_value(cutoff.value)], ["Filter Frequency", "800 Hz"])

    def test_saving_keeps_everything(self):
        real = self.file("song.als", gzip.compress(SET) + b"\0")
        for source, name in ((None, "a.json"), (real, "b.json"), (None, "c.als"), (real, "d.als")):
            self.start(path=source)
            self.record(playing=())
            producer.group(self.song.tracks[-1])
            self.song.stop_playing()
            self.song.back_to_arranger, self.song.current_song_time = False, 0
            self.song.set_data("tag", {"é": None})
            self.live.tick()
            self.live.host.save(self.path(name))
            before = everything(self.song)
            self.live.host.open(self.path(name))
            self.assertEqual(everything(self.song), before)
            self.assertEqual(self.song.get_data("tag", 0), {"é": None})

    def test_saving_overwrites_only_the_simulators_own_files(self):
        for name, data in (("song.als", gzip.compress(SET)), ("song.ALS", b""), ("notes.json", b'{"mine": 1}')):
            path = self.file(name, data)
            self.assertRaises(SetError, self.live.host.save, path)
            self.assertEqual([Path(path).read_bytes(), self.song.file_path], [data, ""])

    def test_a_bad_file_is_explained_and_leaves_the_set_open(self):
        self.live.host.save(self.path("good.json"))
        saved, track = Path(self.path("good.json")).read_bytes(), self.bass
        for data, words in (
            (b"", "not a Live Set"),
            (b"ID3\x03 an mp3", "not a Live Set"),
            (gzip.compress(SET)[:-40], "damaged"),
            (gzip.compress(b"<html/>"), "not a Live Set"),
            (SET.replace(b'"96"', b'"nan"'), "damaged"),
            (b'<!DOCTYPE a [<!ENTITY b "c">]><Ableton/>', "document type"),
            (saved[:-9], "damaged"),
            (saved.replace(b'"name":"Bass"', b'"name":4'), "damaged"),
            (saved.replace(b":1,", b":2,", 1), "another version"),
        ):
            self.assertRaisesRegex(SetError, words, self.live.host.open, self.file("bad.als", data))
        self.assertRaisesRegex(SetError, "no such file", self.live.host.open, self.path("missing"))
        self.assertRaisesRegex(SetError, "not a file", self.live.host.open, self.dir)
        self.assertEqual(track.name, "Bass")

    def test_an_als_that_unpacks_past_the_limit_is_refused(self):
        path = self.file("big.als", gzip.compress(SET + b" " * 100_000))
        with mock.patch.object(als, "MAX_UNPACKED_BYTES", os.path.getsize(path) * 2):
            self.assertRaisesRegex(SetError, "limit_exceeded", self.live.host.open, path)

from bench import Bench
from livesim import producer


class SteadyDigests(Bench):
    def setUp(self):
        super().setUp()
        self.bass = self.track("Bass")
        self.clip = self.bass.clip_slots[0].clip
        self.swept, self.other = (p for p in self.bass.devices[0].parameters if p.name in ("Filter Freq", "Osc Shape"))

    def digests(self, track=None):
        track = track or self.id("Bass")
        return self.ask("facts", facts=[{"of": track, "fact": fact} for fact in ("devices", "mixer")])["values"]

    def sweep(self, parameter):
        return [(0, parameter.min), (4, parameter.max)]

    def launch(self):
        self.clip.fire()
        self.live.advance(3)

    def test_an_envelope_that_starts_and_stops_is_no_edit(self):
        for parameter in (self.swept, self.bass.mixer_device.volume):
            producer.draw_envelope(self.clip, parameter, self.sweep(parameter))
        before = self.digests()
        self.launch()
        self.assertEqual(self.swept.automation_state, 1)
        self.assertEqual(self.digests(), before)
        self.live.song.stop_playing()
        self.live.advance(1)
        self.assertEqual(self.digests(), before)

    def test_a_lane_that_a_session_clip_hides_is_no_edit_but_a_turned_knob_is(self):
        producer.automate(self.swept, self.sweep(self.swept))
        before = self.digests()
        self.launch()
        self.assertEqual(self.swept.automation_state, 0)
        self.assertEqual(self.digests(), before)
        self.other.value = self.other.max
        self.live.tick()
        self.assertNotEqual(self.digests(), before)

    def test_drawing_a_lane_is_an_edit(self):
        before = self.digests()
        producer.automate(self.swept, self.sweep(self.swept))
        self.assertNotEqual(self.digests(), before)

    def test_a_copy_of_a_playing_track_has_its_digests(self):
        producer.draw_envelope(self.clip, self.swept, self.sweep(self.swept))
        producer.automate(self.other, self.sweep(self.other))
        self.launch()
        before = self.digests()
        receipt = self.write({"verb": "duplicate_track", "of": self.id("Bass"), "as": "$copy", "tag": "t"})
        self.live.advance(1)
        self.assertEqual(self.digests(receipt["bound"]["$copy"]), before)

    def test_an_edited_envelope_has_another_digest(self):
        def read():
            return self.ask("track", id=self.id("Bass"), have=[], holdsClips=True)["track"]["clips"][0][
                "envelopesDigest"
            ]

        producer.draw_envelope(self.clip, self.swept, self.sweep(self.swept))
        before = read()
        self.assertEqual(read(), before)
        self.clip.automation_envelope(self.swept).insert_step(1.0, 1.0, self.swept.min)
        self.live.tick()
        self.assertNotEqual(read(), before)

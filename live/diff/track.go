package diff

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

func (s scope) track(was, now *live.Track) {
	s.was.Track, s.now.Track = was, now
	s.wasWriter, s.nowWriter = writerOf(was), writerOf(now)
	known := len(s.result.Changes)
	s.switches(was, now)
	if was.Content == nil || now.Content == nil {
		s.unseen(Unseen{Field: Content, Reason: OutlineOnly, Place: s.now})
		return
	}
	before, after := was.Content, now.Content
	s.clips(was.Clips, now.Clips)
	s.devices(before.Devices, after.Devices)
	s.mixer(before.Mixer, after.Mixer)
	s.route(Input, before.Input, after.Input)
	// Whether a MIDI track with no instrument puts out MIDI or audio is not in the file.
	if !s.mixed() || now.Kind != live.MIDITrack || slices.ContainsFunc(after.Devices, func(d live.Device) bool { return d.Type == live.Instrument }) {
		s.route(Output, before.Output, after.Output)
	}
	s.settings(before.Settings, after.Settings)
	if s.files() {
		s.envelopes(Automation, before.Automation, after.Automation)
		s.stored(before.Stored, after.Stored)
		return
	}
	s.asSaved(was, now, known)
	for _, entry := range hidden(now) {
		// One line stands for all the lanes of a track.
		if entry.Field == Automation {
			entry.Place, entry.Name = Place{Track: now}, ""
		}
		s.unseen(entry)
	}
}

func writerOf(track *live.Track) string {
	if track.File == nil {
		return ""
	}
	return track.File.Writer
}

// switches compares what an outline has of a track.
func (s scope) switches(was, now *live.Track) {
	if renamed(was, now) {
		s.name(Name, was.Name, now.Name)
	}
	s.mute(was, now)
	s.value(Solo, flag(was.Solo), flag(now.Solo))
	if was.Arm != nil && now.Arm != nil {
		s.value(Arm, flag(*was.Arm), flag(*now.Arm))
	}
	if before, after := was.Monitoring, now.Monitoring; before != nil && after != nil {
		s.value(Monitoring, Value{*before, before.String()}, Value{*after, after.String()})
	}
	s.value(Freeze, flag(was.Frozen), flag(now.Frozen))
	if same, known := s.sameTrack(was.GroupID, now.GroupID); known && !same {
		s.add(Change{Kind: Moved, Field: Group, Old: group(s.wasTracks, was.GroupID), New: group(s.nowTracks, now.GroupID)})
	}
}

func (s scope) mute(was, now *live.Track) {
	activator := func(t *live.Track) live.Level {
		overridden := t.MuteAutomation != nil && *t.MuteAutomation == live.AutomationOverridden
		return live.Level{Enabled: true, Automated: t.MuteAutomated(), Overridden: overridden}
	}
	if was.MuteAutomation != nil && now.MuteAutomation != nil {
		s.lane(string(Mute), activator(was), activator(now))
	}
	if settled(activator(was), activator(now)) {
		s.value(Mute, flag(was.Mute), flag(now.Mute))
	}
}

func group(tracks map[live.TrackID]*live.Track, id live.TrackID) Value {
	switch track := tracks[id]; {
	case track != nil:
		return Value{id, track.Name}
	case id != "":
		return Value{id, "a group"}
	}
	return Value{id, "none"}
}

// sameTrack tells whether two references to a track, either of which may be empty, mean the same one.
func (s scope) sameTrack(was, now live.TrackID) (same, known bool) {
	if was == "" || now == "" {
		return was == now, true
	}
	if match, paired := s.Pairing.Pairs[was]; paired {
		return match.Now == now, true
	}
	if was == now {
		return true, true
	}
	return false, s.Pairing.Doubts[was] == "" && !s.mixed() && live.EpochOf(was) == live.EpochOf(now)
}

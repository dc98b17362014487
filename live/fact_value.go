package live

import (
	"fmt"
	"slices"
)

// Value returns what a reading shows of one of the song's facts, or false if readings do not hold that fact.
func (s Song) Value(fact Property) (value any, shown bool) {
	value, shown = map[Property]any{
		FactTag: s.Tag, FactPlaying: s.Playing, FactRecording: s.Recording, FactTempo: s.Tempo,
		FactLoop: s.Loop, FactLoopStart: s.LoopStartBeats, FactLoopLength: s.LoopLengthBeats,
	}[fact]
	return value, shown
}

// Value returns what a reading shows of one of a track's facts, or false if it does not hold that fact.
func (t *Track) Value(fact Property) (value any, shown bool) {
	value, shown = map[Property]any{
		FactTag: t.Tag, FactName: t.Name, FactMute: t.Mute, FactSolo: t.Solo, FactFrozen: t.Frozen,
		FactArm: t.Arm, FactImplicitArm: t.ImplicitArm, FactMonitoring: t.Monitoring,
	}[fact]
	if !shown && t.Content != nil {
		value, shown = map[Property]any{
			FactVolume: t.Content.Mixer.Volume.Value, FactPan: t.Content.Mixer.Pan.Value, FactMixer: t.Content.Mixer.Digest,
			FactClips: t.Content.ClipsDigest, FactDevices: t.Content.DevicesDigest, FactEnvelopes: t.HasEnvelopes(),
		}[fact]
	}
	return value, shown
}

// HasEnvelopes reports whether any clip of a fully read track has envelopes.
func (t *Track) HasEnvelopes() bool {
	return slices.ContainsFunc(t.Clips, func(c Clip) bool { return c.HasEnvelopes })
}

// AsRead returns guards that some facts of a fully read track are as they were read. A refusal calls the track by label.
func (t *Track) AsRead(label string, facts ...Property) []Check {
	guards := make([]Check, len(facts))
	for i, fact := range facts {
		value, _ := t.Value(fact)
		if guards[i] = FactOf(t.ID, fact).Is(value); fact == FactName {
			guards[i] = t.NameHolds()
		}
		guards[i] = guards[i].Else(fmt.Sprintf("%s has changed since this was planned (%s)", label, fact))
	}
	return guards
}

// Value returns what a reading, which may be nil, shows of a fact, or false if it does not hold that fact.
// Parameters are stored beside a reading, and not in it.
func (s *Set) Value(fact Fact) (value any, shown bool) {
	switch of := s.subject(fact.Of); {
	case s == nil || of.clip != nil:
		return nil, false
	case of.id == TheSong:
		return s.Song.Value(fact.Name)
	case of.device != nil:
		return of.device.Name, fact.Name == FactName
	case of.track == nil:
		return nil, false
	case fact.Name.Kind() == FactSend:
		if send := s.Send(of.track, TrackID(fact.Name.Argument())); send != nil {
			return send.Value, true
		}
		return nil, false
	default:
		return of.track.Value(fact.Name)
	}
}

// Send returns the send of a fully read track to a return, or nil.
func (s *Set) Send(from *Track, to TrackID) *Level {
	target := s.Track(to)
	if target == nil || target.Kind != ReturnTrack || from.Content == nil || target.Index >= len(from.Content.Mixer.Sends) {
		return nil
	}
	return &from.Content.Mixer.Sends[target.Index]
}

package live

import (
	"cmp"
	"strings"
)

// subject is what a fact or a step is about, as far as a reading shows it.
type subject struct {
	id      string
	reading *Set
	// track is the subject itself, or holds the clip or the device.
	track  *Track
	clip   *Clip
	device *Device
}

// subject finds an id in a reading, which may be nil.
func (s *Set) subject(id string) subject {
	found := subject{id: cmp.Or(id, TheSong), reading: s}
	if s == nil || found.id == TheSong {
		return found
	}
	for i := range s.Tracks {
		track := &s.Tracks[i]
		if found.clip = track.Clip(ClipID(id)); track.Content != nil {
			found.device = track.Content.Device(DeviceID(id))
		}
		if string(track.ID) == id || found.clip != nil || found.device != nil {
			found.track = track
			break
		}
	}
	return found
}

// Owner returns the track that has this id, or that holds the clip or the device which has it, or nil.
func (s *Set) Owner(id string) *Track { return s.subject(id).track }

func (s subject) String() string {
	switch {
	case s.id == TheSong:
		return "Live"
	case s.clip != nil:
		return "the clip " + Quote(s.clip.Name) + " on " + Quote(s.track.Name)
	case s.device != nil:
		return Quote(s.device.Name) + " on " + Quote(s.track.Name)
	case s.track != nil:
		return Quote(s.track.Name)
	}
	kind, _, _ := strings.Cut(s.id, "_")
	if EpochOf(s.id) == "" {
		kind = "new track"
	}
	return "the " + kind
}

// what names one of the subject's facts, beside the name of its track.
func (s subject) what(fact Property) string {
	what := cmp.Or(fact.traits().what, strings.ReplaceAll(fact.kind, "_", " "))
	switch fact.Kind() {
	case FactParameter:
		what = fact.Argument()
	case FactSend:
		if target := s.reading.subject(fact.Argument()).track; target != nil {
			what += " to " + target.Name
		}
	}
	if s.device != nil {
		return s.device.Name + ": " + what
	}
	return what
}

// words names one of the subject's facts in a sentence.
func (s subject) words(fact Property) string {
	switch {
	case fact.Kind() == FactParameter:
		return Quote(fact.Argument())
	case s.id == TheSong:
		return "Live's " + s.what(fact)
	}
	return subject{reading: s.reading}.what(fact) + " of " + s.String()
}

// Words names a fact in a sentence, such as `mute of "Bass"`.
func (s *Set) Words(fact Fact) string { return s.subject(fact.Of).words(fact.Name) }

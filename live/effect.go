package live

import "slices"

// Sets returns the fact that the step sets to its Value, if it is a Put.
func (s Step) Sets() (Fact, bool) { return Fact{s.Of, s.Fact}, s.Verb == VerbSet }

// MakesTrack reports whether the step adds a track, which has its Tag and is called by its As. Of is the source of a copy.
func (s Step) MakesTrack() bool { return verbs[s.Verb].makesTrack }

// Rewrites returns the digest of a track that the step changes to something that its arguments do not spell out.
func (s Step) Rewrites() (Property, bool) {
	digest := verbs[s.Verb].rewrites
	return digest, digest != Property{}
}

// Automatable reports whether Live would write the step into the song if it were recording automation.
func (s Step) Automatable() bool { return s.Verb == VerbSet && s.Fact.traits().automatable }

// Effect is something that a write leaves true in Live, and that can be checked again later. Its JSON is part of the stored format.
type Effect struct {
	// The check's Reason says in plain words what is wrong when it no longer holds.
	Check
	// Tag finds the track again in another epoch.
	Tag Tag `json:"tag,omitempty"`
	// Within is, for an effect on a clip, the tag of its track.
	Within Tag `json:"within,omitempty"`
	// Absent is the effect that the object is gone.
	Absent bool `json:"absent,omitempty"`
	// Later is true if Live shows the value only on a later tick.
	Later bool `json:"later,omitempty"`
	// Replaceable is true of a starting value, which ceases to count once a later operation on the same handle sets that fact.
	Replaceable bool `json:"yields,omitempty"`
}

// HeldBy reports whether the effect holds of a value that was read.
func (e Effect) HeldBy(found Value) bool {
	if e.Absent {
		return found.Gone()
	}
	return e.Check.HeldBy(found)
}

// lastingFacts are those of a track, a clip or a device that belong to the song, and not to what is playing.
var lastingFacts = []Property{
	FactExists, FactName, FactBareName, FactSend, FactInput, FactParameter, FactContent,
	FactNotes, FactTiming, FactClips, FactDevices, FactInstrument, FactMixer,
}

// WorthSaving reports whether the effect is part of the song. The loop that playing moves is not.
func (e Effect) WorthSaving() bool {
	return e.Absent || e.Name == FactTag || e.Name == FactTempo ||
		e.Of != TheSong && (e.Name.Saved() || slices.Contains(lastingFacts, e.Name.Kind()))
}

// Leaves returns the step's effect. A step has none if what it sets is put back by a lease, moves by itself or
// depends on a condition, or if only Live knows its result. The Reason names things as the reading does.
func (s Step) Leaves(reading *Set) (Effect, bool) {
	effect, leaves := s.untaggedEffect(reading)
	effect.Tag = s.Tag
	// A send names its return by an id, which no other epoch knows.
	if track := reading.Owner(effect.Of); track != nil && string(track.ID) == effect.Of && s.Fact.Kind() != FactSend {
		effect.Tag = track.Tag
	}
	return effect, leaves
}

func (s Step) untaggedEffect(reading *Set) (Effect, bool) {
	traits := verbs[s.Verb]
	subject := reading.subject(s.Of)
	switch fact, sets := s.Sets(); {
	case sets && s.Lease == "" && len(s.Conditions) == 0 && !s.Fact.traits().passing:
		reason := subject.words(s.Fact) + " is no longer " + s.Fact.inSentence(s.Shown())
		return Effect{Check: reading.Holds(fact, s.Value).Else(reason), Later: s.Fact.traits().later}, true
	case traits.makesTrack:
		return Effect{Check: FactOf(s.As, FactExists).Is(true).Else("the new track has been deleted")}, true
	case traits.deletes:
		return Effect{Check: FactOf(s.Of, FactExists).Is(false).Else(subject.String() + " is back"), Absent: true}, true
	case traits.switches == nil:
		return Effect{}, false
	case traits.switches.on:
		return Effect{Check: FactOf(subject.id, traits.switches.fact).Is(true).Else(subject.String() + " is not playing"), Later: true}, true
	default:
		return Effect{Check: FactOf(subject.id, traits.switches.fact).Is(false).Else(subject.String() + " is playing"), Later: true}, true
	}
}

// Inverse returns the step that puts back the value which this one replaced. Only a Put has one: Reprise keeps
// no copy of a track, a device or a clip that would bring it back whole.
func (s Step) Inverse(replaced Value) (Step, bool) {
	was, known := As[any](replaced)
	fact, sets := s.Sets()
	return Put(fact, was), sets && known && s.lasts()
}

// lasts reports whether the step changes something that the producer can see and that a saved Set would keep.
func (s Step) lasts() bool {
	if s.Verb != VerbSet {
		return verbs[s.Verb].result != ""
	}
	return s.Lease == "" && s.Fact.traits().what != ""
}

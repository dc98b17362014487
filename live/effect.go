package live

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

// Effect is what a step leaves true, and can be checked again later.
type Effect struct {
	Check
	// Absent is the effect that the object is gone.
	Absent bool
	// Later is true if Live shows it only on a later tick.
	Later bool
}

// Leaves returns the step's effect. A step has none if what it sets is put back by a lease, moves by itself or
// depends on a condition, or if only Live knows its result. The Reason names things as the reading does.
func (s Step) Leaves(reading *Set) (Effect, bool) {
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

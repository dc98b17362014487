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

package live

// Step is a verb with its arguments. The functions below make one of each.
type Step struct {
	Verb Verb `json:"verb"`
	// Of is what it acts on: an id, TheSong, or the As of an earlier step of the same write.
	Of string `json:"of,omitempty"`
	// From is what it copies from, or the track that a new one goes after.
	From string `json:"from,omitempty"`
	// Fact and Value are what a Put sets. ReEnable has a Fact too.
	Fact  Property `json:"fact,omitzero"`
	Value any      `json:"value,omitempty"`
	// As is what later steps may call a new track or clip. Tag is stored in a new track.
	As  string `json:"as,omitempty"`
	Tag Tag    `json:"tag,omitempty"`

	Item         string        `json:"item,omitempty"`
	Pitches      []int         `json:"pitches,omitempty"`
	Beats        Beats         `json:"beats,omitempty"`
	Quantization *Quantization `json:"quantization,omitempty"`
	Clip         *Blueprint    `json:"clip,omitempty"`
	Notes        NoteList      `json:"notes,omitempty"`
	Scene        *NewScene     `json:"scene,omitempty"`

	// Lease is the one that a Put is Under, or that EndLease ends for a Reason.
	Lease  LeaseID `json:"lease,omitempty"`
	Reason string  `json:"reason,omitempty"`
	// Conditions and Purpose are set by If and To.
	Conditions []Check `json:"if,omitempty"`
	Purpose    string  `json:"purpose,omitempty"`

	// oldShown and newShown are set by Showing.
	oldShown, newShown string
}

// Put sets a fact.
func Put(fact Fact, value any) Step {
	return Step{Verb: VerbSet, Of: fact.Of, Fact: fact.Name, Value: value}
}

// DuplicateTrack copies a track and tags the copy, which later steps may call by name.
func DuplicateTrack(source TrackID, name string, tag Tag) Step {
	return Step{Verb: VerbDuplicateTrack, Of: string(source), As: name, Tag: tag}
}

// CreateAudioTrack appends a tagged audio track, which later steps may call by name.
func CreateAudioTrack(name string, tag Tag) Step {
	return Step{Verb: VerbCreateAudioTrack, As: name, Tag: tag}
}

// CreateMIDITrack appends a tagged MIDI track, which later steps may call by name.
func CreateMIDITrack(name string, tag Tag) Step {
	return Step{Verb: VerbCreateMIDITrack, As: name, Tag: tag}
}

// CreateClip fills a MIDI track's empty first slot with a clip that plays one pitch to a beat.
func CreateClip[T ~string](track T, pitches ...int) Step {
	return Step{Verb: VerbCreateClip, Of: string(track), Pitches: pitches}
}

// SelectTrack asks Live once to select a track, which it may ignore. Its write needs a lease with that Focus.
func SelectTrack(track TrackID) Step { return Step{Verb: VerbSelectTrack, Of: string(track)} }

// DeleteTrack deletes a track. Several in one callback have crashed Live.
func DeleteTrack[T ~string](track T) Step { return Step{Verb: VerbDeleteTrack, Of: string(track)} }

// EndHotSwap has Live leave Hot-Swap, if it is in it.
func EndHotSwap() Step { return Step{Verb: VerbEndHotSwap} }

// LoadItem selects a MIDI track and loads onto it the browser item that was lately found under a key.
// It leaves the track selected, so its write needs a lease with that Focus.
func LoadItem(track TrackID, key string) Step {
	return Step{Verb: VerbLoadItem, Of: string(track), Item: key}
}

// LoadEffect is LoadItem for what may be an effect, which goes at the end of a MIDI or audio track's devices.
func LoadEffect(track TrackID, key string) Step {
	return Step{Verb: VerbLoadEffect, Of: string(track), Item: key}
}

// CopyClip copies a clip to the same slot or time on another track. That place must be free.
func CopyClip(from ClipID, to TrackID) Step {
	return Step{Verb: VerbCopyClip, From: string(from), Of: string(to)}
}

// DeleteClip deletes a Session or Arrangement clip.
func DeleteClip(clip ClipID) Step { return Step{Verb: VerbDeleteClip, Of: string(clip)} }

// ReEnable lets the automation of a mute, fader, pan, send or parameter play again, if it has any. The value follows on a later tick.
func ReEnable(control Fact) Step { return Step{Verb: VerbReEnable, Of: control.Of, Fact: control.Name} }

// DeleteDevice deletes a device.
func DeleteDevice(device DeviceID) Step { return Step{Verb: VerbDeleteDevice, Of: string(device)} }

// CopyNotes gives a MIDI clip the notes, loop, markers and time signature of another.
func CopyNotes(from, to ClipID) Step {
	return Step{Verb: VerbCopyNotes, From: string(from), Of: string(to)}
}

// CopyPosition moves a playing clip to where another is playing.
func CopyPosition(from, to ClipID) Step {
	return Step{Verb: VerbCopyPosition, From: string(from), Of: string(to)}
}

// Fire launches a Session clip on its own quantization.
func Fire(clip ClipID) Step { return Step{Verb: VerbFire, Of: string(clip)} }

// FireOn launches a Session clip on the given quantization, whatever its own is.
func FireOn(clip ClipID, on Quantization) Step {
	return Step{Verb: VerbFire, Of: string(clip), Quantization: &on}
}

// FireScene launches a scene as its button does, but leaves the selection alone and starts no recording.
func FireScene(scene SectionID) Step { return Step{Verb: VerbFireScene, Of: string(scene)} }

// Record starts a take of a fixed length in a track's empty first slot.
func Record(track TrackID, length Beats, on Quantization) Step {
	return Step{Verb: VerbRecord, Of: string(track), Beats: length, Quantization: &on}
}

// StopClip stops a Session clip at once, if it is playing or waiting to. It also cancels any launch that is queued on its track.
func StopClip(clip ClipID) Step { return Step{Verb: VerbStopClip, Of: string(clip)} }

// StopTake stops a track's take at once, and no other clip.
func StopTake[T ~string](track T) Step { return Step{Verb: VerbStopTake, Of: string(track)} }

// StartPlaying starts the transport from the start marker.
func StartPlaying() Step { return Step{Verb: VerbStartPlaying} }

// StopPlaying stops the transport.
func StopPlaying() Step { return Step{Verb: VerbStopPlaying} }

// EndLease has a lease clean up now, if it has not yet.
func EndLease(lease LeaseID, reason string) Step {
	return Step{Verb: VerbEndLease, Lease: lease, Reason: reason}
}

// Under makes a Put temporary: the lease puts the old value back, unless the producer changes it first.
func (s Step) Under(lease LeaseID) Step {
	s.Lease = lease
	return s
}

// If makes the step conditional. When a check does not hold the step is passed over without an error.
func (s Step) If(checks ...Check) Step {
	s.Conditions = checks
	return s
}

// To words a lease's step for its error, which reads "could not <purpose>".
func (s Step) To(purpose string) Step {
	s.Purpose = purpose
	return s
}

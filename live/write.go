package live

import "time"

// Write is guards plus steps. The script checks the one and runs the other in one callback.
type Write struct {
	Guards []Check `json:"guards,omitempty"`
	// Holding names leases that must still be held.
	Holding []LeaseID `json:"holding,omitempty"`
	Steps   []Step    `json:"steps"`
	// Leases are taken out, or given new terms, with this write.
	Leases []Lease `json:"leases,omitempty"`
	// Read lists the facts to read back in the same callback.
	Read []Fact `json:"read,omitempty"`
}

// Step is one of the verbs in steps.py with its arguments.
type Step map[string]any

// Put sets a fact.
func Put(fact Fact, value any) Step {
	return Step{"verb": "set", "of": fact.Of, "fact": fact.Name, "value": value}
}

// DuplicateTrack copies a track and tags the copy, which later steps may call by name.
func DuplicateTrack(source TrackID, name string, tag Tag) Step {
	return Step{"verb": "duplicate_track", "of": source, "as": name, "tag": tag}
}

// CreateAudioTrack appends a tagged audio track, which later steps may call by name.
func CreateAudioTrack(name string, tag Tag) Step {
	return Step{"verb": "create_audio_track", "as": name, "tag": tag}
}

// CreateMIDITrack appends a tagged MIDI track, which later steps may call by name.
func CreateMIDITrack(name string, tag Tag) Step {
	return Step{"verb": "create_midi_track", "as": name, "tag": tag}
}

// CreateClip fills a MIDI track's empty first slot with a clip that plays one pitch to a beat.
func CreateClip[T ~string](track T, pitches ...int) Step {
	return Step{"verb": "create_clip", "of": track, "pitches": pitches}
}

// SelectTrack asks Live once to select a track, which it may ignore. Its write needs a lease with that Focus.
func SelectTrack(track TrackID) Step { return Step{"verb": "select_track", "of": track} }

// DeleteTrack deletes a track. Several in one callback have crashed Live.
func DeleteTrack[T ~string](track T) Step { return Step{"verb": "delete_track", "of": track} }

// EndHotSwap has Live leave Hot-Swap, if it is in it.
func EndHotSwap() Step { return Step{"verb": "end_hot_swap"} }

// LoadItem selects a MIDI track and loads onto it the browser item that was lately found under a key.
// It leaves the track selected, so its write needs a lease with that Focus.
func LoadItem(track TrackID, key string) Step {
	return Step{"verb": "load_item", "of": track, "item": key}
}

// DeleteDevice deletes a device.
func DeleteDevice(device DeviceID) Step { return Step{"verb": "delete_device", "of": device} }

// CopyNotes gives a MIDI clip the notes, loop, markers and time signature of another.
func CopyNotes(from, to ClipID) Step { return Step{"verb": "copy_notes", "from": from, "of": to} }

// CopyPosition moves a playing clip to where another is playing.
func CopyPosition(from, to ClipID) Step { return Step{"verb": "copy_position", "from": from, "of": to} }

// Fire launches a Session clip on its own quantization.
func Fire(clip ClipID) Step { return Step{"verb": "fire", "of": clip} }

// FireOn launches a Session clip on the given quantization, whatever its own is.
func FireOn(clip ClipID, on Quantization) Step {
	return Step{"verb": "fire", "of": clip, "quantization": on}
}

// Record starts a take of a fixed length in a track's empty first slot.
func Record(track TrackID, length Beats, on Quantization) Step {
	return Step{"verb": "record", "of": track, "beats": length, "quantization": on}
}

// StopClip stops a Session clip at once, if it is playing or waiting to. It also cancels any launch that is queued on its track.
func StopClip(clip ClipID) Step { return Step{"verb": "stop_clip", "of": clip} }

// StopTake stops a track's take at once, and no other clip.
func StopTake[T ~string](track T) Step { return Step{"verb": "stop_take", "of": track} }

// StartPlaying starts the transport from the start marker.
func StartPlaying() Step { return Step{"verb": "start_playing"} }

// StopPlaying stops the transport.
func StopPlaying() Step { return Step{"verb": "stop_playing"} }

// EndLease has a lease clean up now, if it has not yet.
func EndLease(lease LeaseID, reason string) Step {
	return Step{"verb": "end_lease", "lease": lease, "reason": reason}
}

// Under makes a Put temporary: the lease puts the old value back, unless the producer changes it first.
func (s Step) Under(lease LeaseID) Step {
	s["lease"] = lease
	return s
}

// If makes the step conditional. When a check does not hold the step is passed over without an error.
func (s Step) If(checks ...Check) Step {
	s["if"] = checks
	return s
}

// To words a lease's step for its error, which reads "could not <purpose>".
func (s Step) To(purpose string) Step {
	s["purpose"] = purpose
	return s
}

// Outcome tells whether a write or an operation ran.
type Outcome string

// The outcomes. Silence is never one of the last four.
const (
	Running     Outcome = "running"
	Applied     Outcome = "applied"
	NotExecuted Outcome = "not_executed"
	Partial     Outcome = "partial"
	Unknown     Outcome = "unknown"
)

// Receipt is the script's account of a write.
type Receipt struct {
	Write   string  `json:"write"`
	Outcome Outcome `json:"outcome"`
	// Done counts the steps that ran to their end.
	Done int `json:"done"`
	// Code and Message say why the write was refused or a step failed.
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
	// Guard is the index of the guard that did not hold, and Found is what it read.
	Guard *int  `json:"guard,omitempty"`
	Found Value `json:"found,omitzero"`
	// Bound gives the ids of the tracks that the steps named.
	Bound map[string]TrackID `json:"bound,omitempty"`
	// Values answers the write's Read. It is empty if they could not be read.
	Values []Value      `json:"values,omitempty"`
	Leases []LeaseState `json:"leases,omitempty"`
}

// WriteDeadline is how long after it is sent a write may still begin.
const WriteDeadline = 5 * time.Second

package live

import (
	"encoding/json"
	"math"
	"reflect"

	"github.com/reprise-live/reprise/live/fault"
)

// TheSong is the subject of facts about the Set as a whole.
const TheSong = "song"

// Fact names one small thing that the script can read.
type Fact struct {
	// Of is an id, TheSong, or the name that an earlier step of the same write gave to a new track.
	Of   string   `json:"of"`
	Name Property `json:"fact"`
}

// FactOf returns the named fact about an object.
func FactOf[T ~string](of T, name Property) Fact { return Fact{string(of), name} }

// OfSong returns the named fact about the Set as a whole.
func OfSong(name Property) Fact { return FactOf(TheSong, name) }

// Is returns the check that the fact has this value.
func (f Fact) Is(value any) Check { return Check{Fact: f, Value: value} }

// IsNot returns the check that the fact has any other value.
func (f Fact) IsNot(value any) Check { return Check{Fact: f, Value: value, Not: true} }

// Stays returns a lease's condition that the fact keeps the value it has once the write's steps have run.
func (f Fact) Stays() Check { return Check{Fact: f, Stay: true} }

// Check is a condition on a fact. None holds of a deleted object.
type Check struct {
	Fact
	Value any  `json:"is"`
	Not   bool `json:"not,omitempty"`
	Stay  bool `json:"stays,omitempty"`
	// Started makes a lease's condition count only once the lease has started.
	Started bool `json:"onceStarted,omitempty"`
	// Reason is what is reported when the check does not hold.
	Reason string `json:"reason,omitempty"`
	// Code is the error code of a guard that does not hold; by default guard_failed.
	Code fault.Code `json:"code,omitempty"`
}

// Else returns the check with the reason to report when it does not hold.
func (c Check) Else(reason string) Check {
	c.Reason = reason
	return c
}

// Ineligible is Else for a guard that repeats one of the plan's eligibility checks.
func (c Check) Ineligible(reason string) Check {
	c.Reason, c.Code = reason, fault.NotEligible
	return c
}

// OnceStarted returns the condition set to count only once its lease has started.
func (c Check) OnceStarted() Check {
	c.Started = true
	return c
}

// HeldBy reports whether the check holds of a value that was read.
func (c Check) HeldBy(found Value) bool { return !found.Gone() && found.Equals(c.Value) != c.Not }

// Value is a fact's value, as JSON: null where the fact does not apply.
type Value struct{ json.RawMessage }

// Gone reports whether the fact's object has been deleted, or is from another epoch.
func (v Value) Gone() bool { return string(v.RawMessage) == `{"gone":true}` }

// Equals compares with a Go value. Numbers are equal within float32's grain, as Live stores them so.
func (v Value) Equals(want any) bool {
	text, err := json.Marshal(want)
	var a, b any
	if err != nil || json.Unmarshal(v.RawMessage, &a) != nil || json.Unmarshal(text, &b) != nil {
		return false
	}
	x, xNumber := a.(float64)
	y, yNumber := b.(float64)
	if xNumber && yNumber {
		return math.Abs(x-y) <= 1e-6*max(1, math.Abs(y))
	}
	return reflect.DeepEqual(a, b)
}

// As decodes a value. It gives T's zero value, and false, for one that is gone, null or of another type.
func As[T any](v Value) (T, bool) {
	var decoded *T
	if v.Gone() || json.Unmarshal(v.RawMessage, &decoded) != nil || decoded == nil {
		return *new(T), false
	}
	return *decoded, true
}

// Lineup is the value of a track's "instrument" fact. ID is empty if the track has no instrument.
type Lineup struct {
	ID   DeviceID `json:"id"`
	Name string   `json:"name"`
	// Effects are the track's other devices. It is never nil.
	Effects []DeviceID `json:"effects"`
}

// Take is the value of a track's "take" fact: the audio clip in its first occupied slot.
type Take struct {
	ClipID ClipID `json:"clipId"`
	// Path may be empty while Live is recording.
	Path string `json:"path"`
	// The rest is known once the recording has ended. StartFrame is where in the file the clip begins.
	SampleRate float64  `json:"sampleRate"`
	StartFrame *float64 `json:"startFrame"`
	Frames     int64    `json:"frames"`
	Length     float64  `json:"length"`
}

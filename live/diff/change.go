package diff

import (
	"cmp"
	"slices"

	"github.com/reprise-live/reprise/live"
)

// Kind is what happened to a [Field].
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Moved   Kind = "moved"
	Renamed Kind = "renamed"
	Edited  Kind = "edited"
	// Uncertain is for stored bytes that differ, which may or may not come from an edit.
	Uncertain Kind = "uncertain"
)

// Place locates something in one reading. It points into that reading, and what does not apply is nil.
type Place struct {
	Track *live.Track
	Clip  *live.Clip
	// Device is the rack itself where the place is one of its chains.
	Device *live.Device
	Chain  *live.Chain
	// Outermost is the device on the track's own chain that is, or holds, Device.
	Outermost *live.Device
	Scene     *live.Scene
	Locator   *live.Locator
}

// Value is one side of a change. It is the zero value on the side that lacks the thing.
type Value struct {
	// Raw has the type of the model's field: a fader's position is a float64, and a route is a *live.Route.
	Raw any
	// Text is as Live displays it.
	Text string
}

// Change is one difference.
type Change struct {
	Kind  Kind
	Field Field
	// Was and Now locate it in each reading. A clip that was added has Was.Track, but no Was.Clip.
	Was, Now Place
	// Name says which parameter, setting, envelope or stored value it is.
	Name string
	// Index is which send it is, in the later reading.
	Index    int
	Old, New Value
	// Notes is set for [Notes] if both lists could be fetched.
	Notes *NoteChanges
	// Shifted is true for a track that moved only because others came, went or moved.
	Shifted bool
	// Basis is what the pairing of its track rests on, or its having none. It may be empty where nothing was paired.
	Basis Basis
}

// Track returns the track as it is now, or as it last was. It is nil for a change to the song.
func (c Change) Track() *live.Track { return cmp.Or(c.Now.Track, c.Was.Track) }

// Clip returns the clip as it is now, or as it last was, or nil.
func (c Change) Clip() *live.Clip { return cmp.Or(c.Now.Clip, c.Was.Clip) }

// Device returns the device as it is now, or as it last was, or nil.
func (c Change) Device() *live.Device { return cmp.Or(c.Now.Device, c.Was.Device) }

// OfInstrument reports whether the change is to the track's instrument or to anything inside it.
func (c Change) OfInstrument() bool {
	outermost := cmp.Or(c.Now.Outermost, c.Was.Outermost)
	return outermost != nil && outermost.Type == live.Instrument
}

// Result is how two readings differ.
type Result struct {
	Changes []Change
	Unseen  []Unseen
}

// Where returns the changes for which keep is true.
func (r Result) Where(keep func(Change) bool) []Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return !keep(c) })
}

package handles

import (
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// SetRef remembers which Set something belongs to.
type SetRef struct {
	Epoch live.Epoch `json:"epoch"`
	Tag   live.Tag   `json:"tag"`
	Path  string     `json:"path"`
	// At is when the Set was seen at Path.
	At time.Time `json:"at"`
}

// RefOf returns a reference to a Set as it was read.
func RefOf(set *live.Set) SetRef { return SetRef{set.Epoch, set.Song.Tag, set.Song.Path, set.At} }

// Relation is what can be proved about a remembered Set and the open one.
type Relation int

// The relations, from the least proved to the most.
const (
	// OtherSet has neither the path nor the tag.
	OtherSet Relation = iota
	// SameTag has the tag at another or an empty path: a copy, a moved project, a template, or an unsaved Set after a reload.
	SameTag
	// SamePath is the file at that path without the tag, as when it was not saved before it was opened again.
	SamePath
	// SameSet has the tag at the same path.
	SameSet
	// SameEpoch has been open all along.
	SameEpoch
)

// Proved reports whether handles may bind.
func (r Relation) Proved() bool { return r >= SameSet }

// Relate compares a reference, which should have been through [Observer.Follow], with the open Set.
func (r SetRef) Relate(open *live.Set) Relation {
	// An empty path matches nothing, since every Set made from one template carries its tags.
	path, tag := r.Path != "" && r.Path == open.Song.Path, r.Tag != "" && r.Tag == open.Song.Tag
	switch {
	case r.Epoch == open.Epoch:
		return SameEpoch
	case path && tag:
		return SameSet
	case path:
		return SamePath
	case tag:
		return SameTag
	default:
		return OtherSet
	}
}

// MayBe reports whether the open Set could be this one. Live's crash recovery brings an unsaved Set back with no tags.
func (r SetRef) MayBe(open *live.Set) bool {
	return r.Relate(open) != OtherSet || r.Path == "" && open.Song.Path == ""
}

// after returns the reference with its path moved along by each Save As, given oldest first.
func (r SetRef) after(moves []link.Move) SetRef {
	for _, move := range moves {
		sameSet := move.Epoch == r.Epoch || r.Path != "" && r.Tag != "" && move.Tag == r.Tag && move.At.After(r.At)
		if sameSet && move.From == r.Path {
			r.Path = move.To
		}
	}
	return r
}

// TagFor returns the tag that a track should carry once a handle binds it: its own, unless it has none or shares it.
// One that shares it may be the track that earlier records mean, so its new tag splits from the old one and still shows that.
func TagFor(open *live.Set, track *live.Track) live.Tag {
	switch {
	case track.Tag == "":
		return NewTag()
	case ByTag(open, track.Tag) != nil:
		return track.Tag
	default:
		return track.Tag.Split(NewTag())
	}
}

// TaggedRef returns a reference to the Set with the tag that it has, or else the one that it is to be given.
func TaggedRef(open *live.Set) SetRef {
	ref := RefOf(open)
	if ref.Tag == "" {
		// The epoch is random, and two plans that both find the Set untagged must agree on its tag.
		ref.Tag = live.Tag("set" + open.Epoch)
	}
	return ref
}

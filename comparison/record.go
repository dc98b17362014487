package comparison

import (
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Kind names comparisons in the store, the journal and events.
const Kind = "comparison"

// Shelf holds every comparison.
var Shelf = handles.Shelf[Record]{Kind: Kind, Field: "comparisonId", Lister: "get_instrument_comparison", Upgrade: upgrade}.Declared()

// Handle is a stored comparison.
type Handle = handles.Handle[Record]

// Basis tells when the mutes that "restore" sets were seen.
type Basis string

// The two ways in which a comparison begins.
const (
	Preparation Basis = "preparation"
	Adoption    Basis = "adoption"
)

// Record is what is kept of a comparison. Its JSON is part of the stored format,
// and all of it passes to the handle that replaces this one.
type Record struct {
	Name  string         `json:"name"`
	Set   handles.SetRef `json:"set"`
	Basis Basis          `json:"basis"`
	// Sides is in the order of their letters, the original first. None is ever removed.
	Sides   []Side   `json:"sides"`
	Remarks []Remark `json:"remarks,omitempty"`

	Levels     Levels        `json:"levels,omitzero"`
	BlindTests []BlindResult `json:"blindTests,omitempty"`

	// Presses counts a person's presses, so that a plan can tell that one came after it.
	Presses int `json:"presses,omitempty"`
	// Proposed is the baseline that the latest confirmed write leaves, if it is applied.
	Proposed handles.ReadingID `json:"proposed,omitempty"`
	// SeenAt is when the sides' names and mutes were last found to have changed.
	SeenAt time.Time `json:"seenAt"`
	// ReadAt is when the sides' clips and devices were read, of the readings that changed this record the last.
	ReadAt time.Time `json:"readAt,omitzero"`
	// WrittenAt is when Reprise last changed the Set for this comparison.
	WrittenAt time.Time `json:"writtenAt,omitzero"`

	// Winner is empty if the comparison ended with "restore", or by being replaced.
	Winner     Letter    `json:"winner,omitempty"`
	FinishedAt time.Time `json:"finishedAt,omitzero"`
	// Kept is set from the moment that a winner is being put in the original's place.
	Kept       *Kept  `json:"kept,omitempty"`
	Replaces   string `json:"replaces,omitempty"`
	ReplacedBy string `json:"replacedBy,omitempty"`
}

// Kept is what a winner takes over from the original, as worked out before either was changed.
type Kept struct {
	Letter Letter  `json:"letter"`
	Name   string  `json:"name"`
	Fader  float64 `json:"fader"`
	// Done is true once the winner is proved to have been put in place.
	Done bool `json:"done,omitempty"`
}

// Letter names a side: A to Z, then AA, AB and so on.
type Letter string

// Original is the letter of the part that the others are compared with.
const Original Letter = "A"

func letterAt(place int) Letter {
	last := Letter(rune('A' + place%26))
	if place < 26 {
		return last
	}
	return letterAt(place/26-1) + last
}

// State tells whether a side is fit to be heard.
type State string

// The states of a side. Only a Ready one can be chosen.
const (
	Ready      State = "ready"
	Loading    State = "loading"
	Failed     State = "failed"
	NotStarted State = "not_started"
)

// Side is one lettered track.
type Side struct {
	Letter Letter `json:"letter"`
	// Ref has no ID until the track exists.
	Ref  handles.TrackRef `json:"track"`
	Part ClipRef          `json:"clip"`

	// Name, Mute and Missing are as last seen.
	Name    string `json:"name"`
	Mute    bool   `json:"mute"`
	Missing bool   `json:"missing,omitempty"`

	RestoreMute bool  `json:"restoreMute"`
	State       State `json:"state"`
	// Cause and Reason say why the side has failed.
	Cause  Cause  `json:"cause,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Made is true only of a track that is proved to be a copy that Reprise made, and that has not been kept.
	Made bool `json:"made,omitempty"`

	// Asked is the recipe that the side was made for, and Recipe the last that was applied to it.
	Asked  *Recipe `json:"asked,omitempty"`
	Recipe *Recipe `json:"recipe,omitempty"`
	// AskedName is the name that it was made under, by which a repeated request knows a plain copy that has been renamed.
	AskedName string `json:"askedName,omitempty"`
	// Stages make the side out of a copy of the original, whatever has since become of the side that it started from.
	// The first Done of them are proved.
	Stages []Recipe `json:"stages,omitempty"`
	Done   int      `json:"done,omitempty"`
	// BrowserPath and Preset name the last item that those load.
	BrowserPath []string `json:"browserPath,omitempty"`
	Preset      string   `json:"preset,omitempty"`
	// Awaits is the lease of a load that has been sent and has yet to be judged.
	Awaits live.LeaseID `json:"awaits,omitempty"`
	Loaded Loaded       `json:"loaded,omitzero"`

	// Automated, MuteLane and Flaws are as they were when they could last be seen.
	Automated bool         `json:"automated,omitempty"`
	MuteLane  MuteLane     `json:"muteLane,omitempty"`
	Flaws     []Unfairness `json:"flaws,omitempty"`

	Baseline  Baseline `json:"baseline"`
	Discarded bool     `json:"discarded,omitempty"`
	// DiscardedAt tells a track that has come back from a reading that is older than the discard.
	DiscardedAt time.Time `json:"discardedAt,omitzero"`

	Remarks   []Remark `json:"remarks,omitempty"`
	Favourite bool     `json:"favourite,omitempty"`
	Rejected  bool     `json:"rejected,omitempty"`

	Trim Trim `json:"trim,omitzero"`
	// FoundSilenced is true if an earlier comparison had silenced the track, as restoring does again.
	FoundSilenced bool `json:"foundSilenced,omitempty"`
}

// Remark is something said about a comparison or a side.
type Remark struct {
	ID     string    `json:"id"`
	Text   string    `json:"text"`
	Client string    `json:"client"`
	At     time.Time `json:"at"`
}

// Side returns the side with a letter, in either case, or nil.
func (r *Record) Side(letter Letter) *Side {
	if at := slices.IndexFunc(r.Sides, func(s Side) bool { return strings.EqualFold(string(s.Letter), string(letter)) }); at >= 0 {
		return &r.Sides[at]
	}
	return nil
}

// NextLetter returns the letter of the side that is added after ahead others.
func (r *Record) NextLetter(ahead int) Letter { return letterAt(len(r.Sides) + ahead) }

// RunnersUp returns the sides that lost to the winner but were neither rejected nor thrown away, favourites first.
func (r *Record) RunnersUp() []Letter {
	var favourites, others []Letter
	for _, side := range r.Sides {
		switch {
		case r.Winner == "" || side.Letter == r.Winner || side.State != Ready || side.Rejected:
		case side.Favourite:
			favourites = append(favourites, side.Letter)
		case !side.Discarded:
			others = append(others, side.Letter)
		}
	}
	return append(favourites, others...)
}

// Discard records that the side has been thrown away.
func (s *Side) Discard() { s.Discarded, s.DiscardedAt = true, time.Now().UTC() }

// needsTrack reports whether the side should have a track in the Set.
func (s *Side) needsTrack() bool { return !s.Discarded && s.State != NotStarted }

// cloned returns a copy whose sides can be changed.
func cloned(h *Handle) *Handle {
	c := *h
	c.Body.Sides = slices.Clone(h.Body.Sides)
	for i := range c.Body.Sides {
		ref := &c.Body.Sides[i].Ref
		ref.Twins = slices.Clone(ref.Twins)
	}
	return &c
}

func finish(h *Handle, winner Letter) {
	if h.Open {
		h.Open, h.Body.Winner, h.Body.FinishedAt = false, winner, time.Now().UTC()
	}
}

// FinishIfEmpty finishes a comparison in which no candidate has a track.
func FinishIfEmpty(h *Handle) {
	if !slices.ContainsFunc(h.Body.Sides[1:], func(side Side) bool { return side.needsTrack() }) {
		finish(h, "")
	}
}

// Whole reports whether a stored comparison has what every reader relies on.
func (r *Record) Whole() bool { return len(r.Sides) > 0 }

package timeline

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// Kind is why there is a moment.
type Kind string

// The kinds of moment. Closed and Crashed are the last sight of a Set.
const (
	Opened  Kind = "open"
	Edited  Kind = "edit"
	Saved   Kind = "save"
	Closed  Kind = "close"
	Crashed Kind = "crash"
)

// Moment is a stored reading with its time. The Set stayed so, as far as was seen, until its next moment.
type Moment struct {
	At   time.Time
	Kind Kind
	// Set has been followed through every Save As.
	Set     handles.SetRef
	Reading handles.ReadingID
	// Sum is that of the file, for a save or an opening that was seen promptly.
	Sum string
}

// storedMoment is the body of an edit or a save. Its JSON is part of the stored format.
type storedMoment struct {
	Kind Kind           `json:"kind"`
	Set  handles.SetRef `json:"set"`
	Sum  string         `json:"sum,omitempty"`
}

// References is empty: a moment's handle is never open, so that pruning can take its reading when room is short.
func (*storedMoment) References() handles.References { return handles.References{} }

var moments = handles.Shelf[storedMoment]{Kind: "moment", Private: true}.Declared()

// Moments returns the moments of every Set, newest first.
func (t *Timeline) Moments() ([]Moment, error) {
	stored, err := moments.List(t.Store, 0, 0)
	if err != nil {
		return nil, err
	}
	opened, err := t.Openings()
	var all []Moment
	for _, o := range opened {
		if o.Ending == link.Crashed {
			all = append(all, Moment{At: o.EndedAt, Kind: Crashed, Set: o.Set, Reading: o.Last})
		} else if o.Ending != link.NotEnded {
			all = append(all, Moment{At: o.EndedAt, Kind: Closed, Set: o.Set, Reading: o.Last})
		}
	}
	for _, h := range stored {
		all = append(all, Moment{At: h.CreatedAt, Kind: h.Body.Kind, Set: t.Observer.Follow(h.Body.Set), Reading: h.Reading, Sum: h.Body.Sum})
	}
	for _, o := range opened {
		all = append(all, Moment{At: o.FirstAt, Kind: Opened, Set: o.Set, Reading: o.First, Sum: o.Sum})
	}
	all = slices.DeleteFunc(all, func(m Moment) bool { return m.Reading == "" })
	slices.SortStableFunc(all, func(a, b Moment) int { return b.At.Compare(a.At) })
	return all, err
}

// Of returns those of the moments that are of a Set: of its opening, or of its file at an earlier one.
func Of(all []Moment, set *live.Set) []Moment {
	return slices.DeleteFunc(slices.Clone(all), func(m Moment) bool { return m.Set.Relate(set) < handles.SamePath })
}

// At returns the one of a Set's moments, given newest first, that held at a time. If all are
// later it returns the oldest, and false. It returns nil if there is none.
func At(ofSet []Moment, at time.Time) (moment *Moment, held bool) {
	if found := slices.IndexFunc(ofSet, func(m Moment) bool { return !m.At.After(at) }); found >= 0 {
		return &ofSet[found], true
	}
	if len(ofSet) == 0 {
		return nil, false
	}
	return &ofSet[len(ofSet)-1], false
}

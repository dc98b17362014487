package ledger

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// Entry is a change, with whose it is.
type Entry struct {
	diff.Change
	// Operation is the id of the operation that made it. It is empty for an outside edit.
	Operation string
	// Undoes is set for an outside edit that took back this operation's work, so that the baseline
	// does not show it. Old is then what the operation had left, as far as that can be told.
	Undoes string
}

// SameThing reports whether two entries tell of the same field of the same object in the later reading.
func (e Entry) SameThing(other Entry) bool {
	return e.Kind == other.Kind && e.Field == other.Field && e.Name == other.Name && e.Index == other.Index && e.Now == other.Now &&
		(e.Track() == nil || e.Track().ID == other.Track().ID) && (e.Kind != diff.Removed || e.Old.Text == other.Old.Text)
}

// Why a whole Set could not be compared.
const (
	LiveSilent   diff.Reason = "live_silent"
	NoBaseline   diff.Reason = "no_baseline"
	AnotherSet   diff.Reason = "another_set"
	SetMayBeCopy diff.Reason = "set_may_be_copy"
)

// Why it cannot be told whether someone has edited Reprise's work.
const (
	SourceUnread diff.Reason = "source_unread"
	ResultUnread diff.Reason = "result_unread"
	WorkUntraced diff.Reason = "work_untraced"
)

// Account is how a Set differs from a baseline, and by whose doing.
type Account struct {
	Entries []Entry
	Unseen  []diff.Unseen
	// Uncompared is set if nothing at all could be compared, and says why.
	Uncompared diff.Reason
	// Likely is true if some tracks were paired only by likeness, which proves none of them unchanged.
	Likely bool
}

// Blind reports whether a whole track, or the whole Set, could not be compared.
func (a Account) Blind() bool {
	return a.Uncompared != "" || slices.ContainsFunc(a.Unseen, func(u diff.Unseen) bool { return u.Field == diff.Track })
}

// Outside returns what someone other than Reprise is known to have done.
func (a Account) Outside() []Entry { return outside(a.Entries) }

func outside(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Kind == diff.Uncertain || e.Operation != "" })
}

// Since compares the open Set with a baseline of the given Set. Either reading may be nil. readFrom is when the
// reading of now began. A track that either has only in outline is compared that far.
func (l Ledger) Since(set handles.SetRef, was, now *live.Set, readFrom time.Time) (Account, error) {
	switch {
	case now == nil:
		return Account{Uncompared: LiveSilent}, nil
	case was == nil:
		return Account{Uncompared: NoBaseline}, nil
	}
	if relation := l.Observer.Relate(set, now); relation < handles.SamePath {
		reasons := map[handles.Relation]diff.Reason{handles.OtherSet: AnotherSet, handles.SameTag: SetMayBeCopy}
		return Account{Uncompared: reasons[relation]}, nil
	}
	h, err := l.history(was, now, readFrom)
	if err != nil {
		return Account{}, err
	}
	return accountOf(h, l.Store), nil
}

// accounting is an Account in the making.
type accounting struct {
	*Work
	Account
	readings diff.Readings
}

func accountOf(h history, contents diff.Contents) Account {
	a := &accounting{Work: workOf(h)}
	a.readings = diff.Readings{Was: diff.Reading{Set: h.was, Contents: contents}, Now: diff.Reading{Set: h.now, Contents: contents}, Pairing: a.pairing}
	result := a.readings.Sets()
	a.Unseen = result.Unseen
	a.Entries = a.attribute(result.Where(func(c diff.Change) bool {
		_, disturbed := a.disturbed(c.Aspect(), c.Now.Track)
		return !disturbed
	}))
	for i := range h.was.Tracks {
		a.Entries = append(a.Entries, a.sinceBaseline(&h.was.Tracks[i])...)
	}
	for _, of := range a.order {
		if made, ours := a.made[of]; ours && a.find(made.id) != nil {
			a.Entries = append(a.Entries, a.sinceMade(made, a.find(made.id))...)
		} else if ours && made.firm && len(h.now.Tagged(a.tags[made.id])) == 0 {
			gone := &live.Track{ID: made.id, Name: cmp.Or(a.valueLeft(live.FactOf(of, live.FactName)), "A track")}
			a.Entries = append(a.Entries, Entry{Change: diff.Change{Kind: diff.Removed, Field: diff.Track, Was: diff.Place{Track: gone}}, Undoes: made.operation})
		}
	}
	a.addReordering()
	a.addUndoneValues(contents)
	return a.Account
}

// attribute says whose each change is.
func (a *accounting) attribute(changes []diff.Change) []Entry {
	entries := make([]Entry, len(changes))
	for i, c := range changes {
		entries[i] = Entry{Change: c, Operation: a.whose(c)}
	}
	return entries
}

func (a *accounting) compare(aspect diff.Aspect, was, now *live.Track) []Entry {
	readings := a.readings
	if a.was.Track(was.ID) != was {
		readings.Was.Set = nil // its sends and scenes are not the baseline's
	}
	return a.attribute(readings.Tracks(was, now).Where(func(c diff.Change) bool { return c.Aspect() == aspect }))
}

func (a *accounting) unseen(track *live.Track, field diff.Field, reason diff.Reason) {
	if entry := (diff.Unseen{Field: field, Reason: reason, Place: diff.Place{Track: track}}); !slices.Contains(a.Unseen, entry) {
		a.Unseen = append(a.Unseen, entry)
	}
}

// sinceBaseline returns what comparing a track of the baseline with itself now does not tell.
func (a *accounting) sinceBaseline(was *live.Track) (entries []Entry) {
	now := a.find(was.ID)
	if now == nil {
		return nil
	}
	a.Likely = a.Likely || a.pairing.Pairs[was.ID].Basis == diff.Likely && was.Kind != live.MainTrack
	if operation := a.deleted[string(now.ID)]; operation != "" && was.ID != now.ID {
		entries = append(entries, Entry{Change: diff.Change{Kind: diff.Added, Field: diff.Track, Now: diff.Place{Track: now}}, Undoes: operation})
	}
	for _, aspect := range []diff.Aspect{diff.OfClips, diff.OfDevices} {
		if _, disturbed := a.disturbed(aspect, now); disturbed && was.Content != nil {
			entries = append(entries, a.aspect(aspect, was, now)...)
		}
	}
	return entries
}

// addReordering lists the moves that show only against the tracks that operations have made.
func (a *accounting) addReordering() {
	told := slices.ContainsFunc(a.Entries, func(e Entry) bool { return e.Field == diff.Position && !e.Shifted })
	places := slices.Repeat([]int{-1}, len(a.order))
	for i, of := range a.order {
		if track := a.now.Track(live.TrackID(of)); track != nil {
			places[i] = track.Index
		}
	}
	for i, displaced := range diff.Displaced(places) {
		if made, ours := a.made[a.order[i]]; displaced && (ours || !told) {
			place := diff.Place{Track: a.now.Track(live.TrackID(a.order[i]))}
			a.Entries = slices.DeleteFunc(a.Entries, func(e Entry) bool { return e.Field == diff.Position && e.Now == place })
			a.Entries = append(a.Entries, Entry{Undoes: cmp.Or(made.operation, a.shifted[a.order[i]]), Change: diff.Change{
				Kind: diff.Moved, Field: diff.Position, Was: place, Now: place, Old: position(i), New: position(places[i]),
			}})
		}
	}
}

func position(index int) diff.Value {
	return diff.Value{Raw: index, Text: strconv.Itoa(index)}
}

// addUndoneValues lists each value that an operation set, that no longer holds, and that no entry tells of.
func (a *accounting) addUndoneValues(contents diff.Contents) {
	told := map[live.Fact]bool{}
	for _, entry := range a.Entries {
		told[a.factOf(entry.Change)] = true
	}
	byName := func(x, y live.Fact) int {
		return cmp.Or(cmp.Compare(x.Of, y.Of), cmp.Compare(x.Name.String(), y.Name.String()))
	}
	for _, fact := range slices.SortedFunc(maps.Keys(a.values), byName) {
		ours := a.values[fact]
		if !ours.firm || told[fact] {
			continue
		}
		if a.untraceable(fact) {
			a.unseen(nil, diff.Track, WorkUntraced)
		} else if c, shown := a.shown(fact, contents); shown && !ours.holds(rawValue(c.New)) {
			c.Old = diff.Value{Raw: ours.values[0], Text: a.valueLeft(fact)}
			if ours.likely {
				c.Basis = diff.Likely
			}
			a.Entries = append(a.Entries, Entry{Change: c, Undoes: ours.operation})
		}
	}
}

// untraceable reports whether a fact is of something from an ended epoch that the account says nothing else about.
// Work on that may have been lost, which would leave the Set just as the baseline has it.
func (a *accounting) untraceable(fact live.Fact) bool {
	epoch := live.EpochOf(fact.Of)
	// A device is given a name only while a load replaces it.
	return fact.Name != live.FactName && epoch != "" && epoch != a.now.Epoch && a.deleted[fact.Of] == "" && a.was.Owner(fact.Of) == nil
}

// valueLeft words the value that an operation left a fact at. It is empty where only Live could.
func (w *Work) valueLeft(fact live.Fact) string {
	values := w.values[fact].values
	if len(values) == 0 || slices.Contains([]live.Property{live.FactParameter, live.FactInput}, fact.Name.Kind()) {
		return ""
	}
	return fact.Name.Show(live.ValueOf(values[0]))
}

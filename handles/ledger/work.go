package ledger

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// Work is what the journal proves that Reprise has done to a Set between a baseline and a later reading.
type Work struct {
	identities
	values    map[live.Fact]written
	rewritten map[live.Fact]rewrite
	made      map[string]creation
	// deleted and recorded give the operation that deleted a track, or recorded on it.
	deleted, recorded map[string]string
	// order is the Set's own tracks as those writes alone would have left them, and shifted says which moved each last.
	order   []string
	shifted map[string]string
}

// written is what an operation has left a fact at.
type written struct {
	operation string
	// values has more than one entry while a lease may put the fact back at any moment.
	values []any
	// firm is true if any other value is someone else's doing.
	firm bool
	// likely is true if only likeness says which track it was written to.
	likely bool
	// earlier is the write before, if the reading may have been made between the two.
	earlier *written
}

func (w written) holds(now any) bool {
	return slices.ContainsFunc(w.values, func(value any) bool { return live.ValueOf(value).Equals(now) })
}

// author returns the last operation that may have left the value that was read, or "".
func (w *written) author(now any) string {
	for ; w != nil; w = w.earlier {
		if w.holds(now) {
			return w.operation
		}
	}
	return ""
}

// history is what a [Work] is worked out from.
type history struct {
	was, now *live.Set
	// operations are those in this Set that may have acted since was, oldest first.
	operations []*handles.Operation
	// between are other readings: the baselines of their handles, and the last of each epoch that has ended since.
	// One may show a track as an operation left it, or say which track an operation meant.
	between []*live.Set
	// readFrom is when the reading of now began.
	readFrom time.Time
}

// Work returns what Reprise has done to a Set since a time. now is a reading of that Set.
func (l Ledger) Work(set handles.SetRef, since time.Time, now *live.Set) (*Work, error) {
	h, err := l.history(&live.Set{Epoch: set.Epoch, At: since}, now, now.At)
	return workOf(h), err
}

func (l Ledger) history(was, now *live.Set, readFrom time.Time) (history, error) {
	operations, err := handles.ActedSince(l.Store, was.At)
	if err != nil {
		return history{}, err
	}
	return l.historyOf(operations, was, now, readFrom)
}

func (l Ledger) historyOf(operations []*handles.Operation, was, now *live.Set, readFrom time.Time) (history, error) {
	h := history{was: was, now: now, readFrom: readFrom}
	asked := map[string]bool{}
	for _, operation := range operations {
		if operation.Set.Epoch != was.Epoch && l.Observer.Relate(operation.Set, now) < handles.SamePath {
			continue
		}
		h.operations = append(h.operations, operation)
		if epoch := operation.Set.Epoch; epoch != now.Epoch && !asked[string(epoch)] {
			asked[string(epoch)] = true
			if last, err := l.Observer.Last(epoch); err != nil {
				return h, err
			} else if last != nil {
				h.between = append(h.between, last)
			}
		}
		if operation.Kind == "" || asked[operation.Handle] || !slices.ContainsFunc(allStepsRun(operation), reachesInside) {
			continue
		}
		asked[operation.Handle] = true
		reading, err := l.baselineOf(operation)
		if err == nil {
			h.between = append(h.between, reading)
		} else if err = ignoreNotFound(err); err != nil {
			return h, err
		}
	}
	return h, nil
}

// reachesInside reports whether a step changes a track's clips or devices.
func reachesInside(s step) bool {
	_, rewrites := s.Rewrites()
	return rewrites || s.Fact.Kind() == live.FactParameter
}

func (l Ledger) baselineOf(operation *handles.Operation) (*live.Set, error) {
	h, err := handles.Shelf[json.RawMessage]{Kind: operation.Kind}.Get(l.Store, operation.Handle)
	if err != nil {
		return nil, err
	}
	return handles.Reading(l.Store, h.Reading)
}

func workOf(h history) *Work {
	w := &Work{
		identities: identify(h), values: map[live.Fact]written{}, rewritten: map[live.Fact]rewrite{}, made: map[string]creation{},
		deleted: map[string]string{}, recorded: map[string]string{}, shifted: map[string]string{},
	}
	for _, track := range h.was.Where((*live.Track).Own) {
		w.order = append(w.order, w.subject(string(track.ID)))
	}
	for _, operation := range h.operations {
		ended := func(by time.Time) bool { return !operation.EndedAt.IsZero() && operation.EndedAt.Before(by) }
		for i := range operation.Writes {
			write := &operation.Writes[i]
			earlier := ended(h.was.At) || write.Deadline.Before(h.was.At) || !write.SettledAt.IsZero() && write.SettledAt.Before(h.was.At)
			for _, each := range stepsRun(write) {
				// A take goes on long after the write that launched it.
				if !earlier || each.Verb == live.VerbRecord {
					// The reading may have been made before the writes of an operation that had not ended when it began.
					w.enter(operation.ID, each, ended(h.readFrom))
				}
			}
			if !earlier {
				w.enterUnsettled(operation.ID, write)
				w.enterRewrites(operation, write)
			}
		}
		for _, lease := range operation.Leases {
			w.enterLease(operation, lease)
		}
	}
	return w
}

func (w *Work) enter(operation string, s step, firm bool) {
	of := w.subject(string(s.target()))
	switch _, sets := s.Sets(); {
	case sets && s.Lease == "":
		ours := written{operation: operation, values: []any{s.Value}, firm: firm && len(s.Conditions) == 0, likely: w.foundByLikeness(s.target())}
		if earlier, ok := w.values[w.key(s.fact())]; ok && !firm {
			ours.earlier = &earlier
		}
		// Live trims a name, and may add a number to it that follows the track's place.
		if read, ok := readBack(s.write, s.target(), s.Fact); ok && s.Fact == live.FactName && !read.Equals(s.Value) {
			ours.values, ours.firm = []any{read}, false
		}
		w.values[w.key(s.fact())] = ours
	case s.MakesTrack():
		w.create(creation{operation: operation, id: s.made(), source: s.target(), after: live.TrackID(s.From), firm: firm}, s.write)
	case s.Verb == live.VerbDeleteTrack:
		w.deleted[of] = operation
		if at := slices.Index(w.order, of); at >= 0 {
			w.order = slices.Delete(w.order, at, at+1)
			w.shift(at, operation)
		}
	case s.Verb == live.VerbRecord:
		w.recorded[of] = operation
	}
}

// enterLease notes the values that a lease holds or has put back. Until it has ended, it may act at any moment.
func (w *Work) enterLease(operation *handles.Operation, lease handles.Lease) {
	ended := lease.EndedAt.Time()
	if !ended.IsZero() && ended.Before(w.was.At) {
		return
	}
	cleanedUp := lease.Phase == live.Ended && ended.Before(w.readFrom) && len(lease.Errors) == 0
	allow := func(fact live.Fact, value any) {
		key := w.key(fact)
		w.values[key] = written{operation: operation.ID, values: append([]any{value}, w.values[key].values...)}
	}
	for _, each := range cleanupOf(operation, lease.ID) {
		switch _, sets := each.Sets(); {
		case each.Verb == live.VerbDeleteTrack && w.find(each.target()) == nil:
			w.enter(operation.ID, each, false)
		case sets && cleanedUp && len(each.Conditions) == 0:
			w.enter(operation.ID, each, true)
		case sets:
			allow(each.fact(), each.Value)
		}
	}
	for _, hold := range slices.Concat(lease.Holds, lease.PutBack) {
		if !cleanedUp {
			allow(hold.Fact, hold.Held)
		}
		// What a later lease puts back is whatever it found, which may be the producer's.
		if lease.TakenAt.Before(w.was.At) {
			allow(hold.Fact, hold.Back)
		}
	}
}

// whose returns the id of the operation that brought a change about, or "" if it is someone else's.
// The change may be from any earlier reading of a track to the reading that the Work was made with.
func (w *Work) whose(c diff.Change) string {
	ours := w.values[w.factOf(c)]
	if operation := ours.author(rawValue(c.New)); operation != "" {
		return operation
	}
	track := c.Track()
	if track == nil {
		return ""
	}
	of := w.subject(string(track.ID))
	switch {
	case c.Field == diff.Track && c.Kind == diff.Added:
		return w.made[of].operation
	case c.Field == diff.Track:
		return w.deleted[of]
	case c.Field == diff.Position && c.Shifted && slices.Index(w.order, of) == track.Index:
		return w.shifted[of]
	case w.recorded[of] != "" && ofTake(c):
		return w.recorded[of]
	}
	if ours := w.rewritten[live.FactOf(of, aspects[c.Aspect()])]; ours.left(track, aspects[c.Aspect()]) {
		return ours.author(c)
	}
	return ""
}

// Outside returns the edits that Reprise did not make. Stored bytes that differ may be no edit at all, and are left out.
func (w *Work) Outside(changes []diff.Change) []diff.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c diff.Change) bool { return c.Kind == diff.Uncertain || w.whose(c) != "" })
}

// ofTake reports whether a change is a take appearing in a track's first slot, or growing until its recording ends.
func ofTake(c diff.Change) bool {
	if was := c.Was.Clip; was != nil {
		return was.Recording && c.Now.Clip != nil && c.Kind != diff.Moved
	}
	clip := c.Now.Clip
	return clip != nil && clip.ID == c.Now.Track.Clips[0].ID && clip.Slot != nil && !clip.MIDI
}

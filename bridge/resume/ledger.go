package resume

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// The facts that hold a digest of a whole aspect of a track.
const (
	devicesFact = "devices"
	clipsFact   = "clips"
	mixerFact   = "mixer"
)

type factKey struct {
	of   subject
	name string
}

// written is what an operation has left a fact at.
type written struct {
	operation string
	// values has more than one entry while a lease may put the fact back at any moment.
	values []any
	// firm is true if any other value is someone else's doing.
	firm bool
}

func (w written) holds(now any) bool {
	return slices.ContainsFunc(w.values, func(value any) bool { return valueOf(value).Equals(now) })
}

func valueOf(v any) live.Value {
	text, _ := json.Marshal(v) // what came from JSON goes back into it
	return live.Value{RawMessage: text}
}

// creation is a track that an operation made.
type creation struct {
	operation string
	id        live.TrackID
	// source is empty unless the track is a copy.
	source live.TrackID
	// digests are those of its aspects at birth, as far as the write checked or read them.
	digests map[string]live.Digest
	firm    bool
}

// ledger is what the journal proves that Reprise has done to a Set since a baseline.
type ledger struct {
	*pairing
	facts     map[factKey]written
	made      map[subject]creation
	deleted   map[subject]string
	recorded  map[subject]string
	rewritten map[factKey]rewrite
	// order is the Set's own tracks as those writes alone would have left them, and shifted says which moved each last.
	order   []subject
	shifted map[subject]string
}

func newLedger(base Baseline, now *live.Set) *ledger {
	l := &ledger{
		pairing: newPairing(base.Set, now), facts: map[factKey]written{}, made: map[subject]creation{}, deleted: map[subject]string{},
		recorded: map[subject]string{}, rewritten: map[factKey]rewrite{}, shifted: map[subject]string{},
	}
	for _, operation := range base.Operations {
		l.learnTags(operation)
	}
	for _, track := range base.Set.Where(isOwn) {
		l.order = append(l.order, subjectOf(l.pairing, track.ID))
	}
	for _, operation := range base.Operations {
		// The reading may have been made before the writes of an operation that had not ended when it began.
		firm := !operation.EndedAt.IsZero() && operation.EndedAt.Before(base.ReadFrom)
		for i := range operation.Writes {
			write := &operation.Writes[i]
			earlier := !operation.EndedAt.IsZero() && operation.EndedAt.Before(base.Set.At) || write.Deadline.Before(base.Set.At)
			for _, step := range stepsRun(write) {
				// A take goes on long after the write that launched it.
				if !earlier || step.Verb == live.VerbRecord && ActedAfter(operation, base.Set.At) {
					l.enter(operation.ID, step, firm)
				}
			}
			if !earlier {
				l.enterUnsettled(operation.ID, write)
				l.enterRewrites(operation, write)
			}
		}
		for _, lease := range operation.Leases {
			l.enterLease(operation, lease, base.ReadFrom)
		}
	}
	return l
}

// ActedAfter reports whether an operation, or one of its leases, may have changed anything in Live after a time.
func ActedAfter(operation *handles.Operation, at time.Time) bool {
	return operation.Pending() || !operation.EndedAt.Before(at) ||
		slices.ContainsFunc(operation.Leases, func(l handles.Lease) bool { return !l.EndedAt.Time().Before(at) })
}

func isOwn(t *live.Track) bool { return t.Kind != live.ReturnTrack && t.Kind != live.MainTrack }

// learnTags notes the tags that an operation gave or relied on, since a track may have had none at the baseline.
func (l *ledger) learnTags(operation *handles.Operation) {
	for _, effect := range operation.Effects() {
		if effect.Tag != "" && live.EpochOf(effect.Of) != "" {
			l.tags[live.TrackID(effect.Of)] = effect.Tag
		}
	}
	for i := range operation.Writes {
		for _, step := range stepsRun(&operation.Writes[i]) {
			if step.Fact == live.FactTag && step.Of != live.TheSong {
				l.tags[step.id(step.Of)] = live.Tag(fmt.Sprint(step.Value))
			} else if step.MakesTrack() {
				l.tags[step.id(step.As)] = step.Tag
			}
		}
	}
}

func (l *ledger) enter(operation string, step ran, firm bool) {
	id := step.id(step.Of)
	of := subjectOf(l.pairing, id)
	switch verb := step.Verb; {
	case verb == live.VerbSet && step.Lease == "":
		value := step.Value
		// Live trims names and rounds numbers.
		if read, ok := readBack(step.write, id, step.Fact.String()); ok && step.Fact == live.FactName {
			value = read
		}
		l.facts[factKey{of, step.Fact.String()}] = written{operation, []any{value}, firm && len(step.Conditions) == 0}
	case step.MakesTrack():
		l.create(creation{operation: operation, id: step.id(step.As), source: id, firm: firm}, step.write)
	case verb == live.VerbDeleteTrack:
		l.deleted[of] = operation
		if at := slices.Index(l.order, of); at >= 0 {
			l.order = slices.Delete(l.order, at, at+1)
			l.shift(at, operation)
		}
	case verb == live.VerbRecord:
		l.recorded[of] = operation
	}
}

// enterUnsettled notes the tracks of a write that has no receipt. Each carries a tag that only that write had.
func (l *ledger) enterUnsettled(operation string, write *handles.Write) {
	if write.Outcome != live.Running && write.Outcome != live.Unknown {
		return
	}
	for _, each := range write.Request.Steps {
		step := ran{each, write}
		if tagged := l.now.Tagged(step.Tag); len(tagged) == 1 {
			l.create(creation{operation: operation, id: tagged[0].ID, source: step.id(step.Of)}, write)
		}
	}
}

func (l *ledger) create(made creation, write *handles.Write) {
	of := subjectOf(l.pairing, made.id)
	if slices.Contains(l.order, of) {
		return // the baseline was read after this write had run
	}
	made.digests = map[string]live.Digest{}
	for _, guard := range write.Request.Guards {
		if digest, ok := guard.Value.(string); ok && guard.Of == string(made.source) && !guard.Not {
			made.digests[guard.Name.String()] = live.Digest(digest)
		}
	}
	for _, aspect := range []string{devicesFact, clipsFact, mixerFact} {
		if digest := digestRead(write, made.id, aspect); digest != "" {
			made.digests[aspect] = digest
		}
	}
	l.made[of] = made
	at := len(l.order)
	if made.source != "" {
		at = l.placeAfter(made.source)
	}
	l.order = slices.Insert(l.order, at, of)
	l.shift(at+1, made.operation)
}

// placeAfter returns where a copy of a track belongs in the order, even if the order does not know that track.
func (l *ledger) placeAfter(source live.TrackID) int {
	if at := slices.Index(l.order, subjectOf(l.pairing, source)); at >= 0 {
		return at + 1
	}
	if track := l.find(source); track != nil {
		for _, before := range slices.Backward(l.now.Tracks[:track.Index]) {
			if at := slices.Index(l.order, subject(before.ID)); at >= 0 {
				return at + 1
			}
		}
		return 0
	}
	return len(l.order)
}

func (l *ledger) shift(from int, operation string) {
	for _, each := range l.order[from:] {
		l.shifted[each] = operation
	}
}

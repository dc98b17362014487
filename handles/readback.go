package handles

import (
	"context"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Check is the result of comparing Live now with an earlier state.
type Check string

// What could not be seen is NotObserved, never Matched.
const (
	Matched     Check = "matched"
	Changed     Check = "changed"
	NotObserved Check = "not_observed"
)

// And returns the result of two checks together: one difference is enough, and a match needs both.
func (c Check) And(other Check) Check {
	if c == Changed || other == Matched {
		return c
	}
	return other
}

// Readback tells whether an operation's work holds in Live now.
type Readback struct {
	State Check
	// Differences says what no longer holds, or why it could not be seen.
	Differences []string
	// lost are the facts, as the operation named them, that were seen not to be as it left them.
	lost []live.Fact
}

// Lost reports whether a change was seen to hold no longer.
func (r *Readback) Lost(change Change) bool {
	return slices.ContainsFunc(r.lost, func(fact live.Fact) bool {
		return fact.Of == change.By.Of && (fact.Name == change.By.Fact || fact.Name == live.FactBareName && change.By.Fact == live.FactName)
	})
}

func (r *Readback) add(state Check, why string) {
	r.State = r.State.And(state)
	if why != "" && (len(r.Differences) == 0 || r.Differences[len(r.Differences)-1] != why) {
		r.Differences = append(r.Differences, why)
	}
}

// Weigh adds one effect, with the value that was read for it.
func (r *Readback) Weigh(effect live.Effect, found live.Value) {
	if !effect.HeldBy(found) {
		r.add(Changed, effect.Reason)
	}
}

// Readbacks checks operations against Live, all in one reading. open is an outline just read, or nil if Live gave none.
func (o *Observer) Readbacks(ctx context.Context, open *live.Set, operations ...*Operation) ([]Readback, error) {
	type question struct {
		readback *Readback
		effect   live.Effect
		// named is the effect's fact before it was located.
		named live.Fact
	}
	if open != nil {
		open = open.Clone()
		o.bindingOf(open.Epoch).update(open)
	}
	readbacks := make([]Readback, len(operations))
	var questions []question
	var facts []live.Fact
	place := map[live.Fact]int{}
	for i, operation := range operations {
		readback, effects := &readbacks[i], operation.Effects()
		readback.State = NotObserved
		if len(effects) == 0 {
			continue
		}
		if open == nil {
			readback.Differences = []string{"Live is not answering"}
			continue
		}
		readback.State = Matched
		relation, bound := o.Relate(operation.Set, open), o.bindingOf(operation.Set.Epoch)
		effects, err := o.standing(operation, effects)
		if err != nil {
			return nil, err
		}
		for _, effect := range effects {
			named := effect.Fact
			if state, why := locate(&effect, bound.Tracks[live.TrackID(effect.Of)], relation, open); state != "" {
				if readback.add(state, why); state == Changed {
					readback.lost = append(readback.lost, named)
				}
				continue
			}
			if _, asked := place[effect.Fact]; !asked {
				place[effect.Fact], facts = len(facts), append(facts, effect.Fact)
			}
			questions = append(questions, question{readback, effect, named})
		}
	}
	if len(facts) == 0 {
		return readbacks, nil
	}
	values, err := o.Facts(ctx, open.Epoch, facts...)
	if fault.Unanswered(err) {
		return o.Readbacks(ctx, nil, operations...)
	} else if err != nil {
		return nil, err
	}
	for _, each := range questions {
		found := values[place[each.effect.Fact]]
		if each.readback.Weigh(each.effect, found); !each.effect.HeldBy(found) {
			each.readback.lost = append(each.readback.lost, each.named)
		}
	}
	return readbacks, nil
}

// standing returns the effects that still count. Of a replaceable one that a later operation has replaced, all that
// counts is that its track exists. Those on a track that a later operation deleted are left out.
func (o *Observer) standing(operation *Operation, effects []live.Effect) ([]live.Effect, error) {
	if operation.Handle == "" || !slices.ContainsFunc(effects, func(e live.Effect) bool { return e.Replaceable }) {
		return effects, nil
	}
	later, err := Operations(o.store, Query{Handle: operation.Handle, After: operation.Seq, Folded: true})
	for _, other := range later {
		if !other.StartedAt.After(operation.StartedAt) {
			continue
		}
		for _, newer := range other.Effects() {
			if newer.Absent && newer.Tag != "" {
				effects = slices.DeleteFunc(effects, func(e live.Effect) bool { return e.Tag == newer.Tag || e.Within == newer.Tag })
			}
			for i, effect := range effects {
				if effect.Replaceable && effect.Tag == newer.Tag && effect.Within == newer.Within && effect.Name == newer.Name {
					effects[i].Check = live.FactOf(effect.Of, live.FactExists).Is(true).Else(effect.Reason)
				}
			}
		}
	}
	return effects, err
}

// locate points an effect at its object in the open Set, or else says what can be concluded without reading it.
// saved is how its track was tied to the Set's file, if it was.
func locate(effect *live.Effect, saved live.Bound, relation Relation, open *live.Set) (Check, string) {
	id := live.TrackID(effect.Of)
	aboutTrack := effect.Tag != "" || strings.HasPrefix(effect.Of, "track_")
	switch {
	case relation == OtherSet:
		return NotObserved, "another Set is open"
	case relation == SameTag:
		return NotObserved, "the open Set is not proved to be the one that was changed"
	case relation == SameEpoch && (!aboutTrack || open.Track(id) != nil):
		return "", ""
	}
	now, inDoubt := findProved(live.Track{ID: id, Tag: effect.Tag, Saved: saved}, open)
	switch found := now != ""; {
	// A send names its return by an id that has lapsed.
	case found && (relation == SameEpoch || effect.Name.Kind() != live.FactSend):
		effect.Of = string(now)
		return "", ""
	case found || relation != SameEpoch && effect.Tag == "":
		return NotObserved, "the Set has been opened again since, and this has no tag to find it by"
	case inDoubt:
		return NotObserved, "several tracks carry the tag of the one that was changed"
	case effect.Absent && relation == SamePath:
		return NotObserved, "the Set was opened again without its tags"
	case effect.Absent:
		return Matched, ""
	case relation == SameEpoch:
		return Changed, "a track that was changed has since been deleted, or the change was undone"
	default:
		return Changed, "the Set was opened again, and this work is not in it; it may not have been saved"
	}
}

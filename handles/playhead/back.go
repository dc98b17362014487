package playhead

import (
	"context"
	"fmt"
	"time"

	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// Return is the part of a plan that puts the loop and the start marker back. With no Words there is nothing to write.
type Return struct {
	// Words has a line of the plan for each thing that goes back.
	Words []string
	// Warnings tell of what playing moved, and the producer has changed since.
	Warnings []string

	guards []live.Check
	steps  []live.Step
}

// AddTo adds the guards and the steps to a write.
func (r Return) AddTo(write *guard.Write) {
	write.Guards = append(write.Guards, r.guards...)
	write.Steps = append(write.Steps, r.steps...)
}

// Back plans to put back what playing has moved in a Set. Of what cannot go back, it tells only if that was moved after since.
func (m Memory) Back(ctx context.Context, set *live.Set, since time.Time) (Return, error) {
	if record, err := m.record(set); err != nil || record == nil {
		return Return{}, err
	}
	now, record, err := m.recall(ctx, set)
	if err != nil || record == nil {
		return Return{}, err
	}
	back := record.Body.back(now)
	if record.Body.At.Before(since) {
		back.Warnings = nil
	}
	return back, nil
}

func (m move) back(now Place) (r Return) {
	switch own := m.Own.Loop; {
	case now.Loop == own || m.Left.Loop == own && !m.leftLoop(now):
	case m.leftLoop(now):
		r.Words = append(r.Words, fmt.Sprintf("Put Live's loop back as it was before playing (%s)", own))
		r.guards, r.steps = now.Loop.Holds(), now.Loop.MoveTo(own)
	default:
		r.Warnings = append(r.Warnings, fmt.Sprintf("Live's loop has been changed since playing moved it, and is left alone. Before that it was %s.", own))
	}
	switch own, marker := m.Own.Start, live.OfSong(live.FactStartTime); {
	case now.Start == own || m.Left.Start == own && !m.leftStart(now):
	case m.leftStart(now):
		r.Words = append(r.Words, fmt.Sprintf("Put the start marker back to beat %g", own))
		r.guards = append(r.guards, marker.Is(now.Start).Else("the start marker has been moved"))
		r.steps = append(r.steps, live.Put(marker, own))
	default:
		r.Warnings = append(r.Warnings, fmt.Sprintf("The start marker has been moved since playing moved it, and is left alone. Before that it was at beat %g.", own))
	}
	return r
}

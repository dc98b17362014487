package bridge

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.ResumeSession, (*Bridge).resumeSession)

const (
	// recentOperations is how many of the operations since a checkpoint are read back, and lastOperations how many with none.
	recentOperations = 12
	lastOperations   = 5
	// idsInspected bounds what previousContext can point at.
	idsInspected = 4
)

// resuming is one call of resume_session. It reads Live whole once, and every part works from that reading.
type resuming struct {
	*Bridge
	resume.Situation
	// surface decides which calls the caller can be told to make.
	surface api.Surface
	// open is nil unless Live answered.
	open     *live.Set
	readFrom time.Time
	views    []*comparison.View
	baseline *live.Set
}

func (b *Bridge) resumeSession(ctx context.Context, c call, in api.ResumeInput) (out api.Resumption, err error) {
	r := &resuming{Bridge: b, surface: c.Surface, Situation: resume.Situation{Input: in, LastStop: b.store.LastStop()}}
	// Handles are read before the Set, so that the Set has every track that they name; the journal is read after.
	comparisons, err := comparison.Shelf.Open(b.store)
	if err != nil {
		return out, err
	}
	captures, err := capture.Shelf.Open(b.store)
	if err != nil {
		return out, err
	}
	r.readFrom = time.Now()
	if r.Set, r.Observed, r.Silence, err = b.nowOrLast(ctx, b.observer.Whole); err != nil {
		return out, err
	}
	if r.Live == api.Connected {
		r.open = r.Set
	}
	r.Relate = func(ref handles.SetRef) handles.Relation {
		if r.open == nil {
			return handles.OtherSet
		}
		return b.observer.Relate(ref, r.open)
	}
	if r.views, err = b.comparisons.Against(r.open, comparisons...); err != nil {
		return out, err
	}
	for _, view := range r.views {
		r.Comparisons = append(r.Comparisons, b.comparisonOf(view))
	}
	if err := r.readCaptures(ctx, captures); err != nil {
		return out, err
	}
	for _, gather := range []func(context.Context) error{r.chooseTask, r.compare, r.readJournal, r.findLeftovers, r.followContext} {
		if err := gather(ctx); err != nil {
			return out, err
		}
	}
	if r.open != nil && r.SaveNotice == "" && (r.Checkpoint != nil || len(r.Recent) > 0) {
		if r.SaveNotice, err = b.saveNotice(r.open); err != nil {
			return out, err
		}
	}
	return resume.Resume(&r.Situation), nil
}

func (r *resuming) readCaptures(ctx context.Context, unreleased []*capture.Handle) error {
	views, err := r.captures.Views(ctx, r.open, unreleased...)
	for _, view := range views {
		r.Captures = append(r.Captures, resume.Capture{Capture: captureRecord(view, r.Observed), Here: r.open == nil || view.Body.Set.MayBe(r.open)})
		for _, each := range view.ArmedCopies {
			r.Leftovers = append(r.Leftovers, api.Leftover{State: api.Changed, NextCall: api.NextCall{
				Call: api.SetTrack.Name, Arguments: map[string]any{"trackId": each.Track.ID, "arm": false}, Why: each.String(),
			}})
		}
	}
	return err
}

func (r *resuming) chooseTask(ctx context.Context) (err error) {
	if id := r.Input.CheckpointID; id != "" {
		if r.Checkpoint, err = resume.Shelf.Get(r.store, id); err == nil {
			err = r.locateCheckpoint(r.Checkpoint)
		}
	} else {
		var tasks []*resume.Saved
		tasks, err = r.openTasks()
		r.Choice = resume.Choose(tasks, r.Input.Objective, func(task *resume.Saved) handles.Relation {
			if r.Live == api.Busy && r.Set != nil {
				return task.Body.Set.Relate(r.Set)
			}
			return r.Relate(task.Body.Set)
		})
	}
	if err != nil || r.Checkpoint == nil {
		return err
	}
	c := &r.Checkpoint.Body
	r.Record = &api.Checkpoint{
		CheckpointID: r.Checkpoint.ID, Task: c.Task, Client: c.Client, SavedAt: r.Checkpoint.CreatedAt, SetPath: c.Set.Path,
		Closed: c.Closed, DroppedCriteria: c.Dropped, SupersededBy: c.SupersededBy,
	}
	if r.baseline, err = r.observationOf(r.Checkpoint.Observation); err != nil {
		return err
	} else if r.baseline != nil {
		r.Record.ObservedAt = &r.baseline.At
	}
	r.Criteria, err = r.checkCriteria(ctx, r.open, c.Task.AcceptanceCriteria)
	return err
}

// compare finds what differs from the checkpoint or, with none, from each attached comparison.
func (r *resuming) compare(context.Context) (err error) {
	switch {
	case r.open == nil:
		if r.Difference = resume.Unseen(r.Silence); r.Checkpoint != nil {
			r.Since = r.Checkpoint.ID
		}
		return nil
	case r.Checkpoint != nil:
		r.Since = r.Checkpoint.ID
		r.Difference, err = r.difference(r.Checkpoint.Body.Set, r.baseline, r.open, r.readFrom)
		return err
	}
	r.Difference.NotObserved = []api.Unobserved{{What: "the Set", Reason: "with no checkpoint, only the tracks of attached comparisons have a baseline"}}
	attached := slices.DeleteFunc(slices.Clone(r.views), func(v *comparison.View) bool { return v.Status != comparison.Attached })
	slices.SortStableFunc(attached, func(a, b *comparison.View) int { return b.Body.WrittenAt.Compare(a.Body.WrittenAt) })
	for _, view := range attached {
		was, err := r.observationOf(view.Observation)
		if err != nil {
			return err
		}
		difference, err := r.difference(view.Body.Set, was, r.open, r.readFrom)
		if err != nil {
			return err
		}
		var own []api.TrackID
		for _, side := range view.Sides {
			own = append(own, api.TrackID(side.Ref.ID))
		}
		// The newest baseline speaks for the rest of the Set.
		known := len(r.Difference.Outside())
		if r.Difference.Merge(difference, own, r.Since == ""); r.Since == "" || known == 0 && len(r.Difference.Outside()) > 0 {
			r.Since = view.ID
		}
	}
	return nil
}

func (r *resuming) readJournal(ctx context.Context) error {
	query := handles.Query{Limit: lastOperations}
	if r.Checkpoint != nil {
		query = handles.Query{After: r.Checkpoint.Body.Position}
	}
	recent, err := handles.Operations(r.store, query)
	if err != nil {
		return err
	}
	r.Ran = map[live.Outcome]int{}
	for _, operation := range recent {
		r.Ran[operation.Outcome]++
	}
	if !r.Input.Full {
		recent = recent[:min(len(recent), recentOperations)]
	}
	unfinished, err := r.unfinishedOperations()
	if err != nil {
		return err
	}
	checked, err := r.withReadbacks(ctx, r.open, slices.Concat(recent, unfinished)...)
	if err == nil {
		r.Recent, r.Unfinished = checked[:len(recent)], checked[len(recent):]
	}
	return err
}

var recordID = regexp.MustCompile(`\b[a-z]+_[0-9a-f]{12}\b`)

// followContext turns the ids that previousContext names into things to inspect. Nothing else is taken from it.
func (r *resuming) followContext(context.Context) error {
	readers := map[string][2]string{
		handles.OperationKind: {api.GetOperation.Name, "operationId"}, comparison.Kind: {api.GetInstrumentComparison.Name, "comparisonId"},
		capture.Kind: {api.GetLiveAudioCapture.Name, "captureId"}, resume.Shelf.Kind: {api.GetChanges.Name, "since"},
	}
	ids, seen := recordID.FindAllString(r.Input.PreviousContext, -1), map[string]bool{}
	for _, id := range slices.Backward(ids) {
		if seen[id] || len(r.Mentioned) == idsInspected || len(seen) == journalPage {
			continue
		}
		seen[id] = true
		kind, err := r.kindOf(id)
		if err != nil {
			return err
		}
		if reader, known := readers[kind]; known {
			r.Mentioned = append(r.Mentioned, api.NextCall{
				Call: reader[0], Arguments: map[string]any{reader[1]: id}, Why: "previousContext names it, which proves nothing",
			})
		}
	}
	return nil
}

package bridge

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.SaveCheckpoint, (*Bridge).saveCheckpoint)

func (b *Bridge) saveCheckpoint(ctx context.Context, c call, in api.SaveCheckpointInput) (out api.SavedCheckpoint, err error) {
	if err := b.knownEvidence(in.Task); err != nil {
		return out, err
	}
	position, err := handles.JournalPosition(b.store)
	if err != nil {
		return out, err
	}
	set, observed, why, err := b.nowOrLast(ctx, b.observer.Whole)
	if err != nil {
		return out, err
	}
	var open *live.Set
	if observed.Live == api.Connected {
		open = set
	}
	// Two clients that save one task at once must not leave it with two newest checkpoints.
	b.checkpointing.Lock()
	defer b.checkpointing.Unlock()
	earlier, err := b.previousCheckpoint(in, set)
	if err != nil {
		return out, err
	}
	saved := &resume.Saved{ID: handles.NewID(resume.Shelf.Kind), Open: !in.Close}
	if saved.Body, out.Warnings, err = resume.Compose(in, earlier); err != nil {
		return out, err
	}
	if earlier == nil && open != nil {
		tasks, err := b.openTasks()
		if err != nil {
			return out, err
		}
		out.Warnings = append(out.Warnings, resume.NamesakeWarnings(tasks, in.Objective, open)...)
	}
	saved.Body.Client, saved.Body.Position = c.Client, position
	if set != nil {
		saved.Body.Set = handles.RefOf(set)
	}
	if earlier != nil && open == nil && earlier.Body.Set.Epoch != "" {
		saved.Body.Set = earlier.Body.Set
	}
	if in.Close {
		checks, err := b.checkCriteria(ctx, open, saved.Body.Task.AcceptanceCriteria)
		if err == nil {
			err = resume.MayClose(checks)
		}
		if err != nil {
			return out, err
		}
	}
	if err := b.store.Update(func(tx *handles.Tx) error { return putCheckpoint(tx, saved, earlier, open) }); err != nil {
		return out, err
	}
	out.CheckpointID, out.Closed = saved.ID, in.Close
	if earlier != nil {
		out.Supersedes = earlier.ID
	}
	if open == nil {
		out.Warnings = append(out.Warnings, "Live was not observed ("+why+"), so this checkpoint has no baseline to tell changes against.")
		return out, nil
	}
	notice, err := b.saveNotice(open)
	if err != nil {
		notice = "Whether the Set needs saving is not known: " + err.Error() // the checkpoint is saved all the same
	}
	if notice != "" {
		out.Warnings = append(out.Warnings, notice)
	}
	return out, nil
}

func putCheckpoint(tx *handles.Tx, saved, earlier *resume.Saved, open *live.Set) (err error) {
	if open != nil {
		if saved.Observation, err = tx.PutReading(open); err != nil {
			return err
		}
	}
	if err := resume.Shelf.Put(tx, saved); err != nil || earlier == nil {
		return err
	}
	return resume.Shelf.Change(tx, earlier.ID, func(h *resume.Saved) error {
		h.Open, h.Body.SupersededBy = false, saved.ID
		return nil
	})
}

// previousCheckpoint returns the newest checkpoint of the task that a call continues, or nil. set is the Set last seen, if any.
func (b *Bridge) previousCheckpoint(in api.SaveCheckpointInput, set *live.Set) (*resume.Saved, error) {
	if in.Continues != "" {
		shelf := resume.Shelf
		shelf.Field = "continues"
		h, err := shelf.Get(b.store, in.Continues)
		for err == nil && h.Body.SupersededBy != "" {
			h, err = shelf.Get(b.store, h.Body.SupersededBy)
		}
		if err != nil {
			return nil, err
		}
		return h, b.locateCheckpoint(h)
	}
	tasks, err := b.openTasks()
	if err != nil {
		return nil, err
	}
	return resume.Continued(tasks, in.Objective, set), nil
}

// openTasks returns the newest checkpoint of each task that is not closed, newest first.
func (b *Bridge) openTasks() ([]*resume.Saved, error) {
	tasks, err := resume.Shelf.Open(b.store)
	for _, task := range tasks {
		if err == nil {
			err = b.locateCheckpoint(task)
		}
	}
	return tasks, err
}

// locateCheckpoint brings a checkpoint's reference to its Set up to date. Saving one writes nothing
// to Live, so its Set may have been tagged only by a later operation.
func (b *Bridge) locateCheckpoint(h *resume.Saved) error {
	ref := &h.Body.Set
	if ref.Tag == "" && ref.Epoch != "" {
		later, err := handles.Operations(b.store, handles.Query{Epoch: ref.Epoch, Limit: journalPage})
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(later, func(o *handles.Operation) bool { return o.Set.Tag != "" && o.Outcome != live.NotExecuted }); at >= 0 {
			ref.Tag = later[at].Set.Tag
		}
	}
	*ref = b.observer.Follow(*ref)
	return nil
}

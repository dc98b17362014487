package bridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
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
		if out.Warnings, err = b.warnOfNamesakes(out.Warnings, in.Objective, open); err != nil {
			return out, err
		}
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
		if saved.Observation, err = tx.PutObservation(open); err != nil {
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
	for _, task := range tasks {
		ref := task.Body.Set
		if resume.SameWords(task.Body.Task.Objective, in.Objective) &&
			(set == nil || ref.Epoch == "" || ref.MayBe(set) && ref.Relate(set) != handles.SameTag || ref.Path == "" && ref.MayBe(set)) {
			return task, nil
		}
	}
	return nil, nil
}

// warnOfNamesakes adds a warning for each open task with this objective whose Set may have been moved or copied here.
func (b *Bridge) warnOfNamesakes(warnings []string, objective string, open *live.Set) ([]string, error) {
	tasks, err := b.openTasks()
	for _, task := range tasks {
		if resume.SameWords(task.Body.Task.Objective, objective) && task.Body.Set.MayBe(open) {
			warnings = append(warnings, fmt.Sprintf("This begins a new task, without the decisions and criteria of %s, which has the same objective "+
				"in what may be this Set at another path. Pass that as continues to carry it on.", task.ID))
		}
	}
	return warnings, err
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

// knownEvidence refuses evidence that names no record, which could never be checked.
func (b *Bridge) knownEvidence(task api.Task) error {
	for _, list := range []struct {
		name   string
		claims []api.Claim
	}{{"completed", task.Completed}, {"acceptanceCriteria", task.AcceptanceCriteria}} {
		for i, claim := range list.claims {
			for j, id := range claim.Evidence {
				kind, err := b.kindOf(id)
				if err != nil {
					return err
				}
				if kind == "" || kind == resume.Shelf.Kind {
					return fault.New(fault.NotFound, "%q is not the id of a confirmed operation, a comparison or a capture; nothing was saved", id).
						WithField(fmt.Sprintf("%s[%d].evidence[%d]", list.name, i, j)).WithNext("get_operation")
				}
			}
		}
	}
	return nil
}

// kindOf tells what an id names, and is empty if it names nothing.
func (b *Bridge) kindOf(id string) (string, error) {
	if _, err := b.guard.Operation(id); !fault.Is(err, fault.NotFound) {
		return handles.OperationKind, err
	}
	found, err := b.markOf("", id)
	if fault.Is(err, fault.NotFound) {
		return "", nil
	}
	return found.kind, err
}

// checkCriteria weighs criteria against a Set that has just been read in full, or nil if Live gave none.
func (b *Bridge) checkCriteria(ctx context.Context, open *live.Set, criteria []api.Claim) ([]api.CriterionCheck, error) {
	findings := map[string]resume.Finding{}
	for _, id := range resume.EvidenceIDs(criteria) {
		kind, err := b.kindOf(id)
		switch {
		case err != nil:
		case kind == handles.OperationKind:
			findings[id], err = b.operationFinding(ctx, open, id)
		case kind == comparison.Kind:
			findings[id], err = b.comparisonFinding(ctx, open, id)
		case kind == capture.Kind:
			findings[id], err = b.captureFinding(ctx, open, id)
		}
		if fault.Is(err, fault.NotFound) {
			delete(findings, id)
		} else if err != nil {
			return nil, err
		}
	}
	return resume.CheckCriteria(criteria, findings), nil
}

// withReadbacks checks operations against the open Set, all in one request.
func (b *Bridge) withReadbacks(ctx context.Context, open *live.Set, operations ...*handles.Operation) ([]resume.Operation, error) {
	readbacks, err := b.observer.Readbacks(ctx, open, operations...)
	if err != nil {
		return nil, err
	}
	checked := make([]resume.Operation, len(operations))
	for i, operation := range operations {
		checked[i] = resume.Operation{Operation: operation, Readback: readbacks[i]}
	}
	return checked, nil
}

func (b *Bridge) operationFinding(ctx context.Context, open *live.Set, id string) (resume.Finding, error) {
	operation, err := b.guard.Operation(id)
	if err != nil {
		return resume.Finding{}, err
	}
	// A capture is applied once it is launched, which proves no recording.
	if operation.Name == api.CaptureLiveAudio.Name && operation.Outcome == live.Applied {
		return b.captureFinding(ctx, open, operation.Handle)
	}
	checked, err := b.withReadbacks(ctx, open, operation)
	if err != nil {
		return resume.Finding{}, err
	}
	return checked[0].Finding(), nil
}

func (b *Bridge) comparisonFinding(ctx context.Context, open *live.Set, id string) (resume.Finding, error) {
	h, err := comparison.Shelf.Get(b.store, id)
	for err == nil && h.Body.ReplacedBy != "" {
		h, err = comparison.Shelf.Get(b.store, h.Body.ReplacedBy)
	}
	if err != nil {
		return resume.Finding{}, err
	}
	views, err := b.comparisons.Against(open, h)
	if err != nil {
		return resume.Finding{}, err
	}
	var last *resume.Operation
	if !h.Open {
		applied, err := handles.Operations(b.store, handles.Query{Handle: h.ID, Outcome: live.Applied, Limit: journalPage})
		if err != nil {
			return resume.Finding{}, err
		}
		if at := slices.IndexFunc(applied, resume.LeavesSomething); at >= 0 {
			checked, err := b.withReadbacks(ctx, open, applied[at])
			if err != nil {
				return resume.Finding{}, err
			}
			last = &checked[0]
		}
	}
	return resume.ComparisonFinding(new(b.comparisonOf(views[0])), last), nil
}

func (b *Bridge) captureFinding(ctx context.Context, open *live.Set, id string) (resume.Finding, error) {
	h, err := capture.Shelf.Get(b.store, id)
	if err != nil {
		return resume.Finding{}, err
	}
	views, err := b.captures.Views(ctx, open, h)
	if err != nil || len(views) == 0 {
		return resume.Finding{State: handles.Changed, Detail: "it never began"}, err
	}
	return resume.CaptureFinding(new(captureRecord(views[0], api.Observed{}))), nil
}

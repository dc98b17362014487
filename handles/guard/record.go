package guard

import (
	"encoding/json"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// retryEvery is how often news that the disk would not take is offered again.
const retryEvery = 500 * time.Millisecond

type change func(*handles.Tx, *handles.Operation) error

// commit changes a copy of the record, judges it, and stores it. Only then does anyone see the change.
func (r *Run) commit(change change) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	operation := r.Operation().Clone()
	if err := r.guard.config.Store.Update(func(tx *handles.Tx) error {
		if change != nil {
			if err := change(tx, operation); err != nil {
				return err
			}
		}
		if operation.Outcome = operation.Judge(); operation.Outcome != live.Running && operation.EndedAt.IsZero() {
			operation.EndedAt = time.Now().UTC()
			if operation.Outcome == live.Applied {
				operation.Error = nil // an interruption after the last write was sent took nothing away
			}
			if err := r.tell(tx, Event{Operation: operation, Concluded: true}); err != nil {
				return err
			}
		}
		return tx.PutOperation(operation)
	}); err != nil {
		return err
	}
	r.record.Store(operation)
	r.stored = true
	r.guard.commits.Add(1)
	close(r.news)
	r.news = make(chan struct{})
	return nil
}

func (r *Run) onDisk() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stored
}

// store puts the record on disk if it is not there yet. A run that cannot be stored is halted.
func (r *Run) store() error {
	if r.onDisk() {
		return nil
	}
	err := r.commit(nil)
	if err != nil {
		r.halt(err)
	}
	return err
}

// insist commits news that must not be lost. It reports false if the daemon closed first; the next one learns it again.
func (r *Run) insist(change change) bool {
	for first := true; ; first = false {
		err := r.commit(change)
		if err == nil {
			return true
		}
		if first {
			r.guard.config.Log.Error("cannot store news of an operation; trying until it can be", "operation", r.Operation().ID, "error", err)
		}
		if !Pause(r.guard.ctx, retryEvery) {
			return false
		}
	}
}

// tell passes news to the keeper of the operation's handle, provided that the operation has touched one that still exists.
func (r *Run) tell(tx *handles.Tx, event Event) error {
	operation := event.Operation
	keeper := r.guard.config.Keepers[operation.Kind]
	untouched := len(operation.Writes) == 0 && operation.Outcome == live.NotExecuted
	if keeper == nil || untouched || operation.Dropped() {
		return nil
	}
	err := keeper(tx, event)
	if fault.Is(err, fault.NotFound) {
		// Another operation may have dropped the handle since this one was planned, and this one must still be able to end.
		if fault.Is(findHandle(tx, operation.Kind, operation.Handle), fault.NotFound) {
			return nil
		}
	}
	return err
}

// findHandle returns not_found unless the store has a handle.
func findHandle(from handles.Reader, kind, id string) error {
	_, err := handles.Shelf[json.RawMessage]{Kind: kind}.Get(from, id)
	return err
}

func setStepStates(operation *handles.Operation, steps []int, state handles.StepState) {
	for _, step := range steps {
		operation.Steps[step].State = state
	}
}

// Local carries out steps that change only the store, or records that steps have been proved done. apply may be nil.
func (r *Run) Local(apply func(*handles.Tx) error, steps ...int) error {
	return r.endSteps(handles.StepDone, apply, steps)
}

// Fail records that steps have failed, for a run that goes on with its other steps. apply may be nil.
func (r *Run) Fail(apply func(*handles.Tx) error, steps ...int) error {
	return r.endSteps(handles.StepFailed, apply, steps)
}

func (r *Run) endSteps(state handles.StepState, apply func(*handles.Tx) error, steps []int) error {
	return r.commit(func(tx *handles.Tx, operation *handles.Operation) error {
		setStepStates(operation, r.stepsMeant(steps), state)
		if apply == nil {
			return nil
		}
		return apply(tx)
	})
}

package guard

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// lookEvery is how often a script that is neither reachable nor gone is looked for.
const lookEvery = 100 * time.Millisecond

// settle finds out what became of a write, unless its receipt is at hand, and stores that.
// It returns nil only if the daemon closes first.
func (r *Run) settle(id string, receipt *live.Receipt) *live.Receipt {
	if receipt == nil {
		if receipt = r.inquire(id); receipt == nil {
			return nil
		}
	}
	crashPoint("after-receipt", r)
	if !r.insist(func(tx *handles.Tx, operation *handles.Operation) error { return r.enter(tx, operation, id, receipt) }) {
		return nil
	}
	if len(r.Operation().Leases) > 0 {
		r.follow()
	}
	return receipt
}

// inquire asks the script for as long as it is there, and reads its log only once it is gone.
func (r *Run) inquire(id string) *live.Receipt {
	g, operation := r.guard, r.Operation()
	for {
		if conn := g.lives.script(operation.Set.Epoch); conn != nil {
			if receipt, err := conn.settle(link.Patient(g.ctx), id); err == nil {
				return receipt
			}
		}
		if log, sawExit, gone := r.lastWords(); gone {
			return judge(log, id, sawExit)
		}
		if !Pause(g.ctx, lookEvery) {
			return nil
		}
	}
}

// lastWords returns the script's log, provided that the script is gone and so will add nothing to it.
func (r *Run) lastWords() (log link.Log, sawExit, gone bool) {
	lives, operation := r.guard.lives, r.Operation()
	if gone, sawExit = lives.Fate(operation.Set.Epoch, operation.Process); !gone {
		return log, false, false
	}
	log, err := lives.Log(operation.Set.Epoch)
	if err != nil {
		r.guard.config.Log.Warn("cannot read the receipt log; it proves nothing", "error", err)
	}
	return log, sawExit, true
}

// judge reads the outcome of a write from the log of a script that is gone.
func judge(log link.Log, id string, sawExit bool) *live.Receipt {
	switch {
	case log.Receipts[id] != nil:
		return log.Receipts[id]
	case log.Began[id]:
		return &live.Receipt{Write: id, Outcome: live.Unknown, Code: "gone", Message: "Live went away in the middle of it"}
	case log.Closed || sawExit && log.Sound:
		return &live.Receipt{Write: id, Outcome: live.NotExecuted, Code: "gone", Message: "Live quit or closed the Set before the write reached it"}
	default:
		return &live.Receipt{Write: id, Outcome: live.Unknown, Code: "gone", Message: "Live went away unseen, and its log may have lost lines"}
	}
}

// enter puts a receipt into the record, and lets the handle follow.
func (r *Run) enter(tx *handles.Tx, operation *handles.Operation, id string, receipt *live.Receipt) error {
	write := &operation.Writes[slices.IndexFunc(operation.Writes, func(w handles.Write) bool { return w.ID == id })]
	write.Outcome, write.Receipt, write.SettledAt = receipt.Outcome, receipt, time.Now().UTC()
	setStepStates(operation, write.Performs, map[live.Outcome]handles.StepState{
		live.Applied: handles.StepDone, live.NotExecuted: handles.NotStarted, live.Partial: handles.StepFailed, live.Unknown: handles.StepUnknown,
	}[receipt.Outcome])
	decisive := !write.Tidies && !operation.Salvaged && (operation.Stopped || receipt.Outcome == live.Unknown)
	if err := failureOf(write.Request, receipt); err != nil && decisive {
		operation.Error = fault.From(err)
	}
	if receipt.Outcome == live.NotExecuted {
		// A lease that the script has never spoken of came with this write, and so was never taken out.
		operation.Leases = slices.DeleteFunc(operation.Leases, func(l handles.Lease) bool { return l.Serial == 0 && !l.Over() })
		if write.Opens {
			return tx.Drop(operation.Kind, operation.Handle)
		}
	}
	if err := r.tell(tx, Event{Operation: operation, Write: write}); err != nil {
		return err
	}
	return r.enterLeases(tx, operation, receipt.Leases)
}

package guard

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// laterTicks is how long a value that Live shows on a later tick gets to appear.
	laterTicks = 2 * time.Second
	// pollEvery is the script's own tick; asking more often gains nothing.
	pollEvery = 10 * time.Millisecond
)

func (r *Run) noteValues(write live.Write, receipt *live.Receipt) {
	r.lastValues = map[live.Fact]live.Value{}
	if len(receipt.Values) != len(write.Read) {
		return
	}
	for i, fact := range write.Read {
		r.lastValues[live.FactOf(receipt.IDOf(fact.Of), fact.Name)] = receipt.Values[i]
	}
}

// readBack checks an applied operation: from the last receipt if that proves every effect, and otherwise by reading Live.
func (r *Run) readBack() handles.Readback {
	effects := r.Operation().Effects()
	if len(effects) == 0 {
		return handles.Readback{State: handles.NotObserved}
	}
	if !slices.ContainsFunc(effects, func(effect live.Effect) bool {
		value, read := r.lastValues[effect.Fact]
		return !read || !effect.HeldBy(value)
	}) {
		return handles.Readback{State: handles.Matched}
	}
	facts := make([]live.Fact, len(effects))
	for i, effect := range effects {
		facts[i] = effect.Fact
	}
	for deadline := time.Now().Add(laterTicks); ; {
		values, err := r.conn.Facts(r.guard.ctx, facts...)
		if err != nil {
			return handles.Readback{State: handles.NotObserved, Differences: []string{err.Error()}}
		}
		readback, waiting := handles.Readback{State: handles.Matched}, false
		for i, effect := range effects {
			readback.Weigh(effect, values[i])
			waiting = waiting || effect.Later && !effect.HeldBy(values[i])
		}
		if !waiting || time.Now().After(deadline) || !Pause(r.ctx, pollEvery) {
			return readback
		}
	}
}

// Await reads Live until all the checks hold. If one still does not after the time given, its Reason is the error.
func (r *Run) Await(ctx context.Context, within time.Duration, checks ...live.Check) error {
	facts := factsOf(checks)
	for deadline := time.Now().Add(within); ; {
		values, err := r.conn.Facts(ctx, facts...)
		if err != nil {
			return err
		}
		failing := -1
		for i, check := range slices.Backward(checks) {
			if values[i].Gone() {
				return fault.New(fault.GuardFailed, "what this operation works on has been deleted")
			} else if !check.HeldBy(values[i]) {
				failing = i
			}
		}
		switch {
		case failing < 0:
			return nil
		case time.Now().After(deadline):
			return fault.New(fault.WriteFailed, "%s", checks[failing].Reason)
		case !Pause(ctx, pollEvery):
			return context.Cause(ctx)
		}
	}
}

package guard

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// leasesEvery is how often leases are asked about, in case the script's notice is lost.
const leasesEvery = 300 * time.Millisecond

// AwaitLease waits until a lease is over, and returns how it ended.
func (r *Run) AwaitLease(ctx context.Context, id live.LeaseID) (live.LeaseState, error) {
	for {
		r.mu.Lock()
		lease, news := r.Operation().Lease(id), r.news
		r.mu.Unlock()
		if lease == nil {
			return live.LeaseState{ID: id, Phase: live.Ended}, nil
		} else if lease.Over() {
			return lease.LeaseState, nil
		}
		select {
		case <-news:
		case <-ctx.Done():
			return lease.LeaseState, context.Cause(ctx)
		}
	}
}

// tidy ends the leases of an operation that has failed, which would otherwise hold until their deadlines.
func (r *Run) tidy() {
	operation := r.Operation()
	write := Write{tidies: true}
	for _, lease := range operation.Leases {
		if lease.Phase == live.Holding {
			write.Steps = append(write.Steps, live.EndLease(lease.ID, "abandoned"))
		}
	}
	if len(write.Steps) == 0 || operation.Outcome == live.Applied || operation.InFlight() != nil {
		return
	}
	if _, err := r.write(r.guard.ctx, write); err != nil {
		r.guard.config.Log.Info("leases are left to their deadlines", "operation", operation.ID, "error", err)
	}
}

// enterLeases puts into the record whichever of the states are news.
func (r *Run) enterLeases(tx *handles.Tx, operation *handles.Operation, states []live.LeaseState) error {
	for _, state := range states {
		if lease := operation.Lease(state.ID); isNews(lease, state) {
			lease.LeaseState = state
			if err := ledger.NoteLease(tx, operation, lease); err != nil {
				return err
			}
			if err := r.tell(tx, Event{Operation: operation, Lease: lease}); err != nil {
				return err
			}
		}
	}
	return nil
}

func isNews(lease *handles.Lease, state live.LeaseState) bool {
	return lease != nil && !lease.Over() && (state.Serial > lease.Serial || state.Phase == live.Lost)
}

// follow keeps the record of the operation's leases current until they are all over.
func (r *Run) follow() {
	r.following.Do(func() {
		r.listening.Go(func() {
			wake := make(chan struct{}, 1)
			defer r.guard.lives.Listen(func(link.Notice) {
				select {
				case wake <- struct{}{}:
				default:
				}
			})()
			for r.hear() {
				select {
				case <-wake:
				case <-time.After(leasesEvery):
				case <-r.guard.ctx.Done():
					return
				}
			}
		})
	})
}

// hear fetches the states of the open leases once, and reports whether there may be more to hear.
func (r *Run) hear() bool {
	stepsOver := false
	select {
	case <-r.returned:
		stepsOver = true
	default:
	}
	operation := r.Operation()
	if operation.InFlight() != nil {
		return true // a write's news comes before that of its leases
	}
	var open []live.LeaseID
	for _, lease := range operation.Leases {
		if !lease.Over() {
			open = append(open, lease.ID)
		}
	}
	if len(open) == 0 {
		return !stepsOver
	}
	states := r.leaseStates(operation, open, !stepsOver)
	if slices.ContainsFunc(states, func(state live.LeaseState) bool { return isNews(operation.Lease(state.ID), state) }) {
		r.insist(func(tx *handles.Tx, operation *handles.Operation) error { return r.enterLeases(tx, operation, states) })
	}
	return true
}

func (r *Run) leaseStates(operation *handles.Operation, open []live.LeaseID, attending bool) []live.LeaseState {
	var states []live.LeaseState
	log, _, gone := r.lastWords()
	if !gone {
		conn := r.guard.lives.script(operation.Set.Epoch)
		if conn == nil {
			return nil
		}
		var err error
		if states, err = conn.Leases(r.guard.ctx, open, attending); err != nil || len(states) == len(open) {
			return states
		}
		// The script forgets leases that ended long ago, but its log does not.
		log, _ = r.guard.lives.Log(operation.Set.Epoch) // an unreadable log has nothing to add
	}
	for _, id := range open {
		if slices.ContainsFunc(states, func(state live.LeaseState) bool { return state.ID == id }) {
			continue
		}
		state := operation.Lease(id).LeaseState
		if logged, ok := log.Leases[id]; ok && logged.Serial > state.Serial {
			state = logged
		}
		if !state.Over() {
			state.Phase = live.Lost
		}
		states = append(states, state)
	}
	return states
}

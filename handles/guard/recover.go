package guard

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// recover takes over what the last daemon left open. It starts no step: it only finds out how far each got.
func (g *Guard) recover() error {
	pending, err := handles.Operations(g.config.Store, handles.Query{Pending: true})
	if err != nil {
		return err
	}
	// New operations wait until these are settled, as they would have behind the daemon that sent them.
	g.lane <- struct{}{}
	var runs []*Run
	for _, operation := range slices.Backward(pending) {
		g.mu.Lock()
		r := g.newRun(operation)
		g.mu.Unlock()
		r.stored = true
		runs = append(runs, r)
		go r.resume()
	}
	recovered := make(chan struct{})
	g.working.Go(func() {
		for _, r := range runs {
			<-r.returned
		}
		<-g.lane
		close(recovered)
	})
	// Usually that takes moments, and then the first caller already sees the truth.
	select {
	case <-recovered:
	case <-time.After(settleAfter):
	}
	return nil
}

func (r *Run) resume() {
	defer r.listening.Done()
	defer close(r.returned)
	if operation := r.Operation(); operation.Outcome == live.Running && !operation.Stopped {
		if !r.insist(func(_ *handles.Tx, operation *handles.Operation) error {
			operation.Stopped, operation.Error = true, errClosing
			if operation.Salvaged {
				operation.Error = errSalvaged
			}
			return nil
		}) {
			return
		}
	}
	write := r.Operation().InFlight()
	if write == nil {
		r.follow()
		return
	}
	settled := r.settleAside(write.ID)
	if r.Operation().Resolution == nil {
		_, _ = r.awaitSettling(settled, write.Deadline) // the record has the result
	}
}

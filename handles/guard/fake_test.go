package guard

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const bass live.TrackID = "track_0000000000aa_1"

// fakeLive keeps the script's side of the rules in memory. Unlike the script it runs a write as often as it
// arrives, so that one which is sent twice shows.
type fakeLive struct {
	mu      sync.Mutex
	epoch   live.Epoch
	gone    chan struct{}
	sawExit bool
	log     link.Log
	facts   map[live.Fact]any
	sent    int
	copies  int
	late    []func()

	// Writes are held up on their way, replies are lost, or Live dies inside the next write.
	holdsWrites, silent, crashes bool
}

func newFakeLive() *fakeLive {
	return &fakeLive{
		epoch: live.EpochOf(bass), gone: make(chan struct{}), facts: map[live.Fact]any{},
		log: link.Log{Sound: true, Began: map[string]bool{}, Receipts: map[string]*live.Receipt{}, Leases: map[live.LeaseID]live.LeaseState{}},
	}
}

func (f *fakeLive) do(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fakeLive) made() (copies int) {
	f.do(func() { copies = f.copies })
	return copies
}

func (f *fakeLive) exit(seen, closed bool) {
	f.do(func() { f.sawExit, f.log.Closed = seen, closed })
	close(f.gone)
}

// heal delivers what was held up, and lets all else through.
func (f *fakeLive) heal() {
	f.do(func() {
		for _, deliver := range f.late {
			deliver()
		}
		f.late, f.holdsWrites, f.silent = nil, false, false
	})
}

func (f *fakeLive) isGone() bool {
	select {
	case <-f.gone:
		return true
	default:
		return false
	}
}

func (f *fakeLive) current() (found *script, _ error) {
	if f.isGone() {
		return nil, fault.New(fault.LiveOffline, "no Live")
	}
	f.do(func() { found = &script{Epoch: f.epoch, connection: f} })
	return found, nil
}

func (f *fakeLive) script(live.Epoch) *script {
	found, _ := f.current()
	return found
}

func (f *fakeLive) Fate(live.Epoch, link.Process) (gone, sawExit bool) {
	gone = f.isGone()
	f.do(func() { sawExit = f.sawExit })
	return gone, sawExit
}

func (f *fakeLive) Log(live.Epoch) (log link.Log, _ error) {
	f.do(func() {
		log = f.log
		log.Began, log.Receipts, log.Leases = maps.Clone(log.Began), maps.Clone(log.Receipts), maps.Clone(log.Leases)
	})
	return log, nil
}

func (*fakeLive) Listen(func(link.Notice)) func() { return func() {} }
func (f *fakeLive) Gone() <-chan struct{}         { return f.gone }
func (*fakeLive) Busy() bool                      { return false }

func (f *fakeLive) Leases(context.Context, []live.LeaseID, bool) (states []live.LeaseState, _ error) {
	f.do(func() { states = slices.Collect(maps.Values(f.log.Leases)) })
	return states, nil
}

// hold takes out the lease of a step, which must be its only one.
func (f *fakeLive) hold(step live.Step, fact live.Fact) {
	f.log.Leases[step.Lease] = live.LeaseState{ID: step.Lease, Serial: 1, Phase: live.Holding, Holds: []live.Hold{
		{Fact: fact, Held: live.ValueOf(step.Value), Back: f.read(fact), TrackName: "Bass"},
	}}
}

func (f *fakeLive) endLease(id live.LeaseID, reason string) {
	holds := f.log.Leases[id].Holds
	for _, hold := range holds {
		f.facts[hold.Fact] = hold.Back
	}
	f.log.Leases[id] = live.LeaseState{ID: id, Serial: 2, Phase: live.Ended, Reason: reason, PutBack: holds}
}

func (f *fakeLive) Facts(_ context.Context, facts ...live.Fact) (values []live.Value, _ error) {
	f.do(func() {
		for _, fact := range facts {
			values = append(values, f.read(fact))
		}
	})
	return values, nil
}

// read gives false for whatever has not been set.
func (f *fakeLive) read(fact live.Fact) live.Value {
	if value, set := f.facts[fact]; set {
		return live.ValueOf(value)
	}
	return live.ValueOf(false)
}

func (f *fakeLive) run(id string, deadline time.Time, write live.Write) {
	if earlier := f.log.Receipts[id]; earlier != nil && earlier.Code == "barred" {
		return
	}
	receipt := &live.Receipt{Write: id, Outcome: live.NotExecuted, Code: "late"}
	for i, guard := range write.Guards {
		if found := f.read(guard.Fact); !guard.HeldBy(found) {
			receipt.Code, receipt.Guard, receipt.Found = "guard", &i, found
		}
	}
	if receipt.Guard == nil && !time.Now().After(deadline) {
		if f.log.Began[id] = true; f.crashes {
			f.sawExit = true
			close(f.gone)
			return
		}
		receipt = &live.Receipt{Write: id, Outcome: live.Applied, Done: len(write.Steps)}
		for _, step := range write.Steps {
			if fact, sets := step.Sets(); sets {
				if step.Lease != "" {
					f.hold(step, fact)
				}
				f.facts[fact] = step.Value
			} else if step.MakesTrack() {
				f.copies++
			} else if step.Verb == live.VerbEndLease {
				f.endLease(step.Lease, step.Reason)
			}
		}
		receipt.Leases = slices.Collect(maps.Values(f.log.Leases))
	}
	f.log.Receipts[id] = receipt
}

func (f *fakeLive) receipt(id string) (receipt *live.Receipt) {
	f.do(func() {
		if !f.silent && !f.isGone() {
			receipt = f.log.Receipts[id]
		}
	})
	return receipt
}

func (f *fakeLive) settle(_ context.Context, id string) (*live.Receipt, error) {
	f.do(func() {
		if !f.silent && !f.isGone() && f.log.Receipts[id] == nil {
			f.log.Receipts[id] = &live.Receipt{Write: id, Outcome: live.NotExecuted, Code: "barred"}
		}
	})
	if receipt := f.receipt(id); receipt != nil {
		return receipt, nil
	}
	return nil, errNotAnswering
}

func (f *fakeLive) prepare(id string, deadline time.Time, write live.Write) (sending, error) {
	return fakeSending{f, id, func() { f.run(id, deadline, write) }}, nil
}

type fakeSending struct {
	live    *fakeLive
	id      string
	deliver func()
}

func (s fakeSending) Send() {
	s.live.do(func() {
		if s.live.sent++; s.live.holdsWrites {
			s.live.late = append(s.live.late, s.deliver)
		} else {
			s.deliver()
		}
	})
}

func (s fakeSending) Receipt(ctx context.Context, silence time.Duration) *live.Receipt {
	receipt := s.live.receipt(s.id)
	if receipt == nil {
		Pause(ctx, silence)
	}
	return receipt
}

func (fakeSending) Close() {}

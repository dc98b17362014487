package probe

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live/fault"
)

var stages = []struct {
	step string
	run  func(*trial, context.Context) error
}{
	{"Select the main track, and start and stop the transport a few times", (*trial).ticks},
	{"Add an audio track and watch what Live does with it", (*trial).addRecorder},
	{"Record a second of silence on it, then delete it", (*trial).take},
	{"Add a MIDI track with four notes, and load Drift onto it", (*trial).addPart},
	{"Copy that track while it is armed and soloed, then delete the copy", (*trial).copyPart},
	{"Write its clip again, in a slot and in the Arrangement, then delete those", (*trial).material},
	{"Load Utility and Compressor onto it", (*trial).loadEffects},
	{"Record that track at Post FX while it is muted, soloing another for a moment, then delete the recording and a copy of its track", (*trial).tap},
	{"Launch and stop its clip, and put the selection and the arms back", (*trial).launch},
}

// Begin plans the probes of a self-test.
func (b Bench) Begin(ctx context.Context) (*guard.Plan, error) {
	if earlier, err := b.load(); err != nil {
		return nil, err
	} else if earlier.Open {
		return nil, fault.New(fault.NotEligible, "an earlier self-test has not been cleared away").WithNext("reprise selftest")
	}
	open, err := b.emptySet(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := b.Link.Current()
	if err != nil {
		return nil, err
	}
	plan := &guard.Plan{Summary: "Test how this Live behaves, in the empty Set that is open", Set: handles.TaggedRef(open)}
	for _, stage := range stages {
		plan.Steps = append(plan.Steps, stage.step)
	}
	plan.Warnings = []string{"It plays a few notes, so turn your speakers down. Leave Live alone until it has ended."}
	plan.Run = func(ctx context.Context, run *guard.Run) error {
		t := &trial{Bench: b, run: run, conn: conn, planned: open, record: record{
			Open: true, Name: "Reprise selftest " + strings.ToLower(rand.Text()[:6]), Set: plan.Set, Focus: guard.NewLease(), Findings: findings{},
		}}
		for i, stage := range stages {
			if err := stage.run(t, ctx); err != nil {
				return err
			}
			if err := run.Local(t.put, i); err != nil {
				return err
			}
		}
		return nil
	}
	return plan, nil
}

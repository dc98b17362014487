package take

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// RoutingWait allows for a new track's list of inputs, which under load has taken over 5 s.
	RoutingWait = 30 * time.Second
	// templateWait outlasts Live's slowest later tick, on which the default track overwrites routing and arm.
	templateWait = 200 * time.Millisecond
	// channelWait keeps the listing of an input's channels well clear of the change of input, just after which it has crashed Live.
	channelWait  = 600 * time.Millisecond
	readBackWait = 2 * time.Second
)

var channelCrashSetting = handles.DeclaredSetting[bool]("liveDiedListingChannels")

// TapCrashed reports whether Live died the last time that Reprise asked it for a track's Post FX.
func TapCrashed(from handles.Reader) (crashed bool, err error) {
	_, err = handles.Setting(from, channelCrashSetting, &crashed)
	return crashed, err
}

// Route waits until Live has finished with the tracks that created made, gives them their inputs,
// and reads that back. That performs the given steps of the plan.
func (r *Recorder) Route(ctx context.Context, run *guard.Run, created *live.Receipt, performs ...int) error {
	if err := r.adopt(created); err != nil {
		return err
	}
	// Putting the selection back also puts arms back, which would disarm these tracks if it came later.
	if _, err := run.AwaitLease(ctx, r.refocus); err != nil {
		return err
	}
	return r.Connect(ctx, run, performs...)
}

// Connect is the part of Route for tracks that are there already, and have their ids.
func (r *Recorder) Connect(ctx context.Context, run *guard.Run, performs ...int) error {
	templateApplied := time.Now().Add(templateWait)
	var offered, routed []live.Check
	var inputs, channels guard.Write
	for _, track := range r.Tracks {
		offered, routed = append(offered, track.offered()), append(routed, track.Routed()...)
		input := track.input()
		inputs.Guards = append(inputs.Guards, track.empty())
		inputs.Steps = append(inputs.Steps, live.Put(track.Fact(live.FactArm), false), live.Put(input.Fact, input.Value),
			live.Put(track.Fact(live.FactMonitoring), live.MonitorOff))
		if track.Source != "" {
			channels.Guards = append(channels.Guards, input)
			channels.Steps = append(channels.Steps, live.Put(track.Fact(live.FactInputChannel), live.PostFX))
		}
	}
	if channels.Performs = performs; len(channels.Steps) == 0 {
		inputs.Performs = performs
	}
	if err := run.Await(ctx, RoutingWait, offered...); err != nil {
		return err
	}
	if !guard.Pause(ctx, time.Until(templateApplied)) {
		return context.Cause(ctx)
	}
	if _, err := run.Write(inputs); err != nil {
		return err
	}
	if err := run.Await(ctx, readBackWait, routed...); err != nil || len(channels.Steps) == 0 {
		return err
	}
	return chooseChannels(ctx, run, channels)
}

// adopt takes the tracks' ids and fingerprints from the receipt of the write that made them.
func (r *Recorder) adopt(created *live.Receipt) error {
	values := created.Values
	for _, track := range r.Tracks {
		track.ID = created.Bound[track.alias]
		facts := track.fingerprint()
		if len(values) < len(facts) {
			return fault.New(fault.WriteFailed, "the new track could not be read back")
		}
		for i, fact := range facts {
			track.AsMade = append(track.AsMade, fact.Is(values[i]))
		}
		values = values[len(facts):]
	}
	return nil
}

// chooseChannels remembers whether Live survived the write, so that what has killed it once is not done again unasked.
func chooseChannels(ctx context.Context, run *guard.Run, write guard.Write) error {
	if !guard.Pause(ctx, channelWait) {
		return context.Cause(ctx)
	}
	sent := len(run.Operation().Writes)
	_, err := run.Write(write)
	died := slices.ContainsFunc(run.Operation().Writes[sent:], func(w handles.Write) bool { return w.Outcome == live.Unknown })
	if err != nil && !died {
		return err
	}
	return errors.Join(err, run.Local(func(tx *handles.Tx) error { return tx.PutSetting(channelCrashSetting, died) }))
}

func (t *Track) offered() live.Check {
	if t.Source == "" {
		return t.Fact(live.FactCanResample).Is(true).Else("Live does not offer Resampling on the new track")
	}
	return t.Fact(live.FactCanListenTo.With(t.Source)).Is(true).Else("Live does not offer the track to be recorded as an input")
}

func (t *Track) input() live.Check {
	if t.Source == "" {
		return t.Fact(live.FactInput).Is(live.Resampling).Else("the new track's input is not Resampling")
	}
	return t.Fact(live.FactSource).Is(t.Source).Else("the new track's input is not the track to be recorded")
}

// Routed returns what holds of a track that is ready to record.
func (t *Track) Routed() []live.Check {
	return []live.Check{
		t.input(),
		t.Fact(live.FactMonitoring).Is(live.MonitorOff).Else("the new track's monitoring is not off"),
		t.Fact(live.FactMute).Is(true).Else("the new track has been unmuted"),
	}
}

package levels

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// spareSeconds is how much longer than twice its plan the recording may run, for switches that come late.
	spareSeconds = 60
	// recorded is the lease's reason when every part has had its turn.
	recorded = "recorded"
	// newsWait is how long the lease gets to say why it ended, once something shows that it has.
	newsWait = time.Second
)

// run carries out the audition's steps, which are the first of the plan, and returns once the mix is restored.
// note is given the beat of its recording at which each part's take begins, and makes the Note of the last write.
func (a *audition) run(ctx context.Context, r *guard.Run, note func([]live.Beats) (any, error)) error {
	err := a.begin(ctx, r)
	var starts []live.Beats
	for turn := 0; err == nil && turn < a.turns(); turn++ {
		var more []live.Beats
		more, err = a.record(ctx, r, turn)
		starts = append(starts, more...)
	}
	if err == nil {
		err = a.end(ctx, r, starts, note)
	}
	return a.explain(ctx, r, err)
}

// begin makes the tracks and returns once they record and every part plays.
func (a *audition) begin(ctx context.Context, r *guard.Run) error {
	created, err := r.Write(a.create())
	if err != nil {
		return err
	}
	if err := a.recorder.Route(ctx, r, created, a.performs(stepRoute)...); err != nil {
		return err
	}
	var cued section.Start
	if a.cue != nil {
		now, err := a.readParts(ctx)
		if err != nil {
			return err
		}
		cued = a.cue.Start(now, a.cue.options)
	}
	wait := take.LaunchWait(a.set.Song)
	if _, err := r.Write(a.start(cued, wait)); err != nil {
		return err
	}
	var begun []live.Check
	for _, track := range a.recorder.Tracks {
		begun = append(begun, track.Fact(live.FactRecording).Is(true).Else("Live did not begin to record"))
	}
	for _, part := range a.parts {
		if !a.stretch.arranged && !a.stretch.once {
			begun = append(begun, live.FactOf(part.Clip.ID, live.FactPlaying).Is(true).Else(part.Name+" did not begin to play"))
		}
	}
	return r.Await(ctx, duration(wait+graceSeconds), begun...)
}

// start returns the write that arms the track, has every part play, and begins the recording.
func (a *audition) start(cued section.Start, wait float64) guard.Write {
	write := a.recorder.Arm(a.lease)
	write.Holding, write.Performs, write.Guards = []live.LeaseID{a.lease}, a.performs(stepStart), append(write.Guards, a.mix(nobody)...)
	for _, other := range slices.Concat(a.soloed(), a.downstream()) {
		// With a tag, a track gets its solo or mute back even if it is moved meanwhile.
		if tag := live.FactOf(other.ID, live.FactTag); !a.together && (other.Solo || other.Mute) {
			write.Steps = append(write.Steps, live.Put(tag, handles.NewTag()).If(tag.Is("")))
		}
	}
	for _, part := range a.idle {
		if !a.stretch.once {
			write.Guards = append(write.Guards, live.FactOf(part.Clip.ID, live.FactLaunched).Is(false).Else(part.Name+" has been launched since this was planned"))
		}
		write.Steps = append(write.Steps, live.FireOn(part.Clip.ID, live.OnBar))
	}
	if a.set.Song.Playing {
		write.Guards = append(write.Guards, live.OfSong(live.FactPlaying).Is(true).Else("playback was stopped"))
	} else {
		// The lease stops playback, so it must be this write that starts it.
		write.Guards = append(write.Guards, live.OfSong(live.FactPlaying).Is(false).Else("playback was started"))
		if len(a.idle) == 0 && a.cue == nil {
			write.Steps = append(write.Steps, live.StartPlaying())
		}
	}
	write.Guards, write.Steps = append(write.Guards, cued.Guards...), append(write.Steps, cued.Steps...)
	on := cued.On
	if a.stretch.once && a.cue == nil {
		on = live.OnBar // with the clips, so that each take begins with its recording
	}
	write.Steps = append(write.Steps, a.recorder.Record(a.room(), on)...)
	lease := a.terms(nobody, wait)
	lease.Start, lease.StartWithin = new(a.recorder.Tracks[0].Fact(live.FactTakeBegun).Is(true)), wait+graceSeconds
	write.Leases = []live.Lease{lease}
	return write
}

// room is the length at which Live ends the recording by itself.
func (a *audition) room() live.Beats {
	return roundUp(2*a.stretch.whole(a.turns())+a.stretch.beats(spareSeconds), 1)
}

// record runs a turn, and returns where in its recording the take of each of the turn's parts begins.
func (a *audition) record(ctx context.Context, r *guard.Run, turn int) ([]live.Beats, error) {
	s := a.stretch
	parts, tracks := a.recordedIn(turn)
	var facts, takes []live.Fact
	for i, each := range parts {
		progress := tracks[i].Fact(live.FactTakeProgress)
		position, _ := s.position(each)
		facts, takes = append(facts, progress, position, progress), append(takes, tracks[i].Fact(live.FactTake))
	}
	write := a.during(turn - 1)
	write.Steps, write.Performs, write.Read = a.handOver(turn), a.performs(stepFirstTurn+turn), slices.Concat(facts, takes)
	write.Leases = []live.Lease{a.terms(turn, s.seconds(s.gap+s.period+s.length))}
	receipt, err := r.Write(write)
	if err != nil {
		return nil, err
	}
	then, err := a.places(parts, receipt.Values)
	if err != nil {
		return nil, err
	}
	starts := make([]live.Beats, len(parts))
	for i, track := range tracks {
		if clip, ok := live.As[live.Take](receipt.Values[len(facts)+i]); ok {
			a.clips[track] = clip.ClipID
		}
		starts[i] = s.start(then[i])
	}
	now := then
	for left := s.left(starts, now); left > 0; left = s.left(starts, now) {
		if err := a.hold(ctx, r, duration(max(s.seconds(left), 0.01))); err != nil {
			return nil, err
		}
		values, err := a.read(ctx, facts...)
		if err != nil {
			return nil, err
		}
		if now, err = a.places(parts, values); err != nil {
			return nil, err
		}
	}
	for i, each := range parts {
		if !s.once && !s.inStep(then[i], now[i]) {
			return nil, interrupted(each.Name + " was restarted, or the playhead was moved")
		}
	}
	return starts, nil
}

// during returns a write that is refused unless the turn has been undisturbed up to the moment that it runs.
func (a *audition) during(turn int) guard.Write {
	return guard.Write{Write: live.Write{Guards: slices.Concat(a.conditions(turn), a.sounds()), Holding: []live.LeaseID{a.lease}}}
}

// places decodes each part's position, which was read between two readings of its recording's progress.
func (a *audition) places(parts []part, values []live.Value) ([]place, error) {
	const each = 3
	stopped := interrupted("the recording was stopped")
	if len(values) < each*len(parts) {
		return nil, stopped
	}
	places := make([]place, len(parts))
	for i := range parts {
		before, began := a.progress(values[each*i])
		at, playing := live.As[live.Beats](values[each*i+1])
		after, goesOn := a.progress(values[each*i+2])
		if !began || !playing || !goesOn {
			return nil, stopped
		}
		_, top := a.stretch.position(parts[i])
		places[i] = place{recorded: before, past: at - top, blur: after - before}
	}
	return places, nil
}

func (a *audition) progress(value live.Value) (live.Beats, bool) {
	take, recording := live.As[struct{ Position, Length live.Beats }](value)
	// Live is not known to show a take's length while it records. If that is what it has so far, the position may have wrapped.
	if take.Length < a.room()-hair {
		return max(take.Position, take.Length), recording
	}
	return take.Position, recording
}

// hold waits for a while, and fails if the lease ends meanwhile.
func (a *audition) hold(ctx context.Context, r *guard.Run, wait time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if _, err := r.AwaitLease(waiting, a.lease); err == nil {
		return interrupted("its lease ended")
	}
	return context.Cause(ctx)
}

// end has the script restore the mix, and waits until it has.
func (a *audition) end(ctx context.Context, r *guard.Run, starts []live.Beats, note func([]live.Beats) (any, error)) (err error) {
	write := a.during(a.turns() - 1)
	write.Steps, write.Performs = []live.Step{live.EndLease(a.lease, recorded)}, a.performs(len(a.steps)-1)
	if write.Note, err = note(starts); err != nil {
		return err
	}
	if _, err := r.Write(write); err != nil {
		return err
	}
	state, err := r.AwaitLease(ctx, a.lease)
	if err == nil && state.Phase == live.Lost {
		return interrupted("Live quit")
	}
	return err
}

// explain gives the lease's own reason for an interruption, since all that the daemon sees may be its clean-up.
func (a *audition) explain(ctx context.Context, r *guard.Run, err error) error {
	if err == nil || ctx.Err() != nil || r.Operation().Lease(a.lease) == nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, newsWait)
	defer cancel()
	state, _ := r.AwaitLease(waiting, a.lease) // a lease that is still held has no reason
	why := map[string]string{
		"changed":       "a solo, a mute, an arm, the loop or the start marker was changed",
		"deadline":      "the recording did not move on in time; check that Live has an audio device, and is not stalled",
		"never_started": "Live did not begin to record",
		"unattended":    "Live did not hear from the daemon for some seconds",
		"unloaded":      "the Set was closed",
	}[state.Reason]
	switch {
	case state.Phase == live.Lost:
		return fault.New(fault.LiveOffline, "Live quit while levels were being measured; no fader was moved").WithNext("resume_session")
	case why != "":
		return interrupted(why)
	case state.Reason == "failed" || state.Reason == recorded:
		return err
	case state.Reason != "":
		return interrupted(state.Reason)
	}
	// A guard may see the cause a tick before the lease does.
	writes := r.Operation().Writes
	if last := writes[len(writes)-1]; last.Receipt != nil && last.Receipt.Guard != nil && *last.Receipt.Guard < len(last.Request.Guards) {
		return interrupted(last.Request.Guards[*last.Receipt.Guard].Reason)
	}
	return err
}

func interrupted(why string) error {
	return fault.New(fault.GuardFailed, "the measuring ended early: %s. No fader was moved, and the rest of the mix is put back", why).
		WithNext("match_comparison_levels")
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

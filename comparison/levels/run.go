package levels

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// launchBars allows for the longest count-in, and then a clip's wait for the bar.
	launchBars = 5
	// spareSeconds is how much longer than twice its plan the recording may run, for switches that come late.
	spareSeconds = 60
	// recorded is the lease's reason when every part has had its turn.
	recorded = "recorded"
	// newsWait is how long the lease gets to say why it ended, once something shows that it has.
	newsWait = time.Second
)

// Reader reads facts in the Set of the run.
type Reader func(context.Context, ...live.Fact) ([]live.Value, error)

// Run carries out the audition's steps, which must be the first of the plan, and returns once the mix is restored.
// note is given the beat of the recording at which each part's take begins, and makes the Note of the last write.
func (a *Audition) Run(ctx context.Context, r *guard.Run, read Reader, note func([]live.Beats) any) error {
	err := a.begin(ctx, r)
	starts := make([]live.Beats, len(a.parts))
	for turn := 0; err == nil && turn < len(a.parts); turn++ {
		starts[turn], err = a.record(ctx, r, read, turn)
	}
	if err == nil {
		err = a.end(ctx, r, note(starts))
	}
	return a.explain(ctx, r, err)
}

// begin makes the track and returns once it records and every part plays.
func (a *Audition) begin(ctx context.Context, r *guard.Run) error {
	create := a.recorder.Create()
	create.Guards = slices.Concat(create.Guards, a.mix(nobody), a.sounds(),
		[]live.Check{song(live.FactPlaying).Is(a.set.Song.Playing).Else("Live has been started or stopped since this was planned")})
	create.Leases, create.Read, create.Performs = append(create.Leases, a.firstLease()), fingerprint(capture.Added), []int{stepCreate}
	create.Purposes = map[live.LeaseID]string{a.Lease: a.Steps[len(a.Steps)-1]}
	// The track is not meant to last, so its going is no sign that the work was undone.
	create.Effects = nil
	created, err := r.Write(create)
	if err != nil {
		return err
	}
	if len(created.Values) < len(create.Read) {
		return fault.New(fault.WriteFailed, "the temporary track could not be read back")
	}
	for i, fact := range fingerprint(capture.Created(created)) {
		a.untouched = append(a.untouched, fact.Is(created.Values[i]))
	}
	if err := a.recorder.Route(ctx, r, created, stepRoute); err != nil {
		return err
	}
	wait := a.stretch.seconds(launchBars * live.Beats(a.set.Song.Numerator*4) / live.Beats(max(a.set.Song.Denominator, 1)))
	if _, err := r.Write(a.start(wait)); err != nil {
		return err
	}
	begun := []live.Check{live.FactOf(a.recorder.Track.ID, live.FactRecording).Is(true).Else("Live did not begin to record")}
	for _, part := range a.parts {
		if !a.stretch.arranged {
			begun = append(begun, live.FactOf(part.Clip.ID, live.FactPlaying).Is(true).Else(part.Name+" did not begin to play"))
		}
	}
	return r.Await(ctx, duration(wait+graceSeconds), begun...)
}

// start returns the write that arms the track, has every part play, and begins the recording.
func (a *Audition) start(wait float64) guard.Write {
	write, track := a.recorder.Arm(a.Lease), a.recorder.Track.ID
	write.Holding, write.Performs = []live.LeaseID{a.Lease}, []int{stepStart}
	write.Guards = slices.Concat(write.Guards, a.mix(nobody), []live.Check{live.FactOf(track, live.FactClipCount).Is(0).Else(trackEdited)})
	for _, other := range slices.Concat(a.soloed(), a.downstream()) {
		// With a tag, a track gets its solo or mute back even if it is moved meanwhile.
		if tag := live.FactOf(other.ID, live.FactTag); other.Solo || other.Mute {
			write.Steps = append(write.Steps, live.Put(tag, handles.NewTag()).If(tag.Is("")))
		}
	}
	for _, part := range a.idle {
		write.Guards = append(write.Guards, live.FactOf(part.Clip.ID, live.FactLaunched).Is(false).Else(part.Name+" has been launched since this was planned"))
		write.Steps = append(write.Steps, live.FireOn(part.Clip.ID, live.OnBar))
	}
	if a.set.Song.Playing {
		write.Guards = append(write.Guards, song(live.FactPlaying).Is(true).Else("playback was stopped"))
	} else {
		// The lease stops playback, so it must be this write that starts it.
		write.Guards = append(write.Guards, song(live.FactPlaying).Is(false).Else("playback was started"))
		if len(a.idle) == 0 {
			write.Steps = append(write.Steps, live.StartPlaying())
		}
	}
	write.Steps = append(write.Steps, live.Record(track, a.room(), live.Unquantized))
	lease := a.lease(nobody, wait/launchBars)
	lease.Start, lease.StartWithin = new(live.FactOf(track, live.FactTakeBegun).Is(true)), wait+graceSeconds
	write.Leases = []live.Lease{lease}
	return write
}

// room is the length at which Live ends the recording by itself.
func (a *Audition) room() live.Beats {
	return roundUp(2*a.stretch.whole(len(a.parts))+a.stretch.beats(spareSeconds), 1)
}

// record gives a part its turn, and returns where in the recording its take begins.
func (a *Audition) record(ctx context.Context, r *guard.Run, read Reader, turn int) (live.Beats, error) {
	s := a.stretch
	position, top := s.position(a.parts[turn])
	progress := live.FactOf(a.recorder.Track.ID, live.FactTakeProgress)
	places := []live.Fact{progress, position, progress}
	write := a.during(turn - 1)
	write.Steps, write.Performs = a.handOver(turn), []int{stepFirstPart + turn}
	write.Read = append(slices.Clone(places), live.FactOf(a.recorder.Track.ID, live.FactTake))
	write.Leases = []live.Lease{a.lease(turn, s.seconds(s.gap+s.period+s.length))}
	receipt, err := r.Write(write)
	if err != nil {
		return 0, err
	}
	now, ok := a.place(receipt.Values, top)
	if !ok {
		return 0, interrupted("the recording was stopped")
	}
	if take, ok := live.As[live.Take](receipt.Values[len(places)]); ok {
		a.take = take.ClipID
	}
	start, switched := s.start(now), now
	for end := start + s.length + s.beats(marginSeconds); now.recorded < end; {
		if err := a.hold(ctx, r, duration(max(s.seconds(end-now.recorded), 0.01))); err != nil {
			return 0, err
		}
		values, err := read(ctx, places...)
		if err != nil {
			return 0, err
		}
		if now, ok = a.place(values, top); !ok {
			return 0, interrupted("the recording was stopped")
		}
	}
	if !s.inStep(switched, now) {
		return 0, interrupted(a.parts[turn].Name + " was restarted, or the playhead was moved")
	}
	return start, nil
}

// during returns a write that is refused unless the turn has been undisturbed up to the moment that it runs.
func (a *Audition) during(turn int) guard.Write {
	return guard.Write{Write: live.Write{Guards: slices.Concat(a.conditions(turn), a.sounds()), Holding: []live.LeaseID{a.Lease}}}
}

// place decodes a part's position that was read between two readings of the recording's progress.
func (a *Audition) place(values []live.Value, top live.Beats) (place, bool) {
	if len(values) < 3 {
		return place{}, false
	}
	before, began := a.progress(values[0])
	at, playing := live.As[live.Beats](values[1])
	after, goesOn := a.progress(values[2])
	return place{recorded: before, past: at - top, blur: after - before}, began && playing && goesOn
}

func (a *Audition) progress(value live.Value) (live.Beats, bool) {
	take, recording := live.As[struct{ Position, Length live.Beats }](value)
	// Live is not known to show a take's length while it records. If that is what it has so far, the position may have wrapped.
	if take.Length < a.room()-hair {
		return max(take.Position, take.Length), recording
	}
	return take.Position, recording
}

// hold waits for a while, and fails if the lease ends meanwhile.
func (a *Audition) hold(ctx context.Context, r *guard.Run, wait time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if _, err := r.AwaitLease(waiting, a.Lease); err == nil {
		return interrupted("its lease ended")
	}
	return context.Cause(ctx)
}

// end has the script restore the mix, and waits until it has.
func (a *Audition) end(ctx context.Context, r *guard.Run, note any) error {
	write := a.during(len(a.parts) - 1)
	write.Steps, write.Performs, write.Note = []live.Step{live.EndLease(a.Lease, recorded)}, []int{len(a.Steps) - 1}, note
	if _, err := r.Write(write); err != nil {
		return err
	}
	state, err := r.AwaitLease(ctx, a.Lease)
	if err == nil && state.Phase == live.Lost {
		return interrupted("Live quit")
	}
	return err
}

// explain gives the lease's own reason for an interruption, since all that the daemon sees may be its clean-up.
func (a *Audition) explain(ctx context.Context, r *guard.Run, err error) error {
	if err == nil || ctx.Err() != nil || r.Operation().Lease(a.Lease) == nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, newsWait)
	defer cancel()
	state, _ := r.AwaitLease(waiting, a.Lease) // a lease that is still held has no reason
	why := map[string]string{
		"changed":       "a solo, mute or arm was changed",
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
	if why, refused := strings.CutPrefix(err.Error(), "the write was refused: "); refused {
		return interrupted(why)
	}
	return err
}

func interrupted(why string) error {
	return fault.New(fault.GuardFailed, "the measuring ended early: %s. No fader was moved, and the rest of the mix is put back", why).
		WithNext("match_comparison_levels")
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

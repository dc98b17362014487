package probe

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const (
	// fresh is what a write's steps call the track that it makes.
	fresh = "fresh"
	// focusSeconds is how long after the latest write the selection is put back, should the daemon die.
	focusSeconds = 60
	// patience is how long Live gets to show what it always shows sooner or later.
	patience = 30 * time.Second
)

// trial is one run of the probes.
type trial struct {
	Bench
	record
	run     *guard.Run
	conn    *link.Conn
	planned *live.Set

	// main is selected whenever nothing else need be, since it cannot be armed.
	main, recorder, part live.TrackID
	recorderPointer      string
	// touched are the tracks that the trial has had Live select.
	touched []string
}

// pulse is the script's clock and its count of callbacks. Spent is how long the current one has run.
type pulse struct {
	Timers, Displays int
	Seconds, Spent   float64
}

func (p pulse) since(earlier pulse) pulse {
	return pulse{Timers: p.Timers - earlier.Timers, Displays: p.Displays - earlier.Displays, Seconds: p.Seconds - earlier.Seconds}
}

// over reports whether a span is long by both the clock and the ticks, so that one stall does not make it so.
func (p pulse) over(seconds float64) bool { return p.Seconds >= seconds && p.Timers+p.Displays > 3 }

// answer is what a write read back in its own callback.
type answer struct {
	made   live.TrackID
	values map[live.Fact]live.Value
}

func value[T any](a answer, fact live.Fact) T {
	found, _ := live.As[T](a.values[fact])
	return found
}

// write sends a write under the lease that puts the selection and the arms back, and stores the record with it.
func (t *trial) write(w guard.Write) (answer, error) {
	w.Guards = append(w.Guards, live.OfSong(live.FactPath).Is("").Ineligible("the Set has been saved"))
	w.Read, w.Commit = append(w.Read, live.OfSong(live.FactPulse)), t.put
	focus := live.Refocus(t.Focus, t.touched...)
	if focus.Seconds = focusSeconds; w.Creates {
		focus.Focus = append(focus.Focus, live.Fact{Of: fresh})
	}
	if len(t.run.Operation().Writes) > 0 {
		w.Holding = append(w.Holding, t.Focus)
	}
	if w.Purposes == nil {
		w.Purposes = map[live.LeaseID]string{}
	}
	for _, lease := range w.Leases {
		if w.Purposes[lease.ID] == "" {
			w.Purposes[lease.ID] = "Watch what Live does next"
		}
	}
	w.Leases = append(w.Leases, focus)
	receipt, err := t.run.Write(w)
	if err != nil {
		return answer{}, err
	}
	if len(receipt.Values) < len(w.Read) {
		return answer{}, fault.New(fault.WriteFailed, "Live gave no values back")
	}
	a := answer{receipt.Bound[fresh], map[live.Fact]live.Value{}}
	for i, fact := range w.Read {
		a.values[fact] = receipt.Values[i]
	}
	return a, nil
}

// add is write for one whose steps make the track that is called fresh, with this tag.
func (t *trial) add(tag live.Tag, w live.Write) (answer, error) {
	t.Tracks = append(t.Tracks, handles.TrackRef{Tag: tag})
	w.Read = append(w.Read, knobFacts(fresh)...)
	a, err := t.write(guard.Write{Write: w, Creates: true})
	if err == nil {
		t.Tracks[len(t.Tracks)-1].ID, t.touched = a.made, append(t.touched, string(a.made))
	}
	return a, err
}

// remove deletes a track of the trial's, unless it has been worked on.
func (t *trial) remove(ctx context.Context, id live.TrackID) error {
	set, track, err := handles.ReadOwner(ctx, t.Observer, "trackId", id)
	if err != nil {
		return err
	}
	if why := t.edited(track, knobsIn(t.run.Operation())[track.Tag], t.run.Operation()); why != "" {
		return fault.New(fault.GuardFailed, "a track of the self-test %s", why)
	}
	w := deletion(set, track).Write
	// Deleting the selected track would have Live select, and perhaps arm, one of the producer's.
	w.Steps = append([]live.Step{live.SelectTrack(t.main)}, w.Steps...)
	_, err = t.write(guard.Write{Write: w})
	return err
}

// watch returns a lease that changes nothing. It has the script look on every tick for when a check
// stops holding, which the daemon could time only as well as the two processes are scheduled.
func watch(while live.Check, within time.Duration, notes ...live.Fact) live.Lease {
	return live.Lease{
		ID: guard.NewLease(), Seconds: within.Seconds(), While: []live.Check{while.Else(changed)}, Notes: append([]live.Fact{live.OfSong(live.FactPulse)}, notes...),
	}
}

const changed = "seen"

// watchEnd is how a watch ended.
type watchEnd struct {
	changed bool
	// after counts from the write that began the watch.
	at, after pulse
	notes     []live.Value
}

func (t *trial) watched(ctx context.Context, from answer, lease live.Lease) (watchEnd, error) {
	state, err := t.ended(ctx, lease.ID)
	if err != nil {
		return watchEnd{}, err
	}
	if len(state.Notes) != len(lease.Notes) || state.Reason != changed && state.Reason != "deadline" {
		return watchEnd{}, fault.New(fault.WriteFailed, "the script stopped watching Live (%s)", state.Reason)
	}
	at, _ := live.As[pulse](state.Notes[0])
	return watchEnd{state.Reason == changed, at, at.since(value[pulse](from, live.OfSong(live.FactPulse))), state.Notes[1:]}, nil
}

func (t *trial) ended(ctx context.Context, lease live.LeaseID) (live.LeaseState, error) {
	state, err := t.run.AwaitLease(ctx, lease)
	if err == nil && state.Phase == live.Lost {
		err = link.ErrGone
	}
	return state, err
}

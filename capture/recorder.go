package capture

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// newTrack is what the steps of the creating write call the track.
	newTrack = "recorder"
	// routingWait allows for a new track's list of inputs, which under load has taken over 5 s.
	routingWait = 30 * time.Second
	// templateWait outlasts Live's slowest later tick, on which the default track overwrites routing and arm.
	templateWait = 200 * time.Millisecond
	readBackWait = 2 * time.Second
)

// Recorder is a new muted track that records Live's output. It is made in three writes: Create, Route, and
// one built on Arm. Only the last arms or disarms anything, under a lease, so a crash at any point leaves
// no more than a muted track.
type Recorder struct {
	Name string
	Set  handles.SetRef
	// Track's ID is set by Route.
	Track handles.TrackRef

	// armed are the tracks that were armed when the recorder was planned.
	armed   []*live.Track
	refocus live.LeaseID
}

// NewRecorder plans a recorder in a Set, or says why there can be none. Whether Live plays is for the caller to judge.
func NewRecorder(open *live.Set, edition, name string, disarmOthers bool) (*Recorder, error) {
	r := &Recorder{Name: name, Set: handles.TaggedRef(open), Track: handles.TrackRef{Tag: handles.NewTag()}, refocus: guard.NewLease()}
	r.armed = open.Clone().Where((*live.Track).Armed)
	limit, limited := live.TrackLimit(edition)
	switch {
	case open.Song.Recording:
		return nil, fault.New(fault.NotEligible, "Live is recording; let that end first").WithNext("get_live_state")
	case limited && open.OwnTracks() >= limit:
		return nil, fault.New(fault.NotEligible, "this Set has the %d tracks that Live %s allows, and recording needs one more; delete one first",
			limit, edition).WithNext("list_tracks")
	case len(r.armed) > 0 && !disarmOthers:
		return nil, fault.New(fault.NotEligible, "armed tracks could record as well (%s); disarm them, or pass disarmOthers to have them "+
			"disarmed meanwhile and armed again afterwards", r.Others()).WithNext("Call again with disarmOthers: true.")
	}
	return r, nil
}

// Others names the tracks that Arm disarms. It is empty if there are none.
func (r *Recorder) Others() string { return live.TrackNames(r.armed) }

func song(fact live.Property) live.Fact { return live.FactOf(live.TheSong, fact) }

func (r *Recorder) fact(name live.Property) live.Fact { return live.FactOf(r.Track.ID, name) }

// clear guards that nothing records, and that nothing would but the tracks that the plan disarms.
func (r *Recorder) clear() []live.Check {
	armed := []live.TrackID{}
	for _, track := range r.armed {
		armed = append(armed, track.ID)
	}
	slices.Sort(armed)
	return []live.Check{
		song(live.FactRecording).Is(false).Ineligible("Live is recording"),
		song(live.FactArmed).Is(armed).Else("a track has been armed or disarmed since this was planned"),
	}
}

// Create returns the write that adds the track at the end of the Set, muted, named and tagged, and puts the selection back.
func (r *Recorder) Create() guard.Write {
	write := guard.Write{Creates: true, Write: live.Write{
		Guards: r.clear(),
		Steps: []live.Step{
			live.CreateAudioTrack(newTrack, r.Track.Tag),
			live.Put(live.FactOf(newTrack, live.FactMute), true),
			live.Put(live.FactOf(newTrack, live.FactName), r.Name),
			live.Put(song(live.FactTag), r.Set.Tag).If(song(live.FactTag).Is("")),
		},
		Leases: []live.Lease{live.Refocus(r.refocus, newTrack)},
	}}
	write.Effects = []handles.Effect{{
		Check: live.FactOf(newTrack, live.FactMute).Is(true).Else(fmt.Sprintf("the track %q is no longer muted", r.Name)), Tag: r.Track.Tag,
	}}
	return write
}

// Added is what the steps and leases of a Create write call the new track.
const Added = newTrack

// Created returns the id of the track that the receipt of a Create write made, if it made one.
func Created(receipt *live.Receipt) live.TrackID { return receipt.Bound[newTrack] }

// Route waits until Live has finished with the track that created made, sets its input to Resampling
// in a write that performs the given steps, and reads that back.
func (r *Recorder) Route(ctx context.Context, run *guard.Run, created *live.Receipt, performs ...int) error {
	r.Track.ID = Created(created)
	templateApplied := time.Now().Add(templateWait)
	// Putting the selection back also puts arms back, which would disarm this track if it came later.
	if _, err := run.AwaitLease(ctx, r.refocus); err != nil {
		return err
	}
	if err := run.Await(ctx, routingWait, r.fact(live.FactCanResample).Is(true).Else("Live does not offer Resampling on the new track")); err != nil {
		return err
	}
	if !guard.Pause(ctx, time.Until(templateApplied)) {
		return context.Cause(ctx)
	}
	if _, err := run.Write(guard.Write{Performs: performs, Write: live.Write{
		Guards: []live.Check{r.fact(live.FactClipCount).Is(0).Else("a clip has been put on the new track")},
		Steps: []live.Step{
			live.Put(r.fact(live.FactInput), live.Resampling),
			live.Put(r.fact(live.FactMonitoring), live.MonitorOff),
			live.Put(r.fact(live.FactArm), false),
		},
	}}); err != nil {
		return err
	}
	return run.Await(ctx, readBackWait, r.routed()...)
}

func (r *Recorder) routed() []live.Check {
	return []live.Check{
		r.fact(live.FactInput).Is(live.Resampling).Else("the new track's input is not Resampling"),
		r.fact(live.FactMonitoring).Is(live.MonitorOff).Else("the new track's monitoring is not off"),
		r.fact(live.FactMute).Is(true).Else("the new track has been unmuted"),
	}
}

// Arm returns the write that disarms the other tracks and arms this one. Its only lease stops the take, disarms
// the track, waits for both to read back, and then arms the others again. The caller sets how long it is held.
// If Live ignores any of these arms, the write ends there, before the steps that the caller adds.
func (r *Recorder) Arm(lease live.LeaseID) guard.Write {
	var steps []live.Step
	for _, track := range r.armed {
		// With a tag, a track can be armed again even in a Set that was saved meanwhile and opened again.
		tag := live.FactOf(track.ID, live.FactTag)
		steps = append(steps,
			live.Put(tag, handles.NewTag()).If(tag.Is("")),
			live.Put(live.FactOf(track.ID, live.FactArm), false).Under(lease),
			live.Put(live.FactOf(track.ID, live.FactImplicitArm), false).Under(lease))
	}
	purpose := fmt.Sprintf("Stop the take and disarm %q", r.Name)
	if len(r.armed) > 0 {
		purpose += ", then arm " + r.Others() + " again"
	}
	return guard.Write{Purposes: map[live.LeaseID]string{lease: purpose}, Write: live.Write{
		Guards: append(r.routed(), r.clear()...),
		Steps:  append(steps, live.Put(r.fact(live.FactArm), true).Under(lease)),
		Leases: []live.Lease{windDown(lease, r.Track.ID)},
	}}
}

// windDown is the lease that stops a track's take and disarms it.
func windDown(id live.LeaseID, track live.TrackID) live.Lease {
	arm := live.FactOf(track, live.FactArm)
	return live.Lease{
		ID:      id,
		Cleanup: []live.Step{live.StopTake(track).To("stop the take"), live.Put(arm, false).To("disarm the recording track")},
		Quiet: []live.Check{
			live.FactOf(track, live.FactTakeActive).Is(false).Else("the take did not stop"),
			arm.IsNot(true).Else("the recording track is still armed"),
		},
		Notes: []live.Fact{live.FactOf(track, live.FactTake)},
	}
}

// Package take records any number of inputs in Live, and keeps copies of the takes under one storage limit.
// Captures, level matching and the self-test all record through it.
//
// Nothing is armed or disarmed except under a lease, so a crash at any point leaves no more than muted
// tracks. A copy appears whole and synced or not at all, and is measured once, as it is made.
package take

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

// Input is one thing to record.
type Input struct {
	// Name is what its recording track is called.
	Name string
	// Source is the track to record at Post FX, which is before its fader, pan and mute. With none, it is Live's output.
	Source live.TrackID
}

// Track is the new muted track that records an input.
type Track struct {
	Input
	// TrackRef has no ID until the track has been made.
	handles.TrackRef
	// AsMade holds for as long as nobody has edited the track. It is set once the track has been made.
	AsMade []live.Check

	// alias is what the write that makes the track calls it.
	alias string
}

// Fact returns a fact about the track. Until the track has been made, only the write from [Recorder.Create] can use it.
func (t *Track) Fact(name live.Property) live.Fact {
	if t.ID == "" {
		return live.FactOf(t.alias, name)
	}
	return live.FactOf(t.ID, name)
}

// fingerprint lists what must be as it was made for the track to count as unedited.
func (t *Track) fingerprint() (facts []live.Fact) {
	for _, name := range diff.MadeFacts {
		facts = append(facts, t.Fact(name))
	}
	return append(facts, t.Fact(live.FactFrozen))
}

// Removal returns a lease's step that deletes the track, provided that it is unedited and the checks hold.
func (t *Track) Removal(checks ...live.Check) live.Step {
	unedited := slices.Clone(t.AsMade)
	if t.ID == "" {
		for _, fact := range t.fingerprint() {
			unedited = append(unedited, fact.Stays())
		}
	}
	return live.DeleteTrack(t.Fact(live.FactExists).Of).If(append(unedited, checks...)...).To("delete the temporary track")
}

// Recorder is a recording track for each of some inputs. It is set up by the write from Create,
// then by Route, and then by a write built on Arm.
type Recorder struct {
	Set    handles.SetRef
	Tracks []*Track

	// armed are the tracks that were armed when the recorder was planned.
	armed   []*live.Track
	refocus live.LeaseID
}

// Fits reports whether a Set has room for so many more tracks in an edition of Live.
func Fits(open *live.Set, edition string, tracks int) bool {
	limit, limited := live.TrackLimit(edition)
	return !limited || open.OwnTracks()+tracks <= limit
}

// NewRecorder plans a recorder in a Set, or says why there can be none. Whether Live plays is for the caller to judge.
func NewRecorder(open *live.Set, edition string, disarmOthers bool, inputs ...Input) (*Recorder, error) {
	r := &Recorder{Set: handles.TaggedRef(open), armed: open.Clone().Where((*live.Track).Armed), refocus: guard.NewLease()}
	for i, input := range inputs {
		r.Tracks = append(r.Tracks, &Track{Input: input, TrackRef: handles.TrackRef{Tag: handles.NewTag()}, alias: alias(i)})
	}
	switch limit, _ := live.TrackLimit(edition); {
	case open.Song.Recording:
		return nil, fault.New(fault.NotEligible, "Live is recording; let that end first").WithNext("get_live_state")
	case !Fits(open, edition, len(inputs)):
		return nil, fault.New(fault.NotEligible, "this Set has %d of the %d tracks that Live %s allows, and recording needs %d more; delete one first",
			open.OwnTracks(), limit, edition, len(inputs)).WithNext("list_tracks")
	case len(r.armed) > 0 && !disarmOthers:
		return nil, fault.New(fault.NotEligible, "armed tracks could record as well (%s); disarm them, or pass disarmOthers to have them "+
			"disarmed meanwhile and armed again afterwards", r.Others()).WithNext("Call again with disarmOthers: true.")
	}
	return r, nil
}

func alias(input int) string {
	if input == 0 {
		return "recorder"
	}
	return fmt.Sprint("recorder", input+1)
}

// Created returns the id of the first input's track, if this is the receipt of the write that made it.
func Created(receipt *live.Receipt) live.TrackID { return receipt.Bound[alias(0)] }

// Others names the tracks that Arm disarms. It is empty if there are none.
func (r *Recorder) Others() string { return live.TrackNames(r.armed) }

// idle guards that nothing records, and that nothing would but the tracks that the plan disarms.
func (r *Recorder) idle() []live.Check {
	armed := live.SortedIDs(r.armed)
	same := live.OfSong(live.FactArmed).Is(armed).Else("a track has been armed or disarmed since this was planned")
	if len(armed) == 0 {
		same = same.Ineligible("a track has been armed since this was planned")
	}
	return []live.Check{live.OfSong(live.FactRecording).Is(false).Ineligible("Live is recording"), same}
}

// Create returns the write that adds the tracks at the end of the Set, muted, named and tagged, and puts the selection back.
func (r *Recorder) Create() guard.Write {
	write := guard.Write{Creates: true, Write: live.Write{Guards: r.idle()}}
	var aliases []string
	for _, track := range r.Tracks {
		aliases = append(aliases, track.alias)
		write.Steps = append(write.Steps,
			live.CreateAudioTrack(track.alias, track.Tag), live.Put(track.Fact(live.FactMute), true), live.Put(track.Fact(live.FactName), track.Name))
		write.Read = append(write.Read, track.fingerprint()...)
	}
	write.Steps = append(write.Steps, live.Put(live.OfSong(live.FactTag), r.Set.Tag).If(live.OfSong(live.FactTag).Is("")))
	write.Leases = []live.Lease{live.Refocus(r.refocus, aliases...)}
	return write
}

// Arm returns the write that disarms the other tracks and arms these. Its only lease is a [WindDown], which
// then arms the others again. The caller sets how long it is held, and adds the steps from Record.
// If Live ignores any of these arms, the write ends there.
func (r *Recorder) Arm(lease live.LeaseID) guard.Write {
	write := guard.Write{Write: live.Write{Guards: r.idle(), Leases: []live.Lease{r.WindDown(lease)}}}
	for _, track := range r.armed {
		// With a tag, a track can be armed again even in a Set that was saved meanwhile and opened again.
		tag := live.FactOf(track.ID, live.FactTag)
		write.Steps = append(write.Steps,
			live.Put(tag, handles.NewTag()).If(tag.Is("")),
			live.Put(live.FactOf(track.ID, live.FactArm), false).Under(lease),
			live.Put(live.FactOf(track.ID, live.FactImplicitArm), false).Under(lease))
	}
	var names []string
	for _, track := range r.Tracks {
		names = append(names, live.Quote(track.Name))
		write.Guards = append(append(write.Guards, track.Routed()...), track.empty())
		write.Steps = append(write.Steps, live.Put(track.Fact(live.FactArm), true).Under(lease))
	}
	purpose := "Stop the take and disarm " + strings.Join(names, ", ")
	if len(r.armed) > 0 {
		purpose += ", then arm " + r.Others() + " again"
	}
	write.Purposes = map[live.LeaseID]string{lease: purpose}
	return write
}

func (t *Track) empty() live.Check {
	return t.Fact(live.FactClipCount).Is(0).Else("a clip has been put on the new track")
}

// Record returns the steps that begin a take of a fixed length on every track at once.
func (r *Recorder) Record(length live.Beats, on live.Quantization) []live.Step {
	var steps []live.Step
	for _, track := range r.Tracks {
		steps = append(steps, live.Record(track.ID, length, on))
	}
	return steps
}

// Alone returns the check that Live records nothing but these tracks' takes.
func (r *Recorder) Alone() live.Check {
	var ours []string
	for _, track := range r.Tracks {
		ours = append(ours, string(track.ID))
	}
	return r.Tracks[0].Fact(live.FactOthersRecording.With(strings.Join(ours, ","))).IsNot(true)
}

// WindDown returns the lease that stops the takes, disarms their tracks, and waits for both to read back.
// Its notes are the [live.Take] of each track.
func (r *Recorder) WindDown(id live.LeaseID) live.Lease {
	lease := live.Lease{ID: id}
	for _, track := range r.Tracks {
		arm := track.Fact(live.FactArm)
		lease.Cleanup = append(lease.Cleanup, live.StopTake(track.ID).To("stop the take"))
		if track.Source != "" {
			// Live will not disarm a track whose source has been deleted.
			lease.Cleanup = append(lease.Cleanup, live.Put(track.Fact(live.FactInput), live.Resampling).
				If(track.Fact(live.FactSource).IsNot(track.Source), track.Fact(live.FactCanListenTo.With(track.Source)).Is(false)).To("give the recording track an input"))
		}
		lease.Cleanup = append(lease.Cleanup, live.Put(arm, false).To("disarm the recording track"))
		lease.Quiet = append(lease.Quiet,
			track.Fact(live.FactTakeActive).Is(false).Else("the take did not stop"), arm.IsNot(true).Else("the recording track is still armed"))
		lease.Notes = append(lease.Notes, track.Fact(live.FactTake))
	}
	return lease
}

package comparison

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// theCopy is what the steps of a write call the new track.
const theCopy = "track_copy"

// copyable refuses an original that cannot be copied count times just now. edition is Live's, or empty if it does not tell.
func copyable(v *View, edition string, count int) error {
	original := &v.Sides[0]
	switch limit, limited := live.TrackLimit(edition); {
	case original.Track == nil:
		return fault.New(fault.NotEligible, "%s", original.Obstacle()).WithNext("adopt_instrument_comparison")
	case original.Clip == nil:
		return fault.New(fault.NotEligible, "the compared clip is no longer found on %s", original).WithNext("adopt_instrument_comparison")
	case original.Track.Frozen:
		return frozen(original.Track)
	case v.Set.Song.Recording:
		return fault.New(fault.NotEligible, "Live is recording, and adding a track could disturb the take; wait until it ends").WithNext("get_live_state")
	case limited && v.Set.OwnTracks()+count > limit:
		return fault.New(fault.NotEligible, "Live %s allows %d tracks; this Set has %d, and this needs %d more", edition, limit, v.Set.OwnTracks(), count)
	}
	return nil
}

func frozen(track *live.Track) *fault.Error {
	return fault.New(fault.NotEligible, "%q is frozen, so a copy's instrument could not be changed; unfreeze it in Live", track.Name)
}

// canCopy is copyable for the Live in use.
func (s *Binder) canCopy(v *View, count int) error {
	edition := ""
	if conn := s.Link.Conn(v.Set.Epoch); conn != nil {
		edition = conn.Edition
	}
	return copyable(v, edition, count)
}

// copyWrite returns the one write that copies the original, as the view has it, to make a side. Of side it needs Letter and
// Name; it replaces a stored side of that letter. The side is Loading until the copy is proved, and then in the state given;
// it is NotStarted if the write never runs, and otherwise Failed. A view that has never been stored is stored, and its tags set.
func copyWrite(v *View, side Side, then State, performs ...int) guard.Write {
	source, clip := v.Sides[0].Track, v.Sides[0].Clip
	side.Ref, side.Part = handles.TrackRef{Tag: handles.NewTag()}, ClipRef{}
	side.Part.note(clip)
	side.Part.ID, side.Baseline = "", baselineOf(source, clip)
	side.Baseline.Name, side.State, side.Reason = side.Name, Loading, ""
	side.Mute, side.RestoreMute, side.Made, side.Missing = true, true, true, false
	side.Trim = v.Sides[0].Trim // the copy's fader is the original's, trim and all

	of := func(name live.Property) live.Fact { return live.FactOf(theCopy, name) }
	news := copied{Letter: side.Letter, Then: then, Source: source.ID}
	news.Clip = slices.IndexFunc(source.Clips, func(c live.Clip) bool { return c.ID == clip.ID })
	write := guard.Write{
		Write: live.Write{
			Guards: copyGuards(source, clip),
			Steps: []live.Step{
				live.DuplicateTrack(source.ID, theCopy, side.Ref.Tag),
				live.Put(of(live.FactMute), true), live.Put(of(live.FactSolo), false), live.Put(of(live.FactArm), false),
				live.Put(of(live.FactMonitoring), live.MonitorOff), live.Put(of(live.FactName), side.Name),
			},
			Leases: []live.Lease{live.Refocus(guard.NewLease(), theCopy)},
			Read:   []live.Fact{of(live.FactIDs), of(live.FactName), of(live.FactSettings)},
		},
		Performs: performs, Creates: true, Opens: v.CreatedAt.IsZero(),
		Effects: []handles.Effect{
			side.Effect(of(live.FactClips).Is(side.Baseline.Clips).Else(fmt.Sprintf("the clips of %s are not as they were copied", side))),
			side.Effect(of(live.FactMute).Is(true).Else(fmt.Sprintf("%s is no longer muted", side))),
		},
	}
	if then == Ready {
		// A Max device can show its parameters some time after it is made.
		devices := side.Effect(of(live.FactDevices).Is(side.Baseline.Devices).Else(fmt.Sprintf("the devices of %s are not as they were copied", side)))
		devices.Later = true
		write.Effects = append(write.Effects, devices)
	}
	for i := range write.Effects {
		write.Effects[i].Replaceable = true
	}
	before := v.Set
	if write.Opens {
		write.Guards = append(write.Guards, live.FactOf(source.ID, live.FactMute).Is(source.Mute).Else("the original has just been muted or unmuted"))
		before = v.tag(&write.Write)
	}
	write.Note = noteCopied(news)
	write.Commit = func(tx *handles.Tx) error {
		h, err := v.ForWriting(tx)
		if err != nil {
			return err
		}
		if err := Propose(tx, h, before); err != nil {
			return err
		}
		if known := h.Body.Side(side.Letter); known != nil {
			*known = side
		} else {
			h.Body.Sides = append(h.Body.Sides, side)
		}
		return Shelf.Put(tx, h)
	}
	return write
}

func copyGuards(source *live.Track, clip *live.Clip) []live.Check {
	of := func(name live.Property) live.Fact { return live.FactOf(source.ID, name) }
	return []live.Check{
		live.FactOf(live.TheSong, live.FactRecording).Is(false).Ineligible("Live has begun to record"),
		of(live.FactFrozen).Is(false).Ineligible("the original has been frozen"),
		live.FactOf(clip.ID, live.FactTrack).Is(source.ID).Else("the clip has been moved to another track"),
		of(live.FactClips).Is(source.Content.ClipsDigest).Else("the original's clips have changed since this was planned"),
		of(live.FactDevices).Is(source.Content.DevicesDigest).Else("the original's devices have changed since this was planned"),
		of(live.FactMixer).Is(source.Content.Mixer.Digest).Else("the original's mixer has changed since this was planned"),
	}
}

// sameOriginal refuses a confirmation if the original is no longer as the plan saw it.
func sameOriginal(planned, now *View) error {
	a, b := planned.Sides[0].Track, now.Sides[0].Track
	var what string
	switch {
	case b == nil || a.ID != b.ID:
		return fault.New(fault.GuardFailed, "the original has been deleted since this was planned")
	case a.Content.ClipsDigest != b.Content.ClipsDigest:
		what = "clips have"
	case a.Content.DevicesDigest != b.Content.DevicesDigest:
		what = "devices have"
	case a.Content.Mixer.Digest != b.Content.Mixer.Digest:
		what = "mixer has"
	default:
		return nil
	}
	return fault.New(fault.GuardFailed, "the original's %s changed since this was planned; plan again", what)
}

// runCopy sends a write from copyWrite, and waits until Live has stopped moving the selection.
func runCopy(ctx context.Context, r *guard.Run, write guard.Write) (*live.Receipt, error) {
	receipt, err := r.Write(write)
	if receipt != nil {
		_, _ = r.AwaitLease(ctx, write.Leases[0].ID) // being cancelled meanwhile takes nothing from the copy
	}
	return receipt, err
}

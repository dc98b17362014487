package recovery

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

// sound is the instrument of a lost track, to be loaded onto the track that is made for it.
type sound struct {
	item  *Item
	track string
	step  int
}

func instrumentOf(track *live.Track) *live.Device {
	if track.Content == nil {
		return nil
	}
	return comparison.InstrumentOf(track)
}

// soundOf returns where in Live's browser a track's instrument came from, if Reprise loaded it, and otherwise nil.
func (s *Source) soundOf(track *live.Track) browser.Path {
	instrument := instrumentOf(track)
	if instrument == nil || track.Tag == "" {
		return nil
	}
	for _, h := range s.Comparisons {
		for _, side := range h.Body.Sides {
			if side.Ref.Tag == track.Tag && len(side.BrowserPath) > 0 && side.Loaded.Name == instrument.Name {
				return side.BrowserPath
			}
		}
	}
	return nil
}

// soundLacking reports whether a track's known instrument has yet to be loaded onto the one made for it, which may be nil.
func (s *Source) soundLacking(was, made *live.Track) bool {
	return s.soundOf(was) != nil && (made == nil || instrumentOf(made) == nil)
}

// editedSinceLoad reports whether a track's devices are no longer as the lease of their load last saw them.
// A plug-in or Max device may only have shown its parameters late.
func editedSinceLoad(load live.LeaseState, now *live.Track) bool {
	return len(load.Notes) > 0 && !load.Notes[0].Equals(now.Content.DevicesDigest) &&
		!slices.ContainsFunc(slices.Collect(now.Content.AllDevices()), (*live.Device).Opaque)
}

// load loads the instrument onto a track that has none, and gives its parameters their lost values.
func (d *Desk) load(ctx context.Context, run *guard.Run, epoch live.Epoch, of sound, track live.TrackID) error {
	was := of.item.Change.Was.Track
	conn := d.Link.Conn(epoch)
	if conn == nil {
		return fault.New(fault.LiveOffline, "Live has quit, or has closed that Set").WithNext("resume_session")
	}
	found, err := browser.FindAgain(ctx, conn, of.item.Source.soundOf(was))
	if err != nil {
		return err
	} else if found.Refusal != nil {
		return found.Refusal
	}
	set, now, err := handles.ReadOwner(ctx, d.Observer, "", track)
	if err != nil {
		return err
	}
	// A track template may have given it one.
	if instrumentOf(now) == nil {
		bare := live.Lineup{Effects: []live.DeviceID{}}
		for _, device := range now.Content.Devices {
			bare.Effects = append(bare.Effects, device.ID)
		}
		lineup, lease := live.FactOf(track, live.FactInstrument), live.Refocus(guard.NewLease(), string(track))
		lease.Seconds, lease.KeepArms, lease.While = comparison.LoadWithin.Seconds(), true, []live.Check{lineup.Is(bare).Else("loaded")}
		lease.Notes = []live.Fact{live.FactOf(track, live.FactDevices)}
		if _, err := run.Write(guard.Write{Write: live.Write{
			Guards: []live.Check{notRecording, lineup.Is(bare).Else(live.Quote(now.Name) + " has been given other devices meanwhile")},
			Steps:  []live.Step{live.LoadItem(track, found.Key)}, Leases: []live.Lease{lease},
		}}); err != nil {
			return err
		}
		ended, err := run.AwaitLease(ctx, lease.ID)
		if err != nil {
			return err
		}
		if set, now, err = handles.ReadOwner(ctx, d.Observer, "", track); err != nil {
			return err
		}
		if editedSinceLoad(ended, now) {
			return fault.New(fault.WriteFailed, "the devices of %s were edited as it came back, so they keep the settings that they have", live.Quote(now.Name))
		}
	}
	if instrumentOf(now) == nil {
		return fault.New(fault.WriteFailed, "Live did not load %s onto %s", live.Quote(found.Title()), live.Quote(now.Name))
	}
	turned := of.item.Source.readings(set).Devices(instrumentOf(was), instrumentOf(now)).Where(func(c diff.Change) bool { return c.Field == diff.Parameter })
	for some := range slices.Chunk(turned, live.NotesPerWrite/valueCost) {
		var write guard.Write
		for _, c := range some {
			fact := live.FactOf(c.Now.Device.ID, live.FactParameter.With(c.Name))
			write.Steps = append(write.Steps, live.Put(fact, c.Old.Raw).Showing(c.New.Text, c.Old.Text).If(fact.Is(c.New.Raw)))
		}
		if _, err := run.Write(write); err != nil {
			return err
		}
	}
	return run.Local(nil, of.step)
}

package recovery

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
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
	if instrument == nil {
		return nil
	}
	for _, h := range s.Comparisons {
		for _, side := range h.Body.Sides {
			if len(side.BrowserPath) > 0 && side.Loaded.Name == instrument.Name && mayBe(track, side.Ref.Tag) {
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

// load loads the instrument onto a track that has none, and gives its parameters their lost values.
func (d *Desk) load(ctx context.Context, run *guard.Run, epoch live.Epoch, of sound, track live.TrackID) error {
	source, was := of.item.Source, of.item.Change.Was.Track
	conn := d.Link.Conn(epoch)
	if conn == nil {
		return link.ErrGone.WithNext("resume_session")
	}
	found, err := browser.FindAgain(ctx, conn, source.soundOf(was))
	if err != nil {
		return err
	} else if found.Refusal != nil {
		return found.Refusal
	}
	set, now, err := handles.ReadOwner(ctx, d.Observer, "", track)
	if err != nil {
		return err
	}
	var loaded live.Digest
	// A track template or the producer may have given it one.
	if instrumentOf(now) == nil {
		if loaded, err = loadOnto(ctx, run, now, found.Item); err != nil {
			return err
		}
		if set, now, err = handles.ReadOwner(ctx, d.Observer, "", track); err != nil {
			return err
		}
	}
	if instrumentOf(now) == nil {
		return fault.New(fault.WriteFailed, "Live did not load %s onto %s", live.Quote(found.Title()), live.Quote(now.Name))
	}
	steps, leftToDo := source.tuning(set, was, now, loaded)
	for some := range slices.Chunk(steps, live.NotesPerWrite/valueCost) {
		if _, err := run.Write(guard.Write{Write: live.Write{Steps: some}}); err != nil {
			return err
		}
	}
	if leftToDo != nil {
		return leftToDo
	}
	return run.Local(nil, of.step)
}

// loadOnto loads an instrument, and returns the digest of the track's devices as it showed. That is empty if the script did not see it.
func loadOnto(ctx context.Context, run *guard.Run, track *live.Track, item browser.Item) (live.Digest, error) {
	bare := live.Lineup{Effects: []live.DeviceID{}}
	for _, device := range track.Content.Devices {
		bare.Effects = append(bare.Effects, device.ID)
	}
	lineup, lease := live.FactOf(track.ID, live.FactInstrument), live.Refocus(guard.NewLease(), string(track.ID))
	lease.Seconds, lease.KeepArms, lease.While = comparison.LoadWithin.Seconds(), true, []live.Check{lineup.Is(bare).Else("loaded")}
	lease.Notes = []live.Fact{live.FactOf(track.ID, live.FactDevices)}
	if _, err := run.Write(guard.Write{Write: live.Write{
		Guards: []live.Check{notRecording, lineup.Is(bare).Else(live.Quote(track.Name) + " has been given other devices meanwhile")},
		Steps:  []live.Step{live.LoadItem(track.ID, item.Key)}, Leases: []live.Lease{lease},
	}}); err != nil {
		return "", err
	}
	ended, err := run.AwaitLease(ctx, lease.ID)
	if err != nil || len(ended.Notes) == 0 {
		return "", err
	}
	digest, _ := live.As[live.Digest](ended.Notes[0])
	return digest, nil
}

// valuesNamed is how many values of one instrument are spelled out to be set by hand.
const valuesNamed = 128

// tuning returns the steps that give an instrument its lost values, and an error that names those which are left to set by hand.
// There are steps only if the track's devices still have the digest that the load left, since any value may otherwise be the producer's.
func (s *Source) tuning(set *live.Set, was, now *live.Track, loaded live.Digest) (steps []live.Step, leftToDo error) {
	touch := diff.MaybeTouched
	if loaded != "" {
		touch = diff.DevicesTouched(loaded, now, nil)
	}
	var byHand []string
	name := func(device *live.Device, parameter, value string) {
		byHand = append(byHand, fmt.Sprintf("%s of %s to %s", live.Quote(parameter), live.Quote(device.Name), value))
	}
	for _, c := range s.readings(set).Devices(instrumentOf(was), instrumentOf(now)).Changes {
		switch {
		case c.Field == diff.Parameter && touch == diff.Untouched:
			fact := live.FactOf(c.Now.Device.ID, live.FactParameter.With(c.Name))
			steps = append(steps, live.Put(fact, c.Old.Raw).Showing(c.New.Text, c.Old.Text).If(fact.Is(c.New.Raw)))
		case c.Field == diff.Parameter:
			name(c.Was.Device, c.Name, c.Old.Text)
		case c.Field == diff.ParameterList:
			for _, p := range s.notShown(c.Was.Device, c.Now.Device) {
				name(c.Was.Device, p.Name, cmp.Or(p.Display, fmt.Sprint(p.Value)))
			}
		case c.Field == diff.Device && c.Kind == diff.Removed && c.Was.Device.ID == instrumentOf(was).ID:
			return nil, fault.New(fault.WriteFailed, "%s has another instrument, which is left alone, so load %s by hand", live.Quote(now.Name), live.Quote(c.Was.Device.Name))
		}
	}
	if len(byHand) == 0 {
		return steps, nil
	}
	why := map[diff.Touch]string{
		diff.Untouched:    "do not show all their parameters",
		diff.MaybeTouched: "may have been edited as it came back, so they keep the settings that they have",
		diff.Touched:      "were edited as it came back, so they keep the settings that they have",
	}[touch]
	return steps, fault.New(fault.WriteFailed, "the devices of %s %s. By hand, set %s", live.Quote(now.Name), why, live.JoinFew(byHand, valuesNamed, ", "))
}

// notShown returns the parameters that a device had and does not list now.
func (s *Source) notShown(was, now *live.Device) []live.Parameter {
	// The diff has just read both.
	had, _ := s.Contents.Parameters(was)
	has, _ := s.Contents.Parameters(now)
	return slices.DeleteFunc(slices.Clone(had), func(p live.Parameter) bool {
		return slices.ContainsFunc(has, func(shown live.Parameter) bool { return shown.Name == p.Name })
	})
}

package recipe

import (
	"context"
	"fmt"
	"time"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/names"
)

const (
	// joinWithin is how long a launched clip gets to start, so that it can be moved into step.
	joinWithin = 2 * time.Second
	// lookEvery is how often the store is looked at for the end of a load.
	lookEvery = 10 * time.Millisecond
	// replacingSuffix is added, for the time of a load, to the name of an instrument that already bears the sound's.
	replacingSuffix = " (replacing)"
)

// stage is one stage of one side, about to be done.
type stage struct {
	view *comparison.View
	side *comparison.SideView
	// making is what the side is stored with as the stage's write is sent.
	making comparison.Making
	// rename is the name to give the track, and replaces an effect to delete first. Both may be empty.
	rename   string
	replaces live.DeviceID
	step     int
}

// begin returns the part of a write that every stage shares. awaits is the lease that will judge it, if one will.
func (s stage) begin(awaits live.LeaseID) guard.Write {
	write, id := guard.Write{Performs: []int{s.step}}, s.side.Track.ID
	write.Guards = append(s.side.AsRead(live.FactFrozen), notRecording)
	write.Read = []live.Fact{live.FactOf(id, live.FactDevices), live.FactOf(id, live.FactName)}
	write.Commit = s.view.Commit(func(_ *handles.Tx, h *comparison.Handle) error {
		h.Body.Side(s.side.Letter).BeginStage(s.making, awaits)
		return nil
	})
	return write
}

// end adds the steps that follow the stage's own.
func (s stage) end(write *guard.Write) {
	if s.rename != "" {
		write.Guards = append(write.Guards, s.side.AsRead(live.FactName)...)
		write.Steps = append(write.Steps, s.side.Track.Rename(s.rename))
	}
	if looping(s.view) && s.side.State != comparison.Ready && s.side.Track.Mute && s.side.Clip != nil && s.side.Clip.Slot != nil {
		s.join(write)
	}
}

// looping reports whether the original's Session clip is playing, which a new copy's does not by itself.
func looping(v *comparison.View) bool {
	return v.Set.Song.Playing && v.Sides[0].Clip != nil && v.Sides[0].Clip.Playing
}

// join has a muted copy start its clip and jump to where the original is, which is left to play on.
func (s stage) join(write *guard.Write) {
	original, clip := s.view.Sides[0].Clip.ID, s.side.Clip.ID
	write.Steps = append(write.Steps, live.FireOn(clip, live.Unquantized).If(live.OfSong(live.FactPlaying).Is(true),
		live.FactOf(original, live.FactPlaying).Is(true), live.FactOf(clip, live.FactLaunched).Is(false)))
	lease := live.Lease{
		ID: guard.NewLease(), Seconds: joinWithin.Seconds(),
		While:   []live.Check{live.FactOf(clip, live.FactPlaying).Is(false).Else("started")},
		Cleanup: []live.Step{live.CopyPosition(original, clip).To("bring the copy into step")},
	}
	write.Leases = append(write.Leases, lease)
	write.Purposes = map[live.LeaseID]string{lease.ID: fmt.Sprintf("Bring %s into step with the original", s.side)}
}

// lineupOf returns a track's "instrument" fact, less one effect.
func lineupOf(track *live.Track, without live.DeviceID) live.Lineup {
	lineup := live.Lineup{Effects: []live.DeviceID{}}
	for _, device := range track.Content.Devices {
		if device.Type == live.Instrument && lineup.ID == "" {
			lineup.ID, lineup.Name = device.ID, device.Name
		} else if device.ID != without {
			lineup.Effects = append(lineup.Effects, device.ID)
		}
	}
	return lineup
}

// loadWrite loads an item that the script has at hand. Its first lease watches for the device to show.
func (s stage) loadWrite(item browser.Item) guard.Write {
	side, track, title := s.side, s.side.Track, item.Title()
	of := func(name live.Property) live.Fact { return live.FactOf(track.ID, name) }
	news := loading{Letter: side.Letter, Track: track.ID, Title: title, Kind: item.Kind, From: lineupOf(track, s.replaces), Rename: s.rename, Was: side.Making()}
	lease := live.Refocus(guard.NewLease(), string(track.ID))
	write := s.begin(lease.ID)
	write.Guards = append(write.Guards,
		of(live.FactInstrument).Is(lineupOf(track, "")).Else(fmt.Sprintf("the devices of %s have been replaced since this was planned", side)))
	write.Guards = append(write.Guards, side.AsRead(live.FactDevices, live.FactEnvelopes)...)

	effect := of(live.FactDevices).IsNot(track.Content.DevicesDigest)
	if s.replaces != "" {
		write.Steps, effect = append(write.Steps, live.DeleteDevice(s.replaces)), of(live.FactExists).Is(true)
	}
	if item.Kind.MayBe(browser.Instrument) && names.Same(news.From.Name, title) {
		// Loading the preset that is there may change nothing visible, but it does give the device its name back.
		news.From.Name, news.Again = news.From.Name+replacingSuffix, true
		write.Steps, effect = append(write.Steps, live.Put(live.FactOf(news.From.ID, live.FactName), news.From.Name).Under(lease.ID)), of(live.FactExists).Is(true)
	}
	if item.Kind == browser.Instrument {
		write.Steps = append(write.Steps, live.LoadItem(track.ID, item.Key))
	} else {
		write.Steps = append(write.Steps, live.LoadEffect(track.ID, item.Key))
	}
	write.Effects = []live.Effect{side.Effect(effect.Else(fmt.Sprintf("%s does not hold %s", side, live.Quote(title))))}
	write.Effects[0].Replaceable = true
	write.Read = append(write.Read, of(live.FactInstrument))

	lease.Seconds, lease.KeepArms = comparison.LoadWithin.Seconds(), true
	lease.While = []live.Check{of(live.FactInstrument).Is(news.From).Else("loaded")}
	lease.Notes = []live.Fact{of(live.FactInstrument), of(live.FactDevices)}
	write.Leases, write.Note = []live.Lease{lease}, noteLoading(news)
	s.end(&write)
	return write
}

// runLoad loads an item and waits until that is judged.
func (m Maker) runLoad(ctx context.Context, run *guard.Run, s stage, path browser.Path) (failure, err error) {
	found, err := m.findToLoad(ctx, run, s.view, path)
	if err != nil {
		return nil, err
	} else if found.Refusal != nil {
		return found.Refusal, nil
	}
	return m.send(ctx, run, s, s.loadWrite(found.Item))
}

// findToLoad has the script keep the item at hand, which it cannot while Live is hot-swapping.
func (m Maker) findToLoad(ctx context.Context, run *guard.Run, v *comparison.View, path browser.Path) (browser.Finding, error) {
	conn, err := m.script(v)
	if err != nil {
		return browser.Finding{}, err
	}
	found, err := browser.FindAgain(ctx, conn, path)
	if err != nil || !found.Hidden {
		return found, err
	}
	if _, err := run.Write(guard.Write{Write: live.Write{Steps: []live.Step{live.EndHotSwap()}}}); err != nil {
		return found, err
	}
	return browser.FindAgain(ctx, conn, path)
}

// send sends a stage's write and waits until it is judged. failure is about this side alone; after err no other step should start.
func (m Maker) send(ctx context.Context, run *guard.Run, s stage, write guard.Write) (failure, err error) {
	receipt, err := run.Write(write)
	if err != nil && (receipt == nil || receipt.Outcome == live.Unknown || fault.Is(err, fault.LiveOffline, fault.PlanExpired)) {
		return nil, err
	} else if err != nil {
		return err, nil
	}
	side, err := m.awaitJudgement(ctx, s.view.ID, s.side.Letter)
	if err != nil || side.State != comparison.Failed {
		return nil, err
	}
	return fault.New(fault.WriteFailed, "%s", side.Reason), nil
}

// awaitJudgement returns a side once its load is judged. Being cancelled ends the lease, so the load gets a moment more to show first.
func (m Maker) awaitJudgement(ctx context.Context, id string, letter comparison.Letter) (*comparison.Side, error) {
	for grace := time.Second; grace > 0; time.Sleep(lookEvery) {
		h, err := comparison.Shelf.Get(m.Store, id)
		if err != nil {
			return nil, err
		} else if side := h.Body.Side(letter); side.Awaits == "" {
			return side, nil
		}
		if ctx.Err() != nil {
			grace -= lookEvery
		}
	}
	return nil, context.Cause(ctx)
}

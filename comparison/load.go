package comparison

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const (
	// loadWithin is how long after Live has taken a load its track stays selected for the sound to show.
	loadWithin = 4 * time.Second
	// joinWithin is how long a launched clip gets to start, so that it can be moved into step.
	joinWithin = 2 * time.Second
	// lookEvery is how often the store is looked at for the end of a load.
	lookEvery = 10 * time.Millisecond
)

// load is one sound to be put on one side, as a view has it.
type load struct {
	view *View
	side *SideView
	item browser.Item
	// rename is the name to give the track, if any.
	rename string
	step   int
}

func lineupOf(track *live.Track) live.Lineup {
	lineup := live.Lineup{Effects: []live.DeviceID{}}
	for _, device := range track.Content.Devices {
		if device.Type == live.Instrument && lineup.ID == "" {
			lineup.ID, lineup.Name = device.ID, device.Name
		} else {
			lineup.Effects = append(lineup.Effects, device.ID)
		}
	}
	return lineup
}

// write returns the write that loads the item that the script keeps under key. Its first lease watches for the sound.
func (l load) write(key string) guard.Write {
	side, track, title := l.side, l.side.Track, l.item.Title()
	of := func(name live.Property) live.Fact { return live.FactOf(track.ID, name) }
	news := loading{side.Letter, track.ID, title, lineupOf(track), l.rename, sound{side.State, side.Reason, side.BrowserPath, side.Preset}}
	lease := live.Refocus(guard.NewLease(), string(track.ID))
	write := guard.Write{Performs: []int{l.step}}
	write.Guards = append(side.asRead(live.FactFrozen, live.FactDevices, live.FactEnvelopes),
		of(live.FactInstrument).Is(news.From).Else(fmt.Sprintf("the devices of %s have been replaced since this was planned", side)),
		live.FactOf(live.TheSong, live.FactRecording).Is(false).Ineligible("Live has begun to record"))

	effect := of(live.FactDevices).IsNot(track.Content.DevicesDigest)
	if strings.EqualFold(news.From.Name, title) {
		// Loading the preset that is there may change nothing visible, but it does give the device its name back.
		news.From.Name += replacing
		write.Steps, effect = []live.Step{live.Put(live.FactOf(news.From.ID, live.FactName), news.From.Name).Under(lease.ID)}, of(live.FactExists).Is(true)
	}
	write.Steps = append(write.Steps, live.LoadItem(track.ID, key))
	if l.rename != "" {
		write.Steps = append(write.Steps, live.Put(of(live.FactName), l.rename))
		write.Guards = append(write.Guards, side.asRead(live.FactName)...)
	}
	write.Effects = []handles.Effect{side.Effect(effect.Else(fmt.Sprintf("%s does not hold %q", side, title)))}
	write.Effects[0].Replaceable = true
	write.Read = []live.Fact{of(live.FactInstrument), of(live.FactDevices), of(live.FactName)}

	lease.Seconds, lease.KeepArms = loadWithin.Seconds(), true
	lease.While, lease.Notes = []live.Check{of(live.FactInstrument).Is(news.From).Else("loaded")}, []live.Fact{of(live.FactInstrument), of(live.FactDevices)}
	write.Leases, write.Note = []live.Lease{lease}, noteLoading(news)
	l.join(&write)
	write.Commit = func(tx *handles.Tx) error {
		h, err := l.view.ForWriting(tx)
		if err != nil {
			return err
		}
		stored := h.Body.Side(side.Letter)
		stored.take(sound{State: Loading, Path: l.item.Path, Preset: title})
		stored.Awaits = lease.ID
		return Shelf.Put(tx, h)
	}
	return write
}

// looping reports whether the original's Session clip is playing, which a new copy's does not by itself.
func (v *View) looping() bool {
	return v.Set.Song.Playing && v.Sides[0].Clip != nil && v.Sides[0].Clip.Playing
}

// join has a muted copy that is not yet a candidate start its clip and jump to where the original is, which is left to play on.
func (l load) join(write *guard.Write) {
	if !l.view.looping() || l.side.State == Ready || !l.side.Track.Mute || l.side.Clip == nil || l.side.Clip.Slot == nil {
		return
	}
	original, clip := l.view.Sides[0].Clip.ID, l.side.Clip.ID
	write.Steps = append(write.Steps, live.FireOn(clip, live.Unquantized).If(
		live.FactOf(live.TheSong, live.FactPlaying).Is(true), live.FactOf(original, live.FactPlaying).Is(true), live.FactOf(clip, live.FactLaunched).Is(false)))
	lease := live.Lease{
		ID: guard.NewLease(), Seconds: joinWithin.Seconds(),
		While:   []live.Check{live.FactOf(clip, live.FactPlaying).Is(false).Else("started")},
		Cleanup: []live.Step{live.CopyPosition(original, clip).To("bring the copy into step")},
	}
	write.Leases = append(write.Leases, lease)
	write.Purposes = map[live.LeaseID]string{lease.ID: fmt.Sprintf("Bring %s into step with the original", l.side)}
}

// runLoad loads a sound and waits until that is judged. failure is about this side alone; after err no other step should start.
func (s *Binder) runLoad(ctx context.Context, r *guard.Run, l load) (failure, err error) {
	found, err := s.findToLoad(ctx, r, l)
	if err != nil {
		return nil, err
	} else if found.Refusal != nil {
		return found.Refusal, nil
	}
	receipt, err := r.Write(l.write(found.Key))
	if err != nil && (receipt == nil || receipt.Outcome == live.Unknown || fault.Is(err, fault.LiveOffline, fault.PlanExpired)) {
		return nil, err
	} else if err != nil {
		return err, nil
	}
	side, err := s.awaitLoad(ctx, l.view.ID, l.side.Letter)
	if err != nil || side.State == Ready {
		return nil, err
	}
	return fault.New(fault.WriteFailed, "%s", side.Reason), s.removeEffect(ctx, r, l)
}

// findToLoad has the script keep the item at hand, which it cannot while Live is hot-swapping.
func (s *Binder) findToLoad(ctx context.Context, r *guard.Run, l load) (browser.Finding, error) {
	conn, err := s.script(l.view)
	if err != nil {
		return browser.Finding{}, err
	}
	found, err := browser.FindAgain(ctx, conn, l.item.Path)
	if err != nil || !found.Hidden {
		return found, err
	}
	if _, err := r.Write(guard.Write{Write: live.Write{Steps: []live.Step{live.EndHotSwap()}}}); err != nil {
		return found, err
	}
	return browser.FindAgain(ctx, conn, l.item.Path)
}

func (s *Binder) script(v *View) (*link.Conn, error) {
	if conn := s.Link.Conn(v.Set.Epoch); conn != nil {
		return conn, nil
	}
	return nil, fault.New(fault.LiveOffline, "Live has quit, or has closed that Set").WithNext("get_live_state")
}

// awaitLoad returns a side once its load is judged. Being cancelled ends the lease, so the load gets a moment more to show first.
func (s *Binder) awaitLoad(ctx context.Context, id string, letter Letter) (*Side, error) {
	for grace := time.Second; grace > 0; time.Sleep(lookEvery) {
		h, err := Shelf.Get(s.Store, id)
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

// removeEffect deletes what a load added if the item proved to be an effect, which would colour the side's next sound.
func (s *Binder) removeEffect(ctx context.Context, r *guard.Run, l load) error {
	v, err := s.Attached(ctx, l.view.ID)
	if err != nil {
		return err
	}
	side := v.Side(l.side.Letter)
	if side.Track == nil {
		return nil
	}
	at := slices.IndexFunc(side.Track.Content.Devices, func(d live.Device) bool {
		return d.Type != live.Instrument && l.side.Track.Content.Device(d.ID) == nil && strings.EqualFold(d.Name, l.item.Title())
	})
	if at < 0 {
		return nil
	}
	_, err = r.Write(guard.Write{Write: live.Write{
		Guards: side.asRead(live.FactDevices), Steps: []live.Step{live.DeleteDevice(side.Track.Content.Devices[at].ID)},
		Read: []live.Fact{live.FactOf(side.Track.ID, live.FactDevices)},
	}})
	return err
}

// awaitLeases waits until Live has stopped moving the selection, so that what is selected after the reply stays selected.
func awaitLeases(ctx context.Context, r *guard.Run) {
	for _, lease := range r.Operation().Leases {
		_, _ = r.AwaitLease(ctx, lease.ID) // being cancelled meanwhile takes nothing from the work
	}
}

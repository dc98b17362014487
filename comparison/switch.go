package comparison

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// switched is the note of a write that sets a comparison's mutes.
type switched struct {
	Mutes map[Letter]bool `json:"mutes"`
	// Confirmed is false for a press, which leaves the baseline where it is.
	Confirmed bool   `json:"confirmed,omitempty"`
	Finish    bool   `json:"finish,omitempty"`
	Winner    Letter `json:"winner,omitempty"`
}

var noteSwitched = NoteKind("switched", func(_ *handles.Tx, h *Handle, write *handles.Write, change switched) error {
	if write.Outcome != live.Applied {
		return nil
	}
	for letter, mute := range change.Mutes {
		h.Body.Side(letter).Mute = mute
	}
	h.Body.SeenAt = time.Now().UTC()
	if change.Confirmed {
		Accept(h)
	}
	if change.Finish {
		finish(h, change.Winner)
	}
	return nil
})

// mutesFor returns the mutes with which only the chosen side is heard, or for nil those from before the comparison.
func mutesFor(v *View, chosen *SideView) map[Letter]bool {
	mutes := map[Letter]bool{}
	for _, side := range v.Bound() {
		mutes[side.Letter] = side.RestoreMute
		if chosen != nil {
			mutes[side.Letter] = side.Letter != chosen.Letter
		}
	}
	return mutes
}

// switchWrite sets mutes in one callback, and reads back all that a reply needs. It holds only while the view's ids do.
func switchWrite(v *View, change switched) guard.Write {
	write := guard.Write{Note: noteSwitched(change)}
	write.Read = []live.Fact{live.FactOf(live.TheSong, live.FactPlaying)}
	if anySolo(v.Set) {
		// This looks at every track. Otherwise the sides themselves show whether a solo has come to matter.
		write.Read = append(write.Read, live.FactOf(live.TheSong, live.FactSoloed))
	}
	var unmutes []live.Step
	for _, side := range v.Bound() {
		of := func(name live.Property) live.Fact { return live.FactOf(side.Track.ID, name) }
		write.Guards = append(write.Guards, of(live.FactExists).Is(true))
		write.Read = append(write.Read, of(live.FactName), of(live.FactSolo), of(live.FactMutedViaSolo), of(live.FactPlayingSlot), of(live.FactFiredSlot))
		// Muting comes first, so that two sides never sound together.
		mute, undone := change.Mutes[side.Letter], "%s is muted again"
		if mute {
			write.Steps, undone = append(write.Steps, live.Put(of(live.FactMute), true)), "%s is no longer muted"
		} else {
			unmutes = append(unmutes, live.Put(of(live.FactMute), false))
		}
		write.Effects = append(write.Effects, side.Effect(of(live.FactMute).Is(mute).Else(fmt.Sprintf(undone, side))))
	}
	write.Steps = append(write.Steps, unmutes...)
	for _, side := range v.lost() {
		carriers := []live.TrackID{}
		for _, track := range v.Set.Tagged(side.Ref.Tag) {
			carriers = append(carriers, track.ID)
		}
		slices.Sort(carriers)
		write.Guards = append(write.Guards, live.FactOf(live.TheSong, live.FactTagged.With(string(side.Ref.Tag))).Is(carriers).
			Else(fmt.Sprintf("%s was missing, and may be back", side)))
	}
	return write
}

func anySolo(set *live.Set) bool {
	return slices.ContainsFunc(set.Tracks, func(t live.Track) bool { return t.Solo || t.MutedViaSolo })
}

// runSwitch sends a write from switchWrite, and keeps the view that its receipt gives, if it gives a whole one.
func (s *Binder) runSwitch(r *guard.Run, v *View, write guard.Write) error {
	if _, err := r.Write(write); err != nil {
		return err
	}
	writes := r.Operation().Writes
	set := afterSwitch(v, &writes[len(writes)-1])
	h, err := Shelf.Get(s.Store, v.ID)
	switch {
	case err != nil:
		s.Log.Warn("cannot read a comparison after switching it", "comparison", v.ID, "error", err)
	case h.Open && anySolo(set) && !anySolo(v.Set):
		s.readings.Delete(v.ID) // the receipt does not say which tracks have been soloed
	case h.Open:
		s.readings.Store(v.ID, set)
		r.Keep(Bind(h, set))
	default:
		s.readings.Delete(v.ID)
		r.Keep(finished(s.followed(h)))
	}
	return nil
}

// afterSwitch returns the view's reading, brought up to date by a receipt.
func afterSwitch(v *View, write *handles.Write) *live.Set {
	set := v.Set.Clone()
	set.At = time.Now().UTC()
	Refresh(write, live.TheSong, live.FactPlaying, &set.Song.Playing)
	if solos, ok := ReadBack[[]live.TrackID](write, live.FactOf(live.TheSong, live.FactSoloed)); ok {
		for i := range set.Tracks {
			set.Tracks[i].Solo = slices.Contains(solos, set.Tracks[i].ID)
		}
	}
	for _, side := range v.Bound() {
		track := set.Track(side.Track.ID)
		Refresh(write, track.ID, live.FactMute, &track.Mute)
		Refresh(write, track.ID, live.FactName, &track.Name)
		Refresh(write, track.ID, live.FactSolo, &track.Solo)
		Refresh(write, track.ID, live.FactMutedViaSolo, &track.MutedViaSolo)
		Refresh(write, track.ID, live.FactPlayingSlot, &track.PlayingSlot)
		Refresh(write, track.ID, live.FactFiredSlot, &track.FiredSlot)
	}
	return set
}

// Refresh sets a value to the fact that a settled write read back, if it did.
func Refresh[T any](write *handles.Write, of live.TrackID, name live.Property, value *T) {
	if found, ok := ReadBack[T](write, live.FactOf(of, name)); ok {
		*value = found
	}
}

// Press plans a person's choice of a side, for [guard.Guard.Press]. It goes by the latest reading, and reads
// Live only if the ids prove stale. The result that it keeps is the [View] after the write.
func (s *Binder) Press(ctx context.Context, id, choice string) (*guard.Plan, error) {
	if err := s.measuring(); err != nil {
		return nil, err
	}
	v, err := s.Recent(ctx, id)
	if err != nil {
		return nil, err
	}
	chosen, err := v.Named("choice", choice)
	if err != nil {
		return nil, err
	}
	if chosen.Missing {
		if v, err = s.Attached(ctx, id); err != nil {
			return nil, err
		}
		chosen = v.Side(chosen.Letter)
	}
	if err := choosable(chosen); err != nil {
		return nil, err
	}
	summary := fmt.Sprintf("Hear %s", chosen)
	return &guard.Plan{
		Summary: summary, Steps: []string{summary}, Set: v.Body.Set, Kind: Kind, Handle: id,
		Run: func(ctx context.Context, r *guard.Run) error {
			if err := s.press(r, v, chosen.Letter); !fault.Is(err, fault.GuardFailed) || r.Operation().Outcome != live.Running {
				return err
			}
			// That write is proved not to have run, so this is not a second sending.
			fresh, err := s.Attached(link.Impatient(ctx), id)
			if err != nil {
				return err
			}
			return s.press(r, fresh, chosen.Letter)
		},
	}, nil
}

func (s *Binder) press(r *guard.Run, v *View, letter Letter) error {
	if err := choosable(v.Side(letter)); err != nil {
		return err
	}
	write := switchWrite(v, switched{Mutes: mutesFor(v, v.Side(letter))})
	write.Performs = []int{0}
	write.Commit = func(tx *handles.Tx) error {
		if err := s.measuring(); err != nil {
			return err
		}
		h, err := v.ForWriting(tx)
		if err != nil {
			return err
		}
		h.Body.Presses++
		return Shelf.Put(tx, h)
	}
	return s.runSwitch(r, v, write)
}

// HoldSwitching has presses refused until release is called, while sides are recorded one at a time.
func (s *Binder) HoldSwitching() (release func()) {
	s.soloing.Add(1)
	return func() { s.soloing.Add(-1) }
}

func (s *Binder) measuring() error {
	if s.soloing.Load() > 0 {
		return fault.New(fault.NotEligible, "levels are being measured, and switching would spoil the takes; wait, or stop").WithNext("get_operation")
	}
	return nil
}

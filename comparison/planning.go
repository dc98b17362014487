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
	"github.com/reprise-live/reprise/live/say"
)

// clipsPerCheck is the most clips whose notes one check reads. A write's checks all run in one callback, which holds Live up.
const clipsPerCheck = 24

// Present returns the plan for what already holds.
func Present(v *View, warnings ...say.Text) *guard.Plan {
	plan := &guard.Plan{Present: true, Kind: Kind, Handle: v.ID}
	plan.Warn(warnings...)
	return plan
}

// Plan returns a plan on the view's comparison, which has yet to be given its steps.
func (v *View) Plan(summary string) *guard.Plan {
	return &guard.Plan{Summary: summary, Set: v.Body.Set, Kind: Kind, Handle: v.ID, Reading: v.Set}
}

// ClipsCheck returns the check that a track has the clips of one that was read in full. Of many clips it checks only
// the number: their notes are then compared by a reading after the write, which takes its time.
// A write that could lose an edit uses [SideView.AsRead] instead, which checks every note.
func ClipsCheck(id live.TrackID, like *live.Track) live.Check {
	if len(like.Clips) > clipsPerCheck {
		return live.FactOf(id, live.FactClipCount).Is(len(like.Clips))
	}
	return live.FactOf(id, live.FactClips).Is(like.Content.ClipsDigest)
}

// AsRead returns guards that the named facts of a side's track are as they were read.
func (s *SideView) AsRead(names ...live.Property) []live.Check {
	return s.Track.AsRead(s.String(), names...)
}

// ClipAsRead returns guards that a clip is still on the side's track, and as it was read. label names the clip.
func (s *SideView) ClipAsRead(clip *live.Clip, label string) []live.Check {
	why := fmt.Sprintf("%s of %s has changed since this was planned", label, s)
	return []live.Check{live.FactOf(clip.ID, live.FactTrack).Is(s.Track.ID).Else(why), live.FactOf(clip.ID, live.FactContent).Is(clip.Digest).Else(why)}
}

// noteDiscarded takes the letter of the side whose track the write deletes. If it is not
// known whether the write ran, the side stays, and is missing or not as the Set has it.
var noteDiscarded = NoteKind("discarded", func(_ *handles.Tx, h *Handle, write *handles.Write, letter Letter) error {
	if write.Outcome == live.Applied {
		h.Body.Side(letter).Discard()
	}
	return nil
})

// Deletion returns the write that discards a side, provided that its track is still as it was read in full.
func (v *View) Deletion(side *SideView, guards ...live.Check) guard.Write {
	write := guard.Deletion(v.Set, side.Track, side.String(), guards...)
	write.Note = noteDiscarded(side.Letter)
	return write
}

// forWriting returns the view's handle as the store has it, or else the new record that the view holds.
// It refuses one that has been finished since the view was made.
func (v *View) forWriting(tx *handles.Tx) (*Handle, error) {
	if v.unstored {
		h := cloned(v.Handle)
		return h, v.adoptBaselines(tx, h)
	}
	h, err := Shelf.Get(tx, v.ID)
	if err == nil && v.Open && !h.Open {
		err = finished(h).Refusal()
	}
	return h, err
}

// Commit returns the Commit of a write that changes the view's handle before it is sent.
func (v *View) Commit(change func(*handles.Tx, *Handle) error) func(*handles.Tx) error {
	return func(tx *handles.Tx) error {
		h, err := v.forWriting(tx)
		if err == nil {
			err = change(tx, h)
		}
		if err != nil {
			return err
		}
		return Shelf.Put(tx, h)
	}
}

// Alter returns the transaction that changes a stored comparison, open or not.
func Alter(id string, change func(*Handle)) func(*handles.Tx) error {
	return func(tx *handles.Tx) error {
		return Shelf.Change(tx, id, func(h *Handle) error {
			change(h)
			return nil
		})
	}
}

// StillOpen is the Commit of a write that stores nothing before it is sent.
func (v *View) StillOpen(tx *handles.Tx) error {
	_, err := v.forWriting(tx)
	return err
}

// ObserveAfter makes Live as an operation leaves it the baseline of an open comparison's changes, and keeps that view for the reply.
// The journal has the digests that each write left, so nothing is lost if Live cannot be read.
func (s *Binder) ObserveAfter(ctx context.Context, r *guard.Run, id string) {
	v, err := s.get(link.Impatient(ctx), id, false)
	if err == nil && v.Status == Attached {
		r.Keep(v)
		err = s.Store.Update(func(tx *handles.Tx) error {
			return Shelf.Change(tx, id, func(h *Handle) error { return observe(tx, h, v.Set) })
		})
	}
	if err != nil {
		s.Log.Info("a comparison keeps its earlier baseline", "comparison", id, "error", err)
	}
}

// Steady returns an attached comparison in which nothing is loading. A load that outlived its daemon is judged within moments.
func (s *Binder) Steady(ctx context.Context, id string) (*View, error) {
	const lookEvery = 100 * time.Millisecond
	for deadline := time.Now().Add(LoadWithin + time.Second); ; time.Sleep(lookEvery) {
		v, err := s.Attached(ctx, id)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(v.Body.Sides, func(side Side) bool { return side.State == Loading })
		if at < 0 {
			return v, nil
		} else if time.Now().After(deadline) {
			return nil, fault.New(fault.UnresolvedOperation, "%s is still loading; wait until that ends", v.Body.Sides[at]).WithNext("get_operation")
		}
	}
}

// Reread returns a view after a write, with a fresh outline and one side read in full. Every other track keeps the
// content that the earlier view had, so nothing is judged or stored from it.
func (s *Binder) Reread(ctx context.Context, earlier *View, letter Letter) (*View, error) {
	h, err := Shelf.Get(s.Store, earlier.ID)
	if err != nil {
		return nil, err
	} else if !h.Open {
		return nil, finished(h).Refusal()
	}
	h = s.followed(h)
	set, err := s.Observer.Read(ctx, func(set *live.Set) ([]*live.Track, error) {
		if side := Bind(h, set).Side(letter); side != nil {
			return []*live.Track{side.Track}, nil
		}
		return nil, nil
	})
	if err != nil {
		return nil, err
	}
	for i := range set.Tracks {
		if track, was := &set.Tracks[i], earlier.Set.Track(set.Tracks[i].ID); track.Content == nil && was != nil {
			track.Content, track.Clips = was.Content, was.Clips
		}
	}
	v := Bind(h, set)
	return v, v.Refusal()
}

// BeingMatched reports whether a level match is running on a comparison.
func (s *Binder) BeingMatched(id string) bool {
	return slices.ContainsFunc(s.Guard.Running(), func(o *handles.Operation) bool { return o.Name == LevelsOperation && o.Handle == id })
}

// InUse returns, for each side of a finished comparison whose track an open one has taken over, the name of that one.
func (s *Binder) InUse(v *View) (map[Letter]string, error) {
	if v.Open {
		return nil, nil
	}
	open, err := Shelf.Open(s.Store)
	taken := map[Letter]string{}
	for _, h := range open {
		for _, held := range Bind(s.followed(h), v.Set).Bound() {
			if side := v.Holding(held.Track.ID); side != nil {
				taken[side.Letter] = h.Body.Name
			}
		}
	}
	return taken, err
}

// WriteAndObserve returns the Run of a plan that sends its Writes and is then observed.
func (s *Binder) WriteAndObserve(id string) func(context.Context, *guard.Run) error {
	return func(ctx context.Context, r *guard.Run) error {
		if err := r.WriteAll(); err != nil {
			return err
		}
		s.ObserveAfter(ctx, r, id)
		return nil
	}
}

package comparison

import (
	"context"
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

// ForWriting returns the view's handle as the store has it, or else the new record that the view holds.
// It refuses one that has been finished since the view was made.
func (v *View) ForWriting(tx *handles.Tx) (*Handle, error) {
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

// StillOpen is the Commit of a write that stores nothing before it is sent.
func (v *View) StillOpen(tx *handles.Tx) error {
	_, err := v.ForWriting(tx)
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

// Matching refuses to end a comparison whose levels are being matched, which would go on to trim it.
func (s *Binder) Matching(id string) error {
	if slices.ContainsFunc(s.Guard.Running(), func(o *handles.Operation) bool { return o.Name == LevelsOperation && o.Handle == id }) {
		return fault.New(fault.NotEligible, "its levels are being matched; wait until that ends, or stop it").WithNext("get_operation")
	}
	return nil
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

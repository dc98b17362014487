package comparison

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Recent returns an attached comparison from its latest reading, and reads Live only if that one is of no use.
func (s *Binder) Recent(ctx context.Context, id string) (*View, error) {
	h, err := Shelf.Get(s.Store, id)
	if err != nil {
		return nil, err
	}
	if v := s.recall(h); v != nil {
		return v, nil
	}
	return s.Attached(ctx, id)
}

// recall returns the view that memory gives, or nil unless it is attached in the epoch in use and agrees with the record.
func (s *Binder) recall(h *Handle) *View {
	if open, err := s.Observer.Open(); err != nil || !h.Open || open.Epoch != h.Body.Set.Epoch {
		return nil
	}
	from := func(set *live.Set) *View {
		if set.Epoch != h.Body.Set.Epoch {
			return nil
		}
		set = set.Clone()
		for _, side := range h.Body.Sides {
			track := set.Track(side.Ref.ID)
			if side.needsTrack() && side.Ref.ID != "" && (track == nil) != side.Missing {
				return nil
			}
			if track != nil && h.Body.SeenAt.After(set.At) {
				track.Mute = side.Mute
			}
		}
		if v := Bind(h, set); v.Status == Attached {
			return v
		}
		return nil
	}
	if set, ok := s.readings.Load(h.ID); ok {
		if v := from(set.(*live.Set)); v != nil { //nolint:forcetypeassert // its only type
			return v
		}
	}
	if set, err := handles.Reading(s.Store, h.Reading); err == nil {
		return from(set)
	}
	return nil // a fresh reading takes the place of one that cannot be loaded
}

// Active returns the comparison that a pad drives: of those attached, the one last written to. Like
// [Binder.Recent] it reads Live only when it must. With none attached the error is not_found.
func (s *Binder) Active(ctx context.Context) (*View, error) {
	open, err := Shelf.Open(s.Store)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(open, func(a, b *Handle) int { return b.Body.WrittenAt.Compare(a.Body.WrittenAt) })
	inUse, err := s.Observer.Open()
	if err != nil {
		return nil, err
	}
	for _, h := range open {
		if v := s.recall(h); v != nil {
			return v, nil
		}
		// Until the open Set has been read once, its tag and path are not known.
		if ref := s.Observer.Follow(h.Body.Set); !inUse.At.IsZero() && ref.Epoch != inUse.Epoch && (ref.Path == "" || ref.Path != inUse.Path) {
			continue
		}
		if v, err := s.Attached(ctx, h.ID); !fault.Is(err, fault.NotEligible) {
			return v, err
		}
	}
	return nil, fault.New(fault.NotFound, "no comparison is attached to the open Set").WithNext("get_instrument_comparison")
}

// ActiveAsHeard is [Binder.Active] with its sides' mutes and names as they are now.
// That takes one quick question, and a whole reading only if the answer is news.
func (s *Binder) ActiveAsHeard(ctx context.Context) (*View, error) {
	v, err := s.Active(ctx)
	if err != nil {
		return nil, err
	}
	var facts []live.Fact
	var known []any
	for _, side := range v.Sides {
		if side.Track != nil {
			facts = append(facts, live.FactOf(side.Track.ID, live.FactMute), live.FactOf(side.Track.ID, live.FactName))
			known = append(known, side.Track.Mute, side.Track.Name)
		} else if side.needsTrack() { // an undo may have brought it back
			return s.Attached(ctx, v.ID)
		}
	}
	conn, err := s.Link.Current()
	if err != nil {
		return nil, err
	}
	switch now, err := conn.Facts(ctx, facts...); {
	case fault.Unanswered(err):
		return nil, err
	case err == nil && slices.EqualFunc(now, known, live.Value.Equals):
		return v, nil
	}
	return s.Attached(ctx, v.ID)
}

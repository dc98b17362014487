// Package comparison holds the rules for comparing a MIDI part with alternatives on other tracks.
//
// A comparison is bound to tracks only by proof: their ids within an epoch, and
// after that the Set's tag at the same path with a track tag that occurs once.
// Anything less is reported as a likeness, which only an adoption turns into a
// binding. Reading changes nothing in Live and moves no baseline. What a write
// means for a handle is stored with its receipt, by whichever daemon learns of it.
//
// Tags last only once the Set is saved, and Live does not tell when that is.
// Plug-in state, envelopes and automation cannot be read, so no check covers them.
package comparison

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// Binder reads comparisons and plans their operations. Register [Keep] with its guard.
type Binder struct {
	Store    *handles.Store
	Link     *link.Link
	Observer *handles.Observer
	Guard    *guard.Guard
	Log      *slog.Logger
	// OnReading is shown each comparison that has just been bound to a reading. What it changes in the record is stored.
	OnReading func(*View)

	// readings holds the latest *live.Set of each attached comparison, by id, so that a press need not read Live.
	readings sync.Map
	// soloing counts the level matches whose takes a press would spoil.
	soloing atomic.Int32
}

// Get returns a comparison in any status, as it is in Live now.
func (s *Binder) Get(ctx context.Context, id string) (*View, error) { return s.get(ctx, id, true) }

// Attached returns a comparison as it is in Live now, or a coded refusal unless it is attached.
func (s *Binder) Attached(ctx context.Context, id string) (*View, error) {
	v, err := s.get(ctx, id, false)
	if err == nil {
		err = v.Refusal()
	}
	if err != nil {
		return nil, err
	}
	return v, nil
}

// WithTracks returns a comparison that is attached, or that would be had it not been finished.
func (s *Binder) WithTracks(ctx context.Context, id string) (*View, error) {
	h, err := Shelf.Get(s.Store, id)
	if err != nil {
		return nil, err
	} else if h.Open || h.Body.ReplacedBy != "" {
		return s.Attached(ctx, id)
	}
	set, err := s.Observer.Read(ctx, func(set *live.Set) ([]*live.Track, error) { return Bind(s.followed(h), set).needs(), nil })
	if err != nil {
		return nil, err
	}
	v := Bind(s.followed(h), set)
	if v.Status != Attached {
		return nil, fault.New(fault.NotEligible, "the tracks of this finished comparison cannot be proved to be in the open Set; set their faders by hand").
			WithNext("set_track")
	}
	return v, nil
}

func (s *Binder) get(ctx context.Context, id string, likely bool) (*View, error) {
	h, err := Shelf.Get(s.Store, id)
	if err != nil {
		return nil, err
	}
	views, err := s.resolve(ctx, []*Handle{h}, likely)
	if err != nil {
		return nil, err
	}
	return views[0], nil
}

// Resolve sets stored comparisons against one reading of Live, which it troubles only if one of them is open.
func (s *Binder) Resolve(ctx context.Context, stored ...*Handle) ([]*View, error) {
	return s.resolve(ctx, stored, true)
}

func (s *Binder) resolve(ctx context.Context, stored []*Handle, likely bool) ([]*View, error) {
	var set *live.Set
	var silence error
	if slices.ContainsFunc(stored, func(h *Handle) bool { return h.Open }) {
		set, silence = s.Observer.Read(ctx, func(set *live.Set) (tracks []*live.Track, _ error) {
			for _, h := range stored {
				if v := Bind(s.followed(h), set); h.Open && likely {
					tracks = slices.Concat(tracks, v.needs(), v.suspects())
				} else if h.Open {
					tracks = append(tracks, v.needs()...)
				}
			}
			return tracks, nil
		})
		if silence != nil && !fault.Unanswered(silence) {
			return nil, silence
		}
	}
	return s.against(set, silence, stored, likely)
}

// Against is Resolve for a Set that has just been read in full, or for nil if Live gave none.
func (s *Binder) Against(set *live.Set, stored ...*Handle) ([]*View, error) {
	return s.against(set, fault.New(fault.LiveOffline, "Live is not answering").WithNext("get_live_state"), stored, true)
}

func (s *Binder) against(set *live.Set, silence error, stored []*Handle, likely bool) ([]*View, error) {
	views := make([]*View, len(stored))
	for i, h := range stored {
		var err error
		switch {
		case !h.Open:
			s.readings.Delete(h.ID)
			views[i] = finished(s.followed(h))
		case set == nil:
			views[i], err = s.offline(h, silence)
		default:
			views[i], err = s.rebind(h, set)
		}
		if err != nil {
			return nil, err
		}
		if likely {
			views[i].findLikely()
		}
	}
	return views, nil
}

// followed returns a copy of a handle with its path moved along by each Save As.
func (s *Binder) followed(h *Handle) *Handle {
	h = cloned(h)
	h.Body.Set = s.Observer.Follow(h.Body.Set)
	return h
}

func finished(h *Handle) *View {
	if h.Body.ReplacedBy != "" {
		return newView(h, Finished, "it was replaced by a later one (`"+h.Body.ReplacedBy+"`)")
	}
	return newView(h, Finished, "it was ended, and is kept as history")
}

// rebind binds a comparison to a Set that was read after the handle was, and stores what it learns.
func (s *Binder) rebind(stored *Handle, set *live.Set) (*View, error) {
	h := s.followed(stored)
	for i := range h.Body.Sides {
		// Any reading of the track may have seen the clip later than this handle did.
		side := &h.Body.Sides[i]
		if _, clip := set.Clip(side.Part.ID); clip != nil || side.Ref.ID == "" {
			continue
		}
		last, err := s.Observer.LastTrack(side.Ref.ID)
		if err != nil {
			return nil, err
		}
		if last != nil && last.Clip(side.Part.ID) != nil {
			side.Part.note(last.Clip(side.Part.ID))
		}
	}
	v := Bind(h, set)
	if v.Status != Attached && v.Status != Ambiguous {
		s.readings.Delete(v.ID)
		return v, nil
	}
	v.followSounds()
	s.OnReading(v)
	if !slices.ContainsFunc(v.needs(), func(t *live.Track) bool { return t.Content == nil }) {
		s.readings.Store(v.ID, set)
	}
	if reflect.DeepEqual(v.Body, stored.Body) || set.At.Before(stored.Body.SeenAt) {
		return v, nil
	}
	v.Body.SeenAt = set.At
	if err := s.Store.Update(func(tx *handles.Tx) error {
		// If a write has changed the record meanwhile, this reading may be the older of the two.
		if now, err := Shelf.Get(tx, stored.ID); err != nil || !reflect.DeepEqual(now, stored) {
			return err
		}
		return Shelf.Put(tx, v.Handle)
	}); err != nil && !fault.Is(err, fault.NotFound) {
		s.Log.Warn("cannot store a comparison's current ids; the next reading finds them again", "comparison", v.ID, "error", err)
	}
	return v, nil
}

// offline returns a comparison as it was last observed, by any reading.
func (s *Binder) offline(stored *Handle, silence error) (*View, error) {
	last, err := s.Observer.Last(stored.Body.Set.Epoch)
	if err != nil {
		return nil, err
	}
	h := s.followed(stored)
	if last != nil && last.At.After(h.Body.SeenAt) {
		ref := h.Body.Set
		seen := Bind(h, last)
		s.OnReading(seen)
		h = seen.Handle
		h.Body.Set, h.Body.SeenAt = ref, last.At
	}
	v := newView(h, Offline, silence.Error())
	v.silence = silence
	return v, nil
}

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
			if side.expected() && side.Ref.ID != "" && (track == nil) != side.Missing {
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
	if set, err := handles.Reading(s.Store, h.Observation); err == nil {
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

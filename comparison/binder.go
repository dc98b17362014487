// Package comparison keeps the record of a comparison, binds it to tracks, and switches between its sides.
// The packages beneath it make candidates, sync them, match levels, run blind tests and keep a winner.
//
// A comparison is of whole tracks, and is bound to them only by proof: their ids within an epoch, and
// after that the Set's tag at the same path with a track tag that occurs once. Anything less is reported
// as a likeness, which only an adoption turns into a binding. Reading changes nothing in Live. What a
// write means for a handle is stored with its receipt, by whichever daemon learns of it.
//
// Tags last only once the Set is saved. Live shows a script neither a plug-in's state nor the shape of
// an automation lane, so a side that has them is never proved unedited.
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
	"github.com/reprise-live/reprise/live/say"
)

// Binder sets stored comparisons against Live. Register [Keep] with its guard.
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
		return nil, fault.New(fault.NotEligible, "the tracks of this finished comparison cannot be proved to be in the open Set; change them by hand").
			WithNext("list_tracks")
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
	var unanswered error
	if slices.ContainsFunc(stored, func(h *Handle) bool { return h.Open }) {
		set, unanswered = s.Observer.Read(ctx, func(set *live.Set) (tracks []*live.Track, _ error) {
			for _, h := range stored {
				if v := Bind(s.followed(h), set); h.Open && likely {
					tracks = slices.Concat(tracks, v.needs(), v.suspects())
				} else if h.Open {
					tracks = append(tracks, v.needs()...)
				}
			}
			return tracks, nil
		})
		if unanswered != nil && !fault.Unanswered(unanswered) {
			return nil, unanswered
		}
	}
	return s.against(set, unanswered, stored, likely)
}

// Against is Resolve for a Set that has just been read in full, or for nil if Live gave none.
func (s *Binder) Against(set *live.Set, stored ...*Handle) ([]*View, error) {
	return s.against(set, fault.New(fault.LiveOffline, "Live is not answering").WithNext("get_live_state"), stored, true)
}

func (s *Binder) against(set *live.Set, unanswered error, stored []*Handle, likely bool) ([]*View, error) {
	views := make([]*View, len(stored))
	for i, h := range stored {
		var err error
		switch {
		case !h.Open:
			s.readings.Delete(h.ID)
			views[i] = finished(s.followed(h))
		case set == nil:
			views[i], err = s.offline(h, unanswered)
		default:
			views[i], err = s.rebind(h, set)
		}
		if err != nil {
			return nil, err
		}
		if likely {
			views[i].findLikely(s.Observer)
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
		return newView(h, Finished, say.F("it was replaced by a later one%s", say.Aside("%s", h.Body.ReplacedBy)))
	}
	return newView(h, Finished, say.F("it was ended, and is kept as history"))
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
		last, err := s.Observer.LastClip(side.Ref.ID, side.Part.ID)
		if err != nil {
			return nil, err
		}
		if last != nil {
			side.Part.note(last)
		}
	}
	v := Bind(h, set)
	if v.Status != Attached && v.Status != Ambiguous {
		s.readings.Delete(v.ID)
		if stored.Body.Levels.Match == nil {
			return v, nil
		}
		// Its own Set may have been seen to change before this one was opened.
		last, err := s.lastSeen(stored)
		if err == nil {
			v.Body.Levels = last.Body.Levels
		}
		return v, err
	}
	s.takeInReading(v)
	whole := !slices.ContainsFunc(v.needs(), func(t *live.Track) bool { return t.Content == nil })
	if whole {
		s.readings.Store(v.ID, set)
	}
	behind := slices.ContainsFunc(v.Bound(), func(side *SideView) bool { return side.showsStage(set) })
	if !behind && reflect.DeepEqual(v.Body, stored.Body) || set.At.Before(stored.Body.SeenAt) {
		return v, nil
	}
	if v.Body.SeenAt = set.At; whole {
		v.Body.ReadAt = set.At
	}
	if err := s.Store.Update(func(tx *handles.Tx) error {
		// If a write has changed the record meanwhile, this reading may be the older of the two.
		if now, err := Shelf.Get(tx, stored.ID); err != nil || !reflect.DeepEqual(now, stored) {
			return err
		}
		if err := v.catchUp(tx); err != nil {
			return err
		}
		return Shelf.Put(tx, v.Handle)
	}); err != nil && !fault.Is(err, fault.NotFound) {
		s.Log.Warn("cannot store a comparison's current ids; the next reading finds them again", "comparison", v.ID, "error", err)
	}
	return v, nil
}

// takeInReading brings a record in line with the reading that it has just been bound to.
func (s *Binder) takeInReading(v *View) {
	v.soloing = s.soloing.Load() > 0
	v.followSounds()
	v.followAutomation(s.Store)
	v.judgeFairness(s.Store)
	s.OnReading(v)
}

// offline returns the view of a comparison for which Live gave no reading.
func (s *Binder) offline(stored *Handle, unanswered error) (*View, error) {
	h, err := s.lastSeen(stored)
	if err != nil {
		return nil, err
	}
	v := newView(h, Offline, say.F("%v", unanswered))
	v.unanswered = unanswered
	return v, nil
}

// lastSeen returns a comparison as any reading last showed it. What that shows of its levels is stored, so that it outlasts a finish.
func (s *Binder) lastSeen(stored *Handle) (*Handle, error) {
	last, err := s.Observer.Last(stored.Body.Set.Epoch)
	if err != nil {
		return nil, err
	}
	h := s.followed(stored)
	if last != nil && last.At.After(h.Body.SeenAt) {
		ref := h.Body.Set
		seen := Bind(h, last)
		seen.judgeFairness(s.Store)
		s.OnReading(seen)
		h = seen.Handle
		if h.Body.Set, h.Body.SeenAt = ref, last.At; !h.Body.ReadAt.IsZero() {
			h.Body.ReadAt = seen.ObservedAt
		}
	}
	if reflect.DeepEqual(h.Body.Levels, stored.Body.Levels) {
		return h, nil
	}
	if err := s.Store.Update(Alter(h.ID, func(now *Handle) {
		if reflect.DeepEqual(now, stored) {
			now.Body.Levels = h.Body.Levels
		}
	})); err != nil {
		s.Log.Warn("cannot store that a comparison's levels are stale; the next call finds it again", "comparison", h.ID, "error", err)
	}
	return h, nil
}

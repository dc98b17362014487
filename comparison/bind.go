package comparison

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/say"
)

// Bind sets an open comparison against a Set. The handle's path must have been followed through each Save As.
// Clips are found only on tracks that were read in full.
func Bind(h *Handle, set *live.Set) *View {
	relation := h.Body.Set.Relate(set)
	v := newView(h, Attached, say.Text{})
	v.Set, v.ObservedAt = set, set.At
	if !relation.Proved() {
		v.Status, v.Reason = unproved(relation, h.Body.Set, set)
		return v
	}
	if relation == handles.SameSet && !slices.ContainsFunc(h.Body.Sides, func(s Side) bool { return len(s.Ref.Carriers(set)) > 0 }) {
		// The Set's own tag dates from earlier work.
		v.Status, v.Reason = unproved(handles.SamePath, h.Body.Set, set)
		return v
	}
	if ref := &v.Body.Set; ref.Epoch != set.Epoch || ref.Path != set.Song.Path {
		ref.Epoch, ref.Path, ref.At = set.Epoch, set.Song.Path, set.At
	}
	var doubled []string
	for i := range v.Sides {
		side := &v.Sides[i]
		if side.cameBack(set) {
			side.Discarded, side.DiscardedAt = false, time.Time{}
		}
		if side.needsTrack() {
			side.bind(set)
		}
		if len(side.rivals) > 0 {
			doubled = append(doubled, side.String())
		}
	}
	v.bindClips()
	if len(doubled) > 0 {
		v.Status = Ambiguous
		v.Reason = say.F("several tracks carry the tag of %s, as after duplicating one by hand; "+
			"adopt the right ones%s", strings.Join(doubled, " and of "), withReplaces)
	}
	return v
}

// cameBack reports whether an undo, or a file that was saved before, has brought back the track of a
// discarded side. It is then a side again, or it could sound under all the others with nothing to mute it.
func (s *Side) cameBack(set *live.Set) bool {
	return s.Discarded && !s.DiscardedAt.IsZero() && set.At.After(s.DiscardedAt) && s.Ref.Returned(set) != nil
}

func (s *SideView) bind(set *live.Set) {
	if s.Missing {
		s.Track, s.rivals = s.Ref.FindAgain(set)
	} else {
		s.Track, s.rivals = s.Ref.Find(set)
	}
	if s.Track == nil {
		inFlight := s.State == Loading && s.Ref.ID == ""
		s.Missing = len(s.rivals) == 0 && !inFlight
		return
	}
	s.Name, s.Mute, s.Missing = s.Track.Name, s.Track.Mute, false
	if s.Track.Content == nil {
		return
	}
	if s.Clip = s.Part.find(s.Track); s.Clip != nil {
		s.Part.note(s.Clip)
	}
}

// bindClips gives a clip to each side whose own is not found. It only says what to play, so the one in the same place will do.
// It also dates the view by the oldest of the tracks that it has in full.
func (v *View) bindClips() {
	full := slices.DeleteFunc(v.Bound(), func(side *SideView) bool { return side.Track.Content == nil })
	var lead *live.Clip
	for _, side := range full {
		lead = cmp.Or(lead, side.Clip)
		if at := side.Track.Content.At; !at.IsZero() && at.Before(v.ObservedAt) {
			v.ObservedAt = at
		}
	}
	for _, side := range full {
		if side.Clip == nil && lead != nil {
			side.Clip = clipAt(side.Track, lead.Slot, lead.StartBeats)
		}
		if side.Clip == nil && len(side.Part.Versions) > 0 {
			side.Clip = clipAt(side.Track, side.Part.Slot, side.Part.StartBeats)
		}
		if side.Clip == nil {
			side.Clip = clipToPlay(side.Track)
		}
		lead = cmp.Or(lead, side.Clip)
	}
}

func unproved(relation handles.Relation, ref handles.SetRef, set *live.Set) (Status, say.Text) {
	carryOn := say.F("if the tracks are there, adopt them%s", withReplaces)
	switch {
	case relation == handles.SamePath:
		return Detached, say.F("the open Set is at the same path but lacks this comparison's tags, so it was probably not saved afterwards; %s", carryOn)
	case relation == handles.SameTag && (ref.Path == "" || set.Song.Path == ""):
		return Detached, say.F("the open Set has this comparison's tags, but with no path to go by it could be any Set made from the same template; %s", carryOn)
	case relation == handles.SameTag:
		return Detached, say.F("the open Set has this comparison's tags but is not at %s, so it may be a copy or a moved project; %s", ref.Path, carryOn)
	case ref.MayBe(set):
		return OtherSet, say.F("it was made in a Set that was never saved, and nothing shows that the open one is that Set; "+
			"if Live has recovered it after a crash, adopt the tracks%s", withReplaces)
	case ref.Path == "":
		return OtherSet, say.F("it was made in another Set, which was not seen to be saved")
	default:
		return OtherSet, say.F("it belongs to %s, and another Set is open", ref.Path)
	}
}

// needs returns the tracks that a report on the view reads in full: the sides, and all that their sound passes through.
func (v *View) needs() []*live.Track {
	var tracks []*live.Track
	for _, side := range v.Bound() {
		tracks = append(append(tracks, side.Track), Downstream(v.Set, side.Track)...)
	}
	return tracks
}

// Downstream returns the groups around a track, innermost first, and then the main track.
func Downstream(set *live.Set, track *live.Track) []*live.Track {
	var tracks []*live.Track
	for group := set.Track(track.GroupID); group != nil && !slices.Contains(tracks, group); group = set.Track(group.GroupID) {
		tracks = append(tracks, group)
	}
	return append(tracks, set.Where(func(t *live.Track) bool { return t.Kind == live.MainTrack })...)
}

package comparison

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Part is a clip on a track, as a caller names it.
type Part struct {
	// Field is the argument that holds the two ids, or empty if they stand by themselves.
	Field string
	Track live.TrackID
	Clip  live.ClipID
}

func (p Part) field(name string) string {
	if p.Field == "" {
		return name
	}
	return p.Field + "." + name
}

// survey is what a new comparison is planned from: the Set, and every open comparison set against it.
type survey struct {
	set  *live.Set
	open []*View
}

// survey reads in full the tracks of the parts, and any that carry a tag of the comparison being replaced.
func (s *Binder) survey(ctx context.Context, replaces string, parts ...Part) (*survey, error) {
	for _, part := range parts {
		if _, err := live.ParseID[live.TrackID](part.field("trackId"), string(part.Track)); err != nil {
			return nil, err
		}
	}
	stored, err := Shelf.Open(s.Store)
	if err != nil {
		return nil, err
	}
	set, err := s.Observer.Read(ctx, func(set *live.Set) (tracks []*live.Track, _ error) {
		for _, part := range parts {
			track := set.Track(part.Track)
			if track == nil {
				return nil, live.Stale(part.field("trackId"), part.Track, set.Epoch)
			}
			tracks = append(append(tracks, track), Downstream(set, track)...)
		}
		for _, h := range stored {
			for _, side := range h.Body.Sides {
				if h.ID == replaces {
					tracks = append(tracks, set.Tagged(side.Ref.Tag)...)
				}
			}
		}
		return tracks, nil
	})
	if err != nil {
		return nil, err
	}
	found := &survey{set: set}
	for _, h := range stored {
		v, err := s.rebind(h, set)
		if err != nil {
			return nil, err
		}
		found.open = append(found.open, v)
	}
	return found, nil
}

// part returns the MIDI track and the clip that a caller named.
func (y *survey) part(part Part) (*live.Track, *live.Clip, error) {
	track := y.set.Track(part.Track)
	if track.Kind != live.MIDITrack {
		kind := map[live.TrackKind]string{
			live.AudioTrack: "an audio track", live.GroupTrack: "a group", live.ReturnTrack: "a return track", live.MainTrack: "the main track",
		}[track.Kind]
		return nil, nil, fault.New(fault.NotEligible, "%q is %s, and only MIDI tracks can be compared", track.Name, kind).
			WithField(part.field("trackId")).WithNext("list_tracks")
	}
	if _, err := live.ParseID[live.ClipID](part.field("clipId"), string(part.Clip)); err != nil {
		return nil, nil, err
	}
	clip := track.Clip(part.Clip)
	switch {
	case clip == nil:
		return nil, nil, fault.New(fault.InvalidArgument, "that clip is not on %q", track.Name).WithField(part.field("clipId")).WithNext("list_tracks")
	case !clip.MIDI:
		return nil, nil, fault.New(fault.NotEligible, "that is an audio clip, as on a frozen track").WithField(part.field("clipId"))
	}
	return track, clip, nil
}

// staleClip tells a clip that is gone from one that is on another track, which a survey cannot.
func (s *Binder) staleClip(ctx context.Context, y *survey, parts ...Part) error {
	for _, part := range parts {
		track := y.set.Track(part.Track)
		if _, err := live.ParseID[live.ClipID]("", string(part.Clip)); err != nil || track.Kind != live.MIDITrack || track.Clip(part.Clip) != nil {
			continue
		}
		values, err := s.Observer.Facts(ctx, y.set.Epoch, live.FactOf(part.Clip, live.FactExists))
		if err != nil {
			return err
		}
		if values[0].Gone() {
			return live.Stale(part.field("clipId"), part.Clip, y.set.Epoch)
		}
	}
	return nil
}

// holder returns the open comparison that is bound to a track, or nil.
func (y *survey) holder(id live.TrackID) *View {
	if at := slices.IndexFunc(y.open, func(v *View) bool { return v.holding(id) != nil }); at >= 0 {
		return y.open[at]
	}
	return nil
}

// contested refuses a track that may be a side of an ambiguous comparison: tagging it afresh would bind that one to its rival.
func (y *survey) contested(track *live.Track) error {
	for _, v := range y.open {
		for _, side := range v.Sides {
			if slices.Contains(side.rivals, track) {
				return fault.New(fault.NotEligible, "%q may be side %s of the comparison %q (`%s`), which is ambiguous; "+
					"carry that one on by adopting its tracks%s, or finish it", track.Name, side.Letter, v.Body.Name, v.ID, withReplaces).WithNext("adopt_instrument_comparison")
			}
		}
	}
	return nil
}

// side returns an existing track as a new side, with the tag that it is to carry.
func (y *survey) side(letter Letter, track *live.Track, clip *live.Clip) Side {
	side := Side{
		Letter: letter, Ref: handles.TrackRef{ID: track.ID, Tag: y.tagFor(track)}, State: Ready,
		Name: track.Name, Mute: track.Mute, RestoreMute: track.Mute, Baseline: baselineOf(track, clip),
	}
	side.Part.note(clip)
	return side
}

// tagFor returns the tag that a track is to carry: its own, if no other track or attached comparison has that.
func (y *survey) tagFor(track *live.Track) live.Tag {
	for _, v := range y.open {
		// A hand-made copy of a deleted side is alone with that tag, and would take its place at the next opening.
		if v.Status == Attached && slices.ContainsFunc(v.Sides, func(s SideView) bool { return s.Ref.Tag == track.Tag }) {
			return handles.NewTag()
		}
	}
	return handles.TagFor(y.set, track)
}

// begin returns the view of a comparison that has yet to be stored. Its sides' tracks are found by id.
func (y *survey) begin(id string, record Record) *View {
	record.Set, record.SeenAt = handles.TaggedRef(y.set), y.set.At
	return Bind(&Handle{ID: id, Open: true, Body: record}, y.set)
}

// lookalikes warns of comparisons that are not bound, but may be the same work as one of these tracks.
func (y *survey) lookalikes(tracks ...*live.Track) []string {
	var warnings []string
	for _, v := range y.open {
		if v.Body.Set.MayBe(y.set) && slices.ContainsFunc(v.lost(), func(side *SideView) bool {
			return slices.ContainsFunc(tracks, func(t *live.Track) bool { return side.likeness(t).weight > 0 })
		}) {
			state := "is " + v.Status.words()
			if v.Status == Attached {
				state = "has a missing side"
			}
			warnings = append(warnings, fmt.Sprintf("The comparison %q (`%s`) %s and may be the same work. "+
				"Look at it first; adopting its tracks%s carries it on.", v.Body.Name, v.ID, state, withReplaces))
		}
	}
	return warnings
}

// tag adds to a write the steps that tag a new comparison's Set and tracks, and returns the reading as they leave it.
func (v *View) tag(write *live.Write) *live.Set {
	after := v.Set.Clone()
	put := func(fact live.Fact, now *live.Tag, tag live.Tag) {
		write.Guards = append(write.Guards, fact.Is(*now).Else("something else has just tagged the Set or its tracks; plan again"))
		write.Steps = append(write.Steps, live.Put(fact, tag))
		*now = tag
	}
	put(live.FactOf(live.TheSong, live.FactTag), &after.Song.Tag, v.Body.Set.Tag)
	for _, side := range v.Bound() {
		put(live.FactOf(side.Track.ID, live.FactTag), &after.Track(side.Track.ID).Tag, side.Ref.Tag)
	}
	return after
}

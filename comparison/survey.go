package comparison

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// Part is a track, and optionally the clip of it to play, as a caller names them.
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
	set      *live.Set
	contents diff.Contents
	open     []*View
	// finished holds the finished comparisons that the named tracks may have been in.
	finished []*View
}

// placed is a part that was found. Its clip is nil if none was named.
type placed struct {
	track *live.Track
	clip  *live.Clip
}

// survey reads in full the tracks of the parts, and any that carry a tag of the comparison being replaced.
func (s *Binder) survey(ctx context.Context, replaces string, parts ...Part) (*survey, error) {
	for _, part := range parts {
		if _, err := live.ParseID[live.TrackID](part.field("trackId"), string(part.Track)); err != nil {
			return nil, err
		}
	}
	stored, err := Shelf.List(s.Store, 0, 0)
	if err != nil {
		return nil, err
	}
	found := &survey{contents: s.Store}
	set, err := s.Observer.Read(ctx, func(set *live.Set) (tracks []*live.Track, _ error) {
		found.finished = nil
		for _, h := range stored {
			if !h.Open && h.Body.ReplacedBy == "" && h.Body.Set.MayBe(set) {
				found.finished = append(found.finished, Bind(s.followed(h), set))
			}
		}
		for _, part := range parts {
			track := set.Track(part.Track)
			if track == nil {
				return nil, live.Stale(part.field("trackId"), part.Track, set.Epoch)
			}
			tracks = slices.Concat(tracks, []*live.Track{track}, Downstream(set, track), found.leftPlaying(track))
		}
		for _, h := range stored {
			for _, side := range h.Body.Sides {
				if h.ID == replaces {
					tracks = append(tracks, side.Ref.Carriers(set)...)
				}
			}
		}
		return tracks, nil
	})
	if err != nil {
		return nil, err
	}
	found.set = set
	for _, h := range slices.DeleteFunc(stored, func(h *Handle) bool { return !h.Open }) {
		v, err := s.rebind(h, set)
		if err != nil {
			return nil, err
		}
		found.open = append(found.open, v)
	}
	return found, s.staleClip(ctx, found, parts...)
}

// part returns the track and the clip that a caller named.
func (y *survey) part(part Part) (placed, error) {
	track := y.set.Track(part.Track)
	if !track.HoldsClips() {
		kind := map[live.TrackKind]string{live.GroupTrack: "a group", live.ReturnTrack: "a return track", live.MainTrack: "the main track"}[track.Kind]
		return placed{}, fault.New(fault.NotEligible, "%s is %s, and only MIDI and audio tracks can be compared", live.Quote(track.Name), kind).
			WithField(part.field("trackId")).WithNext("list_tracks")
	}
	if part.Clip == "" {
		return placed{track: track}, nil
	}
	if _, err := live.ParseID[live.ClipID](part.field("clipId"), string(part.Clip)); err != nil {
		return placed{}, err
	}
	clip := track.Clip(part.Clip)
	if clip == nil {
		return placed{}, fault.New(fault.InvalidArgument, "that clip is not on %s", live.Quote(track.Name)).WithField(part.field("clipId")).WithNext("list_tracks")
	}
	return placed{track, clip}, nil
}

// staleClip tells a clip that is gone from one that is on another track, which a survey cannot.
func (s *Binder) staleClip(ctx context.Context, y *survey, parts ...Part) error {
	for _, part := range parts {
		track := y.set.Track(part.Track)
		if _, err := live.ParseID[live.ClipID]("", string(part.Clip)); err != nil || !track.HoldsClips() || track.Clip(part.Clip) != nil {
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
	if at := slices.IndexFunc(y.open, func(v *View) bool { return v.Holding(id) != nil }); at >= 0 {
		return y.open[at]
	}
	return nil
}

// without returns the open comparison with an id, or nil, and the survey of all the others.
func (y *survey) without(id string) (*View, *survey) {
	at := slices.IndexFunc(y.open, func(v *View) bool { return v.ID == id })
	if at < 0 {
		return nil, y
	}
	return y.open[at], &survey{y.set, y.contents, slices.Delete(slices.Clone(y.open), at, at+1), y.finished}
}

// free refuses a track that is, or may be, in an open comparison.
func (y *survey) free(track *live.Track, field string) error {
	if v := y.holder(track.ID); v != nil {
		return fault.New(fault.NotEligible, "%s is side %s of the comparison %s, and a track is in one comparison at a time; finish that one first",
			live.Quote(track.Name), v.Holding(track.ID).Letter, v.Label()).WithField(field).WithNext("select_instrument_comparison")
	}
	return y.contested(track)
}

// contested refuses a track that may be a side of an ambiguous comparison: tagging it afresh would bind that one to its rival.
func (y *survey) contested(track *live.Track) error {
	for _, v := range y.open {
		for _, side := range v.Sides {
			if slices.Contains(side.rivals, track) {
				return fault.New(fault.NotEligible, "%s may be side %s of the comparison %s, which is ambiguous; "+
					"carry that one on by adopting its tracks%s, or finish it", live.Quote(track.Name), side.Letter, v.Label(), withReplaces).
					WithNext("adopt_instrument_comparison")
			}
		}
	}
	return nil
}

// side returns an existing track as a new side, with the tag that it is to carry.
func (y *survey) side(letter Letter, part placed, original *live.Track) Side {
	track := part.track
	side := Side{
		Letter: letter, Ref: handles.TrackRef{ID: track.ID, Tag: y.tagFor(track)}, State: Ready,
		Name: track.Name, Mute: track.Mute, RestoreMute: track.Mute, MuteLane: muteLaneOf(track), Baseline: adoptedBaseline(track, original),
	}
	if was := y.silenced(track); was != nil {
		side.Trim.Silenced, side.FoundSilenced, side.RestoreMute, side.MuteLane = was.Trim.Silenced, true, true, was.MuteLane
	}
	if part.clip == nil && track == original {
		part.clip = clipToPlay(track)
	}
	if part.clip != nil {
		side.Part.note(part.clip)
	}
	return side
}

// silenced returns the side of a finished comparison that has a track's fader right down, or nil.
func (y *survey) silenced(track *live.Track) *SideView {
	for _, v := range y.finished {
		if side := v.Holding(track.ID); side != nil && side.Trim.silences(track) {
			return side
		}
	}
	return nil
}

// tagFor returns the tag that a track is to carry: its own, if no other track or attached comparison has that.
func (y *survey) tagFor(track *live.Track) live.Tag {
	for _, v := range y.open {
		// A hand-made copy of a deleted side is alone with that tag, and would take its place at the next opening.
		if v.Status == Attached && slices.ContainsFunc(v.Sides, func(s SideView) bool { return s.Ref.MayBe(track) }) {
			return handles.NewTag()
		}
	}
	return handles.TagFor(y.set, track)
}

// begin returns the view of a comparison that has yet to be stored. Its sides' tracks are found by id.
func (y *survey) begin(id string, record Record) *View {
	record.Set, record.SeenAt, record.ReadAt = handles.TaggedRef(y.set), y.set.At, y.set.At
	v := Bind(&Handle{ID: id, Open: true, Body: record}, y.set)
	v.unstored = true
	v.followAutomation(y.contents)
	v.judgeFairness(y.contents)
	return v
}

// lookalikes warns of comparisons that are not bound, but may be the same work as one of these tracks.
func (y *survey) lookalikes(tracks ...*live.Track) (warnings []say.Text) {
	for _, v := range y.open {
		if v.Body.Set.MayBe(y.set) && slices.ContainsFunc(v.lost(), func(side *SideView) bool { return side.remembered().Resembles(tracks...) }) {
			state := say.F("is %s", v.Status.words())
			if v.Status == Attached {
				state = say.F("has a missing side")
			}
			warnings = append(warnings, say.F("The comparison %s %s and may be the same work. "+
				"Look at it first; adopting its tracks%s carries it on.", v.Label(), state, withReplaces))
		}
	}
	return warnings
}

// Untagged reports whether the Set or one of the sides' tracks lacks the tag that it is to be found by.
func (v *View) Untagged() bool {
	return v.unstored || v.Set.Song.Tag != v.Body.Set.Tag || slices.ContainsFunc(v.Bound(), func(s *SideView) bool { return s.Track.Tag != s.Ref.Tag })
}

// Tag adds to a write the steps that tag the comparison's Set and tracks, and returns the reading as they leave it.
func (v *View) Tag(write *live.Write) *live.Set {
	after := v.Set.Clone()
	put := func(fact live.Fact, now *live.Tag, tag live.Tag) {
		write.Guards = append(write.Guards, fact.Is(*now).Else("something else has just tagged the Set or its tracks; plan again"))
		write.Steps = append(write.Steps, live.Put(fact, tag))
		*now = tag
	}
	put(live.OfSong(live.FactTag), &after.Song.Tag, v.Body.Set.Tag)
	for _, side := range v.Bound() {
		put(live.FactOf(side.Track.ID, live.FactTag), &after.Track(side.Track.ID).Tag, side.Ref.Tag)
	}
	return after
}

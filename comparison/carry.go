package comparison

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// carryOn returns the record of old with every side under its letter, and the extra parts under new ones.
// A side that no part is assigned to stays with the one track that carries its tag, or else is missing.
func (y *survey) carryOn(old *View, assigned map[Letter]placed, extra []placed) Record {
	record, original := cloned(old.Handle).Body, assigned[Original].track
	record.Proposed = ""
	taken := func(track *live.Track) bool {
		for _, part := range assigned {
			if part.track == track {
				return true
			}
		}
		return slices.ContainsFunc(extra, func(p placed) bool { return p.track == track })
	}
	for i := range record.Sides {
		side := &record.Sides[i]
		part, isNamed := assigned[side.Letter]
		own := y.ownTrack(&old.Sides[i])
		if !isNamed && own != nil && !taken(own) {
			part = placed{track: own}
		}
		switch {
		case part.track != nil:
			y.move(side, part, part.track == own, original)
		case side.needsTrack():
			// Its old tag may be on several tracks, or on another side's.
			side.Ref, side.Missing = handles.TrackRef{ID: side.Ref.ID, Tag: handles.NewTag()}, true
			if y.set.Track(side.Ref.ID) != nil {
				side.Ref.ID = ""
			}
		}
	}
	for _, part := range extra {
		record.Sides = append(record.Sides, y.side(record.NextLetter(0), part, original))
	}
	return record
}

// ownTrack returns the track that a side is bound to, or else the only one with its tag if that is free and no known copy.
func (y *survey) ownTrack(side *SideView) *live.Track {
	track := side.Track
	switch {
	case track != nil || !side.needsTrack():
	case side.Missing:
		track = side.Ref.Returned(y.set)
	default:
		track = handles.ByTag(y.set, side.Ref.Tag)
	}
	if track == nil || track.Content == nil || y.holder(track.ID) != nil || y.contested(track) != nil {
		return nil
	}
	return track
}

// assign gives the first part to the original and the others to old alternatives. The rest are extra.
//
// letters, if given, says which. Otherwise a list that has a part for every alternative is taken in order, and
// refused if tags contradict that, as the caller may have meant either. A shorter one goes by evidence.
func (y *survey) assign(old *View, named []placed, letters []string) (assigned map[Letter]placed, extra []placed, _ error) {
	assigned, extra = map[Letter]placed{Original: named[0]}, slices.Clone(named[1:])
	if len(letters) > 0 {
		sides, err := old.NamedAll("letters", letters)
		if err == nil && (len(sides) != len(letters) || len(sides) > len(extra) ||
			slices.ContainsFunc(sides, func(s *SideView) bool { return s.Letter == Original || s.Discarded })) {
			err = fault.New(fault.InvalidArgument, "must give each alternative, in order, a different letter of a side that is neither A nor discarded").WithField("letters")
		}
		if err != nil {
			return nil, nil, err
		}
		for i, side := range sides {
			assigned[side.Letter] = extra[i]
		}
		return assigned, extra[len(sides):], nil
	}
	var sides []*SideView
	for i := 1; i < len(old.Sides); i++ {
		if old.Sides[i].needsTrack() {
			sides = append(sides, &old.Sides[i])
		}
	}
	whole := len(extra) >= len(sides)
	for i, part := range extra {
		at := slices.IndexFunc(sides, func(s *SideView) bool { return y.ownTrack(s) == part.track })
		if whole && at >= 0 && at != i {
			return nil, nil, fault.New(fault.NotEligible, "alternative %d, %s, is side %s by its tag, which is not its place in this list. "+
				"List the tracks in the order of their letters, or say which letter each is to have%s",
				i+1, live.Quote(part.track.Name), sides[at].Letter, say.Aside("letters")).WithField(fmt.Sprintf("alternatives[%d]", i))
		}
	}
	for _, fits := range []func(*SideView, *live.Track) bool{
		func(side *SideView, t *live.Track) bool { return y.ownTrack(side) == t },
		func(side *SideView, t *live.Track) bool { return y.ownTrack(side) == nil && side.Ref.MayBe(t) },
		func(side *SideView, t *live.Track) bool { return y.ownTrack(side) == nil && side.Name == t.Name },
		func(side *SideView, _ *live.Track) bool { return y.ownTrack(side) == nil || whole },
	} {
		extra = slices.DeleteFunc(extra, func(part placed) bool {
			for _, side := range sides {
				if _, taken := assigned[side.Letter]; !taken && fits(side, part.track) {
					assigned[side.Letter] = part
					return true
				}
			}
			return false
		})
	}
	return assigned, extra, nil
}

// move binds a carried side to a part. Unless the track is proved to be its own, it may be the producer's, and is never Reprise's to delete.
func (y *survey) move(side *Side, part placed, own bool, original *live.Track) {
	side.Ref = handles.TrackRef{ID: part.track.ID, Tag: y.tagFor(part.track)}
	side.Name, side.Mute, side.RestoreMute, side.Missing = part.track.Name, part.track.Mute, part.track.Mute, false
	if part.clip != nil {
		if !side.Part.sameContent(part.clip) && !side.Part.sameNotes(part.clip) {
			side.Part = ClipRef{} // the earlier versions may be of another clip on this track
		}
		side.Part.note(part.clip)
	}
	if own {
		return
	}
	// Its recipe stands only while its track is seen to have what that loaded.
	instrument := InstrumentOf(part.track)
	if side.State != Ready || side.Loaded.Name != "" && (instrument == nil || instrument.Name != side.Loaded.Name) {
		side.GoBackTo(Making{})
		side.Loaded = Loaded{}
	}
	side.Made, side.State, side.Cause, side.Reason, side.Baseline = false, Ready, "", "", adoptedBaseline(part.track, original)
}

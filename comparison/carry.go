package comparison

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// carryOn returns the record of a comparison that replaces old, with every side under its old letter.
// A side that no part is named for stays with the one track that carries its tag, or else is missing.
func (y *survey) carryOn(old *View, named []placed) Record {
	record := cloned(old.Handle).Body
	record.Replaces, record.Proposed, record.Presses = old.ID, "", 0
	assigned, extra := y.assign(old, named)
	for i := range record.Sides {
		side := &record.Sides[i]
		part, isNamed := assigned[side.Letter]
		own := y.ownTrack(&old.Sides[i])
		if !isNamed && own != nil && !slices.ContainsFunc(named, func(p placed) bool { return p.track == own }) {
			part = placed{own, side.Part.find(own)}
		}
		switch {
		case part.track != nil:
			y.move(side, part, part.track == own)
		case side.expected():
			// Its old tag may be on several tracks, or on another side's.
			side.Ref, side.Missing = handles.TrackRef{ID: side.Ref.ID, Tag: handles.NewTag()}, true
			if y.set.Track(side.Ref.ID) != nil {
				side.Ref.ID = ""
			}
		}
	}
	for _, part := range extra {
		record.Sides = append(record.Sides, y.side(record.nextLetter(0), part.track, part.clip))
	}
	return record
}

// ownTrack returns the track that a side is bound to, or else the only one with its tag if that is free and no known copy.
func (y *survey) ownTrack(side *SideView) *live.Track {
	track := side.Track
	if tagged := y.set.Tagged(side.Ref.Tag); track == nil && side.expected() && len(tagged) == 1 && (!side.Missing || len(side.Ref.Twins) == 0) {
		track = tagged[0]
	}
	if track == nil || track.Content == nil || y.holder(track.ID) != nil || y.contested(track) != nil {
		return nil
	}
	return track
}

// assign gives the first part to the original and each other to an old alternative: the one whose track it is,
// else the one whose tag it carries, else the one of its name, else the next that has no track. The rest are extra.
func (y *survey) assign(old *View, named []placed) (assigned map[Letter]placed, extra []placed) {
	assigned, extra = map[Letter]placed{Original: named[0]}, slices.Clone(named[1:])
	for _, fits := range []func(*SideView, *live.Track) bool{
		func(side *SideView, t *live.Track) bool { return y.ownTrack(side) == t },
		func(side *SideView, t *live.Track) bool { return y.ownTrack(side) == nil && side.Ref.Tag == t.Tag },
		func(side *SideView, t *live.Track) bool { return y.ownTrack(side) == nil && side.Name == t.Name },
		func(side *SideView, _ *live.Track) bool { return y.ownTrack(side) == nil },
	} {
		extra = slices.DeleteFunc(extra, func(part placed) bool {
			for i := range old.Sides {
				side := &old.Sides[i]
				if _, taken := assigned[side.Letter]; !taken && side.expected() && fits(side, part.track) {
					assigned[side.Letter] = part
					return true
				}
			}
			return false
		})
	}
	return assigned, extra
}

// move binds a carried side to a part. Unless the track is proved to be its own, it may be the producer's, and is never Reprise's to delete.
func (y *survey) move(side *Side, part placed, own bool) {
	side.Ref = handles.TrackRef{ID: part.track.ID, Tag: y.tagFor(part.track)}
	side.Name, side.Mute, side.RestoreMute, side.Missing = part.track.Name, part.track.Mute, part.track.Mute, false
	if part.clip != nil {
		if !side.Part.sameContent(part.clip) && !side.Part.sameNotes(part.clip) {
			side.Part = ClipRef{} // the earlier versions may be of another clip on this track
		}
		side.Part.note(part.clip)
	}
	if !own {
		if side.State != Ready { // it was never proved to hold that sound
			side.BrowserPath, side.Preset, side.Loaded = nil, "", Loaded{}
		}
		side.Made, side.State, side.Reason = false, Ready, ""
	}
}

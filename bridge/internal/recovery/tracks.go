package recovery

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// This file has recovery's questions about which track is which. The pairing in package handles answers them all.

// proved returns the track of the open Set that an earlier one is proved to be, or nil. A Set has one main track.
func (s *Source) proved(was *live.Track) *live.Track {
	if match := s.pairing.Pairs[was.ID]; match.Basis != diff.Likely || was.Kind == live.MainTrack {
		return s.Now.Track(match.Now)
	}
	return nil
}

// earlier returns a remembered track in the earlier reading, or nil.
func (s *Source) earlier(ref handles.TrackRef) *live.Track {
	ref.Twins = slices.Clone(ref.Twins) // Find adds to them
	if track, _ := ref.Find(s.Was); track != nil {
		return track
	}
	for id, match := range s.pairing.Pairs {
		if match.Now == ref.ID {
			return s.Was.Track(id)
		}
	}
	return nil
}

// made returns the track that recovery has made to take an item, or nil.
func (s *Source) made(item *Item) *live.Track { return givenTag(s.Now, item.tag) }

// givenTag returns the track that was given a tag, or nil. Where copies made by hand leave that in doubt, it is the first, as a copy comes after its source.
func givenTag(set *live.Set, tag live.Tag) *live.Track {
	track, rivals := (&handles.TrackRef{Tag: tag}).Find(set)
	if len(rivals) > 0 {
		return rivals[0]
	}
	return track
}

// mayBe reports whether a track is the one that was given a tag, or a copy of it made by hand.
func mayBe(track *live.Track, tag live.Tag) bool {
	return givenTag(&live.Set{Tracks: []live.Track{*track}}, tag) != nil
}

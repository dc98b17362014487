package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// Basis is what the pairing of two tracks rests on.
type Basis string

// The bases. Likely is good for a report, and never for picking what to write to.
const (
	ByID   Basis = "id"
	ByTag  Basis = "tag"
	ByFile Basis = "file"
	Likely Basis = "likely"
)

// Match is what an earlier track is now.
type Match struct {
	Now   live.TrackID
	Basis Basis
}

// Pairing says which tracks of two readings are the same. A track that has one id in both needs no entry.
type Pairing struct {
	// Pairs is by the earlier id.
	Pairs map[live.TrackID]Match
	// Doubts holds tracks of either reading that may or may not be in the other. They are unseen, not added or removed.
	Doubts map[live.TrackID]Reason
}

// find returns what an earlier track is now, or nil.
func (c *comparison) find(id live.TrackID) (*live.Track, Basis) {
	if match, paired := c.Pairing.Pairs[id]; paired {
		return c.nowTracks[match.Now], match.Basis
	}
	switch track := c.nowTracks[id]; {
	case track == nil || c.Pairing.Doubts[id] != "":
		return nil, ""
	case track.File != nil:
		return track, ByFile
	default:
		return track, ByID
	}
}

// PairRest returns the pairing of two Sets with the tracks that it leaves over paired as well: the main tracks, and
// the rest by likeness. Two tracks that a file or one run of Live tells apart are never paired, however alike.
func PairRest(r Readings) Pairing {
	c := &comparison{Readings: r, nowTracks: byID(r.Now.Set)}
	was, now := r.Was.Set.Tracks, r.Now.Set.Tracks
	indexOf := map[*live.Track]int{nil: -1}
	for j := range now {
		indexOf[&now[j]] = j
	}
	pairing := Pairing{Pairs: map[live.TrackID]Match{}, Doubts: maps.Clone(r.Pairing.Doubts)}
	places, sameLine := make([]int, len(was)), false
	for i := range was {
		track, basis := c.find(was[i].ID)
		if places[i] = indexOf[track]; track != nil {
			pairing.Pairs[was[i].ID] = Match{track.ID, basis}
			// Untouched default tracks share their numbers with those of every other Set.
			sameLine = sameLine || basis == ByID || basis == ByFile && track.File != nil && was[i].File != nil && track.HoldsClips()
		}
	}
	pair := func(basis Basis, wasKey, nowKey func(int) any) {
		pairBy(places, len(now), wasKey, nowKey)
		for i, at := range places {
			if _, paired := pairing.Pairs[was[i].ID]; at >= 0 && !paired {
				pairing.Pairs[was[i].ID] = Match{now[at].ID, basis}
				delete(pairing.Doubts, was[i].ID)
				delete(pairing.Doubts, now[at].ID)
			}
		}
	}
	by := func(basis Basis, key func(*live.Track) any) {
		pair(basis, func(i int) any { return key(&was[i]) }, func(j int) any { return key(&now[j]) })
	}
	// A Set has exactly one main track, which can be neither deleted nor copied.
	by(Likely, func(t *live.Track) any { return given(t.Kind == live.MainTrack) })
	if sameLine {
		return pairing
	}
	if r.Was.Set.Song.File != nil && r.Now.Set.Song.File != nil {
		// Numbers last, so a track with other ones was brought into another Set, or is another track.
		by(Likely, sameContent)
		return pairing
	}
	// Empty tracks that nobody has named differ in nothing but their colours.
	pair(Likely, ownColour(was), ownColour(now))
	for _, key := range likenesses {
		by(Likely, key)
	}
	// What is left is the same track only between the same neighbours.
	pair(Likely, neighbours(was, places), neighbours(now, pairedPlaces(places, len(now))))
	return pairing
}

// likenesses are the keys that tracks are paired by, the strongest first.
var likenesses = []func(*live.Track) any{
	sameNameAndContent,
	// A copy under another name may hold just what its source did before that was edited.
	func(t *live.Track) any { return unlessEmpty(t, bareName(t), devicesOutline(t)) },
	sameContent,
	func(t *live.Track) any { return unlessEmpty(t, bareName(t), "") },
	func(t *live.Track) any { return unlessEmpty(t, clipsOutline(t), "") },
}

func sameNameAndContent(t *live.Track) any {
	return [4]any{t.Kind, bareName(t), clipsOutline(t), devicesOutline(t)}
}

// ownColour keys each track that is the only one of its name, content and colour.
func ownColour(tracks []live.Track) func(int) any {
	keys, count := make([]any, len(tracks)), map[any]int{}
	for i := range tracks {
		if content := tracks[i].Content; content != nil {
			keys[i] = [2]any{sameNameAndContent(&tracks[i]), content.Settings[live.Colour]}
			count[keys[i]]++
		}
	}
	return func(i int) any {
		if count[keys[i]] != 1 {
			return nil
		}
		return keys[i]
	}
}

func sameContent(t *live.Track) any { return unlessEmpty(t, clipsOutline(t), devicesOutline(t)) }

func unlessEmpty(t *live.Track, needed, more string) any {
	if needed == "" {
		return nil
	}
	return [3]any{t.Kind, needed, more}
}

// clipsOutline is what Live and a file show alike of a track's clips.
func clipsOutline(t *live.Track) string {
	var outline strings.Builder
	for _, clip := range t.Clips {
		fmt.Fprintf(&outline, "%q %d %.3f;", clip.Name, clip.NoteCount, clip.StartBeats)
	}
	return outline.String()
}

func devicesOutline(t *live.Track) string {
	var outline strings.Builder
	if t.Content != nil {
		for device := range t.Content.AllDevices() {
			outline.WriteString(device.ClassName + ";")
		}
	}
	return outline.String()
}

// pairedPlaces gives each track of the later list its own place if it is paired, and otherwise -1.
func pairedPlaces(places []int, length int) []int {
	own := slices.Repeat([]int{-1}, length)
	for _, at := range places {
		if at >= 0 {
			own[at] = at
		}
	}
	return own
}

// neighbours keys a track by its kind, its devices, and the later place of the paired track before it.
func neighbours(tracks []live.Track, places []int) func(int) any {
	before, last := make([]int, len(tracks)), -1
	for i, at := range places {
		if before[i] = last; at >= 0 {
			last = at
		}
	}
	return func(i int) any { return [3]any{tracks[i].Kind, before[i], devicesOutline(&tracks[i])} }
}

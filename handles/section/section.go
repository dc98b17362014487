// Package section finds a part of the song, and plans to start it on its first beat.
//
// A section is a scene, the stretch of the Arrangement from a locator to the next, or a range of beats.
// Playing, captures and level matching all start one by the same steps. Nothing here writes to Live.
package section

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// lister is the operation that lists a Set's sections.
	lister = "get_session_orientation"
	// openEndedBars is the length of a last locator that no clip follows.
	openEndedBars = 4
)

// Request names a section by its id or by its beats. The zero Request names none.
type Request struct {
	ID                   string
	StartBeats, EndBeats *float64
}

// Given reports whether a section is asked for.
func (r Request) Given() bool { return r != Request{} }

// Check refuses what is wrong whatever the Set.
func (r Request) Check() error {
	invalid := func(field, message string) error {
		return fault.New(fault.InvalidArgument, "%s", message).WithField(field)
	}
	switch {
	case r.ID != "" && (r.StartBeats != nil || r.EndBeats != nil):
		return invalid("sectionId", "give sectionId, or startBeats and endBeats, not both")
	case r.ID != "":
		_, err := live.ParseSectionID("sectionId", r.ID)
		return err
	case !r.Given():
		return nil
	case r.StartBeats == nil:
		return invalid("startBeats", "endBeats needs startBeats")
	case r.EndBeats == nil:
		return invalid("endBeats", "startBeats needs endBeats")
	case !(*r.StartBeats >= 0):
		return invalid("startBeats", "must be at least 0, which is the start of the song")
	case !(*r.EndBeats > *r.StartBeats):
		return invalid("endBeats", "must be after startBeats")
	}
	return nil
}

// Section is a part of the song in one reading.
type Section struct {
	// ID and Name are empty for a range of beats.
	ID   live.SectionID `json:"id,omitempty"`
	Name string         `json:"name,omitempty"`
	// Slot is a scene's row, and StartBeats the place of any other section. One of them is nil.
	Slot       *int        `json:"slot,omitempty"`
	StartBeats *live.Beats `json:"startBeats,omitempty"`
	// Beats is its length. A scene's is that of its longest clip, of those that were read in full.
	Beats live.Beats `json:"beats"`
	// Tempo is the one at which it starts, as far as Live shows that beforehand.
	Tempo float64 `json:"tempo"`
}

// Range returns a stretch of the Arrangement.
func Range(set *live.Set, start, end live.Beats) Section {
	return Section{StartBeats: &start, Beats: end - start, Tempo: set.Song.Tempo}
}

// String names the section in a sentence.
func (s Section) String() string {
	switch {
	case s.Slot != nil && s.Name == "":
		return fmt.Sprintf("scene %d", *s.Slot+1)
	case s.Slot != nil:
		return "scene " + live.Quote(s.Name)
	case s.Name != "":
		return fmt.Sprintf("%s (beats %g to %g)", live.Quote(s.Name), *s.StartBeats, s.end())
	}
	return fmt.Sprintf("beats %g to %g", *s.StartBeats, s.end())
}

func (s Section) end() live.Beats { return *s.StartBeats + s.Beats }

// Clips returns those of a track's clips that play in the section.
func (s Section) Clips(track *live.Track) (clips []*live.Clip) {
	for i := range track.Clips {
		clip := &track.Clips[i]
		inScene := s.Slot != nil && clip.Slot != nil && *clip.Slot == *s.Slot
		inRange := s.Slot == nil && clip.Slot == nil && clip.StartBeats < s.end() && clip.EndBeats > *s.StartBeats
		if inScene || inRange {
			clips = append(clips, clip)
		}
	}
	return clips
}

// Tracks returns the tracks that have a clip in the section.
func (s Section) Tracks(set *live.Set) []*live.Track {
	return set.Where(func(track *live.Track) bool { return len(s.Clips(track)) > 0 })
}

// Read reads the open Set and finds a section in it. A scene's tracks are read in full, which gives its length.
func Read(ctx context.Context, observer *handles.Observer, request Request) (*live.Set, Section, error) {
	set, err := observer.Parts(ctx)
	if err != nil {
		return nil, Section{}, err
	}
	found, err := Find(set, request)
	if err != nil || found.Slot == nil {
		return set, found, err
	}
	if err := observer.Fill(ctx, set, found.Tracks(set)...); err != nil {
		return nil, Section{}, err
	}
	found, err = Find(set, request)
	return set, found, err
}

// Find resolves a request that is Given, in a reading that has the Set's clips and sections.
func Find(set *live.Set, request Request) (Section, error) {
	if err := request.Check(); err != nil {
		return Section{}, err
	}
	id, song := live.SectionID(request.ID), set.Song
	if id == "" {
		return between(set, live.Beats(*request.StartBeats), live.Beats(*request.EndBeats))
	}
	if slot := slices.IndexFunc(song.SceneList, func(each live.Scene) bool { return each.ID == id }); slot >= 0 {
		return scene(set, slot)
	}
	if at := slices.IndexFunc(song.Locators, func(each live.Locator) bool { return each.ID == id }); at >= 0 {
		found := Range(set, song.Locators[at].Beats, endAfter(set, song.Locators[at].Beats))
		found.ID, found.Name = id, song.Locators[at].Name
		return found, nil
	}
	return Section{}, live.Stale("sectionId", id, set.Epoch).WithNext(lister)
}

func between(set *live.Set, start, end live.Beats) (Section, error) {
	if length := set.Song.LengthBeats; end > length {
		return Section{}, fault.New(fault.InvalidArgument, "the Arrangement ends at beat %g", length).WithField("endBeats")
	}
	return Range(set, start, end), nil
}

func scene(set *live.Set, slot int) (Section, error) {
	row := set.Song.SceneList[slot]
	found := Section{ID: row.ID, Name: row.Name, Slot: &slot, Tempo: set.Song.Tempo}
	if tempo := row.Settings[live.SceneTempo]; tempo > 0 {
		found.Tempo = tempo
	}
	tracks := found.Tracks(set)
	if len(tracks) == 0 {
		return Section{}, fault.New(fault.NotEligible, "%s has no clips, so there is nothing to play", found).WithField("sectionId").WithNext(lister)
	}
	for _, track := range tracks {
		clip := found.Clips(track)[0]
		length := clip.LengthBeats
		if clip.Audio != nil && !clip.Audio.Warping {
			length *= live.Beats(found.Tempo / 60) // Live gives it in seconds
		}
		found.Beats = max(found.Beats, length)
	}
	return found, nil
}

// endAfter returns where the section that begins at a locator ends: at the next, or else with the last clip.
func endAfter(set *live.Set, start live.Beats) live.Beats {
	for _, locator := range set.Song.Locators {
		if locator.Beats > start {
			return locator.Beats
		}
	}
	end := start
	for _, track := range set.Tracks {
		for _, clip := range track.Clips {
			if clip.Slot == nil {
				end = max(end, clip.EndBeats)
			}
		}
	}
	if end == start {
		return min(start+openEndedBars*bar(set.Song), set.Song.LengthBeats)
	}
	return end
}

func bar(song live.Song) live.Beats {
	return live.Beats(song.Numerator*4) / live.Beats(song.Denominator)
}

// near reports whether two places are the same but for rounding.
func near(a, b live.Beats) bool { return math.Abs(float64(a-b)) < 1e-4 }

package recovery

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// Items returns what the Set lacks, and the ids of what it had lacked and has again.
func (s *Source) Items() (lacking []*Item, back []string) {
	first := s.compare(s.Reopened)
	if s.Now != nil {
		now := first
		if s.Now != s.Reopened {
			now = s.compare(s.Now)
			if others := now.lookalikes(first); len(others) > 0 {
				now = s.compare(s.Now, others...)
			}
		}
		s.pairing, s.rows, s.changes = now.pairing, s.rowsNow(now.rows), now.byThing
		s.sinceReopening = sync.OnceValue(func() difference { return (&Source{Was: s.Reopened, Contents: s.Contents}).compare(s.Now) })
		s.toSaves = sync.OnceValue(s.compareSaves)
	}
	unsaved := s.unsaved()
	add := func(item *Item, stillLacking bool) {
		if stillLacking {
			lacking = append(lacking, item)
		} else {
			back = append(back, item.ID)
		}
	}
	compared := s.comparisonItems(add)
	for _, c := range first.changes {
		reopenedWith, lost := unsaved.judge(c)
		if !lost || !s.isWork(c) || first.namesAnotherClip(c) {
			continue
		}
		for _, c := range compared.uncovered(c) {
			item := &Item{ID: s.id(thingOf(c)), Source: s, Change: c, Kind: kindOf(c), reopened: c}
			add(item, !unsaved.outgrown(s.changes[thingOf(c)]) && s.judge(item, reopenedWith))
		}
	}
	return lacking, back
}

// difference is how a later reading differs from the earlier one, with one change for each thing.
type difference struct {
	changes []diff.Change
	byThing map[string]diff.Change
	pairing diff.Pairing
	rows    []int
}

// namesAnotherClip reports whether a change of name is between two clips that may share only their place. The lost one has its name when it comes back.
func (d difference) namesAnotherClip(c diff.Change) bool {
	if c.Field != diff.ClipName || c.Was.Clip.ID == c.Now.Clip.ID {
		return false
	}
	_, differs := d.byThing[thingOf(diff.Change{Field: diff.Clip, Was: c.Was})]
	return differs
}

// lookalikes returns the tracks that have come since the reopening and resemble a lost one without holding its work.
func (d difference) lookalikes(reopened difference) (others []live.TrackID) {
	for _, c := range d.changes {
		was := c.Was.Track
		if was == nil || d.pairing.Pairs[was.ID].Basis != diff.Likely || reopened.pairing.Pairs[was.ID].Now != "" {
			continue
		}
		if ofMaterial(c) && !onlyAddsNotes(c) || c.Field == diff.Name && len(was.Clips) == 0 {
			others = append(others, d.pairing.Pairs[was.ID].Now)
		}
	}
	return others
}

func onlyAddsNotes(c diff.Change) bool {
	return c.Notes != nil && len(c.Notes.Removed)+len(c.Notes.Changed) == 0 && c.Was.Clip.Timing == c.Now.Clip.Timing
}

// compare leaves out some tracks, and those that recovery has made, which look like the ones that they stand beside or for.
func (s *Source) compare(later *live.Set, leftOut ...live.TrackID) difference {
	ours := map[live.Tag]bool{}
	for i := range s.Was.Tracks {
		ours[s.tag(&s.Was.Tracks[i])] = true
	}
	later = later.Clone()
	later.Tracks = slices.DeleteFunc(later.Tracks, func(t live.Track) bool {
		return ours[t.Tag[:min(len(t.Tag), madeTagLength)]] || slices.Contains(leftOut, t.ID)
	})
	d := difference{byThing: map[string]diff.Change{}, pairing: handles.Pair(s.Was, later, handles.Clues{})}
	// A track that may or may not be there is offered, since making it overwrites nothing.
	for i := range s.Was.Tracks {
		delete(d.pairing.Doubts, s.Was.Tracks[i].ID)
	}
	readings := s.readings(later)
	readings.Pairing = d.pairing
	for _, c := range readings.Sets().Changes {
		if _, known := d.byThing[thingOf(c)]; !known {
			d.changes, d.byThing[thingOf(c)] = append(d.changes, c), c
		}
	}
	d.rows = readings.Rows()
	return d
}

func (s *Source) compareSaves() (all []difference) {
	if s.Saves != nil {
		for save := range s.Saves {
			all = append(all, s.compare(save))
		}
	}
	return all
}

func (s *Source) readings(later *live.Set) diff.Readings {
	return diff.Readings{Was: diff.Reading{Set: s.Was, Contents: s.Contents}, Now: diff.Reading{Set: later, Contents: s.Contents}}
}

// isWork tells a change to the song from one to how it is being played or looked at.
func (s *Source) isWork(c diff.Change) bool {
	switch c.Field {
	case diff.Solo, diff.Arm, diff.Monitoring, diff.SongLoop, diff.SongLoopStart, diff.SongLoopLength, diff.SceneCount:
		return false
	case diff.Setting, diff.Stored:
		return c.Audible()
	}
	// What a new Set has and an unsaved one lacked says nothing of what was deleted.
	return !c.Shifted && c.Kind != diff.Uncertain && (c.Kind != diff.Added || s.Path != "")
}

func kindOf(c diff.Change) Kind {
	switch {
	case ofMaterial(c):
		return Clip
	case c.Field == diff.Track && c.Kind == diff.Removed:
		return Track
	case slices.Contains(valueFields, c.Field):
		return Value
	}
	return Other
}

// judge works out how an item would come back, and reports whether the Set still lacks it.
func (s *Source) judge(item *Item, reopenedWith *diff.Value) bool {
	if s.Now == nil {
		item.byHand(SetNotOpen)
		return true
	}
	now, differs := s.changes[thingOf(item.Change)]
	was, trackGone := item.Change.Was.Track, false
	if was != nil {
		trackGone = s.pairing.Pairs[was.ID].Now == ""
		item.Target = s.proved(was)
	}
	if differs {
		item.Change = now
	} else if !trackGone {
		return item.Kind == Value && s.judgeUncompared(item)
	}
	switch {
	case item.Kind == Clip:
		return s.judgeClip(item)
	case item.Kind == Track:
		return s.judgeTrack(item)
	case trackGone:
		item.byHand(TargetGone)
	case item.Kind == Value:
		s.judgeValue(item, reopenedWith)
	case now.Field == diff.Scene && now.Kind == diff.Removed:
		item.Way = InPlace
		return s.row(now.Index) < 0
	default:
		item.byHand(NotWritable)
	}
	return true
}

func (s *Source) judgeClip(item *Item) bool {
	was, clip := item.Change.Was.Track, item.Change.Was.Clip
	if why := s.unwritable(clip); why != "" {
		item.byHand(why)
		return true
	}
	item.Way, item.tag = Beside, s.tag(was)
	// Where the producer has put a clip of their own on the track that was made, it takes another.
	for n := 2; ; n++ {
		there := s.inPlaceOf(clip, s.made(item))
		if there == nil {
			break
		}
		if s.halfFilled(item, clip, there) {
			return true
		}
		if s.Made[item.ID] || !slices.ContainsFunc(s.readings(nil).Clips(clip, there).Changes, ofMaterial) {
			return false
		}
		item.tag = s.tag(was) + live.Tag(strconv.Itoa(n))
	}
	if target := item.Target; target != nil && !target.Frozen && clip.Slot != nil {
		there := s.inPlaceOf(clip, target)
		if there == nil && item.Change.Kind == diff.Removed || there != nil && s.halfFilled(item, clip, there) {
			item.Way = InPlace
		}
	}
	return true
}

func (s *Source) judgeTrack(item *Item) bool {
	was := item.Change.Was.Track
	if !was.HoldsClips() {
		item.byHand(NotWritable)
		return true
	}
	item.Way, item.tag = NewTrack, s.tag(was)
	made := s.made(item)
	if made == nil {
		return true
	}
	return s.soundLacking(was, made) || slices.ContainsFunc(s.writable(was), func(clip *live.Clip) bool {
		there := s.inPlaceOf(clip, made)
		return there == nil || s.halfFilled(item, clip, there)
	})
}

// unwritable says why a clip cannot be made again, or is empty.
func (s *Source) unwritable(clip *live.Clip) Reason {
	switch {
	case clip.MIDI && clip.NotesKey == "":
		return NotesUnread
	case !clip.MIDI && (clip.Audio == nil || !s.FileExists(clip.Audio.Path)):
		return FileMissing
	}
	return ""
}

func (s *Source) writable(track *live.Track) (clips []*live.Clip) {
	for i := range track.Clips {
		if s.unwritable(&track.Clips[i]) == "" {
			clips = append(clips, &track.Clips[i])
		}
	}
	return clips
}

// inPlaceOf returns the clip that a track, which may be nil, has where an earlier clip belongs.
func (s *Source) inPlaceOf(clip *live.Clip, track *live.Track) *live.Clip {
	if track == nil {
		return nil
	}
	for i := range track.Clips {
		there := &track.Clips[i]
		if clip.Slot != nil && there.Slot != nil && *there.Slot == s.row(*clip.Slot) ||
			clip.Slot == nil && there.Slot == nil && there.StartBeats < clip.EndBeats-timeGrain && clip.StartBeats+timeGrain < there.EndBeats {
			return there
		}
	}
	return nil
}

// timeGrain is by how much two clips that meet may overlap through rounding.
const timeGrain = 1e-6

// halfFilled reports whether a clip is one that a recovery made and had given only its first notes, with nothing done to it since.
func (s *Source) halfFilled(item *Item, clip, there *live.Clip) bool {
	if !s.Begun[item.ID] || !there.MIDI || there.Name != clip.Name || there.NoteCount >= clip.NoteCount {
		return false
	}
	wanted, err := s.notes(clip)
	has, failure := s.notes(there)
	return cmp.Or(err, failure) == nil && len(has) < len(wanted) &&
		slices.EqualFunc(has, wanted[:len(has)], func(a, b live.Note) bool { return a.Fields() == b.Fields() })
}

// notes returns a clip's notes in order of time.
func (s *Source) notes(clip *live.Clip) ([]live.Note, error) {
	if !clip.MIDI {
		return nil, nil
	}
	notes, err := s.Contents.Notes(clip)
	return slices.SortedFunc(slices.Values(notes), func(a, b live.Note) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Pitch, b.Pitch))
	}), err
}

// Notes returns those of a lost clip, in order of time.
func (i *Item) Notes(clip *live.Clip) ([]live.Note, error) { return i.Source.notes(clip) }

package recovery

import (
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// inFiles are the fields that a saved file shows as Live does, beside all that a clip plays but its warp markers.
var inFiles = []diff.Field{diff.Tempo, diff.Name, diff.Mute, diff.Volume, diff.Pan, diff.Send, diff.Track, diff.Device}

// unsaved is how the last sight differs from what is known of the last save. The first sight after reopening cannot
// stand for that save, since the producer may have been quicker than the timeline, or no daemon ran.
type unsaved struct {
	file, before, sight *difference
	source              *Source
}

func (s *Source) unsaved() (u unsaved) {
	if s.File != nil {
		u.file = new(s.compare(s.File))
	}
	if s.Saved != nil {
		u.sight = new(s.compare(s.Saved))
	}
	if s.Before != nil {
		u.before = new(s.compare(s.Before))
	}
	u.source = s
	return u
}

// judge reports whether a change that the reopened Set shows is a loss. It gives the value that the Set was reopened with, if that is known.
func (u unsaved) judge(c diff.Change) (reopenedWith *diff.Value, lost bool) {
	if u.unchangedSinceSave(c) || u.madeSince(c) {
		return nil, false
	} else if u.fileHasKnob(c) {
		return &c.New, true
	}
	if u.file != nil && c.Kind != diff.Added && (ofMaterial(c) && c.Field != diff.WarpMarkers || slices.Contains(inFiles, c.Field)) &&
		(c.Was.Track == nil || c.Field == diff.Track || u.file.pairing.Pairs[c.Was.Track.ID].Now != "") {
		saved, differs := u.file.byThing[thingOf(c)]
		if !differs && isGain(c) {
			// A move too small for the file to show is lost if the Set reopened with what it had around the save.
			return &c.New, slices.ContainsFunc([]*difference{u.sight, u.before}, func(d *difference) bool { return d != nil && d.byThing[thingOf(c)].New == c.New })
		}
		return &saved.New, differs
	}
	if u.sight == nil {
		return u.firstSeen(c), true
	}
	if saved, differs := u.sight.byThing[thingOf(c)]; differs {
		return &saved.New, true
	}
	// A sight of a save may already have what was done just after it. The saved value is then the one from before.
	if u.before != nil {
		if earlier, differs := u.before.byThing[thingOf(c)]; differs {
			return &earlier.New, !u.source.Late
		}
	}
	return u.firstSeen(c), !u.source.Late && !asOpened(u.source.Saved, c.Was.Track)
}

// madeSince reports whether something that the reopened Set has and the last sight lacks is new, and no lost deletion:
// the file has nothing of its kind there that the last sight lacks.
func (u unsaved) madeSince(c diff.Change) bool {
	if u.file == nil || c.Kind != diff.Added || !slices.Contains([]diff.Field{diff.Track, diff.Clip, diff.Device, diff.Scene, diff.Locator}, c.Field) ||
		c.Was.Track != nil && u.file.pairing.Pairs[c.Was.Track.ID].Now == "" {
		return false
	}
	return !slices.ContainsFunc(u.file.changes, func(saved diff.Change) bool {
		return saved.Kind == diff.Added && saved.Field == c.Field && saved.Was.Track == c.Was.Track
	})
}

// firstSeen returns the value in the first sight after reopening, provided that neither an edit nor a later save can have put it there.
func (u unsaved) firstSeen(c diff.Change) *diff.Value {
	if s := u.source; s.returning() || asOpened(s.Reopened, c.Now.Track) && (!s.Late || s.File != nil) {
		return &c.New
	}
	return nil
}

// asOpened reports whether nothing in a Set had been edited when a track of it was read. For nil, that is any of its tracks.
// A track that was read from the file is as the Set opens.
func asOpened(sight *live.Set, track *live.Track) bool {
	return slices.ContainsFunc(sight.Tracks, func(t live.Track) bool {
		return (track == nil || t.ID == track.ID) && t.Content != nil && (t.Content.Unedited || t.File != nil)
	})
}

// outgrown reports whether a clip has all that the last sight added to the saved one, and only further notes.
// Live's own recovery brings back edits that the timeline had yet to see, and the last sight is then no loss.
func (u unsaved) outgrown(now diff.Change) bool {
	if u.file == nil || !onlyAddsNotes(now) {
		return false
	}
	saved := u.file.byThing[thingOf(now)]
	return saved.Field == diff.Clip || saved.Notes != nil && len(saved.Notes.Removed)+len(saved.Notes.Changed) > 0
}

// unchangedSinceSave reports whether the last sight has a thing just as it was before the save. If the file has it
// otherwise, it was edited and saved before its track's turn came to be read again.
func (u unsaved) unchangedSinceSave(c diff.Change) bool {
	if u.before == nil {
		return false
	}
	if was := c.Was.Track; was != nil {
		if then := u.source.Before.Track(was.ID); then == nil || then.Content == nil {
			return false
		}
	}
	_, changed := u.before.byThing[thingOf(c)]
	return !changed
}

package timeline

import (
	"math"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

// Baseline is a Set as it was at some time.
type Baseline struct {
	Set handles.SetRef
	// Reading is nil if there is none. That of a save has some tracks as the file shows them, with the file's ids.
	Reading *live.Set
	At      time.Time
	// Late is true if the Set was not seen as early as was asked, so that this is the first sight of it.
	Late bool
	// NearSave counts the tracks whose devices were edited so close to the save that it is not known on which side of it.
	NearSave int
}

// AtTime returns a Set as it was last seen before a time.
func (t *Timeline) AtTime(set *live.Set, at time.Time) (Baseline, error) {
	all, err := t.Moments()
	moment, held := At(Of(all, set), at)
	if err != nil || moment == nil {
		return Baseline{Set: handles.RefOf(set)}, err
	}
	reading, err := t.Reading(*moment)
	return Baseline{Set: moment.Set, Reading: reading, At: moment.At, Late: !held}, err
}

// Reading returns the Set at a moment, or nil if that has just been pruned.
func (t *Timeline) Reading(moment Moment) (*live.Set, error) {
	set, err := handles.Reading(t.Store, moment.Reading)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	}
	return set, err
}

// AtLastSave returns a Set as its file has it, or last had it if it cannot be read now.
func (t *Timeline) AtLastSave(set *live.Set) (Baseline, error) {
	file := t.Observer.File(set.Song.Path)
	switch {
	case set.Song.Path == "":
		return Baseline{}, fault.New(fault.NotEligible, "this Set has never been saved; ask for a time or an age instead")
	case file.Set == nil && file.Trouble != nil:
		return Baseline{}, fault.New(fault.NotEligible, "the last save cannot be read: %v", file.Trouble)
	case file.ModTime.IsZero() && file.Set == nil:
		return Baseline{}, fault.New(fault.NotEligible, "the Set's file cannot be seen at %s", set.Song.Path)
	case file.Set == nil:
		return t.AtTime(set, file.ModTime)
	}
	all, err := t.Moments()
	if err != nil {
		return Baseline{}, err
	}
	var before, seen *live.Set
	ofSet := Of(all, set)
	// The oldest is the nearest to the save: a script that is reloaded later sees unsaved work too.
	for i, moment := range slices.Backward(ofSet) {
		// A save that came before the first sight has no moment of its own.
		if after := moment.At.Sub(file.WrittenAt); moment.Sum == file.Sum || moment.Kind == Opened && after > 0 && after < promptly {
			if seen, err = t.Reading(moment); err == nil && moment.Kind == Saved && i+1 < len(ofSet) {
				before, err = t.Reading(ofSet[i+1])
			}
			break
		}
	}
	return Baseline{Set: handles.RefOf(set), Reading: asSaved(t.Store, file.Bound(), before, seen), At: file.WrittenAt, NearSave: nearSave(before, seen)}, err
}

// nearSave counts the tracks with devices that the sight of a save may show otherwise than they were saved. Either sight may be nil.
func nearSave(before, seen *live.Set) int {
	if seen == nil {
		return 0
	}
	return len(seen.Where(func(track *live.Track) bool {
		if track.Content == nil || track.Content.Unedited || len(track.Content.Devices) == 0 {
			return false
		} else if before == nil {
			return true
		}
		earlier := before.Track(track.ID)
		return earlier == nil || earlier.Content == nil || earlier.Content.DevicesDigest != track.Content.DevicesDigest
	}))
}

// asSaved replaces each track of a file by what Live showed of it at the save, if that is known and the two agree.
// A file has a device's parameters under other names and in other units, so only Live's own can be compared with Live.
// before is the sight ahead of that one, or nil.
func asSaved(contents diff.Contents, file, before, seen *live.Set) *live.Set {
	if seen == nil {
		return file
	}
	readings := diff.Readings{Was: diff.Reading{Set: file, Contents: contents}, Now: diff.Reading{Set: seen, Contents: contents}}
	readings.Pairing = handles.Pair(file, seen, handles.Clues{Weakest: diff.ByFile})
	saved := file.Clone()
	for i := range file.Tracks {
		track := seen.Track(readings.Pairing.Pairs[file.Tracks[i].ID].Now)
		if track != nil && track.Content != nil && len(readings.Tracks(&file.Tracks[i], track).Changes) == 0 && !nudged(&file.Tracks[i], before, track) {
			if saved.Tracks[i] = *track; track.Index != file.Tracks[i].Index {
				// A name that Live made up has the track's number in it.
				saved.Tracks[i].Index, saved.Tracks[i].Name = file.Tracks[i].Index, file.Tracks[i].Name
			}
		}
	}
	if len(readings.Pairing.Pairs) == len(file.Tracks) && len(readings.Sets().Changes) == 0 {
		saved.Epoch, saved.Song = seen.Epoch, seen.Song
	}
	return saved
}

// nudged reports whether a fader or send may have been moved just after the save, by too little to disagree with the file.
// One that has moved since the sight before counts as saved only if it shows as in the file, and did not before.
func nudged(saved *live.Track, before *live.Set, seen *live.Track) bool {
	gains := func(track *live.Track) []live.Level {
		if track == nil || track.Content == nil || len(track.Content.Mixer.Sends) != len(seen.Content.Mixer.Sends) {
			return nil
		}
		return append([]live.Level{track.Content.Mixer.Volume}, track.Content.Mixer.Sends...)
	}
	inFile, earlier := gains(saved), []live.Level(nil)
	if before != nil {
		earlier = gains(before.Track(seen.ID))
	}
	if inFile == nil || seen.Content.Unedited {
		return false
	}
	for i, gain := range gains(seen) {
		if gain.Automated || earlier != nil && earlier[i].Value == gain.Value {
			continue
		}
		if shown := tenthsOfDB(inFile[i]); tenthsOfDB(gain) != shown || earlier != nil && tenthsOfDB(earlier[i]) == shown {
			return true
		}
	}
	return false
}

func tenthsOfDB(gain live.Level) float64 {
	shown, _ := live.ShownDecibels(gain.Display) // zero for a text that is no level
	return math.Round(10 * float64(max(shown, live.QuietestVolume)))
}

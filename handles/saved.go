package handles

import (
	"math"
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
)

// Work is something that Reprise has done to a Set.
type Work struct {
	Set SetRef
	// At is when its last write was sent.
	At time.Time
	// Effects are what it leaves true. Partly is true if they are not all of it.
	Effects []live.Effect
	Partly  bool
}

// Answer is yes, no or unknown.
type Answer string

// The answers.
const (
	Yes     Answer = "yes"
	No      Answer = "no"
	Unknown Answer = "unknown"
)

// SaveCause is the code of why work is not known to be saved.
type SaveCause string

// The causes. The first three make the answer No, and the rest Unknown.
const (
	NeverSaved SaveCause = "never_saved"
	// FileOlder is for a file that was written before the work was done, and NotInFile for a later one that lacks it.
	FileOlder SaveCause = "file_older"
	NotInFile SaveCause = "not_in_file"
	// NotSeenSaved is for a Set that had no file when it was last seen, and is no longer open.
	NotSeenSaved SaveCause = "not_seen_saved"
	FileUnread   SaveCause = "file_unread"
	// FileSilent is for a file that is newer than the work, but in which such work does not show.
	FileSilent SaveCause = "file_silent"
)

// Saving says whether work is in its Set's file.
type Saving struct {
	Answer Answer
	Cause  SaveCause
	// Path is where the Set is now, and Trouble says more of FileUnread.
	Path    string
	Trouble error
}

// Saved says whether work is saved, by looking for it in the Set's file. What a file cannot show counts
// as saved only if the rest is there and the file was written later, by a Live that had the work.
func (o *Observer) Saved(work Work) Saving {
	path := o.Follow(work.Set).Path
	if path == "" {
		if open, _ := o.Open(); open.Epoch == work.Set.Epoch { // with no Live, no Set is open
			return Saving{Answer: No, Cause: NeverSaved}
		}
		return Saving{Answer: Unknown, Cause: NotSeenSaved}
	}
	file := o.File(path)
	var bound binding
	if file.Current {
		bound = o.bindingOf(work.Set.Epoch)
	}
	saving := judgeSaved(work, file, bound)
	saving.Path = path
	return saving
}

func judgeSaved(work Work, file *SetFile, bound binding) Saving {
	switch {
	case file.ModTime.IsZero() || file.Trouble != nil:
		return Saving{Answer: Unknown, Cause: FileUnread, Trouble: file.Trouble}
	case !file.Current && file.ModTime.Before(work.At):
		return Saving{Answer: No, Cause: FileOlder}
	case !file.Current:
		return Saving{Answer: Unknown, Cause: FileSilent}
	}
	found, missing, hidden := false, false, work.Partly
	for _, effect := range work.Effects {
		if effect.WorthSaving() {
			check := findInFile(effect, file, bound)
			found, missing, hidden = found || check == Matched, missing || check == Changed, hidden || check == NotObserved
		}
	}
	switch older := file.WrittenAt.Before(work.At); {
	case found && !missing && !hidden:
		return Saving{Answer: Yes}
	case older:
		return Saving{Answer: No, Cause: FileOlder}
	case missing:
		return Saving{Answer: No, Cause: NotInFile}
	case found || !bound.SavedAt.Before(work.At):
		return Saving{Answer: Yes}
	}
	return Saving{Answer: Unknown, Cause: FileSilent}
}

// Lent is what a lease had in a Set for a time.
type Lent struct {
	Lease live.LeaseID
	// Tracks are the tags of its temporary tracks.
	Tracks []live.Tag
	// Until is zero if it is not known to have ended.
	From, Until time.Time
}

// Keeps reports whether the file was saved with any of what was lent. Like [Observer.Saved] it looks in the file, here
// for the lease's marks and tracks. One that cannot be read may have them. What a later save still has is the Set's own.
func (f *SetFile) Keeps(lent Lent) bool {
	if at := f.SavedAt(); at.Before(lent.From) || !lent.Until.IsZero() && at.After(lent.Until) {
		return false
	} else if !f.Current {
		return true
	}
	return slices.Contains(f.Set.Song.MarkedLeases(), lent.Lease) ||
		slices.ContainsFunc(lent.Tracks, func(tag live.Tag) bool { return len(f.Set.Tagged(tag)) > 0 })
}

// FaderGrain allows for a file's gain, which is turned into a fader's position within 0.05 dB.
const FaderGrain = 0.0015

// findInFile looks for one effect in a file.
func findInFile(effect live.Effect, file *SetFile, bound binding) Check {
	verdict := func(holds bool) Check { return map[bool]Check{true: Matched, false: Changed}[holds] }
	if effect.Name == live.FactTempo {
		return NotObserved // a file rounds it, and may have automation in its place
	} else if effect.Of == live.TheSong {
		return verdict(effect.HeldBy(live.ValueOf(file.Set.Song.Tag)))
	}
	track, sought := savedTrackOf(live.TrackID(effect.Of), effect.Tag, file, bound)
	switch {
	case !sought:
		return NotObserved
	case effect.Absent || track == nil || effect.Name == live.FactExists:
		return verdict(effect.Absent == (track == nil))
	}
	var level *live.Level
	switch effect.Name.Kind() {
	case live.FactVolume:
		level = &track.Content.Mixer.Volume
	case live.FactPan:
		level = &track.Content.Mixer.Pan
	case live.FactSend:
		if target, _ := savedTrackOf(live.TrackID(effect.Name.Argument()), "", file, bound); target != nil {
			level = file.Set.Send(track, target.ID)
		}
	case live.FactTag, live.FactName, live.FactSolo, live.FactMute:
		if value, _ := track.Value(effect.Name); effect.Name != live.FactMute || !track.MuteAutomated() {
			return verdict(effect.HeldBy(live.ValueOf(value)))
		}
	}
	want, isNumber := live.As[float64](live.ValueOf(effect.Value))
	if level == nil || level.Automated || !isNumber {
		return NotObserved
	}
	return verdict(math.Abs(level.Value-want) <= FaderGrain)
}

// savedTrackOf finds a track of Live in a file. It reports false if there was nothing to seek it by.
func savedTrackOf(id live.TrackID, tag live.Tag, file *SetFile, bound binding) (*live.Track, bool) {
	was := live.Track{ID: id, Tag: tag, Saved: bound.Tracks[id]}
	saved, inDoubt := findProved(was, file.Bound())
	return file.Set.Track(saved), !inDoubt && (tag != "" || was.Saved.Line == file.Line)
}

// Work returns what the operation has done, and false if none of that is worth saving.
func (o *Operation) Work() (Work, bool) {
	work := Work{Set: o.Set, Effects: slices.DeleteFunc(o.Effects(), func(e live.Effect) bool { return !e.WorthSaving() })}
	for _, write := range o.Writes {
		if write.Outcome != live.NotExecuted && !write.Tidies {
			work.At = write.SentAt()
		}
	}
	return work, len(work.Effects) > 0
}

// LastWork returns the last operation that has left something worth saving in the open Set, at this opening or an earlier one, or nil.
func (o *Observer) LastWork(open *live.Set) (*Operation, error) {
	// Each opening's last such operation stands for it, so the time taken does not depend on how many there were.
	ids, err := collect(o.store, column[string], `WITH RECURSIVE openings(epoch) AS (
			SELECT min(epoch) FROM operations WHERE worth_saving
			UNION ALL SELECT (SELECT min(epoch) FROM operations WHERE worth_saving AND epoch > openings.epoch) FROM openings WHERE epoch IS NOT NULL)
		SELECT id FROM operations WHERE seq IN (SELECT (SELECT max(seq) FROM operations WHERE worth_saving AND epoch = openings.epoch) FROM openings)
		ORDER BY seq DESC`)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if operation, err := GetOperation(o.store, id); err != nil || o.Relate(operation.Set, open) >= SamePath {
			return operation, err
		}
	}
	return nil, nil
}

package handles

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/als"
	"github.com/reprise-live/reprise/live/borrow"
)

// stampGrain allows for a backup's name, which is in whole seconds and is made just before the file that replaces it.
const stampGrain = 2 * time.Second

// placeInLine tells how a file is related to what was at its path before, or to what it was saved from.
func (o *Observer) placeInLine(path string, history *Handle[fileHistory], read *als.File) Save {
	saves := history.Body.Saves
	if at := slices.IndexFunc(saves, func(s Save) bool { return s.Sum == read.Sum }); at >= 0 {
		return saves[at]
	}
	if from := o.savedFrom(path, saves, read.Set.At); from != "" {
		if source, known := o.stateOf(from, saves); known {
			d := untraced()
			d.traced = true
			return source.next(nil, read.Set, read.Sum, d)
		}
		return firstSave(read.Set, read.Sum)
	}
	if len(saves) == 0 {
		return firstSave(read.Set, read.Sum)
	}
	return saves[len(saves)-1].next(o.lastGood(history).Set, read.Set, read.Sum, traceBackups(path, saves, read.Set))
}

// stateOf returns the save that a path held when its Set was saved elsewhere. It may be a copy or a backup of
// one of the saves that were seen there, which has then come back, and their line goes on from it.
func (o *Observer) stateOf(path string, there []Save) (last Save, known bool) {
	if history, err := fileHistories.Get(o.store, fileID(path)); err == nil {
		last, known = history.Body.Saves[len(history.Body.Saves)-1], true
	} else if read, err := als.ReadFile(path); err == nil {
		last.Sum = read.Sum
	}
	if at := slices.IndexFunc(there, func(s Save) bool { return s.Sum == last.Sum }); at >= 0 {
		return there[at], true
	}
	return last, known
}

// savedFrom returns the path that a Set had before it was saved to this one, if that came after all the saves seen here.
func (o *Observer) savedFrom(path string, saves []Save, writtenAt time.Time) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, move := range slices.Backward(o.moves) {
		if move.To != path {
			continue
		} else if len(saves) == 0 {
			return move.From
		}
		// A move is logged a little after the save that made it, so one that follows the last closely belongs to the nearer of the two.
		if since := move.At.Sub(saves[len(saves)-1].WrittenAt); since > min(stampGrain, move.At.Sub(writtenAt).Abs()) {
			return move.From
		}
	}
	return ""
}

// traceBackups follows a file back through Live's backups, to the last of the saves that were seen.
func traceBackups(path string, saves []Save, file *live.Set) descent {
	d, last := untraced(), saves[len(saves)-1]
	for _, save := range saves[:len(saves)-1] {
		d.oldest = min(d.oldest, save.NextPointeeID)
	}
	for _, backup := range slices.Backward(als.Backups(path)) {
		packed, err := borrow.ReadFile(backup.Path)
		if err == nil && als.SumOf(packed) == last.Sum {
			d.traced = true
			break
		}
		read, err := als.Read(packed)
		if err != nil {
			break
		}
		next := read.Set.Song.File.NextPointeeID
		d.oldest = min(d.oldest, next)
		// A backup lies between the two files if it was made after the earlier one, or by the saving of the later one.
		later := backup.ReplacedAt.Sub(last.WrittenAt) > stampGrain
		if later || file.At.Sub(backup.ReplacedAt).Abs() <= stampGrain {
			d.fellTo = min(d.fellTo, next)
		}
		if !later {
			break
		}
	}
	return d
}

package handles

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/als"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// savesKept is how many states of one file are remembered, which is more than Live keeps backups.
	savesKept = 16
	// filesAtHand is how many files' readings stay in memory.
	filesAtHand = 3
	// savedEpoch stands for an epoch in the stored reading of a file.
	savedEpoch live.Epoch = "saved"
	// stampGrain allows for a backup's name, which is in whole seconds and is made just before the file that replaces it.
	stampGrain = 2 * time.Second
)

// SetFile is what is known of the file at a Set's path. It must not be changed.
type SetFile struct {
	// Save and Set are the last good reading, which outlasts any trouble. Set is nil if there has been none.
	Save
	Set *live.Set
	// Trouble is why the file as it is now gave no reading. It is nil for a file that is not named as a Set of Live's.
	Trouble error
	// Current is true if Set is the reading of the file as it is now. ModTime is zero if there is no file.
	Current bool
	ModTime time.Time

	info fs.FileInfo
	// keys says where each track is stored.
	keys map[live.TrackID]live.Digest
}

// Bound returns the file's reading with each track's identity, so that [Pair] can find them among those of Live.
func (f *SetFile) Bound() *live.Set {
	set := f.Set.Clone()
	for i := range set.Tracks {
		set.Tracks[i].Saved = live.Bound{Line: f.Line, Identity: f.Identities[set.Tracks[i].ID]}
	}
	return set
}

// fileHistory is the stored record of a path, whose baseline is the reading of its last save.
type fileHistory struct {
	// Saves is in the order in which they were seen there.
	Saves []Save `json:"saves"`
}

func (*fileHistory) References() References { return References{} }

// Whole reports whether a stored history has what every reader relies on.
func (h *fileHistory) Whole() bool { return len(h.Saves) > 0 }

var fileHistories = Shelf[fileHistory]{Kind: "file", Private: true}

func fileID(path string) string { return fileHistories.Kind + "_" + string(digestOf([]byte(path))) }

// files holds the files that were looked at lately, by path.
type files struct {
	mu     sync.Mutex
	atHand map[string]*SetFile
}

// File looks at the file of a Set, and reads it if it has changed. It never writes to it, and does not keep it open.
func (o *Observer) File(path string) *SetFile {
	if path == "" {
		return &SetFile{}
	}
	o.files.mu.Lock()
	defer o.files.mu.Unlock()
	info, _ := os.Stat(path) // reading tells why there is none
	known := o.files.atHand[path]
	if known != nil && info != nil && known.info != nil && os.SameFile(info, known.info) &&
		info.Size() == known.info.Size() && info.ModTime().Equal(known.info.ModTime()) {
		return known
	}
	file := o.readFile(path, info, known)
	if o.files.atHand == nil || known == nil && len(o.files.atHand) >= filesAtHand {
		o.files.atHand = map[string]*SetFile{}
	}
	o.files.atHand[path] = file
	return file
}

func (o *Observer) readFile(path string, info fs.FileInfo, known *SetFile) *SetFile {
	file := &SetFile{info: info}
	if info != nil {
		file.ModTime = info.ModTime()
	}
	if !strings.EqualFold(filepath.Ext(path), ".als") {
		return file
	}
	history, err := fileHistories.Get(o.store, fileID(path))
	if err != nil {
		history = &Handle[fileHistory]{ID: fileID(path)}
	}
	read, err := als.ReadFile(path)
	if err != nil {
		if known == nil || known.Set == nil {
			known = o.lastGood(history)
		}
		file.Save, file.Set, file.keys, file.Trouble = known.Save, known.Set, known.keys, err
		if failure, ok := errors.AsType[*als.Error](err); ok && (failure.Cause == als.Saving || failure.Cause == als.Unreadable) {
			file.info = nil // the same file may read the next time
		}
		return file
	}
	read.Set.Epoch = savedEpoch
	file.Save, file.Set, file.Current = o.placeInLine(path, history, read), read.Set, true
	if file.keys, err = o.storeSave(history, file.Save, read); err != nil {
		o.note(err)
		file.Set, file.Current, file.info, file.Trouble = nil, false, nil, err
	}
	return file
}

func (o *Observer) lastGood(history *Handle[fileHistory]) *SetFile {
	set, err := Reading(o.store, history.Observation)
	if err != nil {
		return &SetFile{}
	}
	return &SetFile{Save: history.Body.Saves[len(history.Body.Saves)-1], Set: set, keys: trackKeys(set)}
}

// placeInLine tells how a file is related to what was at its path before, or to what it was saved from.
func (o *Observer) placeInLine(path string, history *Handle[fileHistory], read *als.File) Save {
	saves := history.Body.Saves
	if at := slices.IndexFunc(saves, func(s Save) bool { return s.Sum == read.Sum }); at >= 0 {
		return saves[at]
	}
	if from := o.savedFrom(path, saves); from != "" {
		if source, err := fileHistories.Get(o.store, fileID(from)); err == nil {
			d := untraced()
			d.traced = true
			return source.Body.Saves[len(source.Body.Saves)-1].next(nil, read.Set, read.Sum, d)
		}
		return firstSave(read.Set, read.Sum)
	}
	if len(saves) == 0 {
		return firstSave(read.Set, read.Sum)
	}
	return saves[len(saves)-1].next(o.lastGood(history).Set, read.Set, read.Sum, traceBackups(path, saves, read.Set))
}

// savedFrom returns the path that a Set had before it was saved to this one, if that came after all the saves seen here.
func (o *Observer) savedFrom(path string, saves []Save) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, move := range slices.Backward(o.moves) {
		if move.To == path && (len(saves) == 0 || move.At.Sub(saves[len(saves)-1].WrittenAt) > stampGrain) {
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
		packed, err := os.ReadFile(backup.Path)
		if sum := sha256.Sum256(packed); err == nil && hex.EncodeToString(sum[:]) == last.Sum {
			d.traced = true
			break
		}
		read, err := als.Read(packed)
		if err != nil {
			break
		}
		next := read.Set.Song.File.NextPointeeID
		d.oldest = min(d.oldest, next)
		if backup.ReplacedAt.Sub(last.WrittenAt) <= stampGrain && file.At.Sub(backup.ReplacedAt).Abs() > stampGrain {
			break // it is from before
		}
		d.fellTo = min(d.fellTo, next)
		if backup.ReplacedAt.Sub(last.WrittenAt) <= stampGrain {
			break
		}
	}
	return d
}

// storeSave keeps a reading with its notes and parameters, a few to a transaction so that no write waits long.
func (o *Observer) storeSave(history *Handle[fileHistory], save Save, read *als.File) (map[live.TrackID]live.Digest, error) {
	draft, err := o.store.encode(read.Set)
	if err != nil {
		return nil, err
	}
	saves := history.Body.Saves
	if history.Observation == draft.id && saves[len(saves)-1].Sum == save.Sum {
		return trackKeys(read.Set), nil
	}
	for key, body := range read.Blobs() {
		draft.missing[key] = body
	}
	if err := o.store.lookUp(draft); err != nil {
		return nil, err
	}
	for some := range slices.Chunk(slices.Collect(maps.Keys(draft.missing)), rowsAtOnce) {
		if err := o.store.Update(func(tx *Tx) (err error) {
			for _, key := range some {
				err = errors.Join(err, tx.putBlob(key, draft.missing[key]))
			}
			return err
		}); err != nil {
			return nil, fault.From(err)
		}
	}
	saves = append(slices.DeleteFunc(saves, func(s Save) bool { return s.Sum == save.Sum }), save)
	history.Body.Saves, history.Observation = saves[max(0, len(saves)-savesKept):], draft.id
	return trackKeys(read.Set), o.store.Update(func(tx *Tx) error { return fileHistories.Put(tx, history) })
}

package handles

import (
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
)

const (
	// savesKept is how many states of one file are remembered, which is more than Live keeps backups.
	savesKept = 16
	// filesAtHand is how many files' readings stay in memory.
	filesAtHand = 3
	// storeAgainAfter spares a full disk the reading of the same file at every call.
	storeAgainAfter = 10 * time.Second
	// savedEpoch stands for an epoch in the stored reading of a file.
	savedEpoch live.Epoch = "saved"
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

	// info is nil if the same file may be readable at the next look, but not before retryAt.
	info    fs.FileInfo
	retryAt time.Time
	reading ReadingID
	// keys says where each track is stored.
	keys map[live.TrackID]live.Digest
}

// SavedAt returns when the Set was last saved, or zero if it has no file.
func (f *SetFile) SavedAt() time.Time {
	if f.Current {
		return f.WrittenAt
	}
	return f.ModTime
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
	if known != nil && (sameFile(info, known.info) || time.Now().Before(known.retryAt)) {
		return known
	}
	file := o.readFile(path, info, known)
	if o.files.atHand == nil || known == nil && len(o.files.atHand) >= filesAtHand {
		o.files.atHand = map[string]*SetFile{}
	}
	o.files.atHand[path] = file
	return file
}

func sameFile(a, b fs.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// readingsAtHand lists the stored readings that the files in memory rely on.
func (f *files) readingsAtHand() (ids []ReadingID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, file := range f.atHand {
		ids = append(ids, file.reading)
	}
	return ids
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
		file.Save, file.Set, file.keys, file.reading, file.Trouble = known.Save, known.Set, known.keys, known.reading, err
		if failure, ok := errors.AsType[*als.Error](err); ok && slices.Contains([]als.Cause{als.Saving, als.Unreadable, als.Forbidden}, failure.Cause) {
			file.info = nil
		}
		return file
	}
	read.Set.Epoch = savedEpoch
	file.Save, file.Set, file.Current = o.placeInLine(path, history, read), read.Set, true
	if file.keys, err = o.storeSave(history, file.Save, read); err != nil {
		o.note(err)
		return &SetFile{ModTime: file.ModTime, Trouble: err, retryAt: time.Now().Add(storeAgainAfter)}
	}
	file.reading = history.Reading
	return file
}

func (o *Observer) lastGood(history *Handle[fileHistory]) *SetFile {
	set, err := Reading(o.store, history.Reading)
	if err != nil {
		return &SetFile{}
	}
	return &SetFile{Save: history.Body.Saves[len(history.Body.Saves)-1], Set: set, keys: trackKeys(set), reading: history.Reading}
}

// storeSave keeps a reading with its notes and parameters, a few to a transaction so that no write waits long.
func (o *Observer) storeSave(history *Handle[fileHistory], save Save, read *als.File) (map[live.TrackID]live.Digest, error) {
	draft, err := o.store.encode(read.Set)
	if err != nil {
		return nil, err
	}
	saves := history.Body.Saves
	if history.Reading == draft.id && saves[len(saves)-1].Sum == save.Sum {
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
			return nil, err
		}
	}
	saves = append(slices.DeleteFunc(saves, func(s Save) bool { return s.Sum == save.Sum }), save)
	history.Body.Saves, history.Reading = saves[max(0, len(saves)-savesKept):], draft.id
	return trackKeys(read.Set), o.store.Update(func(tx *Tx) error { return fileHistories.Put(tx, history) })
}

package levels

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/blind"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// takesFolder, in the home, has a folder of takes for each comparison.
const takesFolder = "takes"

// fileFor names the copy of a take, relative to the home. It differs from one recording to the next.
func fileFor(comparisonID string, letter comparison.Letter, recording live.LeaseID) string {
	return takesFolder + "/" + comparisonID + "/" + string(letter) + "-" + strings.TrimPrefix(string(recording), "lease_") + ".wav"
}

// Files are the kept takes of a home.
type Files struct {
	Store *handles.Store
	Home  string
}

// Kept lists the takes. It is a [take.Owner]. Those of a finished comparison are released, and those that a later match has replaced are unwanted.
func (f Files) Kept() ([]take.Kept, error) {
	// The files are listed before the records are read, as a file is made only once a record names it.
	names, err := fs.Glob(os.DirFS(f.Home), takesFolder+"/*/*")
	if err != nil || len(names) == 0 {
		return nil, err
	}
	needs := uses{released: map[string]time.Time{}, known: map[string]bool{}}
	tests, err := blind.Shelf.Open(f.Store)
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		for _, source := range test.Body.Sources {
			needs.add(source.File, time.Time{})
		}
	}
	var files []take.Kept
	for _, name := range names {
		path := filepath.Join(f.Home, filepath.FromSlash(name))
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		known, err := needs.learn(f.Store, filepath.Base(filepath.Dir(path)))
		if err != nil {
			return nil, err
		}
		released, used := needs.released[strings.TrimSuffix(name, take.DraftSuffix)]
		if !used && !known {
			released = info.ModTime() // its comparison may yet be repaired, so it stays while there is room
		}
		files = append(files, take.Kept{Path: path, Bytes: info.Size(), Released: released, Unwanted: !used && known})
	}
	return files, nil
}

// uses says which files the records name.
type uses struct {
	// released holds when each was last given up, or zero while any work goes on with it.
	released map[string]time.Time
	// known says, of the comparisons that have been looked for, whether they were found.
	known map[string]bool
}

func (u uses) add(file string, released time.Time) {
	if earlier, seen := u.released[file]; !seen || released.IsZero() || !earlier.IsZero() && released.After(earlier) {
		u.released[file] = released
	}
}

// learn adds the takes of a comparison and of those that carried it on, and reports whether the store has it.
func (u uses) learn(from handles.Reader, id string) (bool, error) {
	if known, asked := u.known[id]; asked {
		return known, nil
	}
	h, err := comparison.Shelf.Get(from, id)
	if u.known[id] = err == nil; fault.Is(err, fault.NotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	for _, recording := range h.Body.Levels.Recordings() {
		for _, each := range recording.Takes {
			if each.Kept != nil {
				u.add(each.Kept.File, h.Body.FinishedAt)
			} else {
				u.add(fileFor(id, each.Letter, recording.Lease), h.Body.FinishedAt)
			}
		}
	}
	if h.Body.ReplacedBy != "" {
		_, err = u.learn(from, h.Body.ReplacedBy)
	}
	return true, err
}

package levels

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/blind"
)

// pruneTakes removes the copies in a comparison's folder that neither it nor a running blind test has a use for.
func (s Matcher) pruneTakes(id, home string) {
	if err := s.sweepTakes(id, filepath.Join(home, takesFolder, id)); err != nil {
		s.Log.Warn("cannot remove old takes; the next match tries again", "comparison", id, "error", err)
	}
}

func (s Matcher) sweepTakes(id, folder string) error {
	h, err := comparison.Shelf.Get(s.Store, id)
	if err != nil {
		return err
	}
	tests, err := blind.Shelf.Open(s.Store)
	if err != nil {
		return err
	}
	var takes []comparison.Take
	if match := h.Body.Levels.Match; match != nil {
		takes = match.Takes
	}
	if pending := h.Body.Levels.Pending; pending != nil {
		takes = append(takes, pending.Takes...)
	}
	used := map[string]bool{}
	for _, take := range takes {
		if take.Kept != nil {
			used[filepath.Base(take.Kept.File)] = true
		}
	}
	for _, test := range tests {
		for _, source := range test.Body.Sources {
			used[filepath.Base(source.File)] = true
		}
	}
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if !used[entry.Name()] {
			err = errors.Join(err, os.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}

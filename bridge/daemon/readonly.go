package daemon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
)

// ReadOnly says why a daemon could not write to home, or returns nil if it could. It changes nothing.
// A home that does not exist yet is judged by the folder that it would be made in. A full disk is not read-only.
func ReadOnly(home string) *api.Error {
	return readOnly(home, writeRefusal)
}

func readOnly(home string, refusal func(path string) error) *api.Error {
	folder := home
	for {
		if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
			break
		}
		folder = filepath.Dir(folder)
	}
	paths := []string{folder}
	entries, _ := os.ReadDir(home) // a folder that cannot be listed is refused itself
	for _, entry := range entries {
		if slices.Contains([]string{".db", ".log", ".out"}, filepath.Ext(entry.Name())) {
			paths = append(paths, filepath.Join(home, entry.Name()))
		}
	}
	for _, path := range paths {
		if err := refusal(path); err != nil {
			return api.Errorf(api.CodeStorageFailed, "Reprise's home is read-only: %s cannot be written (%w)", path, err).
				WithNext("Make it writable, or set REPRISE_HOME to a folder that you can write to.")
		}
	}
	return nil
}

package capture

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live/fault"
)

// exportsKept is how many of a capture's exports are remembered.
const exportsKept = 8

// Kept lists the captures' copies. It is a [take.Owner].
func (d *Deck) Kept() ([]take.Kept, error) {
	all, err := Shelf.List(d.Store, 0, 0)
	var files []take.Kept
	for _, h := range slices.Backward(all) {
		c, path := &h.Body, d.copyPath(h.ID)
		if c.Evidence == nil || !exists(path) {
			continue
		}
		files = append(files, take.Kept{
			Path: path, Bytes: c.Evidence.Copy.Bytes, Released: c.ReleasedAt, Unwanted: c.Pruned,
			OnlyCopy: func() bool { return !c.existsElsewhere(d.Observer.Follow(c.Set).Path) },
			Forget: func(tx *handles.Tx) error {
				return Shelf.Change(tx, h.ID, func(h *Handle) error {
					h.Body.Pruned = true
					return nil
				})
			},
		})
	}
	return files, err
}

// existsElsewhere reports whether the audio is unchanged where it was exported to, or in the project of its saved Set.
// Live's temporary folder does not count, as Live offers to delete that.
func (c *Capture) existsElsewhere(setPath string) bool {
	if slices.ContainsFunc(c.Exports, c.isCopy) {
		return true
	}
	path := collected(c.Take.Path, setPath)
	return setPath != "" && within(filepath.Dir(setPath), path) && verified(path, c.Evidence.Source)
}

// isCopy reports whether a file is seen to hold just what the kept copy does. A link to the kept copy would go with it.
func (c *Capture) isCopy(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && verified(path, c.Evidence.Copy)
}

func within(folder, path string) bool {
	return strings.HasPrefix(filepath.Clean(path), filepath.Clean(folder)+string(filepath.Separator))
}

// NoteExport records that a file outside the home holds a capture's audio, so that the kept copy may be pruned while it does.
func (d *Deck) NoteExport(id, path string) error {
	h, err := Shelf.Get(d.Store, id)
	switch {
	case err != nil:
		return err
	case !filepath.IsAbs(path) || within(resolved(d.Home), resolved(path)):
		return fault.New(fault.InvalidArgument, "must be absolute, and outside Reprise's home").WithField("path")
	case h.Body.Evidence == nil || !h.Body.isCopy(path):
		return fault.New(fault.InvalidArgument, "is not a file with the audio of this capture").WithField("path")
	}
	return d.change(id, func(c *Capture) {
		others := slices.DeleteFunc(slices.Clone(c.Exports), func(known string) bool { return known == path })
		c.Exports = append([]string{path}, others[:min(len(others), exportsKept-1)]...)
	})
}

// resolved returns a path with its links followed, as far as they can be.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (d *Deck) prune() {
	_, err := d.Storage.Prune()
	d.logFailure("cannot prune kept audio", err)
}

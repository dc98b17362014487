package capture

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/install"
)

// recentCaptures is how many earlier takes are asked which folders Live records into, and whether they can be read.
const recentCaptures = 20

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func recordedFolder(project string) string { return filepath.Join(project, "Samples", "Recorded") }

// collected returns where a take's file is, given that saving a Set moves or copies it into the Set's project.
func collected(path, setPath string) string {
	if saved := filepath.Join(recordedFolder(filepath.Dir(setPath)), live.FileName(path)); setPath != "" && exists(saved) {
		return saved
	}
	return path
}

// couldBe reports whether a file bears the name of the capture's track and the time at which its take began.
func (c *Capture) couldBe(path string) bool { return live.CouldBeTake(path, c.Name, c.StartedAt) }

// namedFile returns the one file with audio in it that could be the take, or nothing if there are none or several.
// Age decides nothing: an armed track holds a newer, empty file for its next take.
func namedFile(c *Capture, folders []string) string {
	var found []string
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // a folder that cannot be listed offers nothing
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); c.couldBe(path) && !empty(path) {
				found = append(found, path)
			}
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// empty reports whether a file is proved to hold no audio.
func empty(path string) bool {
	file, err := audio.Open(path)
	if err != nil {
		return !errors.Is(err, audio.ErrUnreadable)
	}
	defer file.Close()
	return file.Format().Frames == 0
}

// recordingFolders lists where Live may have recorded: the Set's project, Live's default temporary projects,
// and the folders of earlier takes.
func (d *Deck) recordingFolders(setPath string) []string {
	var folders []string
	if setPath != "" {
		folders = append(folders, recordedFolder(filepath.Dir(setPath)))
	}
	for _, project := range install.ThisMachine().TemporaryProjects() {
		folders = append(folders, recordedFolder(project))
	}
	earlier, err := Shelf.List(d.Store, 0, recentCaptures)
	d.logFailure("cannot list captures", err)
	for _, h := range earlier {
		if path := h.Body.Take.Path; path != "" {
			folders = append(folders, filepath.Dir(path))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Forbidden returns the recent captures whose take the system does not let the daemon read.
func Forbidden(store *handles.Store) (found []Capture, _ error) {
	recent, err := Shelf.List(store, 0, recentCaptures)
	for _, h := range recent {
		if c := h.Body; c.unread() && c.Obstacle != nil && c.Obstacle.Reason == take.FileForbidden {
			found = append(found, c)
		}
	}
	return found, err
}

// verified reports whether a file is seen to have the given content.
func verified(path string, want take.Sum) bool {
	return isTrue(holds(path, want, new(int64(readingBudget))))
}

// holds tells whether a file has the given content, or nil if that cannot be seen. Reading it is paid for out of budget.
func holds(path string, want take.Sum, budget *int64) *bool {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && (info.Size() != want.Bytes || !info.Mode().IsRegular()):
		return new(false)
	case err != nil || *budget <= 0:
		return nil
	}
	*budget -= want.Bytes
	found, err := take.SumOf(path)
	if err != nil {
		return nil
	}
	return new(found == want)
}

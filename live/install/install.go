package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/script"
)

// lastInstallFile, in the home, holds the path of the library last installed
// into, so that a diagnosis finds one that was named by hand.
const lastInstallFile = "library.txt"

// Outcome says what Install did.
type Outcome int

// The outcomes of Install.
const (
	Installed Outcome = iota + 1
	Replaced
	// Unchanged means that this very script was there, so a running Live needs no restart.
	Unchanged
	// ReplacedAndKept means that the script that was there was not as Reprise had installed it, so it is now in KeptFolder.
	ReplacedAndKept
)

// KeptFolder is the folder in the home for replaced scripts that were edited, or someone else's.
const KeptFolder = "replaced-scripts"

// Install puts the script into a library, set to report to home, which must exist. An older copy is
// replaced whole. So is an edited one, or any other Remote Script of that name, once it has been copied
// into the home. A folder of that name that is no script is an error.
func Install(library Library, home string) (Outcome, error) {
	dir := library.ScriptDir()
	if err := refusal(dir); err != nil {
		return 0, err
	}
	outcome, err := plan(dir, home)
	if err != nil {
		return 0, err
	}
	if outcome == ReplacedAndKept {
		if err := keep(dir, filepath.Join(home, KeptFolder)); err != nil {
			return 0, fmt.Errorf("keep a copy of %s, which is left alone: %w", dir, err)
		}
	}
	if outcome != Unchanged {
		if err := put(dir, script.Config{Home: home, Digest: sourcesDigest()}); err != nil {
			return 0, fmt.Errorf("install into %s: %w", dir, fault.WithCure(err))
		}
	}
	if err := os.WriteFile(filepath.Join(home, lastInstallFile), []byte(library.Path), 0o600); err != nil {
		return 0, fmt.Errorf("note where the script is: %w", err)
	}
	return outcome, nil
}

func plan(dir, home string) (Outcome, error) {
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return Installed, nil
	} else if err != nil {
		return 0, err
	}
	old := inspect(dir, home)
	if old.current && old.ourHome {
		return Unchanged, nil
	}
	if old.intact {
		return Replaced, nil
	}
	if names, err := contents(os.DirFS(dir)); err == nil && len(names) == 0 {
		return Installed, nil
	}
	if old.ours || old.loadable || isScript(filepath.Join(dir, script.Name)) {
		return ReplacedAndKept, nil
	}
	return 0, fmt.Errorf("%s was not put there by Reprise, so it is left alone; move it away and try again", dir)
}

// keep copies dir into a new folder within parent.
func keep(dir, parent string) error {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	to, err := os.MkdirTemp(parent, time.Now().Format("20060102-150405-"))
	if err != nil {
		return err
	}
	return os.CopyFS(to, os.DirFS(dir))
}

// put builds the script beside dir, on the same volume, and only then moves it into place.
func put(dir string, config script.Config) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(filepath.Dir(dir), ".reprise-install-")
	if err != nil {
		return err
	}
	fresh, old := filepath.Join(stage, "new"), filepath.Join(stage, "old")
	err = script.Write(fresh, config)
	if err == nil {
		err = replace(dir, fresh, old)
	}
	if _, kept := os.Lstat(old); err != nil && kept == nil {
		return fmt.Errorf("%w; the previous script is in %s", err, old)
	}
	return errors.Join(err, os.RemoveAll(stage))
}

// replace moves fresh to dir. Where two folders cannot be swapped in one step,
// what was at dir waits at old, and goes back if the move fails.
func replace(dir, fresh, old string) error {
	if exchange(dir, fresh) == nil {
		return nil
	}
	if err := os.Rename(dir, old); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(fresh, dir)
	} else if err != nil {
		return fmt.Errorf("%w; quit Live and try again", err)
	}
	if err := os.Rename(fresh, dir); err != nil {
		return errors.Join(err, os.Rename(old, dir))
	}
	return nil
}

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/handles"
)

const (
	homeVariable = "REPRISE_HOME"
	fixHome      = "Set " + homeVariable + " to a folder that you can write to."
)

// homePath returns the absolute path of the home folder, which need not exist.
func homePath() (string, error) {
	if home := os.Getenv(homeVariable); home != "" {
		return filepath.Abs(home)
	}
	places, err := defaultHomePlaces()
	if err != nil {
		return "", fmt.Errorf("find a home folder (set %s): %w", homeVariable, err)
	}
	return places.chosen(), nil
}

// homeDir returns the home folder, having made it and closed it to other users.
// A home from a newer Reprise is refused before anything in it is touched.
func homeDir() (string, error) {
	home, err := homePath()
	if err != nil {
		return "", err
	}
	if err := handles.CheckFormat(home); err != nil {
		return "", err
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return "", homeFailure(home, fmt.Errorf("create home folder: %w", err))
	}
	info, err := os.Stat(home)
	if err != nil {
		return "", fmt.Errorf("open home folder: %w", err)
	}
	// Windows has no such bits: there the folder inherits the profile's access list.
	if runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0 {
		return home, nil
	}
	if info.Mode()&fs.ModeSticky != 0 {
		return "", fmt.Errorf("%s is shared by all users; set %s to a folder of its own", home, homeVariable)
	}
	if err := os.Chmod(home, info.Mode().Perm()&0o700); err != nil {
		return "", homeFailure(home, fmt.Errorf("make home folder private: %w", err))
	}
	return home, nil
}

// homeFailure names a read-only home as the cause of a failure, if it is one.
func homeFailure(home string, err error) error {
	if refusal := daemon.ReadOnly(home); refusal != nil {
		return refusal
	}
	return err
}

// writableHome is homeDir for a command that writes there itself.
func writableHome() (string, error) {
	home, err := homeDir()
	if err != nil {
		return "", err
	}
	return home, homeFailure(home, nil)
}

package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	programFolder = "program"
	copyLockFile  = "copy.lock"
	copyLockPoll  = 20 * time.Millisecond
)

// copyIntoHome returns an up-to-date copy of a program. The daemon outlives the agent's app, and Windows
// will not delete a running program, so a daemon run from a bundle's own folder would keep the app from removing it.
func copyIntoHome(ctx context.Context, program string) (string, error) {
	home, err := writableHome()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(home, programFolder)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	// Of two agents that start at once, the second must not move the copy aside as the first is about to run it.
	turn := flock.New(filepath.Join(folder, copyLockFile))
	if _, err := turn.TryLockContext(ctx, copyLockPoll); err != nil {
		return "", err
	}
	defer turn.Close()
	wanted, err := os.ReadFile(program)
	if err != nil {
		return "", err
	}
	copied := filepath.Join(folder, filepath.Base(program))
	if present, err := os.ReadFile(copied); err == nil && bytes.Equal(present, wanted) {
		return copied, nil
	}
	return copied, replaceProgram(copied, program)
}

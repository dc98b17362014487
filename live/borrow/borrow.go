// Package borrow reads files that belong to Live or to its script: Sets, backups, takes and announcements.
//
// On Windows, a file that os.Open has opened cannot be moved, replaced or deleted, so reading it could make a save fail.
// One that is borrowed can.
package borrow

import (
	"io"
	"os"
	"syscall"
)

// Open opens a file for reading. Its error is an [os.PathError].
func Open(path string) (*os.File, error) { return open(path, 0) }

// OpenAtOnce is [Open] that does not wait for a writer, should a pipe have taken the file's place.
func OpenAtOnce(path string) (*os.File, error) { return open(path, syscall.O_NONBLOCK) }

// ReadFile returns all that a file holds.
func ReadFile(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

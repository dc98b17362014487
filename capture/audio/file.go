// Package audio reads, measures and copies WAV, AIFF, FLAC and MP3 files.
//
// A file is only ever read, in blocks: memory does not grow with its length, and a header that
// lies about sizes costs no more than the bytes present. A header that a crash left unfinished is
// recovered and flagged. Loudness and true peak follow ITU-R BS.1770, and loudness range follows
// EBU Tech 3342. No result is NaN or infinite; what cannot be measured is nil.
//
// The package converts no sample rate, and decodes MP3 to 16 bits. Whether bytes beyond a
// stale size are audio is a judgement, so a recovered length is evidence and not proof.
package audio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/reprise-live/reprise/live/borrow"
)

// File is an open audio file. Its methods may be called concurrently.
type File struct {
	layout
	handle *os.File
	opened fs.FileInfo
}

// Open reads the header of the file at path. Its error matches [ErrUnreadable], [ErrUnsupported]
// or [ErrDamaged].
func Open(path string) (*File, error) {
	// Merely opening a device can have effects, so look first.
	if _, err := regular(os.Stat(path)); err != nil {
		return nil, err
	}
	handle, err := borrow.OpenAtOnce(path)
	if err != nil {
		return nil, unreadable(err)
	}
	info, err := regular(handle.Stat())
	if err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	found, err := readLayout(io.NewSectionReader(handle, 0, info.Size()))
	if err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	return &File{layout: found, handle: handle, opened: info}, nil
}

func regular(info fs.FileInfo, err error) (fs.FileInfo, error) {
	switch {
	case err != nil:
		return nil, unreadable(err)
	case info.IsDir():
		return nil, unreadable(fmt.Errorf("a folder is %w", ErrNotRegular))
	case !info.Mode().IsRegular():
		return nil, unreadable(fmt.Errorf("a pipe, socket or device is %w", ErrNotRegular))
	}
	return info, nil
}

// Format describes the audio as it was when the file was opened.
func (f *File) Format() Format { return f.format }

// Changed reports whether the file was written to, replaced or removed since it was opened, going
// by its identity, size and modification time.
func (f *File) Changed() bool {
	if f.handle == nil {
		return false
	}
	now, err := os.Stat(f.handle.Name())
	return err != nil || !os.SameFile(f.opened, now) ||
		now.Size() != f.opened.Size() || !now.ModTime().Equal(f.opened.ModTime())
}

// Close releases the file.
func (f *File) Close() error { return f.handle.Close() }

// readFrames fills raw with stored frames from first on. If the file has shrunk, it returns the
// frames that remain and [ErrShrunk].
func (f *File) readFrames(raw []byte, first int64) ([]byte, error) {
	n, err := f.samples.ReadAt(raw, f.offset+first*int64(f.frameBytes()))
	switch {
	case n == len(raw):
		return raw, nil
	case errors.Is(err, io.EOF):
		return raw[:n-n%f.frameBytes()], ErrShrunk
	case errors.Is(err, ErrDamaged):
		return nil, err
	}
	return nil, unreadable(err)
}

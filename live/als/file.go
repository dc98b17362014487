package als

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/borrow"
	"github.com/reprise-live/reprise/live/fault"
)

// File is the reading of one saved Set. It serves as the contents of that reading for live/diff.
type File struct {
	// Set has every track in full. Its ids are made of the file's numbers, and mean nothing to Live. A clip has none.
	Set *live.Set
	// Sum is the SHA-256 of the file's bytes, in hex. A backup has the sum of the file that it was.
	Sum string

	notes      map[live.Digest][]live.Note
	parameters map[live.Digest][]live.Parameter
}

// ReadFile reads a saved Set. The reading has the file's path and the time at which it was written.
func ReadFile(path string) (*File, error) {
	packed, info, failure := load(path)
	var file *File
	if failure == nil {
		file, failure = decode(packed)
	}
	if failure != nil {
		failure.Path = path
		return nil, failure
	}
	file.Set.Song.Path, file.Set.At = path, info.ModTime().UTC()
	return file, nil
}

// Read reads the bytes of a saved Set.
func Read(packed []byte) (*File, error) {
	file, failure := decode(packed)
	if failure != nil {
		return nil, failure
	}
	return file, nil
}

func decode(packed []byte) (*File, *Error) {
	text, failure := unpack(packed)
	if failure != nil {
		return nil, failure
	}
	file, failure := readSet(text)
	if failure != nil {
		return nil, failure
	}
	file.Sum = SumOf(packed)
	return file, nil
}

// SumOf returns the [File.Sum] of a file's bytes, without reading them as a Set.
func SumOf(packed []byte) string { return fmt.Sprintf("%x", sha256.Sum256(packed)) }

// load returns a file's bytes. It has closed the file again before any of them is looked at.
func load(path string) ([]byte, fs.FileInfo, *Error) {
	file, err := borrow.Open(path)
	if err != nil {
		return nil, nil, notOpened(path, err)
	}
	defer file.Close()
	before, err := file.Stat()
	switch {
	case err != nil:
		return nil, nil, notOpened(path, err)
	case before.IsDir():
		return nil, nil, refuse(NotASet, "is a folder; a Set is the .als file inside its project's folder")
	case before.Size() > MaxSize:
		return nil, nil, tooLarge()
	}
	packed, err := readSized(io.LimitReader(file, MaxSize+1), int(before.Size()))
	if err != nil {
		return nil, nil, notOpened(path, err)
	}
	if after, err := file.Stat(); err == nil && before.Mode().IsRegular() && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return nil, nil, refuse(Saving, "is being saved just now; try again in a moment")
	}
	return packed, before, nil
}

func notOpened(path string, err error) *Error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if fault.Forbidden(err) {
		return refuse(Forbidden, "cannot be read: %v", fault.WithCure(err))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return refuse(Unreadable, "cannot be read: %v", err)
	}
	// Live moves the old file to Backup, writes the new one under such a name, and then renames it.
	beside, _ := os.ReadDir(filepath.Dir(path))
	if slices.ContainsFunc(beside, func(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), "AbletonTmp-") }) {
		return refuse(Saving, "is not there, and Live is in the middle of a save in that folder; try again in a moment")
	}
	return refuse(Missing, "does not exist")
}

// Notes returns the notes of one of the file's MIDI clips.
func (f *File) Notes(clip *live.Clip) ([]live.Note, error) { return held(f.notes, clip.NotesKey) }

// Parameters returns the parameters of one of the file's devices, under the file's own names and in its units.
func (f *File) Parameters(device *live.Device) ([]live.Parameter, error) {
	return held(f.parameters, device.ParametersKey)
}

func held[T any](all map[live.Digest][]T, key live.Digest) ([]T, error) {
	found, ok := all[key]
	if !ok {
		return nil, fmt.Errorf("the file holds nothing under the key %q", key)
	}
	return found, nil
}

// Blobs returns the notes and parameters as the script would send them, by key, for storing with the reading.
func (f *File) Blobs() map[live.Digest]json.RawMessage {
	blobs := make(map[live.Digest]json.RawMessage, len(f.notes)+len(f.parameters))
	for key, notes := range f.notes {
		blobs[key] = live.EncodeNotes(notes)
	}
	for key, parameters := range f.parameters {
		blobs[key] = live.EncodeParameters(parameters)
	}
	return blobs
}

package recovery

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/reprise-live/reprise/live/fault"
)

const (
	exportsFolder = "exports"
	// longestStem keeps a file's name, in any script, within what every system allows.
	longestStem = 48
)

// WriteExport puts a clip's file in the home under a name that no other has.
func WriteExport(home string, found ClipReading, file []byte) (string, error) {
	folder, err := filepath.Abs(filepath.Join(home, exportsFolder))
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	// The time keeps the name clear of those that Windows reserves.
	stem := fileStem(found.Track.Name+" "+found.Clip.Name) + " " + found.At.Local().Format("2006-01-02 150405")
	for n, suffix := 2, ""; err == nil; n, suffix = n+1, fmt.Sprintf(" (%d)", n) {
		path := filepath.Join(folder, stem+suffix+".mid")
		if err = CreateFile(path, file); err == nil {
			return path, nil
		} else if errors.Is(err, fs.ErrExist) {
			err = nil
		}
	}
	return "", fault.New(fault.StorageFailed, "cannot write to Reprise's home: %v; give a path elsewhere", err)
}

// fileStem keeps only letters, digits and single spaces of a name.
func fileStem(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	stem := []rune(strings.Join(words, " "))
	return cmp.Or(strings.TrimSpace(string(stem[:min(len(stem), longestStem)])), "Clip")
}

// CreateFile writes a new file whole, or leaves none. It follows no link and replaces nothing.
func CreateFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

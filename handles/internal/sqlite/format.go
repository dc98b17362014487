package sqlite

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"

	"github.com/reprise-live/reprise/live/fault"
)

const (
	sqliteMagic       = "SQLite format 3\x00"
	userVersionOffset = 60
	// writeVersionOffset is where a value above 2 makes SQLite refuse every change, and call nothing corrupt.
	writeVersionOffset = 18
	// absurdFormat is where a format number is taken for damage rather than for a later version.
	absurdFormat = 1 << 24
)

// readHeader returns the start of the database file, without SQLite, which would make side files.
// Closing a file drops this process's locks on it, so no DB may be open.
func readHeader(home string) ([]byte, error) {
	file, err := os.Open(filepath.Join(home, databaseFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, userVersionOffset+4))
}

func isDatabase(header []byte) bool {
	return len(header) > userVersionOffset+3 && bytes.HasPrefix(header, []byte(sqliteMagic))
}

// CheckFormat refuses a home that a newer Reprise has written. It changes nothing.
func CheckFormat(home string, schema *Schema) error {
	stamped, _ := readStamp(home)
	format := stamped.Format
	if header, err := readHeader(home); err == nil && isDatabase(header) {
		if version := binary.BigEndian.Uint32(header[userVersionOffset:]); version < absurdFormat {
			format = max(format, int(version))
		}
	}
	return schema.checkFormat(format)
}

func (schema *Schema) checkFormat(format int) error {
	if format <= schema.format() {
		return nil
	}
	return newerError{fault.New(fault.StorageFailed, "this home was written by a newer Reprise (format %d; this one reads up to %d) "+
		"and has been left untouched; upgrade Reprise", format, schema.format()).
		WithNext("Upgrade Reprise, or set REPRISE_HOME to another folder.")}
}

// newerError is the one trouble with which a home does not open at all.
type newerError struct{ fault *fault.Error }

func (e newerError) Error() string { return e.fault.Message }
func (e newerError) Unwrap() error { return e.fault }

package handles

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reprise-live/reprise/live/fault"
)

const (
	stampFile = "format.json"
	// stampBytes never changes and is within one sector, so the stamp is rewritten whole and needs no new room.
	stampBytes = 256
	// absurdFormat is where a format number is taken for damage rather than for a later version.
	absurdFormat = 1 << 24
)

// commitsSetting is the database's own copy of the stamp's count.
var commitsSetting = DeclaredSetting[int64]("commits")

// stamp is what a home says of its database, outside it. SQLite takes an empty file for a
// new database and silently drops a damaged end of its log; only the stamp can tell.
type stamp struct {
	Format int `json:"format"`
	// Commits counts the transactions that changed handles or the journal. It is written after each, so it is never ahead.
	Commits int64 `json:"commits"`
	// Damage says what was wrong with the database that is now called KeptAs. Repair clears both.
	Damage string `json:"damage,omitempty"`
	KeptAs string `json:"keptAs,omitempty"`
}

// readStamp also reports whether the home has been used. A stamp that cannot be read still proves that.
func readStamp(home string) (s stamp, used bool) {
	text, err := os.ReadFile(filepath.Join(home, stampFile))
	if json.Unmarshal(text, &s) != nil || s.KeptAs != "" && !filepath.IsLocal(s.KeptAs) {
		s = stamp{Format: s.Format}
	}
	return s, !errors.Is(err, fs.ErrNotExist)
}

func (s stamp) write(home string) error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(home, stampFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	text = append(text, bytes.Repeat([]byte(" "), max(0, stampBytes-1-len(text)))...)
	_, err = file.Write(append(text, '\n'))
	return errors.Join(err, file.Close())
}

const (
	sqliteMagic       = "SQLite format 3\x00"
	userVersionOffset = 60
)

// readHeader returns the start of the database file, without SQLite, which would make side files.
// Closing a file drops this process's locks on it, so no Store may be open.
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
func CheckFormat(home string) error {
	stamped, _ := readStamp(home)
	format := stamped.Format
	if header, err := readHeader(home); err == nil && isDatabase(header) {
		if version := binary.BigEndian.Uint32(header[userVersionOffset:]); version < absurdFormat {
			format = max(format, int(version))
		}
	}
	return checkFormat(format)
}

func checkFormat(format int) error {
	if format <= len(migrations) {
		return nil
	}
	return newerError{fault.New(fault.StorageFailed, "this home was written by a newer Reprise (format %d; this one reads up to %d) "+
		"and has been left untouched; upgrade Reprise", format, len(migrations)).
		WithNext("Upgrade Reprise, or set REPRISE_HOME to another folder.")}
}

// newerError is the one trouble with which a home does not open at all.
type newerError struct{ fault *fault.Error }

func (e newerError) Error() string { return e.fault.Message }
func (e newerError) Unwrap() error { return e.fault }

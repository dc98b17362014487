package handles

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	stampFile = "format.json"
	// stampBytes never changes and is within one sector, so the stamp is rewritten whole and needs no new room.
	stampBytes = 256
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

func openStamp(home string) (*os.File, error) {
	return os.OpenFile(filepath.Join(home, stampFile), os.O_WRONLY|os.O_CREATE, 0o600)
}

func (s stamp) write(home string) error {
	file, err := openStamp(home)
	if err != nil {
		return err
	}
	return errors.Join(s.writeTo(file), file.Close())
}

func (s stamp) writeTo(file *os.File) error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	text = append(text, bytes.Repeat([]byte(" "), max(0, stampBytes-1-len(text)))...)
	_, err = file.WriteAt(append(text, '\n'), 0)
	return err
}

// writeStamp keeps the file open, as a switch waits for it twice. The caller holds s.writing.
func (s *Store) writeStamp() error {
	if err := s.holdStamp(); err != nil {
		return err
	}
	return s.stamp.writeTo(s.stampOut)
}

func (s *Store) holdStamp() (err error) {
	if s.stampOut == nil {
		s.stampOut, err = openStamp(s.home)
	}
	return err
}

// atHome reports whether the home still has the stamp that the store holds open. If not, it may be another daemon's by now.
func (s *Store) atHome() bool {
	held, err := s.stampOut.Stat()
	named, failure := os.Stat(filepath.Join(s.home, stampFile))
	return err == nil && failure == nil && os.SameFile(held, named)
}

func (s *Store) closeStamp() {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.stampOut != nil {
		_ = s.stampOut.Close() // a stamp that lags only proves less
		s.stampOut = nil
	}
}

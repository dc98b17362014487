package sqlite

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
	// commitsSetting is the database's own copy of the stamp's count.
	commitsSetting = "commits"
)

// stamp is what a home says of its database, outside it. SQLite takes an empty file for a
// new database and silently drops a damaged end of its log; only the stamp can tell.
type stamp struct {
	Format int `json:"format"`
	// Commits counts the acknowledged transactions. It is written after each, so it is never ahead.
	Commits int64 `json:"commits"`
	// Opening is a random name for the last opening of the home.
	Opening string `json:"opening,omitempty"`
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

// write leaves the file closed, as Windows lets nobody move or delete a home that has an open one.
func (s stamp) write(home string) error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	text = append(text, bytes.Repeat([]byte(" "), max(0, stampBytes-1-len(text)))...)
	file, err := os.OpenFile(filepath.Join(home, stampFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(append(text, '\n'), 0)
	return errors.Join(err, file.Close())
}

// atHome reports whether the home's stamp is still this opening's. If not, the home may be another daemon's by now.
func (s *DB) atHome() bool {
	found, _ := readStamp(s.home)
	return found.Opening == s.stamp.Opening
}

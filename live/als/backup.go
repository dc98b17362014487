package als

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Backup is an earlier save of a Set, byte for byte.
type Backup struct {
	Path string
	// ReplacedAt is when the save after it was made, by the clock of the computer that made it.
	ReplacedAt time.Time
}

var backupName = regexp.MustCompile(`(?is)^(.*) \[(\d{4}-\d\d-\d\d \d{6})\]\.als$`)

// Backups lists what Live has kept in the Backup folder beside a Set, oldest first. It is empty if there is none to be read.
func Backups(path string) []Backup {
	folder := filepath.Join(filepath.Dir(path), "Backup")
	name := norm.NFC.String(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	entries, _ := os.ReadDir(folder)
	var backups []Backup
	for _, entry := range entries {
		parts := backupName.FindStringSubmatch(entry.Name())
		if parts == nil || entry.IsDir() || !strings.EqualFold(norm.NFC.String(parts[1]), name) {
			continue
		}
		if at, err := time.ParseInLocation("2006-01-02 150405", parts[2], time.Local); err == nil {
			backups = append(backups, Backup{filepath.Join(folder, entry.Name()), at})
		}
	}
	slices.SortStableFunc(backups, func(a, b Backup) int { return a.ReplacedAt.Compare(b.ReplacedAt) })
	return backups
}

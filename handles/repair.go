package handles

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/reprise-live/reprise/live"
)

// repairFolder is where a repair works, so that one that is cut short changes nothing.
const repairFolder = "repair.tmp"

// Salvage is what a repair found and saved.
type Salvage struct {
	// Damage is empty if the database was sound, and so was left alone.
	Damage string
	// KeptAs are the damaged databases in the home, each with its side files.
	KeptAs              []string
	Handles, Operations int
}

// Repair checks a home's whole database and, if it is damaged, starts a new one with every record that
// can still be read. It deletes and overwrites nothing. The caller must own the home, and have no Store open.
func Repair(home string) (Salvage, error) {
	if err := checkWhole(home); err != nil {
		return Salvage{}, err
	}
	stamped, _ := readStamp(home)
	if stamped.Damage == "" {
		return Salvage{}, nil
	}
	// A database that is in place by now is a backup that was put there, or the work of a repair that was cut short.
	if err := moveAside(home, asideName(home)); err != nil {
		return Salvage{}, err
	}
	saved := Salvage{Damage: stamped.Damage}
	var err error
	if saved.KeptAs, err = keptSince(home, stamped.KeptAs); err != nil {
		return Salvage{}, err
	}
	work := filepath.Join(home, repairFolder)
	defer os.RemoveAll(work)
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o700)); err != nil {
		return Salvage{}, fmt.Errorf("prepare repair: %w", err)
	}
	if err := rebuild(home, work, stamped.Commits, &saved); err != nil {
		return Salvage{}, fmt.Errorf("rebuild the database: %w", err)
	}
	if err := os.Rename(filepath.Join(work, databaseFile), filepath.Join(home, databaseFile)); err != nil {
		return Salvage{}, fmt.Errorf("put the new database in place: %w", err)
	}
	return saved, stamp{Format: len(migrations)}.write(home)
}

// keptSince lists the database that was kept under a name and those kept after it, oldest first.
func keptSince(home, first string) ([]string, error) {
	entries, err := os.ReadDir(home)
	var names []string
	for _, entry := range entries {
		if kept, _ := filepath.Match(asidePrefix+"*.db", entry.Name()); kept && entry.Name() >= first {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// checkWhole reads every page and record. Damage is kept aside and stamped, as when a daemon meets it.
func checkWhole(home string) error {
	screen(home, math.MaxInt64, checkReadings)
	// Opening meets what a reader cannot: a disk that takes no change, or the damage in a database of an older format.
	s, err := Open(home, func(string, string) {})
	if err != nil {
		return err
	}
	err = cmp.Or(s.Outage(), s.checkInUse(context.Background()))
	closing := s.Close()
	if stamped, _ := readStamp(home); stamped.Damage != "" {
		return nil
	}
	return errors.Join(err, closing)
}

func rebuild(home, work string, commits int64, saved *Salvage) (err error) {
	s, err := Open(work, func(string, string) {})
	if err != nil {
		return err
	}
	defer func() {
		// Only the main file is taken, so nothing may be left in the log.
		if err = errors.Join(err, s.Close()); err == nil && exists(filepath.Join(work, databaseFile+"-wal")) {
			err = errors.New("the disk has no room for it")
		}
	}()
	for i, name := range saved.KeptAs {
		if err := s.salvage(filepath.Join(home, name), filepath.Join(work, fmt.Sprintf("copy%d.db", i))); err != nil {
			return err
		}
	}
	if err := s.Update(func(tx *Tx) error {
		return tx.upgrade(func(table string, seq int64) error { return tx.exec(`DELETE FROM `+table+` WHERE seq = ?`, seq) })
	}); err != nil {
		return err
	}
	if err := s.Update(func(tx *Tx) error { return errors.Join(tx.doubtUnfinished(), tx.dropAgain()) }); err != nil {
		return err
	}
	return s.Update(func(tx *Tx) error {
		// A position that a checkpoint remembers must not be given to a new operation, and none exceeds the count of commits.
		// That must hold for the next repair too, even if this one found no count, or a backup that is ahead of it.
		position, err := JournalPosition(tx)
		if err != nil {
			return err
		}
		commits = max(commits, position)
		if err := tx.exec(`DELETE FROM sqlite_sequence WHERE name = 'operations';
			INSERT INTO sqlite_sequence VALUES ('operations', ?)`, commits); err != nil {
			return err
		}
		if _, err := collect(tx, func(rows *sql.Rows) (any, error) { return nil, rows.Scan(&saved.Handles, &saved.Operations) },
			`SELECT (SELECT count(*) FROM handles), (SELECT count(*) FROM operations)`); err != nil {
			return err
		}
		return errors.Join(tx.PutSetting(commitsSetting, commits), tx.dropMisfits(), tx.dropIncomplete())
	})
}

// doubtUnfinished allows for each operation having gone on after the record that was saved of it.
// The script can still prove the write that was in flight, but nothing names a later one.
func (tx *Tx) doubtUnfinished() error {
	running, err := Operations(tx, Query{Outcome: live.Running})
	if err != nil {
		return err
	}
	for _, o := range running {
		if o.Stopped {
			continue
		}
		for i, step := range o.Steps {
			if step.State == NotStarted {
				o.Steps[i].State, o.Salvaged = StepUnknown, true
			}
		}
		if err := tx.PutOperation(o); err != nil {
			return err
		}
	}
	return nil
}

// dropAgain forgets the handles that an earlier copy still had, and whose first write is known never to have run.
func (tx *Tx) dropAgain() error {
	refused, err := Operations(tx, Query{Outcome: live.NotExecuted})
	for _, o := range refused {
		if err == nil && o.Dropped() {
			err = tx.Drop(o.Kind, o.Handle)
		}
	}
	return err
}

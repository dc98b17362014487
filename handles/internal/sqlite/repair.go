package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
)

// repairFolder is where a repair works, so that one that is cut short changes nothing.
const repairFolder = "repair.tmp"

// Salvage is what a repair found.
type Salvage struct {
	// Damage is empty if the database was sound, and so was left alone.
	Damage string
	// KeptAs are the damaged databases in the home, each with its side files.
	KeptAs []string
}

// Repair checks a home's whole database and, if it is damaged, starts a new one with every record that
// can still be read. It deletes and overwrites nothing. The caller must own the home, and have no DB open.
func Repair(home string, schema *Schema) (Salvage, error) {
	if err := schema.checkWhole(home); err != nil {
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
	if err := schema.rebuild(home, work, stamped.Commits, saved.KeptAs); err != nil {
		return Salvage{}, fmt.Errorf("rebuild the database: %w", err)
	}
	if err := os.Rename(filepath.Join(work, databaseFile), filepath.Join(home, databaseFile)); err != nil {
		return Salvage{}, fmt.Errorf("put the new database in place: %w", err)
	}
	return saved, stamp{Format: schema.format()}.write(home)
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
func (schema *Schema) checkWhole(home string) error {
	schema.screen(home, math.MaxInt64, schema.checkAll)
	// Opening meets what a reader cannot: a disk that takes no change, or the damage in a database of an older format.
	s, err := Open(home, schema, func() {})
	if err != nil {
		return err
	}
	err = cmp.Or(s.Outage(), s.CheckInUse(context.Background()))
	closing := s.Close()
	if stamped, _ := readStamp(home); stamped.Damage != "" {
		return nil
	}
	return errors.Join(err, closing)
}

func (schema *Schema) rebuild(home, work string, commits int64, kept []string) (err error) {
	s, err := Open(work, schema, func() {})
	if err != nil {
		return err
	}
	defer func() {
		// Only the main file is taken, so nothing may be left in the log.
		if err = errors.Join(err, s.Close()); err == nil && exists(filepath.Join(work, databaseFile+"-wal")) {
			err = errors.New("the disk has no room for it")
		}
	}()
	for i, name := range kept {
		if err := s.salvage(filepath.Join(home, name), filepath.Join(work, fmt.Sprintf("copy%d.db", i))); err != nil {
			return err
		}
	}
	return s.Update(func(tx *Tx) error {
		if err := schema.Mend(tx, &commits); err != nil {
			return err
		}
		return tx.PutSetting(commitsSetting, commits)
	})
}

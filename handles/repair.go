package handles

import (
	"database/sql"
	"errors"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
	"github.com/reprise-live/reprise/live"
)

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
func Repair(home string) (saved Salvage, err error) {
	s := new(Store)
	schema := s.schema()
	schema.Mend = func(inner *sqlite.Tx, commits *int64) error { return (&Tx{tx: inner, store: s}).mend(commits, &saved) }
	found, err := sqlite.Repair(home, schema)
	if err != nil {
		return Salvage{}, err
	}
	saved.Damage, saved.KeptAs = found.Damage, found.KeptAs
	return saved, nil
}

// mend makes the records that a repair has copied consistent, and counts them.
func (tx *Tx) mend(commits *int64, saved *Salvage) error {
	drop := func(table string, seq int64) error { return tx.exec(`DELETE FROM `+table+` WHERE seq = ?`, seq) }
	for _, step := range []func() error{
		tx.dropUnreadableBlobs, tx.dropIncomplete, func() error { return tx.upgrade(drop) }, tx.doubtUnfinished, tx.dropNeverMade,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	// A position that a checkpoint remembers must not be given to a new operation, and none exceeds the count of commits.
	// That must hold for the next repair too, even if this one found no count, or a backup that is ahead of it.
	position, err := JournalPosition(tx)
	if err != nil {
		return err
	}
	*commits = max(*commits, position)
	if err := tx.exec(`DELETE FROM sqlite_sequence WHERE name = 'operations';
		INSERT INTO sqlite_sequence VALUES ('operations', ?)`, *commits); err != nil {
		return err
	}
	_, err = collect(tx, func(rows *sql.Rows) (any, error) {
		var kind string
		var count int
		err := rows.Scan(&kind, &count)
		if !kinds[kind].private {
			saved.Handles += count
		}
		return nil, err
	}, `SELECT kind, count(*) FROM handles GROUP BY kind`)
	if err == nil {
		saved.Operations, err = CountOperations(tx, Query{})
	}
	return err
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

// dropNeverMade forgets the handles that an earlier copy still had, and whose first write is known never to have run.
func (tx *Tx) dropNeverMade() error {
	refused, err := Operations(tx, Query{Outcome: live.NotExecuted})
	for _, o := range refused {
		if err == nil && o.Dropped() {
			err = tx.Drop(o.Kind, o.Handle)
		}
	}
	return err
}

// dropUnreadableBlobs forgets the blobs that a call would take for damage.
func (tx *Tx) dropUnreadableBlobs() error {
	keys, err := unreadableBlobs(tx)
	for _, key := range keys {
		err = errors.Join(err, tx.exec(`DELETE FROM blobs WHERE key = ?`, string(key)))
	}
	return err
}

// dropIncomplete forgets the readings and last readings of which a part was lost.
func (tx *Tx) dropIncomplete() error {
	keys, err := collect(tx, column[live.Digest], `SELECT key FROM blobs`)
	if err != nil {
		return err
	}
	stored := make(map[live.Digest]bool, len(keys))
	for _, key := range keys {
		stored[key] = true
	}
	lacking := func(m blobSet) bool {
		for key := range m {
			if !stored[key] {
				return true
			}
		}
		return false
	}
	observations, err := collect(tx, column[live.Digest], `SELECT DISTINCT observation FROM handles WHERE observation != ''`)
	for _, id := range observations {
		needed := blobSet{}
		if err = errors.Join(err, needed.follow(tx, id)); lacking(needed) {
			err = errors.Join(err, tx.exec(`UPDATE handles SET observation = '' WHERE observation = ?`, string(id)))
		}
	}
	return errors.Join(err, eachLastTrack(tx, func(row int64, track *live.Track) error {
		needed := blobSet{}
		if needed.add(track.BlobKeys()); lacking(needed) {
			return tx.exec(`DELETE FROM last_readings WHERE rowid = ?`, row)
		}
		return nil
	}))
}

package handles

import "github.com/reprise-live/reprise/handles/internal/sqlite"

// migrations[n] takes a home from format n to n+1. A released one is never edited: add another.
var migrations = []string{`
CREATE TABLE settings (key TEXT PRIMARY KEY, body BLOB NOT NULL) STRICT;

CREATE TABLE handles (
	seq INTEGER PRIMARY KEY AUTOINCREMENT,
	id TEXT NOT NULL UNIQUE,
	kind TEXT NOT NULL,
	open INTEGER NOT NULL,
	observation TEXT NOT NULL,
	created_at INTEGER NOT NULL,
	body BLOB NOT NULL
) STRICT;
CREATE INDEX handles_by_kind ON handles (kind, seq);
CREATE INDEX handles_open ON handles (kind, seq) WHERE open;

CREATE TABLE operations (
	seq INTEGER PRIMARY KEY AUTOINCREMENT,
	id TEXT NOT NULL UNIQUE,
	token TEXT UNIQUE,
	name TEXT NOT NULL,
	handle TEXT NOT NULL,
	outcome TEXT NOT NULL,
	pending INTEGER NOT NULL,
	unsettled INTEGER NOT NULL,
	started_at INTEGER NOT NULL,
	body BLOB NOT NULL
) STRICT;
CREATE INDEX operations_pending ON operations (seq) WHERE pending;
CREATE INDEX operations_unsettled ON operations (seq) WHERE unsettled;
CREATE INDEX operations_by_outcome ON operations (outcome, seq);
CREATE INDEX operations_by_handle ON operations (handle, seq);

-- Notes, parameters, tracks and whole observations, each under its digest.
CREATE TABLE blobs (key TEXT PRIMARY KEY, stored_at INTEGER NOT NULL, body BLOB NOT NULL) STRICT;

-- The last reading of an epoch's outline, of its clips' places, and of each of its tracks.
CREATE TABLE sightings (
	epoch TEXT NOT NULL,
	subject TEXT NOT NULL,
	seen_at INTEGER NOT NULL,
	body BLOB NOT NULL,
	PRIMARY KEY (epoch, subject)
) STRICT;
CREATE INDEX sightings_by_time ON sightings (subject, seen_at);

CREATE TABLE moves (
	epoch TEXT NOT NULL,
	moved_at INTEGER NOT NULL,
	tag TEXT NOT NULL,
	from_path TEXT NOT NULL,
	to_path TEXT NOT NULL,
	PRIMARY KEY (epoch, moved_at)
) STRICT;
`, `
ALTER TABLE sightings RENAME TO last_readings;

ALTER TABLE handles ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
CREATE INDEX handles_to_upgrade ON handles (seq) WHERE format < 2;

ALTER TABLE operations ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
ALTER TABLE operations ADD COLUMN epoch TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD COLUMN leased INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD COLUMN acted_until INTEGER;
ALTER TABLE operations ADD COLUMN footprint TEXT;
ALTER TABLE operations ADD COLUMN run_from INTEGER;
CREATE INDEX operations_lasting ON operations (acted_until) WHERE acted_until IS NOT NULL;
ALTER TABLE operations ADD COLUMN worth_saving INTEGER NOT NULL DEFAULT 0;
CREATE INDEX operations_worth_saving ON operations (epoch, seq) WHERE worth_saving;
CREATE INDEX operations_to_upgrade ON operations (seq) WHERE format < 2;
CREATE INDEX operations_by_epoch ON operations (epoch, seq);
CREATE INDEX operations_by_name ON operations (name, seq);
CREATE INDEX operations_by_time ON operations (started_at);
CREATE INDEX operations_leased ON operations (seq) WHERE leased;
`}

// schema describes the store's database.
func (s *Store) schema() *sqlite.Schema {
	return &sqlite.Schema{
		Migrations: migrations,
		Upgrade: func(inner *sqlite.Tx) error {
			return (&Tx{tx: inner, store: s}).upgrade(func(string, int64) error { return sqlite.ErrUnreadable })
		},
		CheckRecords: func(from sqlite.Reader) error { return checkRecords(checked{from}) },
		CheckAll:     func(from sqlite.Reader) error { return checkReadings(checked{from}) },
		Tables:       []string{"handles", "operations", "settings", "moves", "blobs", "last_readings"},
		FormerNames:  map[string]string{"last_readings": "sightings"},
		Readable:     readable,
	}
}

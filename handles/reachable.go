package handles

import (
	"bytes"
	"database/sql"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// blobSet is a set of blobs that something refers to.
type blobSet map[live.Digest]bool

func (m blobSet) add(keys []live.Digest) {
	for _, key := range keys {
		m[key] = true
	}
}

// follow adds a key and, if it is that of a reading or a track, all that this refers to.
func (m blobSet) follow(from Reader, key live.Digest) error {
	if key == "" || m[key] {
		return nil
	}
	m[key] = true
	body, err := blob(from, key)
	if fault.Is(err, fault.NotFound) || err == nil && !bytes.HasPrefix(body, []byte("{")) {
		return nil
	} else if err != nil {
		return err
	}
	var either struct {
		live.Track
		Tracks []live.Digest `json:"tracks"`
	}
	if err := sqlite.Decode(body, &either); err != nil {
		return failed(from, err)
	}
	m.add(either.BlobKeys())
	for _, track := range append(either.Tracks, either.Saved.Key) {
		if err := m.follow(from, track); err != nil {
			return err
		}
	}
	return nil
}

// row is a stored record, with a number by which it can be found again.
type row struct {
	id   int64
	key  string
	body []byte
}

// eachRow visits what a query gives after ? in the order of its first column, a few rows to a query so that the log can be emptied meanwhile.
func eachRow(from Reader, query string, visit func([]row) error, args ...any) error {
	for after := int64(0); ; {
		some, err := collect(from, func(rows *sql.Rows) (r row, err error) {
			err = rows.Scan(&r.id, &r.key, &r.body)
			return r, err
		}, query+` ORDER BY 1 LIMIT ?`, append(append([]any{after}, args...), rowsAtOnce)...)
		if err != nil || len(some) == 0 {
			return err
		}
		if err := visit(some); err != nil {
			return err
		}
		after = some[len(some)-1].id
	}
}

func eachLastTrack(from Reader, visit func(row int64, track *live.Track) error) error {
	return eachRow(from, `SELECT rowid, subject, body FROM last_readings WHERE rowid > ? AND subject NOT IN (?, ?)`, func(some []row) error {
		for _, each := range some {
			var track live.Track
			if err := decodeLast(each.body, &track); err != nil {
				return failed(from, err)
			}
			if err := visit(each.id, &track); err != nil {
				return err
			}
		}
		return nil
	}, outlineSubject, partsSubject)
}

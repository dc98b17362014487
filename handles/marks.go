package handles

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"math"
	"regexp"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// checkpointKind is the kind of handle that needs every operation after its body's position, while it is open.
const checkpointKind = "checkpoint"

// marks is a set of blobs that something refers to.
type marks map[live.Digest]bool

func (m marks) add(keys []live.Digest) {
	for _, key := range keys {
		m[key] = true
	}
}

// follow marks a key and, if it is that of an observation or a track, all that this refers to.
func (m marks) follow(from Reader, key live.Digest) error {
	if m[key] {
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
	if err := json.Unmarshal(body, &either); err != nil {
		return from.failed(err)
	}
	m.add(either.BlobKeys())
	for _, track := range either.Tracks {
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

func eachSighting(from Reader, visit func(row int64, track *live.Track) error) error {
	return eachRow(from, `SELECT rowid, subject, body FROM sightings WHERE rowid > ? AND subject NOT IN (?, ?)`, func(some []row) error {
		for _, each := range some {
			var track live.Track
			if err := json.Unmarshal(each.body, &track); err != nil {
				return from.failed(err)
			}
			if err := visit(each.id, &track); err != nil {
				return err
			}
		}
		return nil
	}, outlineSubject, partsSubject)
}

var (
	// A handle's body belongs to another package, so whatever in it looks like a name counts as a reference.
	namePattern = regexp.MustCompile(`[0-9a-f]{12,}`)
	// digestLength is that of a blob's key. The random part of an id, and an epoch, are shorter.
	digestLength = len(digestOf(nil))
)

// references is what handles refer to.
type references struct {
	// named holds the epochs, and the random parts of the ids, in open handles.
	named map[string]bool
	blobs marks
	// since and position are the time and the place in the journal of the oldest open checkpoint.
	since    time.Time
	position int64
}

func newReferences() references {
	return references{named: map[string]bool{}, blobs: marks{}, position: math.MaxInt64}
}

// names reports whether an open handle has this id or epoch, or mentions it.
func (r *references) names(id string) bool {
	for _, name := range namePattern.FindAllString(id, -1) {
		if r.named[name] {
			return true
		}
	}
	return r.named[id]
}

// add takes in the references of one handle, which may have been dropped.
func (r *references) add(from Reader, id string) error {
	kinds, err := collect(from, column[string], `SELECT kind FROM handles WHERE id = ?`, id)
	if err != nil || len(kinds) == 0 {
		return err
	}
	h, err := Shelf[json.RawMessage]{Kind: kinds[0]}.Get(from, id)
	if fault.Is(err, fault.NotFound) {
		return nil
	} else if err != nil {
		return err
	}
	if h.Open && kinds[0] == checkpointKind {
		var checkpoint struct{ Position int64 }
		if err := decode(h.Body, &checkpoint); err != nil {
			return from.failed(err)
		}
		if r.position = min(r.position, checkpoint.Position); r.since.IsZero() || h.CreatedAt.Before(r.since) {
			r.since = h.CreatedAt
		}
	}
	if h.Open {
		r.named[h.ID] = true
	}
	for _, name := range namePattern.FindAllString(string(h.Observation)+" "+string(h.Body), -1) {
		if len(name) == digestLength {
			if err := r.blobs.follow(from, live.Digest(name)); err != nil {
				return err
			}
		} else if h.Open {
			r.named[name] = true
		}
	}
	return nil
}

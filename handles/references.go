package handles

import (
	"encoding/json"
	"math"
	"regexp"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// checkpointKind is the kind of handle that needs every operation after its body's position, while it is open.
const checkpointKind = "checkpoint"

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

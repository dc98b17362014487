package handles

import (
	"math"
	"time"

	"github.com/reprise-live/reprise/live"
)

// References is what a record needs the store to keep. The body of every declared [Shelf] says so with a method
//
//	References() handles.References
//
// A handle's own Reading and its own operations need no mention, and empty names are passed over.
type References struct {
	// Records are the ids of operations and handles. While this record is open, they stay, with each handle's operations.
	Records []string
	// Epochs keep their last readings while this record is open.
	Epochs []live.Epoch
	// Readings and Blobs, which are keys of notes or parameters, stay for as long as this record names them.
	Readings []ReadingID
	Blobs    []live.Digest
	// JournalAfter, if set, keeps every operation after that position, or after this record was made, while it is open.
	JournalAfter *int64
}

// referrer is the body of a declared kind of record.
type referrer interface{ References() References }

// needed gathers the references of many records.
type needed struct {
	records map[string]bool
	epochs  map[live.Epoch]bool
	blobs   blobSet
	// since and position are the time and the place from which the whole journal is needed.
	since    time.Time
	position int64
}

func nothingNeeded() needed {
	return needed{records: map[string]bool{}, epochs: map[live.Epoch]bool{}, blobs: blobSet{}, position: math.MaxInt64}
}

// add takes in the references of one handle, which may have been dropped.
func (n *needed) add(from Reader, id string) error {
	found, err := collect(from, scanStored, handleColumns+`WHERE id = ?`, id)
	if err != nil || len(found) == 0 {
		return err
	}
	h := found[0]
	refs, err := kinds[h.kind].references(h.Body)
	if err != nil {
		return failed(from, err)
	}
	for _, key := range refs.Blobs {
		n.blobs[key] = true
	}
	for _, reading := range append(refs.Readings, h.Reading) {
		if err := n.blobs.follow(from, live.Digest(reading)); err != nil {
			return err
		}
	}
	if !h.Open {
		return nil
	}
	for _, record := range append(refs.Records, h.ID) {
		n.records[record] = record != ""
	}
	for _, epoch := range refs.Epochs {
		n.epochs[epoch] = true
	}
	if refs.JournalAfter != nil {
		if n.position = min(n.position, *refs.JournalAfter); n.since.IsZero() || h.CreatedAt.Before(n.since) {
			n.since = h.CreatedAt
		}
	}
	return nil
}

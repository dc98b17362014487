package handles

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
)

// The subjects of readings other than tracks.
const (
	outlineSubject = "outline"
	partsSubject   = "parts"
)

// timeGrain is how stale the stored time of an unchanged last reading may get, to spare the disk.
const timeGrain = 10 * time.Second

// lastReading is what memory keeps of a stored last reading.
type lastReading struct {
	digest   live.Digest
	storedAt time.Time
	seenAt   time.Time
	// keys are the stored notes and parameters of a track, which need not be fetched again.
	keys []live.Digest
	// unread are the clips of a track that had too many notes.
	unread []live.ClipID
}

type freshReading struct {
	subject string
	body    []byte
	lastReading
}

func (b *Batch) addOutline(set *live.Set, withClips bool) error {
	still := *set
	still.At, still.Song.PositionBeats = time.Time{}, 0
	body, err := json.Marshal(still)
	if err != nil {
		return fmt.Errorf("encode outline: %w", err)
	}
	subject := outlineSubject
	if withClips {
		subject = partsSubject
	}
	b.epoch, b.readings = set.Epoch, append(b.readings, freshReading{subject, body, lastReading{seenAt: set.At}})
	return nil
}

func (b *Batch) addTracks(set *live.Set, tracks []*live.Track) error {
	var readings []freshReading
	for _, track := range tracks {
		unbound := timeless(*track)
		unbound.Saved = live.Bound{}
		body, err := json.Marshal(unbound)
		if err != nil {
			return fmt.Errorf("encode track: %w", err)
		}
		seen := lastReading{seenAt: track.Content.At, keys: track.BlobKeys()}
		for _, clip := range track.Clips {
			if clip.NotesUnread {
				seen.unread = append(seen.unread, clip.ID)
			}
		}
		b.o.store.pins.hold(seen.keys...)
		readings = append(readings, freshReading{string(track.ID), body, seen})
	}
	b.epoch, b.readings = set.Epoch, slices.Concat(b.readings, b.o.departed(set.Epoch, tracks, readings), readings)
	return nil
}

// Commit stores what differs of all that was read, in one transaction with also, which may be nil.
// If the disk refuses, the notes and parameters are held in memory for a while.
func (b *Batch) Commit(also func(*Tx) error) error {
	err := b.o.remember(b.epoch, b.blobs, b.readings, also)
	for key, body := range b.blobs {
		if err != nil {
			b.o.store.unstored.Store(key, body)
		} else {
			b.o.store.unstored.Delete(key)
		}
	}
	return err
}

// departed returns, under each clip's own id, the last reading of the MIDI clips that tracks no longer have, so that their notes can be recovered.
func (o *Observer) departed(epoch live.Epoch, tracks []*live.Track, fresh []freshReading) (kept []freshReading) {
	for i, track := range tracks {
		o.mu.Lock()
		known := o.seen[string(track.ID)]
		o.mu.Unlock()
		if known.digest == digestOf(fresh[i].body) {
			continue
		}
		var last live.Track
		at, err := o.recall(epoch, string(track.ID), &last)
		o.note(err)
		for _, clip := range last.Clips {
			if clip.NoteCount > 0 && track.Clip(clip.ID) == nil {
				alone := last
				alone.Clips, alone.Content = []live.Clip{clip}, &live.Content{}
				body, err := json.Marshal(alone)
				o.note(err)
				kept = append(kept, freshReading{string(clip.ID), body, lastReading{seenAt: at}})
			}
		}
	}
	return kept
}

func (o *Observer) remember(epoch live.Epoch, blobs map[live.Digest]json.RawMessage, readings []freshReading, also func(*Tx) error) error {
	var changed []freshReading
	o.mu.Lock()
	for _, each := range readings {
		each.digest, each.storedAt = digestOf(each.body), each.seenAt
		switch known := o.seen[each.subject]; {
		case known.seenAt.After(each.seenAt) && known.seenAt.Before(time.Now()): // overtaken by a later read
		case known.digest != each.digest || each.seenAt.Sub(known.storedAt) > timeGrain:
			changed = append(changed, each)
		default:
			known.seenAt = each.seenAt
			o.seen[each.subject] = known
		}
	}
	o.mu.Unlock()
	if len(changed)+len(blobs) == 0 && also == nil {
		return nil
	}
	err := o.store.Update(func(tx *Tx) error {
		for key, body := range blobs {
			if err := tx.putBlob(key, body); err != nil {
				return err
			}
		}
		for _, each := range changed {
			if err := tx.exec(`INSERT OR REPLACE INTO last_readings (epoch, subject, seen_at, body) VALUES (?, ?, ?, ?)`,
				string(epoch), each.subject, each.seenAt.UnixMicro(), each.body); err != nil {
				return err
			}
		}
		if also == nil {
			return nil
		}
		return also(tx)
	})
	o.mu.Lock()
	defer o.mu.Unlock()
	if err == nil && o.open.Epoch == epoch {
		for _, each := range changed {
			o.seen[each.subject] = each.lastReading
		}
	}
	return err
}

// have returns the keys of what is stored of a track. If in doubt it returns none, which only costs a fetch.
func (o *Observer) have(epoch live.Epoch, id live.TrackID) (keys []live.Digest) {
	if o.store.Outage() != nil {
		return nil
	}
	defer func() { o.store.pins.hold(keys...) }()
	o.mu.Lock()
	known, ok := o.seen[string(id)]
	o.mu.Unlock()
	if ok {
		return known.keys
	}
	var track live.Track
	if _, err := o.recall(epoch, string(id), &track); err != nil {
		return nil
	}
	return track.BlobKeys()
}

// flagUnread flags the clips of an outline that had too many notes when they were last counted.
func (o *Observer) flagUnread(set *live.Set) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for i := range set.Tracks {
		for _, id := range o.seen[string(set.Tracks[i].ID)].unread {
			if clip := set.Tracks[i].Clip(id); clip != nil {
				clip.NotesUnread = true
			}
		}
	}
}

// recall reads a last reading into v and returns its time, which is zero if there is none.
func (o *Observer) recall(epoch live.Epoch, subject string, v any) (time.Time, error) {
	var body []byte
	found, err := collect(o.store, func(rows *sql.Rows) (time.Time, error) {
		var at int64
		if err := rows.Scan(&at, &body); err != nil {
			return time.Time{}, err
		}
		return time.UnixMicro(at).UTC(), decodeLast(body, v)
	}, `SELECT seen_at, body FROM last_readings WHERE epoch = ? AND subject = ?`, string(epoch), subject)
	if err != nil || len(found) == 0 {
		return time.Time{}, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	// Memory knows when this very reading last held. A newer one may just have been stored.
	if known := o.seen[subject]; o.open.Epoch == epoch && known.digest == digestOf(body) {
		return known.seenAt, nil
	}
	return found[0], nil
}

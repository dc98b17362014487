package handles

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// ReadingID names a stored reading of a Set.
type ReadingID string

// storedSet is a Set as it is stored. Its tracks are blobs of their own, so readings share the unchanged ones.
type storedSet struct {
	Epoch  live.Epoch    `json:"epoch"`
	At     time.Time     `json:"at"`
	Song   live.Song     `json:"song"`
	Tracks []live.Digest `json:"tracks"`
}

func (tx *Tx) putBlob(key live.Digest, body []byte) error {
	tx.store.pins.hold(key)
	return tx.exec(`INSERT OR IGNORE INTO blobs (key, stored_at, body) VALUES (?, ?, ?)`, string(key), time.Now().UnixMicro(), body)
}

func digestOf(body []byte) live.Digest {
	sum := sha256.Sum256(body)
	return live.Digest(hex.EncodeToString(sum[:16]))
}

func blob(from Reader, key live.Digest) ([]byte, error) {
	found, err := collect(from, column[[]byte], `SELECT body FROM blobs WHERE key = ?`, string(key))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fault.New(fault.NotFound, "that reading is no longer kept")
	}
	return found[0], nil
}

func readJSON(from Reader, key live.Digest, v any) error {
	body, err := blob(from, key)
	if err != nil {
		return err
	}
	return failed(from, decodeReading(body, v))
}

// timeless returns the track without the time of its reading, so that equal tracks are stored once.
func timeless(track live.Track) live.Track {
	if track.Content != nil {
		content := *track.Content
		content.At, track.Content = time.Time{}, &content
	}
	return track
}

// Draft is a reading that is ready to be stored. A plan makes one, so that its confirmation has little left to do.
// It can be stored for as long as a plan can wait.
type Draft struct {
	id ReadingID
	// missing holds the blobs that the store lacks. The others are pinned.
	missing map[live.Digest][]byte
}

// Draft gets a Set ready to be stored as it was read, with whichever tracks were read in full.
func (s *Store) Draft(set *live.Set) (*Draft, error) {
	draft, err := s.encode(set)
	if err != nil {
		return nil, err
	}
	return draft, s.lookUp(draft)
}

func (s *Store) lookUp(draft *Draft) error {
	s.writing.Lock() // no pruning may be part way through deleting what is found here
	defer s.writing.Unlock()
	return draft.dropPresent(s)
}

// trackKeys says where each track of a reading is stored.
func trackKeys(set *live.Set) map[live.TrackID]live.Digest {
	keys := map[live.TrackID]live.Digest{}
	for _, track := range set.Tracks {
		body, _ := json.Marshal(timeless(track)) // it has been stored, so it encodes
		keys[track.ID] = digestOf(body)
	}
	return keys
}

// encode makes a draft that lacks everything, and pins all that it refers to.
func (s *Store) encode(set *live.Set) (*Draft, error) {
	bodies, stored := map[live.Digest][]byte{}, storedSet{Epoch: set.Epoch, At: set.At, Song: set.Song}
	var failure error
	encode := func(v any) live.Digest {
		body, err := json.Marshal(v)
		key := digestOf(body)
		bodies[key], failure = body, cmp.Or(failure, err)
		return key
	}
	for _, track := range set.Tracks {
		stored.Tracks = append(stored.Tracks, encode(timeless(track)))
		s.pins.hold(track.Saved.Key)
		for _, key := range track.BlobKeys() {
			s.pins.hold(key)
			if body, ok := s.unstored.Load(key); ok {
				bodies[key] = body.(json.RawMessage)
			}
		}
	}
	id := encode(stored)
	if failure != nil {
		return nil, fmt.Errorf("encode reading: %w", failure)
	}
	s.pins.hold(slices.Collect(maps.Keys(bodies))...)
	return &Draft{ReadingID(id), bodies}, nil
}

func (d *Draft) dropPresent(from Reader) error {
	list, _ := json.Marshal(slices.Collect(maps.Keys(d.missing))) // strings always encode
	present, err := collect(from, column[live.Digest], `SELECT key FROM blobs WHERE key IN (SELECT value FROM json_each(?))`, string(list))
	for _, key := range present {
		delete(d.missing, key)
	}
	return err
}

// PutDraft stores a reading.
func (tx *Tx) PutDraft(draft *Draft) (ReadingID, error) {
	for key, body := range draft.missing {
		if err := tx.putBlob(key, body); err != nil {
			return "", err
		}
	}
	return draft.id, nil
}

// PutReading drafts and stores at once.
func (tx *Tx) PutReading(set *live.Set) (ReadingID, error) {
	draft, err := tx.Draft(set)
	if err != nil {
		return "", err
	}
	return tx.PutDraft(draft)
}

// Draft is [Store.Draft] within a transaction.
func (tx *Tx) Draft(set *live.Set) (*Draft, error) {
	draft, err := tx.store.encode(set)
	if err != nil {
		return nil, err
	}
	return draft, draft.dropPresent(tx)
}

// Reading returns a stored Set.
func Reading(from Reader, id ReadingID) (*live.Set, error) {
	var stored storedSet
	if err := readJSON(from, live.Digest(id), &stored); err != nil {
		return nil, err
	}
	set := &live.Set{Epoch: stored.Epoch, At: stored.At, Song: stored.Song, Tracks: make([]live.Track, len(stored.Tracks))}
	for i, key := range stored.Tracks {
		if err := readJSON(from, key, &set.Tracks[i]); err != nil {
			return nil, err
		}
	}
	bound, err := bindingOf(from, set.Epoch)
	bound.update(set)
	return set, err
}

// SavedTrack returns a track as a saved file had it.
func (s *Store) SavedTrack(bound live.Bound) (*live.Track, error) {
	var track live.Track
	if err := readJSON(s, bound.Key, &track); err != nil {
		return nil, err
	}
	return &track, nil
}

// decodeContent reads the notes or the parameters that are kept under a key.
func decodeContent[T any](s *Store, key live.Digest, decode func([]byte) ([]T, error)) ([]T, error) {
	var body []byte
	var err error
	if held, ok := s.unstored.Load(key); ok {
		body = held.(json.RawMessage)
	} else if body, err = blob(s, key); err != nil {
		return nil, err
	}
	decoded, err := decode(body)
	if err != nil {
		return nil, failed(s, sqlite.ErrUnreadable)
	}
	return decoded, nil
}

// Notes returns the notes of a MIDI clip that was read in full, now or at any time before.
func (s *Store) Notes(clip *live.Clip) ([]live.Note, error) {
	if clip.NotesUnread {
		return nil, fault.New(fault.LimitExceeded, "the clip %s has %d notes, which is more than Reprise reads; split it in Live",
			live.Quote(clip.Name), clip.NoteCount)
	}
	return decodeContent(s, clip.NotesKey, live.DecodeNotes)
}

// Parameters returns the parameters of a device as it was read.
func (s *Store) Parameters(device *live.Device) ([]live.Parameter, error) {
	return decodeContent(s, device.ParametersKey, live.DecodeParameters)
}

package handles

import (
	"bytes"
	"database/sql"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
	"github.com/reprise-live/reprise/live"
)

// role is what a blob is read as. A set of them is their sum.
type role int

const (
	asSet role = 1 << iota
	asTrack
	asNotes
	asParameters
)

// decodeReading is decodeRecord for a track, an outline or a reading.
func decodeReading(body []byte, into any) error {
	if err := sqlite.Decode(body, into); err != nil {
		return err
	}
	var whole bool
	switch reading := into.(type) {
	case *live.Track:
		whole = reading.ID != ""
	case *live.Set:
		whole = reading.Epoch != ""
	case *storedSet:
		whole = reading.Epoch != ""
	}
	if !whole {
		return sqlite.ErrUnreadable
	}
	return nil
}

// decodeLast is decodeReading for a last reading. That of a track has its content.
func decodeLast(body []byte, into any) error {
	err := decodeReading(body, into)
	if track, ok := into.(*live.Track); ok && err == nil && track.Content == nil {
		return sqlite.ErrUnreadable
	}
	return err
}

func checkLast(subject string, body []byte) error {
	if subject == outlineSubject || subject == partsSubject {
		return decodeLast(body, new(live.Set))
	}
	return decodeLast(body, new(live.Track))
}

// roles gives, for each blob, the ways in which it is or can be read.
type roles map[live.Digest]role

func (wanted roles) addTrack(track *live.Track) {
	for _, clip := range track.Clips {
		wanted[clip.NotesKey] |= asNotes
	}
	if track.Content != nil {
		for device := range track.Content.AllDevices() {
			wanted[device.ParametersKey] |= asParameters
		}
	}
}

// addBlob adds what a blob refers to, and returns what the blob itself can be read as.
func (wanted roles) addBlob(body []byte) (fits role) {
	var track live.Track
	var stored storedSet
	switch {
	case bytes.HasPrefix(body, []byte("[")):
		if _, err := live.DecodeNotes(body); err == nil {
			fits |= asNotes
		}
		if _, err := live.DecodeParameters(body); err == nil {
			fits |= asParameters
		}
	case decodeReading(body, &track) == nil:
		fits = asTrack
		wanted.addTrack(&track)
	case decodeReading(body, &stored) == nil:
		fits = asSet
		for _, key := range stored.Tracks {
			wanted[key] |= asTrack
		}
	}
	return fits
}

// unreadableBlobs decodes every blob, and returns those that cannot be read at all, or not as what refers to them expects.
func unreadableBlobs(from Reader) ([]live.Digest, error) {
	wanted, fits := roles{}, roles{}
	if _, err := collect(from, func(rows *sql.Rows) (none struct{}, _ error) {
		var key live.Digest
		var body sql.RawBytes
		err := rows.Scan(&key, &body)
		fits[key] = wanted.addBlob(body)
		return none, err
	}, `SELECT key, body FROM blobs`); err != nil {
		return nil, err
	}
	observations, err := collect(from, column[live.Digest], `SELECT DISTINCT observation FROM handles`)
	if err != nil {
		return nil, err
	}
	for _, key := range observations {
		wanted[key] |= asSet
	}
	err = eachLastTrack(from, func(_ int64, track *live.Track) error {
		wanted.addTrack(track)
		return nil
	})
	var found []live.Digest
	for key, can := range fits {
		if can == 0 || wanted[key]&^can != 0 {
			found = append(found, key)
		}
	}
	return found, err
}

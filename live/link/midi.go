package link

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"github.com/reprise-live/reprise/live"
)

// MIDISetup is all that the script needs to know about a controller. It replaces the one before.
type MIDISetup struct {
	// Controls holds the status byte and the number of each note and CC to take from Live.
	Controls [][2]byte
	// LearnUntil takes every note and CC until then, but for five seconds at most.
	LearnUntil time.Time
	// Lights is sent now, and again when Live reconnects the controller.
	Lights [][3]byte
	// Dark is sent when the script unloads, as is any of it that the next set-up leaves out.
	Dark [][3]byte
}

// MIDIMessage is what a controller sent.
type MIDIMessage struct {
	Epoch live.Epoch
	Bytes [3]byte
	// At is the earliest that it can have been played, which after a stall is long before it arrived.
	At time.Time
}

// MIDI returns the message that a notice carries, if it does.
func (n Notice) MIDI() (MIDIMessage, bool) {
	var body struct {
		Bytes [3]byte
		At    live.UnixTime
	}
	if n.Kind != "midi" || json.Unmarshal(n.Body, &body) != nil {
		return MIDIMessage{}, false
	}
	return MIDIMessage{n.Epoch, body.Bytes, body.At.Time()}, true
}

// SetUpMIDI gives the script a set-up, which changes nothing in the Set. Calls must not overlap.
//
// The script takes only a revision above its own, so an old packet never wins. A new daemon
// does not know that revision, and learns it from the refusal.
func (c *Conn) SetUpMIDI(ctx context.Context, setup MIDISetup) error {
	stamp := rand.Text()
	for range readTries {
		var answer struct {
			Revision uint64
			Stamp    string
		}
		if err := c.Ask(ctx, "midi", map[string]any{
			"revision": c.midiRevision.Add(1), "stamp": stamp, "learnUntil": float64(setup.LearnUntil.UnixMilli()) / 1e3,
			"controls": append([][2]byte{}, setup.Controls...),
			"lights":   append([][3]byte{}, setup.Lights...),
			"dark":     append([][3]byte{}, setup.Dark...),
		}, &answer); err != nil || answer.Stamp == stamp {
			return err
		}
		c.midiRevision.Store(answer.Revision)
	}
	return errors.New("set up MIDI: the script keeps taking another daemon's set-up")
}

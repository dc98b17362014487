// Package capture records Live's output, or one track, onto a track of its own, and gathers the evidence for what was recorded.
//
// A launch receipt is not a recording: a capture is complete only once its file was stable, decoded, and
// covered the length asked for. Whatever audio there is, whole or not, is copied into the home. The script
// stops the take and disarms the track under a lease, so neither needs a client or a daemon.
//
// The evidence is about the file. It cannot show that the audio is what anyone meant to hear, and a file
// that Live deletes before any daemon has read it is lost.
package capture

import (
	"time"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// Kind is what the store and the journal call a capture.
const Kind = "capture"

// Shelf holds the captures. A handle is open until its capture is released.
var Shelf = handles.Shelf[Capture]{Kind: Kind, Field: "captureId", Lister: "get_live_audio_capture"}.Declared()

// Handle is a capture as it is stored.
type Handle = handles.Handle[Capture]

// stage is how far Live has got with a capture.
type stage string

const (
	preparing stage = "preparing"
	launched  stage = "launched"
	stopping  stage = "stopping"
	ended     stage = "ended"
)

// Capture is what is remembered of one recording. Its JSON is part of the stored format.
type Capture struct {
	Name        string           `json:"name"`
	OperationID string           `json:"operationId"`
	Set         handles.SetRef   `json:"set"`
	Process     link.Process     `json:"process"`
	Track       handles.TrackRef `json:"track"`
	Beats       live.Beats       `json:"beats"`
	Tempo       float64          `json:"tempo"`
	Lease       live.LeaseID     `json:"lease"`
	// Source names the one track that is recorded. It is empty for Live's output.
	Source string `json:"source,omitempty"`
	// Section names the part of the song that was started for it, if any.
	Section string `json:"section,omitempty"`
	// StartBeats is where in the song the take began, once that is known.
	StartBeats *live.Beats `json:"startBeats,omitempty"`
	Sides      []Side      `json:"sides,omitempty"`

	Stage stage `json:"stage"`
	// Cause is what ended the take. It is empty if the take ended by itself.
	Cause Reason `json:"cause,omitempty"`
	// Detail is why a capture was never launched.
	Detail        string    `json:"detail,omitempty"`
	StartedAt     time.Time `json:"startedAt,omitzero"`
	EndedAt       time.Time `json:"endedAt,omitzero"`
	CleanupErrors []string  `json:"cleanupErrors,omitempty"`

	// Take's path follows the file when Live moves it.
	Take live.Take `json:"take,omitzero"`
	// Evidence is nil until the file has been read; until then Obstacle may say why it cannot be.
	Evidence   *take.Evidence `json:"evidence,omitempty"`
	Obstacle   *take.Obstacle `json:"obstacle,omitempty"`
	ReleasedAt time.Time      `json:"releasedAt,omitzero"`
	// Exports are the files that the copy was exported to, the latest first.
	Exports []string `json:"exports,omitempty"`
	Pruned  bool     `json:"pruned,omitempty"`
}

// Seconds is the length that was asked for.
func (c *Capture) Seconds() float64 { return c.Beats.Seconds(c.Tempo) }

// underWay reports whether Live has yet to finish with the capture.
func (c *Capture) underWay() bool { return c.Stage != ended }

// unread reports whether there is a take whose file has still to be read.
func (c *Capture) unread() bool { return c.Stage == ended && c.Take.ClipID != "" && c.Evidence == nil }

// copied reports whether the home should hold a copy.
func (c *Capture) copied() bool { return c.Evidence != nil && c.Evidence.Frames > 0 && !c.Pruned }

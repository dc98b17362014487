package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
)

// readTries is how often a read is begun again when the Set changes under it.
const readTries = 4

// factsPerRequest keeps a request for facts to a few datagrams.
const factsPerRequest = 400

func (c *Conn) read(ctx context.Context, kind string, body, answer any) error {
	var err error
	for range readTries {
		err = c.askMetered(ctx, kind, body, answer)
		if failure, ok := errors.AsType[*scriptError](err); !ok || failure.Code != "moved" && failure.Code != "failed" {
			break
		}
	}
	return err
}

// Extent is what an outline has besides the song and each track's switches.
type Extent struct {
	// Clips asks for the name and place of every clip, and Sections for the scenes and locators.
	Clips    bool `json:"clips"`
	Sections bool `json:"sections"`
}

// Outline reads the song and each track's switches.
func (c *Conn) Outline(ctx context.Context, extent Extent) (*live.Set, error) {
	set := &live.Set{Epoch: c.Epoch}
	if err := c.read(ctx, "outline", extent, set); err != nil {
		return nil, err
	}
	set.At = time.Now().UTC()
	set.NumberTracks()
	return set, nil
}

// Fill reads a track in full. It returns the notes and parameters whose keys are not in have.
func (c *Conn) Fill(ctx context.Context, track *live.Track, have []live.Digest) (map[live.Digest]json.RawMessage, error) {
	var answer struct {
		Track struct {
			live.Content
			Clips []live.Clip `json:"clips"`
		}
		Blobs map[live.Digest]json.RawMessage
	}
	body := map[string]any{"id": track.ID, "holdsClips": track.HoldsClips(), "have": append([]live.Digest{}, have...)}
	askedAt := time.Now().UTC() // an answer may come after a write that it does not show
	if err := c.read(ctx, "track", body, &answer); err != nil {
		return nil, err
	}
	answer.Track.At = askedAt
	track.Content, track.Clips = &answer.Track.Content, answer.Track.Clips
	return answer.Blobs, nil
}

// Facts reads facts, and returns their values in the same order.
func (c *Conn) Facts(ctx context.Context, facts ...live.Fact) ([]live.Value, error) {
	var values []live.Value
	for some := range slices.Chunk(facts, factsPerRequest) {
		var answer struct{ Values []live.Value }
		if err := c.read(ctx, "facts", map[string]any{"facts": some}, &answer); err != nil {
			return nil, err
		}
		if len(answer.Values) != len(some) {
			return nil, fmt.Errorf("read %d facts: got %d values", len(some), len(answer.Values))
		}
		values = append(values, answer.Values...)
	}
	return values, nil
}

// Leases returns the states of those of the leases that the script knows.
// attending tells the script that their operation is still running.
func (c *Conn) Leases(ctx context.Context, ids []live.LeaseID, attending bool) ([]live.LeaseState, error) {
	var answer struct{ Leases []live.LeaseState }
	err := c.read(ctx, "leases", map[string]any{"ids": ids, "attending": attending}, &answer)
	return answer.Leases, err
}

package handles

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// tracksAtOnce keeps the script supplied with work for each of its slices.
const tracksAtOnce = 16

// Batch is some reads of one epoch that are remembered in one transaction, or not at all.
// It serves as the contents of what it has read, for live/diff.
type Batch struct {
	o        *Observer
	epoch    live.Epoch
	blobs    map[live.Digest]json.RawMessage
	readings []freshReading
}

// Batch begins a batch.
func (o *Observer) Batch() *Batch { return &Batch{o: o, blobs: map[live.Digest]json.RawMessage{}} }

// Outline reads the song and each track's switches.
func (b *Batch) Outline(ctx context.Context, extent link.Extent) (*live.Set, error) {
	conn, err := b.o.link.Current()
	if err != nil {
		return nil, err
	}
	set, err := conn.Outline(ctx, extent)
	if err != nil {
		return nil, err
	}
	b.o.noteOpen(set)
	return set, b.addOutline(set, extent.Clips)
}

// Fill reads in full some tracks of a Set that has just been outlined. Nil and repeated ones are passed over.
func (b *Batch) Fill(ctx context.Context, set *live.Set, tracks ...*live.Track) error {
	var wanted []*live.Track
	for _, track := range tracks {
		if track != nil && !slices.Contains(wanted, track) {
			wanted = append(wanted, track)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	conn, err := b.o.conn(set.Epoch)
	if err != nil {
		return err
	}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(tracksAtOnce)
	for _, track := range wanted {
		group.Go(func() error {
			blobs, err := conn.Fill(ctx, track, b.o.have(set.Epoch, track.ID))
			mu.Lock()
			defer mu.Unlock()
			maps.Copy(b.blobs, blobs)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return b.addTracks(set, wanted)
}

// Notes is [Store.Notes], for a clip that the batch has read too.
func (b *Batch) Notes(clip *live.Clip) ([]live.Note, error) {
	if body, fresh := b.blobs[clip.NotesKey]; fresh {
		return live.DecodeNotes(body)
	}
	return b.o.store.Notes(clip)
}

// Parameters is [Store.Parameters], for a device that the batch has read too.
func (b *Batch) Parameters(device *live.Device) ([]live.Parameter, error) {
	if body, fresh := b.blobs[device.ParametersKey]; fresh {
		return live.DecodeParameters(body)
	}
	return b.o.store.Parameters(device)
}

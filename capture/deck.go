package capture

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// copiesFolder is where, in the home, the kept copies are.
const copiesFolder = "captures"

// Config is what a Deck works with.
type Config struct {
	Home     string
	Store    *handles.Store
	Link     *link.Link
	Observer *handles.Observer
	Log      *slog.Logger
	// Storage has [Deck.Kept] among its owners.
	Storage *take.Storage
	// Sides lists the sides of the comparisons that are attached to a Set.
	Sides func(*live.Set) ([]Side, error)
}

// Deck plans a home's captures, reports on them, and verifies each in the background once it has ended.
type Deck struct {
	Config
	ctx     context.Context
	stop    context.CancelFunc
	working sync.WaitGroup

	mu        sync.Mutex
	verifying map[string]*verification
}

// NewDeck returns the deck of a home.
func NewDeck(config Config) *Deck {
	d := &Deck{Config: config, verifying: map[string]*verification{}}
	d.ctx, d.stop = context.WithCancel(context.Background())
	return d
}

// Resume sets about verifying what the last daemon left unread, and pruning what it left over.
func (d *Deck) Resume() error {
	all, err := Shelf.List(d.Store, 0, 0)
	for _, h := range all {
		if h.Body.unread() {
			d.verify(h.ID)
		}
	}
	d.working.Go(d.prune)
	return err
}

// Close ends the verifying, which the next daemon takes up.
func (d *Deck) Close() {
	d.mu.Lock()
	d.stop()
	d.mu.Unlock()
	d.working.Wait()
}

func (d *Deck) copyPath(id string) string { return filepath.Join(d.Home, copiesFolder, id+".wav") }

// logFailure logs the failure of housekeeping that no caller waits for, and that is done again later.
func (d *Deck) logFailure(what string, err error) {
	if err != nil {
		d.Log.Warn(what, "error", err)
	}
}

// change alters a stored capture in a transaction of its own.
func (d *Deck) change(id string, change func(*Capture)) error {
	return d.Store.Update(func(tx *handles.Tx) error {
		return Shelf.Change(tx, id, func(h *Handle) error {
			change(&h.Body)
			return nil
		})
	})
}

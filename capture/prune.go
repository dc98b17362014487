package capture

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/reprise-live/reprise/handles"
)

const (
	// defaultLimit is how many bytes the copies of released captures may take up until a limit is set.
	defaultLimit = 2_000_000_000
)

var limitSetting = handles.DeclaredSetting[int64]("releasedCaptureBytes")

// Storage is what the kept copies take up, in bytes.
type Storage struct {
	// Limit bounds Released. The copies of unreleased captures are never pruned, and do not count towards it.
	Limit, Released, Unreleased int64
}

// Storage reports on the kept copies.
func (d *Deck) Storage() (Storage, error) {
	storage, _, err := stock(d.Store)
	return storage, err
}

// SetLimit stores the limit for this and every later daemon, and prunes down to it.
func (d *Deck) SetLimit(bytes int64) error {
	if err := d.Store.Update(func(tx *handles.Tx) error { return tx.PutSetting(limitSetting, bytes) }); err != nil {
		return err
	}
	return d.prune()
}

// stock also returns the released captures that have a copy, in the order of their release.
func stock(from handles.Reader) (storage Storage, released []*Handle, err error) {
	storage.Limit = defaultLimit
	if _, err := handles.Setting(from, limitSetting, &storage.Limit); err != nil {
		return storage, nil, err
	}
	all, err := Shelf.List(from, 0, 0)
	for _, h := range slices.Backward(all) {
		switch {
		case !h.Body.copied():
		case h.Open:
			storage.Unreleased += h.Body.Evidence.Copy.Bytes
		default:
			storage.Released += h.Body.Evidence.Copy.Bytes
			released = append(released, h)
		}
	}
	slices.SortStableFunc(released, func(a, b *Handle) int { return a.Body.ReleasedAt.Compare(b.Body.ReleasedAt) })
	return storage, released, err
}

// prune removes copies of released captures down to the limit. The record goes first, so none ever names a copy that is gone.
func (d *Deck) prune() error {
	var pruned []*Handle
	if err := d.Store.Update(func(tx *handles.Tx) error {
		storage, released, err := stock(tx)
		for ; err == nil && storage.Released > storage.Limit && len(released) > 0; released = released[1:] {
			h := released[0]
			storage.Released -= h.Body.Evidence.Copy.Bytes
			h.Body.Pruned, pruned = true, append(pruned, h)
			err = Shelf.Put(tx, h)
		}
		return err
	}); err != nil {
		return err
	}
	return d.sweep(pruned)
}

// sweep removes the copies of those of the captures that are marked as pruned.
func (d *Deck) sweep(captures []*Handle) error {
	var failures []error
	for _, h := range captures {
		if !h.Body.Pruned {
			continue
		}
		if err := os.Remove(d.copyPath(h.ID)); !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

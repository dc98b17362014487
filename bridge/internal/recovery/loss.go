package recovery

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/timeline"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// loss is what is kept of one closing of a Set. Its handle is open until nothing of it is on offer. Its JSON is part of the stored format.
type loss struct {
	Set    handles.SetRef `json:"set"`
	Ending link.Ending    `json:"ending"`
	SeenAt time.Time      `json:"seenAt"`
	// Last, Reopened, Saved, File, Late and Before are those of a [Source]. Reopened is empty until the Set has been seen again.
	Last     handles.ReadingID `json:"last,omitempty"`
	Reopened handles.ReadingID `json:"reopened,omitempty"`
	Saved    handles.ReadingID `json:"saved,omitempty"`
	File     handles.ReadingID `json:"file,omitempty"`
	Late     bool              `json:"late,omitempty"`
	Before   handles.ReadingID `json:"before,omitempty"`
	// ReopenedAs is the Set that came next, which a Save As may since have taken elsewhere.
	ReopenedAs handles.SetRef `json:"reopenedAs,omitzero"`
	// Settled lists the items that came back or were dismissed, and Begun the comparisons that a recovery has started on.
	Settled []string `json:"settled,omitempty"`
	Begun   []string `json:"begun,omitempty"`
	// Answered is true once a recovery has been confirmed, whose plan named all that is left to do by hand.
	Answered bool `json:"answered,omitempty"`
}

// References keeps the readings for as long as something of them is on offer.
func (l *loss) References() handles.References {
	return handles.References{Readings: []handles.ReadingID{l.Last, l.File, l.Saved, l.Before, l.Reopened}}
}

var losses = handles.Shelf[loss]{Kind: "loss", Private: true}.Declared()

type lossHandle = handles.Handle[loss]

func lossID(epoch live.Epoch) string { return losses.Kind + "_" + string(epoch) }

// KeepRemembering makes a record of each closing as it happens, while the Set's file is still as that left it, until ctx ends.
// moved is told of each change to the timeline. It reads nothing from Live.
func (d *Desk) KeepRemembering(ctx context.Context, moved <-chan struct{}, log *slog.Logger) {
	for seen := live.Epoch(""); ; {
		select {
		case <-ctx.Done():
			return
		case <-moved:
		}
		// Nothing has closed while one Set stays open. With no Live there is no epoch.
		if open, _ := d.Observer.Open(); open.Epoch == "" || open.Epoch != seen {
			seen = open.Epoch
			if err := d.remember(); err != nil && ctx.Err() == nil {
				log.Warn("cannot record what a Set lost; trying again when asked", "error", err)
			}
		}
	}
}

func (d *Desk) remember() error {
	openings, err := d.Timeline.Openings()
	if err == nil {
		_, err = d.losses(openings)
	}
	return err
}

// losses returns a record for each closing, newest first.
func (d *Desk) losses(openings []timeline.Opening) ([]*lossHandle, error) {
	all, err := losses.List(d.Store, 0, 0)
	if err != nil {
		return nil, err
	}
	for i, opening := range openings {
		if opening.Ending == link.NotEnded || opening.Last == "" {
			continue
		}
		at := slices.IndexFunc(all, func(h *lossHandle) bool { return h.ID == lossID(opening.Set.Epoch) })
		if at < 0 {
			h, err := d.record(opening)
			if err != nil {
				return nil, err
			}
			at, all = len(all), append(all, h)
		}
		if h := all[at]; h.Open && h.Body.Reopened == "" {
			if err := d.findReopening(h, openings[:i]); err != nil {
				return nil, err
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *lossHandle) int { return b.Body.SeenAt.Compare(a.Body.SeenAt) })
	return all, nil
}

// record stores what is known of a closing and of the save before it.
func (d *Desk) record(closed timeline.Opening) (*lossHandle, error) {
	h := &lossHandle{ID: lossID(closed.Set.Epoch), Open: true, Body: loss{Set: closed.Set, Ending: closed.Ending, SeenAt: closed.SeenAt, Last: closed.Last}}
	file := d.Observer.File(closed.Set.Path)
	written := writtenAt(file)
	h.Body.Late = written.After(latestEnd(closed))
	moments, err := d.Timeline.Moments()
	for _, m := range slices.Backward(moments) {
		if m.Set.Epoch != closed.Set.Epoch || m.Kind == timeline.Closed || m.Kind == timeline.Crashed {
			continue
		}
		if m.Kind == timeline.Saved || m.Kind == timeline.Opened && m.Sum != "" {
			h.Body.Saved = m.Reading
		}
		if m.At.Before(written) && !h.Body.Late {
			h.Body.Before = m.Reading
		}
	}
	if err != nil || d.Store.Outage() != nil {
		return h, err
	}
	return h, d.Store.Update(func(tx *handles.Tx) (err error) {
		if file.Current && !h.Body.Late {
			if h.Body.File, err = tx.PutReading(file.Bound()); err != nil {
				return err
			}
		}
		return changeLoss(tx, h, func(*loss) {})
	})
}

// findReopening looks among the later openings, given newest first, for the first whole sight of the same Set, and stores what it finds.
func (d *Desk) findReopening(h *lossHandle, later []timeline.Opening) error {
	const (
		// One that has been saved under another name is looked for this many openings on.
		renamedWithin = 3
		// promptly is how soon after an opening its first sight is taken to show no edit.
		promptly = 5 * time.Second
	)
	path := d.Observer.Follow(h.Body.Set).Path
	for i, next := range slices.Backward(later) {
		nth := len(later) - i
		// An unsaved Set that was closed is a sketch given up, unless the script was only loaded again.
		if path == "" && h.Body.Ending != link.Crashed && nth > 1 {
			return d.change(h, (*loss).close)
		} else if next.First == "" || next.Set.Path != path && nth > renamedWithin {
			continue
		}
		first, err := d.reading(next.First)
		if err != nil {
			return err
		}
		if first != nil && (first.Song.Path == path || next.Set.Path == path) && readWhole(first) {
			return d.change(h, func(l *loss) {
				l.Reopened, l.ReopenedAs, l.Late = next.First, next.Set, l.Late || next.FirstAt.Sub(next.OpenedAt) > promptly
			})
		}
	}
	return nil
}

// close lets go of the readings.
func (l *loss) close() { l.Last, l.File, l.Saved, l.Before, l.Reopened = "", "", "", "", "" }

func writtenAt(file *handles.SetFile) time.Time {
	if file.Current {
		return file.WrittenAt
	}
	return file.ModTime
}

// latestEnd is the last time at which a Set can still have been open. Of a crash only the last sign of life is known.
func latestEnd(closed timeline.Opening) time.Time {
	const betweenLooks = 1500 * time.Millisecond
	if closed.Ending == link.Closed {
		return closed.EndedAt
	}
	return closed.EndedAt.Add(betweenLooks)
}

// reading returns nil for one that is not kept.
func (d *Desk) reading(id handles.ReadingID) (*live.Set, error) {
	set, err := handles.Reading(d.Store, id)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	}
	return set, err
}

// change alters a loss, here and in the store. A store that cannot be written still lets lost work be listed and written to files.
func (d *Desk) change(h *lossHandle, alter func(*loss)) error {
	alter(&h.Body)
	h.Open = h.Body.Last != ""
	if d.Store.Outage() != nil {
		return nil //nolint:nilerr // the offer is worked out again once the store takes writes
	}
	return d.Store.Update(func(tx *handles.Tx) error { return changeLoss(tx, h, alter) })
}

// changeLoss alters the stored record of a loss, which h stands in for if there is none yet. Without its last sight it is closed.
func changeLoss(tx *handles.Tx, h *lossHandle, alter func(*loss)) error {
	stored, err := losses.Get(tx, h.ID)
	if fault.Is(err, fault.NotFound) {
		stored, err = new(*h), nil
	}
	if err != nil || !stored.Open {
		return err
	}
	alter(&stored.Body)
	stored.Open = stored.Body.Last != ""
	return losses.Put(tx, stored)
}

func union(ids, more []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids, more))))
}

package recovery

import (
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
	// Last, Reopened and Saved are the readings of a [Source]. Reopened is empty until the Set has been seen again.
	Last     handles.ReadingID `json:"last,omitempty"`
	Reopened handles.ReadingID `json:"reopened,omitempty"`
	Saved    handles.ReadingID `json:"saved,omitempty"`
	// ReopenedAs is the Set that came next, which a Save As may since have taken elsewhere.
	ReopenedAs handles.SetRef `json:"reopenedAs,omitzero"`
	// Settled lists the items that came back or were dismissed, and Begun the comparisons that a recovery has started on.
	Settled []string `json:"settled,omitempty"`
	Begun   []string `json:"begun,omitempty"`
	// Answered is true once a recovery has been confirmed, whose plan named all that is left to do by hand.
	Answered bool `json:"answered,omitempty"`

	// endedAt is known only while the opening is on record.
	endedAt time.Time
}

// References keeps the readings for as long as something of them is on offer.
func (l *loss) References() handles.References {
	return handles.References{Readings: []handles.ReadingID{l.Last, l.Reopened, l.Saved}}
}

var losses = handles.Shelf[loss]{Kind: "loss", Private: true}.Declared()

type lossHandle = handles.Handle[loss]

func lossID(epoch live.Epoch) string { return losses.Kind + "_" + string(epoch) }

// losses returns a record for each closing, newest first. Those that are new, or have newly been reopened, are not stored yet.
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
			at, all = len(all), append(all, &lossHandle{ID: lossID(opening.Set.Epoch), Open: true, Body: loss{
				Set: opening.Set, Ending: opening.Ending, SeenAt: opening.SeenAt, Last: opening.Last,
			}})
		}
		h := all[at]
		if h.Body.endedAt = opening.EndedAt; h.Open && h.Body.Reopened == "" {
			if err := d.findReopening(h, opening, openings[:i]); err != nil {
				return nil, err
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *lossHandle) int { return b.Body.SeenAt.Compare(a.Body.SeenAt) })
	return all, nil
}

// findReopening looks among the later openings, given newest first, for the first whole sight of the same Set, and stores what it finds.
func (d *Desk) findReopening(h *lossHandle, closed timeline.Opening, later []timeline.Opening) error {
	// One that has been saved under another name is looked for this many openings on.
	const renamedWithin = 3
	for i, next := range slices.Backward(later) {
		nth := len(later) - i
		if next.First == "" || next.Set.Path != closed.Set.Path && nth > renamedWithin {
			continue
		}
		first, err := d.reading(next.First)
		if err != nil {
			return err
		}
		if first == nil || first.Song.Path != closed.Set.Path && next.Set.Path != closed.Set.Path ||
			slices.ContainsFunc(first.Tracks, func(t live.Track) bool { return t.Content == nil }) {
			continue
		}
		// An unsaved Set that was closed is a sketch given up, unless the script was only loaded again.
		if closed.Set.Path == "" && closed.Ending != link.Crashed && nth > 1 {
			break
		}
		h.Body.Reopened, h.Body.ReopenedAs = next.First, next.Set
		if h.Body.Saved, err = d.savedSight(closed, next.Sum); err != nil {
			return err
		}
		return d.change(h, func(l *loss) { l.Reopened, l.ReopenedAs, l.Saved = h.Body.Reopened, h.Body.ReopenedAs, h.Body.Saved })
	}
	return nil
}

// savedSight returns the reading against which work counts as unsaved. It is empty if the file that was
// reopened, whose sum may not be known, predates the last sight, so that every difference is a loss.
func (d *Desk) savedSight(closed timeline.Opening, reopened string) (handles.ReadingID, error) {
	if closed.Set.Path == "" {
		return "", nil
	}
	moments, err := d.Timeline.Moments()
	moments = slices.DeleteFunc(moments, func(m timeline.Moment) bool {
		return m.Set.Epoch != closed.Set.Epoch || m.Kind != timeline.Saved && m.Kind != timeline.Opened
	})
	seenBefore := reopened != "" && slices.ContainsFunc(moments, func(m timeline.Moment) bool { return m.Sum == reopened })
	switch written := writtenAt(d.Observer.File(closed.Set.Path)); {
	case err != nil || seenBefore || written.Before(closed.SeenAt):
		return "", err
	case savedOnClosing(written, closed.SeenAt, closed.EndedAt, closed.Ending):
		return closed.Last, nil
	case len(moments) > 0:
		return moments[0].Reading, nil
	}
	return "", nil
}

func writtenAt(file *handles.SetFile) time.Time {
	if file.Current {
		return file.WrittenAt
	}
	return file.ModTime
}

// savedOnClosing reports whether a Set was saved between its last sight and its end. Of a crash only the last sign of life is known.
func savedOnClosing(written, seen, ended time.Time, ending link.Ending) bool {
	if ending == link.Crashed {
		const betweenLooks = 1500 * time.Millisecond
		ended = ended.Add(betweenLooks)
	}
	return !written.Before(seen) && !written.After(ended)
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
	if d.Store.Outage() != nil {
		return nil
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

package timeline

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// Opening is the time for which a Set was open: one epoch. Its JSON is part of the stored format.
type Opening struct {
	// Set is as it was last seen. Only its epoch is known if nothing ever read it.
	Set      handles.SetRef `json:"set"`
	Process  link.Process   `json:"process"`
	OpenedAt time.Time      `json:"openedAt"`
	// First has each track as it was first read, which was long after the opening if no daemon ran then.
	// Last is the last sight. Both are empty if the Set was never watched.
	First handles.ReadingID `json:"first,omitempty"`
	Last  handles.ReadingID `json:"last,omitempty"`
	// Sum is that of the file that was opened, if First was seen soon enough to stand for it.
	Sum string `json:"sum,omitempty"`
	// FirstAt is when watching began, and SeenAt the last time at which Last is known to have held.
	FirstAt time.Time   `json:"firstAt,omitzero"`
	SeenAt  time.Time   `json:"seenAt"`
	Ending  link.Ending `json:"ending"`
	// EndedAt is, for a crash, the last sign of life.
	EndedAt time.Time `json:"endedAt,omitzero"`
}

// References keeps both sights for as long as the opening is on record.
func (o *Opening) References() handles.References {
	return handles.References{Readings: []handles.ReadingID{o.First, o.Last}}
}

// openings has an open handle for each Set that has not been seen to close.
var openings = handles.Shelf[Opening]{Kind: "opening", Private: true}.Declared()

func openingID(epoch live.Epoch) string { return openings.Kind + "_" + string(epoch) }

// Openings returns the openings on record, newest first, each with its Set followed through every Save As.
func (t *Timeline) Openings() ([]Opening, error) {
	stored, err := openings.List(t.Store, 0, 0)
	all := make([]Opening, len(stored))
	for i, h := range stored {
		all[i] = t.judged(h.Body)
		all[i].Set = t.Observer.Follow(all[i].Set)
	}
	return all, err
}

// judged returns an opening with its ending as it can be told now.
func (t *Timeline) judged(o Opening) Opening {
	if o.Ending != link.NotEnded {
		return o
	}
	var loggedAt time.Time
	if o.Ending, loggedAt = t.Link.Ending(o.Set.Epoch, o.Process); o.Ending != link.NotEnded {
		t.Observer.CatchUp() // a Set is often saved under a name as it closes
		o.EndedAt = slices.MaxFunc([]time.Time{loggedAt.UTC(), o.SeenAt, o.OpenedAt}, time.Time.Compare)
	}
	return o
}

// follow records each opening and ending, which takes no read, and returns the Live in use or nil.
func (t *Timeline) follow() (*link.Conn, error) {
	if t.Store.Outage() != nil {
		return nil, nil //nolint:nilerr // the timeline rests while the store refuses writes, which every call reports
	}
	conn, _ := t.Link.Current() // with none, there is nothing to watch
	if conn != nil && t.open != nil && t.open.opening.Body.Set.Epoch == conn.Epoch {
		return conn, t.followPath()
	}
	if err := t.recordEndings(); err != nil || conn == nil {
		return nil, err
	}
	return conn, t.begin(conn)
}

// followPath learns which Set is open from the reads of others, for as long as the timeline has made none.
func (t *Timeline) followPath() error {
	opening := *t.open.opening
	ref, _ := t.Observer.Open() // a Set that has just closed has no time
	if known := opening.Body.Set; ref.At.IsZero() || ref.Epoch != known.Epoch ||
		!known.At.IsZero() && ref.Path == known.Path && ref.Tag == known.Tag {
		return nil
	}
	opening.Body.Set = ref
	err := t.Store.Update(func(tx *handles.Tx) error { return openings.Put(tx, &opening) })
	if err == nil {
		t.open.opening = &opening
	}
	return err
}

func (t *Timeline) recordEndings() error {
	unended, err := openings.Open(t.Store)
	if err != nil {
		return err
	}
	for _, h := range slices.Backward(unended) {
		if t.open != nil && t.open.opening.ID == h.ID && t.open.seenAt.After(h.Body.SeenAt) {
			h.Body.SeenAt = t.open.seenAt
		}
		if h.Body = t.judged(h.Body); h.Body.Ending == link.NotEnded {
			continue
		}
		h.Open = false
		if t.open != nil && t.open.opening.ID == h.ID && t.open.last != nil {
			// A Set is often saved and closed between two looks.
			t.bindLast(t.Observer.Follow(h.Body.Set).Path)
		}
		before, err := t.State()
		if err != nil {
			return err
		}
		state := before.after(h.Body.Ending == link.Crashed && t.Link.DiedWatching(h.Body.Set.Epoch))
		if err := t.Store.Update(func(tx *handles.Tx) error {
			if err := openings.Put(tx, h); err != nil {
				return err
			}
			return tx.PutSetting(stateSetting, state)
		}); err != nil {
			return err
		}
		if state.Off && !before.Off {
			t.Log.Warn("Live has twice died while the timeline read it, so watching is off; `reprise watch on` starts it again")
		}
		t.Changed()
	}
	t.open = nil
	return nil
}

// begin takes up the opening of an epoch, which an earlier daemon may have begun.
func (t *Timeline) begin(conn *link.Conn) error {
	now := time.Now().UTC()
	w := &watched{readAt: map[live.TrackID]time.Time{}, cost: map[live.TrackID]time.Duration{}}
	var err error
	if w.opening, err = openings.Get(t.Store, openingID(conn.Epoch)); fault.Is(err, fault.NotFound) {
		w.opening = &handles.Handle[Opening]{ID: openingID(conn.Epoch), Open: true, Body: Opening{
			Set: handles.SetRef{Epoch: conn.Epoch}, Process: conn.Process, OpenedAt: conn.AnnouncedAt.Time(), Ending: link.NotEnded,
		}}
		err = t.Store.Update(func(tx *handles.Tx) error { return openings.Put(tx, w.opening) })
	}
	if err != nil {
		return err
	}
	if w.last, err = handles.Reading(t.Store, w.opening.Body.Last); err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	t.open, t.allowance, t.unthinned = w, allowance{balance: headStart, at: now}, thinEvery
	return nil
}

package resume

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Filter picks operations from the journal. A zero field picks all.
type Filter struct {
	Unsettled bool
	TrackID   string
	// Since is the id of an operation or a handle, an RFC 3339 time, an age, or last_save.
	Since string
}

// Lister returns up to limit operations from before a position, newest first. Zero is the journal's end.
type Lister func(before int64, limit int) ([]*handles.Operation, error)

// searchedAtOnce is how many operations are read at a time when looking for those of one track.
const searchedAtOnce = 256

// History returns the lister of the operations that a filter picks.
func History(ctx context.Context, book *checkpoint.Book, filter Filter) (Lister, error) {
	query, err := book.JournalSince(filter.Since)
	if err != nil {
		return nil, err
	}
	query.Unsettled = filter.Unsettled
	all := func(before int64, limit int) ([]*handles.Operation, error) {
		query.Before, query.Limit = before, limit
		return handles.Operations(book.Store, query)
	}
	if filter.TrackID == "" {
		return all, nil
	}
	track, err := trackNowOrLast(ctx, book.Observer, filter.TrackID)
	return func(before int64, limit int) (found []*handles.Operation, _ error) {
		for len(found) < limit {
			some, err := all(before, searchedAtOnce)
			if err != nil || len(some) == 0 {
				return found, err
			}
			before = some[len(some)-1].Seq
			found = append(found, slices.DeleteFunc(some, func(o *handles.Operation) bool { return !ledger.Touches(o, track) })...)
		}
		return found[:limit], nil
	}, err
}

// trackNowOrLast gives a track that has been deleted, or that Live cannot show, as it was last read, or else as no more than its id.
func trackNowOrLast(ctx context.Context, observer *handles.Observer, text string) (*live.Track, error) {
	id, err := live.ParseID[live.TrackID]("trackId", text)
	if err != nil {
		return nil, err
	}
	_, track, err := handles.ReadOwner(ctx, observer, "trackId", id)
	if fault.Unanswered(err) || fault.Is(err, fault.StaleID) {
		if track, err = handles.LastOwner(observer, id); track == nil {
			track = &live.Track{ID: id}
		}
	}
	return track, err
}

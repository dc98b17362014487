package bridge

import (
	"strconv"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
)

// page returns one page of a list that is sorted newest first, and the cursor of the next.
// The cursor is the last item's place, so newer items never shift a later page.
func page[T any](p api.Page, seq func(T) int64, list func(before int64, limit int) ([]T, error)) (items []T, next string, err error) {
	var before int64
	if p.Cursor != "" {
		if before, err = strconv.ParseInt(p.Cursor, 10, 64); err != nil || before <= 0 {
			return nil, "", api.Invalid("cursor", "must be a nextCursor from this list")
		}
	}
	if items, err = list(before, p.Size()+1); err != nil || len(items) <= p.Size() {
		return items, "", err
	}
	items = items[:p.Size()]
	return items, strconv.FormatInt(seq(items[len(items)-1]), 10), nil
}

// shelfPage is page for the records of one kind.
func shelfPage[T any](p api.Page, shelf handles.Shelf[T], store *handles.Store) ([]*handles.Handle[T], string, error) {
	return page(p, func(h *handles.Handle[T]) int64 { return h.Seq }, func(before int64, limit int) ([]*handles.Handle[T], error) {
		return shelf.List(store, before, limit)
	})
}

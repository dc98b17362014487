package checkpoint

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/timeline"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// clockSlack allows for a client whose clock is a little ahead.
const clockSlack = time.Minute

// Pinned turns an age into the time that it means now, so that it means the same later. It leaves any other since as it is.
func Pinned(since string) string {
	if at, isTime := timeline.ParseTime(since, time.Now()); isTime {
		return at.Format(time.RFC3339Nano)
	}
	return since
}

// BaselineSince finds what since names: a handle, a time, an age or the last save. field is the argument that it came in.
// A time and a save are those of the open Set, or with Live closed of the one that was seen last.
func (b *Book) BaselineSince(ctx context.Context, field, since string) (timeline.Baseline, error) {
	at, isTime := timeline.ParseTime(since, time.Now())
	if !isTime && since != timeline.LastSave {
		baseline, err := b.Baseline(field, since)
		if fault.Is(err, fault.NotFound) && !strings.Contains(since, "_") {
			err = fault.New(fault.NotFound, "%s is not the id of a checkpoint, a comparison or a capture, "+
				"a time such as 2026-03-01T18:00:00Z, an age such as 2h, or last_save", live.Quote(since)).WithField(field).WithNext("resume_session")
		}
		return baseline, err
	}
	if time.Until(at) > clockSlack {
		return timeline.Baseline{}, fault.New(fault.InvalidArgument, "is in the future").WithField(field)
	}
	look, err := b.Observer.Look(ctx, b.Observer.Outline)
	if err != nil || look.Set == nil {
		return timeline.Baseline{}, err
	}
	if isTime {
		return b.Timeline.AtTime(look.Set, at)
	}
	return b.Timeline.AtLastSave(look.Set)
}

// ToReturnTo returns the reading that since names, provided that it is kept and is of the open Set.
func (b *Book) ToReturnTo(ctx context.Context, field, since string, open *live.Set) (*live.Set, error) {
	switch baseline, err := b.BaselineSince(ctx, field, since); {
	case err != nil:
		return nil, err
	case baseline.Reading == nil:
		return nil, fault.New(fault.NotFound, "no reading of the Set is kept from then").WithField(field).WithNext("get_changes")
	case b.Observer.Relate(baseline.Set, open) < handles.SamePath:
		return nil, fault.New(fault.NotEligible, "that is a baseline of %s, which is not proved to be the open Set", live.SetLabel(baseline.Set.Path)).
			WithField(field).WithNext("resume_session")
	default:
		return baseline.Reading, nil
	}
}

// JournalSince returns the query for the operations after what since names, which may be an operation too. With none it is of all.
func (b *Book) JournalSince(since string) (handles.Query, error) {
	if at, isTime := timeline.ParseTime(since, time.Now()); isTime || since == "" {
		return handles.Query{Since: at}, nil
	}
	if since == timeline.LastSave {
		return sinceLastSave(b.Observer)
	}
	switch kind, err := b.KindOf(since); {
	case err != nil:
		return handles.Query{}, err
	case kind == "":
		return handles.Query{}, fault.New(fault.InvalidArgument,
			"%s is no id in this home, RFC 3339 time, age such as 2h, or last_save", live.Quote(since)).WithField("since")
	case kind == handles.OperationKind:
		operation, err := handles.GetOperation(b.Store, since)
		if err != nil {
			return handles.Query{}, err
		}
		return handles.Query{After: operation.Seq}, nil
	default:
		h, err := handles.Shelf[json.RawMessage]{Kind: kind}.Get(b.Store, since)
		if err != nil {
			return handles.Query{}, err
		}
		return handles.Query{Since: h.CreatedAt}, nil
	}
}

func sinceLastSave(observer *handles.Observer) (handles.Query, error) {
	open, _ := observer.Open() // with Live closed, it is the Set last seen
	last, err := observer.Last(open.Epoch)
	if err != nil {
		return handles.Query{}, err
	}
	if last != nil {
		if savedAt := observer.File(observer.Follow(handles.RefOf(last)).Path).SavedAt(); !savedAt.IsZero() {
			return handles.Query{Since: savedAt}, nil
		}
	}
	return handles.Query{}, fault.New(fault.NotEligible, "the Set has not been seen to be saved").WithField("since")
}

package bridge

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles/timeline"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// clockSlack allows for a client whose clock is a little ahead.
const clockSlack = time.Minute

// baseline finds what since names: a handle, a time, an age or the last save. field is the argument that it came in.
// A time and a save are those of the open Set, or with Live closed of the one that was seen last.
func (b *Bridge) baseline(ctx context.Context, field, since string) (timeline.Baseline, error) {
	at, isTime := timeline.ParseTime(since, time.Now())
	if !isTime && since != timeline.LastSave {
		found, err := b.checkpoints.Baseline(field, since)
		if fault.Is(err, fault.NotFound) && !strings.Contains(since, "_") {
			err = fault.New(fault.NotFound, "%s is not the id of a checkpoint, a comparison or a capture, "+
				"a time such as 2026-03-01T18:00:00Z, an age such as 2h, or last_save", live.Quote(since)).WithField(field).WithNext("resume_session")
		}
		baseline := timeline.Baseline{Set: found.Set, Reading: found.Reading}
		if found.Reading != nil {
			baseline.At = found.Reading.At
		}
		return baseline, err
	}
	if time.Until(at) > clockSlack {
		return timeline.Baseline{}, api.Invalid(field, "is in the future")
	}
	look, err := b.observer.Look(ctx, b.observer.Outline)
	if err != nil || look.Set == nil {
		return timeline.Baseline{}, err
	}
	if isTime {
		return b.timeline.AtTime(look.Set, at)
	}
	return b.timeline.AtLastSave(look.Set)
}

// gapRecords says what a comparison with a baseline cannot cover, apart from what Live hides.
func (b *Bridge) gapRecords(baseline timeline.Baseline, open *live.Set) (records []api.Unobserved) {
	if baseline.Late {
		records = append(records, api.Unobserved{
			Code: "before_timeline", What: "earlier changes", Count: 1,
			Reason: fmt.Sprintf("the timeline of this Set begins at %s", baseline.At.Format(time.RFC3339)),
		})
	}
	if open == nil {
		return records
	}
	if trouble := b.observer.File(open.Song.Path).Trouble; trouble != nil {
		records = append(records, api.Unobserved{Code: "file_unread", What: "what only the Set's file shows", Reason: trouble.Error(), Count: 1})
	}
	return records
}

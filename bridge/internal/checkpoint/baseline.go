package checkpoint

import (
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/timeline"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Baseline returns that of a checkpoint, a comparison or a capture. field is the argument that its id came in.
func (b *Book) Baseline(field, id string) (timeline.Baseline, error) {
	kind, set, reading, err := b.find(id)
	if err != nil {
		return timeline.Baseline{}, err
	} else if kind == "" {
		return timeline.Baseline{}, fault.New(fault.NotFound, "this home has no checkpoint, comparison or capture %s", live.Quote(id)).
			WithField(field).WithNext("resume_session")
	}
	was, err := handles.Reading(b.Store, reading)
	if fault.Is(err, fault.NotFound) {
		return timeline.Baseline{Set: set}, nil
	} else if err != nil {
		return timeline.Baseline{}, err
	}
	return timeline.Baseline{Set: set, Reading: was, At: was.At}, nil
}

// KindOf tells what an id names, and is empty if it names nothing.
func (b *Book) KindOf(id string) (string, error) {
	if _, err := b.Guard.Operation(id); !fault.Is(err, fault.NotFound) {
		return handles.OperationKind, err
	}
	kind, _, _, err := b.find(id)
	return kind, err
}

func (b *Book) find(id string) (kind string, set handles.SetRef, reading handles.ReadingID, err error) {
	if h, err := b.Get("", id); err == nil {
		return Kind, h.Body.Set, h.Reading, nil
	} else if !fault.Is(err, fault.NotFound) {
		return "", set, "", err
	}
	if h, err := comparison.Shelf.Get(b.Store, id); err == nil {
		return comparison.Kind, h.Body.Set, h.Reading, nil
	} else if !fault.Is(err, fault.NotFound) {
		return "", set, "", err
	}
	if h, err := capture.Shelf.Get(b.Store, id); err == nil {
		return capture.Kind, h.Body.Set, h.Reading, nil
	} else if !fault.Is(err, fault.NotFound) {
		return "", set, "", err
	}
	return "", set, "", nil
}

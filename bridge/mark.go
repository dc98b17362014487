package bridge

import (
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// mark is a handle of any kind, as something to compare Live with.
type mark struct {
	kind        string
	observation handles.ReadingID
	set         handles.SetRef
}

// markOf finds a checkpoint, a comparison or a capture. field is the argument that its id came in.
func (b *Bridge) markOf(field, id string) (mark, error) {
	if h, err := resume.Shelf.Get(b.store, id); err == nil {
		err = b.locateCheckpoint(h)
		return mark{resume.Shelf.Kind, h.Observation, h.Body.Set}, err
	} else if !fault.Is(err, fault.NotFound) {
		return mark{}, err
	}
	if h, err := comparison.Shelf.Get(b.store, id); err == nil {
		return mark{comparison.Kind, h.Observation, h.Body.Set}, nil
	} else if !fault.Is(err, fault.NotFound) {
		return mark{}, err
	}
	if h, err := capture.Shelf.Get(b.store, id); err == nil {
		return mark{capture.Kind, h.Observation, h.Body.Set}, nil
	} else if !fault.Is(err, fault.NotFound) {
		return mark{}, err
	}
	return mark{}, fault.New(fault.NotFound, "this home has no checkpoint, comparison or capture %q", id).WithField(field).WithNext("resume_session")
}

// observationOf returns a stored observation, or nil if there never was one or it is no longer kept.
func (b *Bridge) observationOf(id handles.ReadingID) (*live.Set, error) {
	set, err := handles.Reading(b.store, id)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	}
	return set, err
}

// kindOf tells what an id names, and is empty if it names nothing.
func (b *Bridge) kindOf(id string) (string, error) {
	if _, err := b.guard.Operation(id); !fault.Is(err, fault.NotFound) {
		return handles.OperationKind, err
	}
	found, err := b.markOf("", id)
	if fault.Is(err, fault.NotFound) {
		return "", nil
	}
	return found.kind, err
}

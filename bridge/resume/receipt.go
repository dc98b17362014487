package resume

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// ran is a step that is known to have run.
type ran struct {
	live.Step
	write *handles.Write
}

// id returns the id behind one of the step's arguments, which may be a name that the write bound.
func (r ran) id(name string) live.TrackID { return boundID(r.write, name) }

func boundID(write *handles.Write, name string) live.TrackID {
	if write.Receipt != nil && write.Receipt.Bound[name] != "" {
		return write.Receipt.Bound[name]
	}
	return live.TrackID(name)
}

// stepsRun returns the steps of a write that its receipt proves to have run.
func stepsRun(write *handles.Write) []ran {
	if write.Outcome != live.Applied && write.Outcome != live.Partial {
		return nil
	}
	var steps []ran
	for i, step := range write.Request.Steps {
		if write.Outcome == live.Applied || i < write.Receipt.Done {
			steps = append(steps, ran{step, write})
		}
	}
	return steps
}

// readBack returns the value that a write read of a fact once its steps had run.
func readBack(write *handles.Write, of live.TrackID, name string) (live.Value, bool) {
	if write.Receipt != nil && len(write.Receipt.Values) == len(write.Request.Read) {
		for i, fact := range write.Request.Read {
			if fact.Name.String() == name && boundID(write, fact.Of) == of {
				return write.Receipt.Values[i], true
			}
		}
	}
	return live.Value{}, false
}

func digestRead(write *handles.Write, of live.TrackID, aspect string) live.Digest {
	value, _ := readBack(write, of, aspect)
	digest, _ := live.As[live.Digest](value)
	return digest
}

// cleanupOf returns the steps of a lease's clean-up.
func cleanupOf(operation *handles.Operation, id live.LeaseID) (cleanup []ran) {
	for i := range operation.Writes {
		write := &operation.Writes[i]
		for _, terms := range write.Request.Leases {
			if terms.ID != id || write.Outcome == live.NotExecuted {
				continue
			}
			cleanup = nil // a later write replaces the terms
			for _, each := range slices.Concat(terms.Cleanup, terms.After) {
				cleanup = append(cleanup, ran{each, write})
			}
		}
	}
	return cleanup
}

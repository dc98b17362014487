package ledger

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// step is a step together with the write that carried it.
type step struct {
	live.Step
	write *handles.Write
}

// target is the id of what the step acts on.
func (s step) target() live.TrackID { return boundID(s.write, s.Of) }

// fact is the fact that the step sets.
func (s step) fact() live.Fact { return live.FactOf(s.target(), s.Fact) }

// made is the id of the track that the step makes.
func (s step) made() live.TrackID { return boundID(s.write, s.As) }

// boundID is [live.Receipt.IDOf] for a write that may have no receipt yet.
func boundID(write *handles.Write, name string) live.TrackID {
	return live.TrackID(write.Receipt.IDOf(name))
}

// stepsRun returns the steps of a write that its receipt proves to have run.
func stepsRun(write *handles.Write) []step {
	var steps []step
	for i, each := range write.Request.Steps {
		if write.Ran(i) {
			steps = append(steps, step{each, write})
		}
	}
	return steps
}

// allStepsRun is stepsRun for each write of an operation.
func allStepsRun(operation *handles.Operation) (steps []step) {
	for i := range operation.Writes {
		steps = append(steps, stepsRun(&operation.Writes[i])...)
	}
	return steps
}

// readBack returns the value that a write read of a fact once its steps had run.
func readBack(write *handles.Write, of live.TrackID, name live.Property) (live.Value, bool) {
	if write.Receipt != nil && len(write.Receipt.Values) == len(write.Request.Read) {
		for i, fact := range write.Request.Read {
			if fact.Name == name && boundID(write, fact.Of) == of {
				return write.Receipt.Values[i], true
			}
		}
	}
	return live.Value{}, false
}

func digestRead(write *handles.Write, of live.TrackID, aspect live.Property) live.Digest {
	value, _ := readBack(write, of, aspect)
	digest, _ := live.As[live.Digest](value)
	return digest
}

// cleanupOf returns the steps of a lease's clean-up, under the last terms that it was given.
func cleanupOf(operation *handles.Operation, id live.LeaseID) (cleanup []step) {
	for i := range operation.Writes {
		write := &operation.Writes[i]
		for _, terms := range write.Request.Leases {
			if terms.ID != id || write.Outcome == live.NotExecuted {
				continue
			}
			cleanup = nil
			for _, each := range slices.Concat(terms.Cleanup, terms.After) {
				cleanup = append(cleanup, step{each, write})
			}
		}
	}
	return cleanup
}

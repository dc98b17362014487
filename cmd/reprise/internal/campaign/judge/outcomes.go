package judge

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

// judgeOutcomes holds everything that any client was told about an operation against what ran.
func (t *trial) judgeOutcomes() {
	proved := map[string]api.Outcome{}
	for _, call := range t.Calls {
		if call.Reply == nil {
			continue
		}
		for _, record := range call.Reply.records() {
			o := t.operation(record.OperationID)
			t.judgeOutcome(o, record, call.Answered)
			if record.Outcome == api.Running || record.Outcome == api.Unknown {
				continue
			}
			if earlier, told := proved[o.ID]; told && earlier != record.Outcome {
				t.find(FalseOutcome, "%s was called both %s and %s", o, earlier, record.Outcome)
			}
			proved[o.ID] = record.Outcome
		}
	}
	for id, outcome := range t.outcomes {
		if outcome == api.Running {
			t.find(FalseOutcome, "%s is still called running, long after the last fault", t.operation(id))
		}
	}
	for _, o := range t.operations {
		t.judgeRefusals(o)
	}
}

// Outcomes returns the last outcome that the auditor was told of each operation.
func (e Evidence) Outcomes() map[string]api.Outcome {
	outcomes := map[string]api.Outcome{}
	for _, call := range e.Calls {
		if call.Client == Auditor && call.Reply != nil {
			for _, record := range call.Reply.records() {
				outcomes[record.OperationID] = record.Outcome
			}
		}
	}
	return outcomes
}

func (t *trial) judgeOutcome(o *operation, record api.OperationRecord, told time.Time) {
	outcome := record.Outcome
	if outcome == api.Running {
		return
	}
	if slices.ContainsFunc(o.calls, func(e Event) bool { return e.acts() && e.at().After(told) }) {
		t.find(FalseOutcome, "%s acted after it was called %s", o, outcome)
	}
	_, acted := o.acted()
	switch {
	case outcome == api.NotExecuted && acted && slices.ContainsFunc(o.calls, changes):
		t.find(FalseOutcome, "%s was called not_executed, and it ran", o)
	case outcome == api.Applied && !t.ranWhole(o):
		t.find(FalseOutcome, "%s was called applied, and it did not run to its end", o)
	case outcome == api.Partial && len(o.calls) == 0 && !t.onlyMeasured(o, record):
		t.find(FalseOutcome, "%s was called partial, and none of it ran", o)
	case outcome == api.Unknown && !t.diedUnder(o, told):
		t.find(NeedlessUnknown, "%s was called unknown, and its Live had not died under it", o)
	}
}

// hasTakes is true of a match that may go by the takes of an earlier one, so that its first step does not involve Live.
func (t *trial) hasTakes(o *operation) bool {
	const measureAndTrim = 2
	if !o.is(api.MatchComparisonLevels.Name) || o.args.Again || o.plan == nil || o.plan.Reply.Plan == nil || len(o.plan.Reply.Plan.Steps) > measureAndTrim {
		return false
	}
	for _, earlier := range t.operations {
		if earlier.is(api.MatchComparisonLevels.Name) && earlier.fired(o.StartedAt) {
			return true
		}
	}
	return false
}

// onlyMeasured reports whether a record claims no more than the measuring of takes that an earlier match did record.
func (t *trial) onlyMeasured(o *operation, record api.OperationRecord) bool {
	// Resuming gives a short record, with no list of the steps done.
	return t.hasTakes(o) && (record.StepsDone == nil || len(record.StepsDone) == 1)
}

// changes is false of a call that acts and is refused, such as adding a track to a full Set.
func changes(e Event) bool { return e.acts() && (len(e.Changes) > 0 || e.Error == "") }

// ranWhole reports whether the record has all that the operation was asked to do. What it set things to is judged with the targets.
func (t *trial) ranWhole(o *operation) bool {
	count := map[string]int{}
	for _, call := range o.calls {
		count[call.Member]++
	}
	if count[beginStep] != count[endStep] {
		return false
	}
	if o.is(api.CaptureLiveAudio.Name, api.MatchComparisonLevels.Name) && !t.hasTakes(o) {
		return count["Song.create_audio_track"] > 0 && count["ClipSlot.fire"] > 0
	}
	switch o.Name {
	case api.PrepareInstrumentComparison.Name, api.AddComparisonCandidates.Name:
		// Asked again, it may have only a load or a value left to do. Each copy whose recipe names a sound needs a load.
		unloaded := len(slices.DeleteFunc(slices.Clone(o.args.Candidates), func(c api.Candidate) bool { return c.BrowserPath != nil }))
		if len(o.args.Candidates) == 0 {
			return count["Song.duplicate_track"] > 0
		}
		return count[endStep] > 0 && count["Browser.load_item"] >= count["Song.duplicate_track"]-unloaded
	case api.SetTrack.Name, api.SetDeviceParameters.Name, api.Press.Name, api.Play.Name, api.AdoptInstrumentComparison.Name, api.RevertOperation.Name:
		return count[endStep] > 0
	}
	// The others may have nothing to do in Live.
	return len(o.Writes) == 0 || count[endStep] > 0
}

// diedUnder reports whether the operation's Live was dead by then, without having unloaded the script after the last write was sent.
func (t *trial) diedUnder(o *operation, told time.Time) bool {
	death, died := t.Deaths[o.PID]
	for _, event := range t.Record {
		switch {
		case event.PID != o.PID:
		case event.Event == "crash":
			death, died = event.at(), true
		case event.Event == "reload" && event.at().After(o.LastSent):
			return false
		}
	}
	return died && !death.After(told)
}

// judgeRefusals checks the errors that say that nothing ran, and that nothing ran unasked.
func (t *trial) judgeRefusals(o *operation) {
	began, acted := o.acted()
	if !acted {
		return
	}
	// open is true while a confirmation is out that has not been refused.
	open := false
	for _, ask := range o.asks {
		refused := ask.Reply != nil && ask.Reply.Error != nil && ask.Reply.Error.Outcome == api.NotExecuted
		if refused && ask.Reply.Error.Operation != nil {
			return // that is an outcome, and is judged as one
		}
		if !refused {
			open = open || ask.Sent.Before(began)
		} else if ask.Reply.Error.Code != api.CodeDaemonUnavailable && open {
			t.find(FalseOutcome, "%s ran, and its token was refused as %s", o, ask.Reply.Error.Code)
		}
	}
	if !open {
		t.find(FalseOutcome, "%s ran, though it was refused or never confirmed", o)
	}
}

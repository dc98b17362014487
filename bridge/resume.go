package bridge

import (
	"cmp"
	"context"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/bridge/internal/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.ResumeSession, (*Bridge).resumeSession)

func (b *Bridge) resumeSession(ctx context.Context, c call, in api.ResumeInput) (api.Resumption, error) {
	s, err := resume.Gather(ctx, b.recoveries(), resume.Request(in))
	if err != nil {
		return api.Resumption{}, err
	}
	out := resumptionOf(s, c.Surface)
	wordLostWork(&out, s)
	out.LastStop = string(b.store.LastStop())
	if len(s.InFile) > 0 {
		out.SaveNotice = "The Set was saved while " + s.InFile[0] + " had temporary values in it. Save it again, or the file keeps them."
		out.SaveCode = "saved_with_temporary_values"
	} else if s.Open() != nil && (s.Checkpoint != nil || len(s.Recent) > 0) {
		out.SaveNotice, out.SaveCode, err = b.saveNotice(ctx, s.Open())
	}
	if !in.Full {
		fit(&out)
	}
	return out, err
}

// resumptionOf words a situation and its verdict. surface decides which calls the caller can be told to make.
func resumptionOf(s *resume.Situation, surface api.Surface) api.Resumption {
	out := api.Resumption{
		Observed: observedOf(s.Look), OpenTasks: each(s.Rivals, openTaskRecord), Criteria: each(s.Criteria, criterionRecord),
		Operations: each(s.Unfinished, unfinishedBrief), Comparisons: each(s.Comparisons, comparisonBrief), Captures: each(s.Captures, captureBrief),
		OutsideEdits: entryRecords(s.OutsideEdits()), NotObserved: unobservedRecords(s.Account, s.Silence),
		Leftovers: leftoverRecords(s, surface), Omitted: map[string]int{},
	}
	if s.Set != nil {
		out.SetPath = &s.Set.Song.Path
	}
	if s.Checkpoint != nil {
		if out.Checkpoint = checkpointRecord(s.Checkpoint); s.Baseline != nil {
			out.Checkpoint.ObservedAt = &s.Baseline.At
		}
	}
	older := 0
	for _, n := range s.Ran {
		older += n
	}
	for _, line := range s.Recent {
		brief := operationBrief(line.Operation)
		if line.Count > 1 {
			brief.Count = line.Count
		}
		out.SinceCheckpoint, older = append(out.SinceCheckpoint, brief), older-line.Count
	}
	if older > 0 {
		out.Omitted["sinceCheckpoint"] = older
	}
	// What is cut for size is cut from the end, so the work of other Sets goes there.
	rank := map[string]int{string(comparison.OtherSet): 1}
	slices.SortStableFunc(out.Comparisons, func(a, b api.ComparisonBrief) int { return rank[a.Status] - rank[b.Status] })
	wordVerdict(&out, s)
	out.Summary = summaryOfPast(s) + "\n" + summaryOfNext(&out)
	return out
}

func operationBrief(o checkpoint.Operation) api.OperationBrief {
	brief := api.OperationBrief{
		OperationID: o.ID, Name: o.Name, Summary: o.Summary, Outcome: api.Outcome(o.Outcome), Readback: api.Check(o.Readback.State),
	}
	if !o.Dropped() && o.Kind != "" {
		brief.HandleID = o.Handle
	}
	return brief
}

func unfinishedBrief(o checkpoint.Operation) api.OperationBrief {
	brief := operationBrief(o)
	for _, step := range o.Steps {
		if step.State == handles.NotStarted {
			brief.StepsLeft = append(brief.StepsLeft, step.Description)
		} else if step.State != handles.StepDone {
			brief.StepsLeft = append(brief.StepsLeft, step.Description+" ("+string(step.State)+")")
		}
	}
	return brief
}

func comparisonBrief(v *comparison.View) api.ComparisonBrief {
	return api.ComparisonBrief{
		ComparisonID: v.ID, Name: v.Body.Name, Status: string(v.Status), Reason: v.Reason.Full, Selected: orNil(string(v.Selected())),
		Sides: each(checkpoint.Sides(v), func(side comparison.SideView) api.SideBrief {
			return api.SideBrief{Letter: string(side.Letter), Name: side.Name, State: string(side.State), Missing: side.Missing}
		}),
	}
}

func captureBrief(v *capture.View) api.CaptureBrief {
	return api.CaptureBrief{
		CaptureID: v.ID, Name: v.Body.Name, Status: string(v.Status), Reason: orNil(string(v.Reason)), RemainingSeconds: figure(v.RemainingSeconds()),
	}
}

func (b *Bridge) countUnfinished() (api.Unfinished, error) {
	comparisons, err1 := comparison.Shelf.Open(b.store)
	captures, err2 := capture.Shelf.Open(b.store)
	tasks, err3 := checkpoint.Shelf.Open(b.store)
	operations, err4 := resume.Unfinished(b.checkpoints)
	outcomes := map[live.Outcome]int{}
	for _, operation := range operations {
		outcomes[operation.Outcome]++
	}
	return api.Unfinished{
		Comparisons: len(comparisons), Captures: len(captures), OpenTasks: len(tasks),
		RunningOperations: outcomes[live.Running], PartialOperations: outcomes[live.Partial], UnknownOperations: outcomes[live.Unknown],
	}, cmp.Or(err1, err2, err3, err4)
}

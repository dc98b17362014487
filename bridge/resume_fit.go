package bridge

import (
	"github.com/reprise-live/reprise/bridge/api"
)

// replyBudget is the size of reply that an agent can take in without thought.
const replyBudget = 7900

// cut is one way to make a reply smaller. It reports whether it found anything to take.
type cut func() bool

// fit shortens a reply until it is within the budget, least useful detail first, and counts what it leaves out.
// It never alters the verdict, or the checkpoint's objective, next action, decisions, constraints, criteria or
// permissions, so a checkpoint that is larger than the budget makes a larger reply.
func fit(out *api.Resumption) {
	over := func() bool {
		text, err := api.Encode(out)
		return err == nil && len(text) > replyBudget
	}
	if !over() {
		return
	}
	omitted := out.Omitted
	lists := func(keep, keepWork int) []cut {
		return []cut{
			tail(omitted, "notObserved", &out.NotObserved, keep), olderOperations(out, keep),
			tail(omitted, "outsideEdits", &out.OutsideEdits, 2*keep), tail(omitted, "next", &out.Next, max(keep, 2)),
			tail(omitted, "captures", &out.Captures, keepWork), tail(omitted, "comparisons", &out.Comparisons, keepWork),
			tail(omitted, "openTasks", &out.OpenTasks, keepWork), tail(omitted, "leftovers", &out.Leftovers, keepWork),
			tail(omitted, "operations", &out.Operations, keepWork), tail(omitted, "lostWork", &out.LostWork, 2*keepWork),
		}
	}
	// Lists of any length come down first, so that each later try encodes little.
	for _, each := range lists(16, 16) {
		for each() {
		}
	}
	stages := [][]cut{lists(5, 8), {func() bool { return abridge(out) }}, lists(2, 3), details(out, 3), lists(1, 2), pastOfTask(out), details(out, 0), lists(0, 1)}
	for _, stage := range stages {
		for taken := true; taken; {
			taken = false
			for _, each := range stage {
				if each() {
					if taken = true; !over() {
						return
					}
				}
			}
		}
	}
}

// tail takes from the end of a list, and keeps some.
func tail[T any](omitted map[string]int, name string, list *[]T, keep int) cut {
	return func() bool {
		spare := len(*list) - keep
		if spare <= 0 {
			return false
		}
		spare = (spare + 3) / 4
		*list = (*list)[:len(*list)-spare]
		omitted[name] += spare
		return true
	}
}

// olderOperations is tail for the journal's lines, where one line may stand for many presses.
func olderOperations(out *api.Resumption, keep int) cut {
	return func() bool {
		lines := out.SinceCheckpoint
		taken := tail(out.Omitted, "sinceCheckpoint", &out.SinceCheckpoint, keep)()
		for _, line := range lines[len(out.SinceCheckpoint):] {
			out.Omitted["sinceCheckpoint"] += max(line.Count-1, 0)
		}
		return taken
	}
}

func details(out *api.Resumption, keep int) []cut {
	var cuts []cut
	for i := range out.Operations {
		cuts = append(cuts, tail(out.Omitted, "stepsLeft", &out.Operations[i].StepsLeft, max(keep, 1)))
	}
	for i := range out.Leftovers {
		cuts = append(cuts, tail(out.Omitted, "leftovers.items", &out.Leftovers[i].Items, keep))
	}
	for i := range out.Comparisons {
		cuts = append(cuts, tail(out.Omitted, "sides", &out.Comparisons[i].Sides, 3*keep))
	}
	return cuts
}

// pastOfTask takes from the parts of a checkpoint that tell of the past, the oldest completed work first.
func pastOfTask(out *api.Resumption) []cut {
	if out.Checkpoint == nil {
		return nil
	}
	out.Checkpoint = new(*out.Checkpoint)
	c := out.Checkpoint
	return []cut{
		func() bool {
			if len(c.Completed) == 0 {
				return false
			}
			c.Completed = c.Completed[1:]
			out.Omitted["checkpoint.completed"]++
			return true
		},
		tail(out.Omitted, "checkpoint.risks", &c.Risks, 0), tail(out.Omitted, "checkpoint.failedAttempts", &c.FailedAttempts, 0),
		func() bool {
			const kept = 400
			if len(c.CurrentState) <= kept+len("…") {
				return false
			}
			c.CurrentState, out.Omitted["checkpoint.currentState"] = shorten(c.CurrentState, kept), 1
			return true
		},
	}
}

// abridge shortens the texts that another call, or the checkpoint itself, gives in full.
func abridge(out *api.Resumption) (shortened bool) {
	const most = 100
	short := func(texts ...*string) {
		for _, text := range texts {
			if len(*text) > most+len("…") {
				*text, shortened = shorten(*text, most), true
			}
		}
	}
	for i := range out.OutsideEdits {
		c := &out.OutsideEdits[i]
		short(&c.TrackName, &c.What, &c.Old, &c.New, &c.Message)
		if c.Notes != nil && c.Notes.First != nil {
			c.Notes, shortened = &api.NoteChanges{Added: c.Notes.Added, Removed: c.Notes.Removed, Changed: c.Notes.Changed}, true
		}
	}
	for i := range out.LostWork {
		short(&out.LostWork[i].TrackName, &out.LostWork[i].Name)
	}
	for i := range out.NotObserved {
		short(&out.NotObserved[i].TrackName, &out.NotObserved[i].What)
		if out.NotObserved[i].TrackIDs != nil {
			out.NotObserved[i].TrackIDs, shortened = nil, true
		}
	}
	for _, operations := range [][]api.OperationBrief{out.SinceCheckpoint, out.Operations} {
		for i := range operations {
			short(&operations[i].Summary)
			for j := range operations[i].StepsLeft {
				short(&operations[i].StepsLeft[j])
			}
		}
	}
	for i := range out.Comparisons {
		c := &out.Comparisons[i]
		short(&c.Name, &c.Reason)
		for j := range c.Sides {
			short(&c.Sides[j].Name)
		}
	}
	for i := range out.Leftovers {
		short(&out.Leftovers[i].Why)
	}
	for i := range out.Captures {
		short(&out.Captures[i].Name)
	}
	for i := range out.OpenTasks {
		short(&out.OpenTasks[i].Objective)
	}
	for i := range out.Criteria {
		short(&out.Criteria[i].Text, &out.Criteria[i].Detail)
		for j := range out.Criteria[i].Evidence {
			short(&out.Criteria[i].Evidence[j].What)
		}
	}
	return shortened
}

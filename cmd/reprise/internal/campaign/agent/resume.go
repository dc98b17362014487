package agent

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
)

// resume does what resuming advises.
func (a *agent) resume() {
	for _, operation := range a.call(api.GetOperation.Name, judge.Args{Unsettled: true}).Operations {
		if operation.Outcome == api.Unknown {
			a.call(api.ResolveOperation.Name, judge.Args{OperationID: operation.OperationID})
		}
	}
	for _, left := range a.call(api.ResumeSession.Name, judge.Args{Full: true}).Leftovers {
		if a.oneIn(2) {
			operation, _ := left.Arguments["operationId"].(string)
			capture, _ := left.Arguments["captureId"].(string)
			a.write(left.Call, judge.Args{OperationID: operation, CaptureID: capture, Cancel: capture != ""})
		}
	}
}

func (a *agent) saveCheckpoint(operation string) {
	a.checkpoint = a.call(operation, judge.Args{Objective: "Find a bass", NextAction: a.newName()}).CheckpointID
}

// changes asks what has changed since its checkpoint or the last save, and now and then asks for one of those things back.
func (a *agent) changes(operation string) {
	since := pick(a, a.checkpoint, a.checkpoint, judge.LastSave)
	if since == "" {
		a.saveCheckpoint(api.SaveCheckpoint.Name)
		return
	}
	changes := slices.DeleteFunc(a.call(operation, judge.Args{Since: since}).Changes, func(c api.Change) bool { return c.ItemID == "" })
	if len(changes) > 0 && a.oneIn(3) {
		a.write(api.RecoverWork.Name, judge.Args{From: since, Items: []string{pick(a, changes...).ItemID}})
	}
}

// restTimeline stops the watching for a moment. If this agent is killed meanwhile, that lasts until another does the same.
func (a *agent) restTimeline(operation string) {
	a.call(operation, judge.Args{State: "off"})
	a.think(time.Second)
	a.call(operation, judge.Args{State: "on"})
}

// recoverWork asks for a few pieces of lost work, in the Set or in a folder, or gives them up. Asking for all of it would soon fill the Set.
func (a *agent) recoverWork(operation string) {
	lost := slices.DeleteFunc(a.call(api.GetLostWork.Name, judge.Args{}).Items, func(item api.LostItem) bool { return item.ComesBack == "by_hand" })
	args := judge.Args{Dismiss: a.oneIn(8)}
	if !args.Dismiss && a.oneIn(8) {
		args.Directory = filepath.Join(a.Dir, a.newName())
	}
	for _, at := range a.chance.Perm(len(lost))[:min(len(lost), 3)] {
		args.Items = append(args.Items, lost[at].ItemID)
	}
	if len(args.Items) > 0 {
		a.write(operation, args)
	}
}

func (a *agent) revert(operation string) {
	recent := slices.DeleteFunc(a.call(api.GetOperation.Name, judge.Args{Limit: 8}).Operations, func(o api.OperationRecord) bool { return !o.Revertible })
	if len(recent) > 0 {
		a.write(operation, judge.Args{OperationID: pick(a, recent...).OperationID})
	}
}

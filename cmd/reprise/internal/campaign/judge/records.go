package judge

import (
	"github.com/reprise-live/reprise/bridge/api"
)

// Acknowledged returns the id of each record that a client was told exists, with the call that reads it.
func Acknowledged(calls []Call) map[string]Call {
	records := map[string]Call{}
	for _, call := range calls {
		reply := call.Reply
		if reply == nil || call.Client == Auditor {
			continue
		}
		for _, record := range reply.records() {
			records[record.OperationID] = Call{Name: api.GetOperation.Name, Args: Args{OperationID: record.OperationID}}
		}
		if id := reply.CheckpointID; id != "" {
			records[id] = Call{Name: api.ResumeSession.Name, Args: Args{CheckpointID: id}}
		}
		// A handle is dropped if its first write never runs, so only one whose work has begun is promised.
		made := reply.AlreadyPresent || reply.Operation != nil && (reply.Operation.Outcome == api.Applied || reply.Operation.Outcome == api.Partial)
		if c := reply.Comparison; made && c != nil {
			records[c.ComparisonID] = Call{Name: api.GetInstrumentComparison.Name, Args: Args{ComparisonID: c.ComparisonID}}
		}
		for _, c := range joined(reply.Captures, reply.Capture) {
			if made || c.Retained != nil {
				records[c.CaptureID] = Call{Name: api.GetLiveAudioCapture.Name, Args: Args{CaptureID: c.CaptureID}}
			}
		}
	}
	return records
}

// Kept returns the copies of captures that clients were told of.
func Kept(calls []Call) (kept []api.Retained) {
	for _, call := range calls {
		if call.Reply != nil {
			for _, capture := range joined(call.Reply.Captures, call.Reply.Capture) {
				kept = joined(kept, capture.Retained)
			}
		}
	}
	return kept
}

// judgeRecords checks that the auditor, after one more kill of the daemon, was given all that had been acknowledged.
func (t *trial) judgeRecords() {
	read := map[string]bool{}
	for _, call := range t.Calls {
		if args := call.Args; call.Client == Auditor && call.Reply != nil && call.Reply.Error == nil {
			read[args.ComparisonID+args.CaptureID+args.CheckpointID] = true
		}
	}
	for id := range Acknowledged(t.Calls) {
		if !read[id] && t.outcomes[id] == "" {
			t.find(LostRecord, "%s was acknowledged, and can no longer be read", id)
		}
	}
	for _, kept := range Kept(t.Calls) {
		if t.Files[kept.Path] != kept.SHA256 {
			t.find(LostRecord, "the kept copy %s is gone or altered", kept.Path)
		}
	}
}

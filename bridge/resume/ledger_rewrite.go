package resume

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// rewrite is an aspect of a track that an operation replaced.
type rewrite struct {
	operation string
	// digests are those that the aspect was read to have afterwards. There are none while that is yet to be heard.
	digests []live.Digest
}

func (r rewrite) left(track *live.Track, aspect string) bool {
	return slices.Contains(r.digests, digestOf(track, aspect))
}

// enterRewrites notes the digests that a write left. It names the track by reading that aspect of it back.
func (l *ledger) enterRewrites(operation *handles.Operation, write *handles.Write) {
	for _, step := range stepsRun(write) {
		rewritten, _ := step.Rewrites()
		aspect := rewritten.String()
		at := slices.IndexFunc(write.Request.Read, func(f live.Fact) bool { return f.Name == rewritten })
		if at < 0 {
			continue
		}
		fact := write.Request.Read[at]
		id, ours := boundID(write, fact.Of), rewrite{operation: operation.ID}
		if digest := digestRead(write, id, aspect); digest != "" {
			ours.digests = []live.Digest{digest}
		}
		// Live may show a load only later. The lease that watches for it ends as soon as it does.
		for _, terms := range write.Request.Leases {
			at, lease := slices.Index(terms.Notes, fact), operation.Lease(terms.ID)
			switch {
			case at < 0 || lease == nil || lease.Reason == "deadline":
			case lease.Phase == live.Holding:
				ours.digests = nil
			case at < len(lease.Notes):
				noted, _ := live.As[live.Digest](lease.Notes[at])
				ours.digests = append(ours.digests, noted)
			}
		}
		l.rewritten[factKey{subjectOf(l.pairing, id), aspect}] = ours
	}
}

// turnedSince reports whether an operation has set a parameter of one of a track's devices, which changes their digest.
func (l *ledger) turnedSince(track *live.Track) bool {
	for key := range l.facts {
		if track.Content.Device(live.DeviceID(key.of)) != nil && key.name != "name" {
			return true
		}
	}
	return false
}

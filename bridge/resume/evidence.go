package resume

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Finding tells whether one operation or handle holds as evidence now.
type Finding struct {
	State  handles.Check
	Detail string
}

// Operation is a record of the journal with its readback.
type Operation struct {
	*handles.Operation
	Readback handles.Readback
}

// Finding holds for an applied operation whose work is still in Live.
func (o Operation) Finding() Finding {
	switch {
	case o.Outcome == live.Running || o.Outcome == live.Unknown:
		return Finding{handles.NotObserved, "its outcome is " + string(o.Outcome)}
	case o.Outcome != live.Applied:
		return Finding{handles.Changed, "its outcome is " + string(o.Outcome)}
	case len(o.Writes) == 0:
		return Finding{State: handles.Matched} // it changed only the store
	case len(o.Effects()) == 0:
		return Finding{handles.NotObserved, "it left nothing that can be checked"}
	default:
		return Finding{o.Readback.State, strings.Join(o.Readback.Differences, "; ")}
	}
}

func sides(c *api.Comparison) []api.Side {
	all := append([]api.Side{c.Original}, c.Alternatives...)
	return slices.DeleteFunc(all, func(side api.Side) bool { return side.Discarded })
}

// trouble says what is wrong with the sides of an attached comparison, if anything.
func trouble(c *api.Comparison) string {
	var troubles []string
	for _, side := range sides(c) {
		if side.Missing {
			troubles = append(troubles, side.Letter+" is missing")
		} else if side.State != "ready" {
			troubles = append(troubles, side.Letter+" is "+side.State)
		}
	}
	return strings.Join(troubles, ", ")
}

// ComparisonFinding holds for an attached comparison that has all its sides, and for a
// finished one while the last thing done to it in Live holds. last may be nil.
func ComparisonFinding(c *api.Comparison, last *Operation) Finding {
	switch {
	case c.Status == "finished" && last != nil:
		return last.Finding()
	case c.Status != "attached":
		return Finding{handles.NotObserved, "it is " + c.Status}
	case trouble(c) != "":
		return Finding{handles.Changed, trouble(c)}
	default:
		return Finding{State: handles.Matched}
	}
}

func underWay(c *api.Capture) bool {
	return c.Status == "recording" || c.Status == "stopping" || c.Status == "finalizing"
}

// CaptureFinding holds for a complete capture whose audio is still somewhere.
func CaptureFinding(c *api.Capture) Finding {
	switch {
	case underWay(c) || c.Status == "unverified":
		return Finding{handles.NotObserved, "it is " + c.Status}
	case c.Status != "complete":
		return Finding{handles.Changed, "it is " + c.Status}
	case c.Retained == nil && (c.FileUnchanged == nil || !*c.FileUnchanged):
		return Finding{handles.Changed, "neither the kept copy nor Live's file is as it was recorded"}
	default:
		return Finding{State: handles.Matched}
	}
}

// EvidenceIDs returns, once each, the ids that claims cite.
func EvidenceIDs(claims []api.Claim) []string {
	var ids []string
	for _, claim := range claims {
		ids = append(ids, claim.Evidence...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// CheckCriteria weighs each criterion's evidence. All of it must hold.
func CheckCriteria(criteria []api.Claim, findings map[string]Finding) []api.CriterionCheck {
	var checks []api.CriterionCheck
	for _, criterion := range criteria {
		state, details := handles.Matched, []string(nil)
		if len(criterion.Evidence) == 0 {
			state, details = handles.NotObserved, []string{"no evidence"}
		}
		for _, id := range criterion.Evidence {
			finding, known := findings[id]
			if !known {
				finding = Finding{handles.NotObserved, "there is no such record"}
			}
			if state = state.And(finding.State); finding.State != handles.Matched {
				details = append(details, fmt.Sprintf("%s: %s", id, finding.Detail))
			}
		}
		checks = append(checks, api.CriterionCheck{Text: criterion.Text, State: api.Check(state), Detail: strings.Join(details, "; ")})
	}
	return checks
}

// Outstanding reports whether a partial operation whose handle is not finished still leaves something to do.
// later are the operations after it that have its handle or, if it has none, its name. whole is true unless
// its handle lacks something, and acknowledged is true if a checkpoint has been saved since.
func Outstanding(partial *handles.Operation, later []*handles.Operation, whole, acknowledged bool) bool {
	makes := slices.ContainsFunc(partial.Writes, func(w handles.Write) bool { return w.Creates })
	if whole && acknowledged {
		return false
	}
	return !slices.ContainsFunc(later, func(o *handles.Operation) bool {
		if o.Name == partial.Name {
			// A newer attempt that is partial too is the one to report.
			return o.Outcome == live.Partial || o.Outcome == live.Applied && (whole || !makes)
		}
		// Loading the failed candidates one by one, or discarding them, completes what made them.
		return o.Outcome == live.Applied && whole && (makes || slices.ContainsFunc(o.Writes, func(w handles.Write) bool { return w.Creates }))
	})
}

// LeavesSomething reports whether an operation changed the Set itself, and not only what is playing.
func LeavesSomething(operation *handles.Operation) bool {
	return operation.Name != api.Play.Name && operation.Name != api.Stop.Name && len(operation.Effects()) > 0
}

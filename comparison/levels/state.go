package levels

import (
	"slices"
	"strings"

	"github.com/reprise-live/reprise/comparison"
)

// State is how a comparison's level match stands.
type State string

// The states of a level match.
const (
	Unmatched State = ""
	Measuring State = "measuring"
	Pending   State = "pending"
	Matched   State = "matched"
	Stale     State = "stale"
	Removed   State = "removed"
)

// State tells how a view's level match stands, or stood when it was last seen, and why.
func (m Matcher) State(v *comparison.View) (State, string) {
	if m.BeingMatched(v.ID) {
		return Measuring, ""
	}
	return stateOf(v)
}

func stateOf(v *comparison.View) (State, string) {
	levels := v.Body.Levels
	var reasons []string
	for _, each := range v.StaleLevels() {
		reasons = append(reasons, each.Message)
	}
	switch {
	case levels.Pending != nil && v.Open:
		return Pending, strings.TrimSpace("The takes are recorded, and no trim has been made from them. " +
			levels.Pending.Obstacle + " Match levels again to complete it.")
	case levels.Match == nil:
		return Unmatched, ""
	case v.Body.TrimsRemoved():
		return Removed, ""
	case len(reasons) > 0:
		return Stale, strings.Join(reasons, "; ")
	case !v.Open && slices.ContainsFunc(levels.Match.Takes, func(t comparison.Take) bool { return t.Fader.Decibels() != v.Side(t.Letter).Trim.Decibels() }):
		return Removed, "Trims were taken off as the comparison was finished."
	}
	return Matched, ""
}

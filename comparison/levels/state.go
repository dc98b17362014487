package levels

import (
	"slices"
	"strings"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
)

// Matcher plans the level matches of a home's comparisons.
type Matcher struct{ *comparison.Binder }

// LevelState is how a comparison's level match stands.
type LevelState string

// The states of a level match.
const (
	Unmatched     LevelState = ""
	Measuring     LevelState = "measuring"
	LevelsPending LevelState = "pending"
	LevelsMatched LevelState = "matched"
	LevelsOld     LevelState = "stale"
	LevelsRemoved LevelState = "removed"
)

// LevelState tells how a view's level match stands, and why. Only an attached comparison can be seen to be stale.
func (s Matcher) LevelState(v *comparison.View) (LevelState, string) {
	levels, stale := v.Body.Levels, v.StaleLevels()
	switch {
	case slices.ContainsFunc(s.Guard.Running(), func(o *handles.Operation) bool { return o.Name == comparison.LevelsOperation && o.Handle == v.ID }):
		return Measuring, ""
	case levels.Pending != nil && v.Open:
		return LevelsPending, strings.TrimSpace("The takes are recorded, and no trim has been made from them. " +
			levels.Pending.Obstacle + " Match levels again to complete it.")
	case levels.Match == nil:
		return Unmatched, ""
	case levels.Match.Removed:
		return LevelsRemoved, ""
	case len(stale) > 0:
		reasons := make([]string, len(stale))
		for i, each := range stale {
			reasons[i] = each.Message
		}
		return LevelsOld, strings.Join(reasons, "; ")
	}
	return LevelsMatched, ""
}

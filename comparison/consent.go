package comparison

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live/fault"
)

// consent gathers, for one plan, the edits that the caller has agreed to lose and those that stand in the way.
type consent struct {
	given              []*SideView
	warnings, refusals []string
	lacking            []string
}

func consentOf(v *View, overwrite []string) (*consent, error) {
	given, err := v.NamedAll("overwrite", overwrite)
	return &consent{given: given}, err
}

func (c *consent) weigh(side *SideView, d doubts) {
	switch {
	case len(d) == 0:
	case slices.Contains(c.given, side):
		c.warnings = append(c.warnings, fmt.Sprintf("%s is overwritten as asked, although %s.", side, d))
	default:
		c.refusals, c.lacking = append(c.refusals, fmt.Sprintf("%s is not proved unedited: %s", side, d)), append(c.lacking, fmt.Sprintf("%q", side.Letter))
	}
}

// Refusal names the operation to call again, and is nil if nothing stands in the way.
func (c *consent) Refusal(operation string) error {
	if len(c.refusals) == 0 {
		return nil
	}
	return fault.New(fault.NotEligible, "%s. That is kept unless the producer agrees to lose it (`overwrite: [%s]`)",
		strings.Join(c.refusals, "; "), strings.Join(c.lacking, ", ")).WithNext(operation)
}

// NamedAll returns the sides that a caller listed in field, each once.
func (v *View) NamedAll(field string, letters []string) ([]*SideView, error) {
	var sides []*SideView
	for i, letter := range letters {
		side, err := v.Named(fmt.Sprintf("%s[%d]", field, i), letter)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(sides, side) {
			sides = append(sides, side)
		}
	}
	return sides, nil
}

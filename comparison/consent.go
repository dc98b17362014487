package comparison

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// Consent gathers, for one plan, the edits that the caller has agreed to lose and those that stand in the way.
type Consent struct {
	given              []*SideView
	warnings, refusals []string
	lacking            []*SideView
	// unchecked holds the letters of the sides for which each thing could not be checked, in the order of first mention.
	unchecked map[string][]string
	order     []string
}

// Consent takes the letters that the caller gave in overwrite.
func (v *View) Consent(overwrite []string) (*Consent, error) {
	given, err := v.NamedAll("overwrite", overwrite)
	return &Consent{given: given, unchecked: map[string][]string{}}, err
}

// Given reports whether the caller has agreed to lose a side's edits.
func (c *Consent) Given(side *SideView) bool { return slices.Contains(c.given, side) }

// Allows reports whether what is in doubt on a side may be lost.
func (c *Consent) Allows(side *SideView, d Doubts) bool {
	return len(d.Blocking) == 0 || c.Given(side)
}

// Weigh takes in what a plan would lose on a side.
func (c *Consent) Weigh(side *SideView, d Doubts) {
	switch {
	case !c.Allows(side, d):
		c.refusals = append(c.refusals, fmt.Sprintf("%s is not proved unedited: %s", side, d.Why()))
		c.lacking = append(c.lacking, side)
	case len(d.Blocking) > 0:
		c.warnings = append(c.warnings, fmt.Sprintf("%s is overwritten as asked, although %s.", side, d.Why()))
	}
	for _, what := range d.Unchecked {
		if c.unchecked[what] == nil {
			c.order = append(c.order, what)
		}
		c.unchecked[what] = append(c.unchecked[what], string(side.Letter))
	}
}

// Warnings says what is lost as asked, and in one line what could not be checked.
func (c *Consent) Warnings() []string {
	if len(c.order) == 0 {
		return c.warnings
	}
	parts := make([]string, len(c.order))
	for i, what := range c.order {
		parts[i] = fmt.Sprintf("on %s, %s", listed(c.unchecked[what]), what)
	}
	return append(slices.Clone(c.warnings), "An edit would be lost unseen where Reprise could not check: "+strings.Join(parts, "; ")+".")
}

// Refusal names the operation to call again, and is nil if nothing stands in the way.
func (c *Consent) Refusal(operation string) error {
	if len(c.refusals) == 0 {
		return nil
	}
	return fault.New(fault.NotEligible, "%s. That is kept unless the producer agrees to lose it%s",
		strings.Join(c.refusals, "; "), Overwriting(c.lacking...)).WithField("overwrite").WithNext(operation)
}

// Overwriting tells a caller the argument that agrees to lose the edits of some sides.
func Overwriting(sides ...*SideView) say.Text {
	return say.Aside("overwrite: [%s]", live.QuoteAll(letters(sides)))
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

// LettersOf lists sides by letter.
func LettersOf(sides []*SideView) string { return strings.Join(letters(sides), ", ") }

func letters(sides []*SideView) (found []string) {
	for _, side := range sides {
		found = append(found, string(side.Letter))
	}
	return found
}

// listed joins words as a sentence does: "B", "B and C", "B, C and D".
func listed(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

package api

import "slices"

// GetActiveComparison reads the comparison that presses are for.
var GetActiveComparison = declare[None, ActiveComparison](Operation{
	Name: "get_active_comparison", Title: "Read the active comparison", Surfaces: forPeople,
	Description: "Of the comparisons attached to the open Set, the one last started, switched or changed. Pads, OSC and the commands drive it.",
})

// ActiveComparison holds null if no comparison is attached.
type ActiveComparison struct {
	Comparison *Comparison `json:"comparison"`
}

// Numbered returns the sides as pads and keys count them: the original is 1, and a discard closes the gap.
func (c *Comparison) Numbered() []Side {
	return slices.DeleteFunc(append([]Side{c.Original}, c.Alternatives...), func(s Side) bool { return s.Discarded })
}

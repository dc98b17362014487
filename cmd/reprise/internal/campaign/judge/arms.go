package judge

import "slices"

// armOrderHidden names the quirks under which no listener can tell that the producer moved an arm just before Live selected a track.
var armOrderHidden = []string{"arm-before-selection", "listeners-deferred", "listeners-silent"}

// armedWithSelection reports whether a lease puts back an arm that the producer moved just as Live's selecting would have:
// since the callback before, and ahead of Live, which then selected a track of Reprise's. A script sees the same either way.
func (r *replaying) armedWithSelection(m move, lease Event) bool {
	if m.what != arm || !slices.ContainsFunc(r.Quirks, func(quirk string) bool { return slices.Contains(armOrderHidden, quirk) }) {
		return false
	}
	moved := false
	for _, event := range r.Record {
		if event.PID != lease.PID || event.Callback != lease.Callback-1 {
			continue
		}
		if selected := selectedIn(event); moved && event.Script == "" && r.makers[selected] != nil {
			return (selected == m.track) == (m.from == "true")
		}
		moved = moved || event.Script == "Hand" && slices.ContainsFunc(event.Changes, func(c Change) bool { return moveOf(c).control == m.control })
	}
	return false
}

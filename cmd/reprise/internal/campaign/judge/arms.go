package judge

import "slices"

// armOrderHidden names the quirks under which no listener can tell that the producer armed a track just before Live selected it.
var armOrderHidden = []string{"arm-before-selection", "listeners-deferred", "listeners-silent"}

// armedWithSelection reports whether a lease disarms a track of Reprise's that the producer armed, and Live then selected,
// since the callback before. Where the arm follows the selection, a script sees the same with and without the producer.
func (r *replaying) armedWithSelection(m move, lease Event) bool {
	if m.what != arm || m.from != "true" || r.makers[m.track] == nil ||
		!slices.ContainsFunc(r.Quirks, func(quirk string) bool { return slices.Contains(armOrderHidden, quirk) }) {
		return false
	}
	var armed, selected bool
	for _, event := range r.Record {
		if event.PID == lease.PID && event.Callback == lease.Callback-1 {
			selected = selected || armed && event.Script == "" && selectedIn(event) == m.track
			armed = armed || event.Script == "Hand" && slices.ContainsFunc(event.Changes, func(c Change) bool { return moveOf(c).control == m.control })
		}
	}
	return selected
}

package resume

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

// displaced returns the fewest tracks that someone must have moved. The rest kept their order.
func (l *ledger) displaced() map[subject]bool {
	var kept []*live.Track
	for _, of := range l.order {
		if track := l.now.Track(live.TrackID(of)); track != nil {
			kept = append(kept, track)
		}
	}
	// This is the longest run, with gaps, whose positions still rise.
	length, before, last := make([]int, len(kept)), make([]int, len(kept)), -1
	for i, track := range kept {
		length[i], before[i] = 1, -1
		for j := range i {
			if kept[j].Index < track.Index && length[j] >= length[i] {
				length[i], before[i] = length[j]+1, j
			}
		}
		if last < 0 || length[i] > length[last] {
			last = i
		}
	}
	displaced := map[subject]bool{}
	for _, track := range kept {
		displaced[subject(track.ID)] = true
	}
	for ; last >= 0; last = before[last] {
		delete(displaced, subject(kept[last].ID))
	}
	return displaced
}

// place reports a track whose index has changed, for any reason.
func (d *differ) place(was, now *live.Track, displaced bool) {
	of := subject(now.ID)
	change := api.Change{
		Kind: moved, Old: strconv.Itoa(was.Index), New: strconv.Itoa(now.Index),
		Message: fmt.Sprintf("moved from position %d to %d", was.Index+1, now.Index+1),
	}
	switch {
	case was.Index == now.Index && displaced:
		change.Message = "moved past other tracks, back to its earlier position"
		d.Undone = append(d.Undone, on(now, change)...)
		return
	case was.Index == now.Index:
		return
	case !displaced:
		change.Shifted = true
		change.Message += ", as other tracks came, went or moved"
		if slices.Index(d.order, of) == now.Index {
			change.OperationID = d.shifted[of]
		}
	}
	d.report(now, change)
}

// followsPlace reports whether a new name is only Live's automatic one keeping up with the track's position or content.
func followsPlace(was, now *live.Track) bool {
	before, numbered := strings.CutPrefix(was.Name, numberOf(was))
	after, still := strings.CutPrefix(now.Name, numberOf(now))
	if !numbered || !still || !strings.HasPrefix(before, "-") && !strings.HasPrefix(before, " ") {
		return false
	}
	return before == after || after != "" && namedByContent(was, before[1:]) && namedByContent(now, after[1:])
}

// numberOf returns what an automatic name starts with.
func numberOf(track *live.Track) string {
	if track.Kind == live.ReturnTrack {
		return letter(track.Index)
	}
	return strconv.Itoa(track.Index + 1)
}

func letter(index int) string { return string(rune('A' + index)) }

func namedByContent(track *live.Track, text string) bool {
	return track.Content == nil || slices.Contains([]string{"MIDI", "Audio", "Return"}, text) ||
		slices.ContainsFunc(track.Content.Devices, func(d live.Device) bool { return d.Name == text }) ||
		slices.ContainsFunc(track.Clips, func(c live.Clip) bool { return !c.MIDI && c.Name == text })
}

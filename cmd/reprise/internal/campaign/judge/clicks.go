package judge

import (
	"encoding/json"
	"slices"
	"time"
)

// clickWindow is how long after Reprise adds or loads onto a track a click on it may be taken for Live's late move:
// the second that a lease waits, and the time that a late sound takes to show.
const clickWindow = lateness + 500*time.Millisecond

// selection is a track and the time at which something selected it.
type selection struct {
	track Serial
	at    time.Time
}

// clicks follows the one edit that no script can tell from Live's own doing: selecting a track that Live is about to select.
type clicks struct {
	selected Serial
	// causes holds each adding or loading, until a click has been taken for its late move.
	causes []selection
	// pending is the producer's click, while that track stays selected, and arms are those that moved with it.
	pending selection
	arms    []move
	// undone is the last click that a lease put back.
	undone selection
}

// selectedIn returns the track that an event leaves selected, or zero if it does not move the selection.
func selectedIn(event Event) Serial {
	var selected struct{ Serial Serial }
	for _, change := range event.Changes {
		if change.Field == "track" {
			_ = json.Unmarshal(change.New, &selected) // what is not a track selects none
		}
	}
	return selected.Serial
}

func (c *clicks) follow(event Event, byHand bool) {
	track := selectedIn(event)
	if track == 0 {
		return
	}
	c.selected, c.pending, c.arms = track, selection{}, nil
	if byHand {
		c.pending = selection{track, event.at()}
		for _, change := range event.Changes {
			if change.Field == arm {
				c.arms = append(c.arms, moveOf(change))
			}
		}
	}
}

// followReprise follows one callback's calls. If they are a lease taking a click for Live's move, it returns the arms of that click.
func (c *clicks) followReprise(events []Event) (arms []move, mistaken bool) {
	click, arms := c.pending, c.arms
	for _, event := range events {
		c.follow(event, false)
		if event.Member == "Browser.load_item" || event.Member == "Song.duplicate_track" || event.Member == "Song.create_audio_track" {
			c.causes = append(c.causes, selection{c.selected, event.at()})
		}
	}
	cause := slices.IndexFunc(c.causes, func(s selection) bool {
		return s.track == click.track && !click.at.Before(s.at) && click.at.Sub(s.at) <= clickWindow
	})
	if events[0].Lease == "" || cause < 0 || c.selected == click.track {
		return nil, false
	}
	c.causes, c.undone = slices.Delete(c.causes, cause, cause+1), click
	return arms, true
}

// redone reports whether this is the move that a click was taken for. It does again what the producer did.
func (c *clicks) redone(event Event) bool {
	if c.undone.track == 0 || selectedIn(event) != c.undone.track || event.at().Sub(c.undone.at) > lateness {
		return false
	}
	c.undone = selection{}
	return true
}

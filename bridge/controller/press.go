package controller

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

// The actions other than a sound's number.
const (
	next      = "next"
	previous  = "previous"
	hold      = "hold"
	favourite = "favourite"
	stop      = "stop"
)

// actions is every action, in the order that lists show.
var actions = []string{"1", "2", "3", "4", "5", "6", "7", "8", next, previous, hold, favourite, stop}

// What the journal calls the sender of a press.
const (
	fromMIDI = "MIDI controller"
	fromOSC  = "OSC surface"
)

// press is a control going down or up.
type press struct {
	from, action string
	down         bool
	at           time.Time
}

// number returns the sound that the press names, or 0.
func (p press) number() int {
	number, _ := strconv.Atoi(p.action)
	return number
}

var errStale = errors.New("it was too old when it arrived")

// stale is never true of a release, which must still end a hold.
func (p press) stale() bool { return p.down && time.Since(p.at) > pressLife }

// take is where every press comes in, from a pad or over OSC. It does not block.
func (c *Controller) take(ctx context.Context, p press) {
	switch {
	case p.stale():
		c.dropped(ctx, p.from, errStale)
	case !p.down && p.action != hold:
	case p.action == stop:
		offer(c.stops, p.from)
	default:
		for { // in a flood the oldest give way, so that the last still wins
			select {
			case c.presses <- p:
				return
			default:
			}
			select {
			case <-c.presses:
			default:
			}
		}
	}
}

// carryOutStops keeps a stop from waiting behind any other press.
func (c *Controller) carryOutStops(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case from := <-c.stops:
			c.call(ctx, from, api.Stop.Name, api.StopInput{})
		}
	}
}

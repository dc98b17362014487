package controller

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const (
	// rest keeps a run of events from becoming a run of readings.
	rest = 40 * time.Millisecond
	// retryAfter is how soon a set-up or a reading that failed is tried again.
	retryAfter = time.Second
)

// watch passes on the events that can change a light, or mean a new script.
func (c *Controller) watch(ctx context.Context, news *events.Subscription) {
	for {
		event, err := news.Next(ctx)
		if errors.Is(err, events.ErrBehind) {
			news, _ = c.config.Feed.Subscribe(events.Position{})
		} else if err != nil {
			return
		}
		if err != nil || event.Kind == api.EventLive || event.Kind == api.EventComparison || event.Kind == api.EventOperation {
			offer(c.changed, struct{}{})
		}
	}
}

// follow keeps the script's set-up and the lights in line with the mappings and the active comparison.
func (c *Controller) follow(ctx context.Context) {
	for {
		var retry <-chan time.Time
		if err := c.refresh(ctx); err != nil && ctx.Err() == nil {
			retry = time.After(retryAfter)
			if !fault.Unanswered(err) {
				c.config.Log.Warn("cannot update the controller", "error", err)
			}
		}
		time.Sleep(rest)
		select {
		case <-ctx.Done():
			return
		case <-c.changed:
		case <-retry:
		}
	}
}

func (c *Controller) refresh(ctx context.Context) error {
	// A new script gets its controls first, as the comparison may take a while to read.
	err := c.setUp(ctx)
	if !c.osc.tellsAnyone() && !slices.ContainsFunc(c.Mappings().Mappings, func(m api.MIDIMapping) bool { return hasLight(m.Action) }) {
		return err
	}
	var comparison *api.Comparison
	if err == nil {
		comparison, _, err = c.config.Port.Active(ctx, true)
	}
	if err == nil || fault.Is(err, fault.LiveOffline, fault.LiveAmbiguous) {
		c.osc.show(feedback(comparison))
	}
	if err != nil {
		return err
	}
	c.mu.Lock()
	c.lit = litActions(comparison)
	c.mu.Unlock()
	return c.setUp(ctx)
}

func hasLight(action string) bool {
	return !slices.Contains([]string{next, previous, hold, stop}, action)
}

// heardSide returns the one side that is heard and its number, which is 0 if there is none. The comparison may be nil.
func heardSide(comparison *api.Comparison) (api.Side, int) {
	if comparison != nil && comparison.Selected != nil {
		for i, side := range comparison.Numbered() {
			if side.Letter == *comparison.Selected {
				return side, i + 1
			}
		}
	}
	return api.Side{}, 0
}

// litActions lights the number of the side that is heard, and favourite if it is one.
func litActions(comparison *api.Comparison) map[string]bool {
	if side, number := heardSide(comparison); number > 0 {
		return map[string]bool{strconv.Itoa(number): true, favourite: side.Favourite}
	}
	return nil
}

// setUp tells the script in use what it does not know yet.
func (c *Controller) setUp(ctx context.Context) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	epoch, err := c.config.Port.Epoch()
	if err != nil {
		return err
	}
	setup, touched := c.wanted()
	if epoch == c.sentEpoch && !touched && reflect.DeepEqual(setup, c.sent) {
		return nil
	}
	c.sentEpoch = ""
	if err := c.config.Port.SetUp(ctx, epoch, setup); err != nil {
		return err
	}
	c.sent, c.sentEpoch = setup, epoch
	return nil
}

func (c *Controller) wanted() (setup link.MIDISetup, touched bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, mapping := range c.mappings {
		pad := controlOf(mapping)
		off := pad.light(false)
		setup.Controls = append(setup.Controls, [2]byte(off[:2]))
		if hasLight(mapping.Action) {
			setup.Lights, setup.Dark = append(setup.Lights, pad.light(c.lit[mapping.Action])), append(setup.Dark, off)
		}
	}
	if c.lesson != nil {
		setup.LearnUntil = c.lesson.until
	}
	touched, c.touched = c.touched, false
	return setup, touched
}

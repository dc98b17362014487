package link

import (
	"context"
	"time"
)

// scriptClock ties the script's steady clock to the daemon's, so that setting the time of day moves no deadline.
// The script read its clock before the daemon heard of it, so a converted time is never later than was meant.
type scriptClock struct {
	seconds float64
	heard   time.Time
}

// at returns what the script's clock shows, at the least, at a time.
func (c scriptClock) at(t time.Time) float64 { return c.seconds + t.Sub(c.heard).Seconds() }

// ping reads the script's clock, and returns its count of the changes that a glance shows.
func (c *Conn) ping() (glance string, err error) {
	var answer struct {
		Glance string
		Clock  float64
	}
	if err := c.Ask(context.Background(), "ping", struct{}{}, &answer); err != nil {
		return "", err
	}
	c.clock.Store(&scriptClock{answer.Clock, time.Now()})
	return answer.Glance, nil
}

// onScriptClock converts a deadline that was set a moment ago.
func (c *Conn) onScriptClock(deadline time.Time) (float64, error) {
	steady := time.Now().Add(time.Until(deadline))
	if c.clock.Load() == nil {
		if _, err := c.ping(); err != nil {
			return 0, err
		}
	}
	return c.clock.Load().at(steady), nil
}

// Package everyday plans the small operations that need no handle: play, stop,
// setting a track's mixer or a device's parameters, and putting an operation back.
//
// Each planner is pure: what was read and what is asked go in, and one write
// comes out, guarded by the values that its plan shows. A planner changes only
// what it was asked to, and says so when that already holds.
package everyday

import (
	"context"
	"fmt"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// passingWait is how long a passing state gets to show.
const passingWait = time.Second

// Change is one write, and the words for it. With no Steps, what was asked already holds.
type Change struct {
	Summary  string
	Steps    []string
	Warnings []string
	// leftOut warns of the sides of a comparison that are not played.
	leftOut []say.Text
	// Reading is what it was planned from.
	Reading *live.Set
	Write   guard.Write
	// Passing holds briefly once the write has taken effect. The reply waits for it, but it is no part of the readback.
	Passing []live.Check
}

// Plan returns the change as the guard runs it.
func (c *Change) Plan(set handles.SetRef) *guard.Plan {
	plan := &guard.Plan{
		Summary: c.Summary, Steps: c.Steps, Warnings: c.Warnings, Present: len(c.Steps) == 0,
		Set: set, Reading: c.Reading, Writes: []guard.Write{c.Write},
		Run: func(ctx context.Context, r *guard.Run) error {
			err := r.WriteAll()
			if err == nil && len(c.Passing) > 0 {
				_ = r.Await(ctx, passingWait, c.Passing...) // it may be over before it is seen
			}
			return err
		},
	}
	plan.Warn(c.leftOut...)
	return plan
}

// step adds a line to the plan, and what carries it out.
func (c *Change) step(words string, steps ...live.Step) {
	c.Steps = append(c.Steps, words)
	c.Write.Do(c.Reading, steps...)
}

func (c *Change) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

func (c *Change) warnOfOverride(control string) {
	c.warn("%s is automated. Setting it overrides the automation until Re-Enable Automation is pressed.", control)
}

// requireAutomation guards whether a control that is about to be set has automation. One that is overridden already
// gets no guard, by which a revert knows that the override is the producer's, and is to stay.
func (c *Change) requireAutomation(control live.Fact, from live.Level, what string) {
	if automated, _ := control.Name.Automation(); !from.Overridden {
		why := map[bool]string{false: "%s has been automated", true: "%s is no longer automated"}[from.Automated]
		c.require(live.FactOf(control.Of, automated).Is(from.Automated).Else(fmt.Sprintf(why, what)))
	}
}

func (c *Change) require(checks ...live.Check) { c.Write.Guards = append(c.Write.Guards, checks...) }

// requireUnfrozen guards a track that can be frozen. A group, a return and the main track cannot.
func (c *Change) requireUnfrozen(track *live.Track) {
	if track.HoldsClips() {
		c.require(track.Unfrozen())
	}
}

func ineligible(format string, args ...any) *fault.Error {
	return fault.New(fault.NotEligible, format, args...)
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidArgument, format, args...)
}

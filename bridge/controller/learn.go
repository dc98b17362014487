package controller

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

const (
	defaultLearning = 30 * time.Second
	// The script takes every control for learningLease at a time, so a daemon that dies leaves them to Live.
	learningLease = 5 * time.Second
	renewEvery    = time.Second
)

// lesson is an action that waits for its control.
type lesson struct {
	action string
	began  time.Time
	until  time.Time
	// listening is true once the script passes every control on.
	listening bool
	answer    chan control
}

// Mappings returns what each control does.
func (c *Controller) Mappings() api.MIDIMappings {
	c.mu.Lock()
	defer c.mu.Unlock()
	out := api.MIDIMappings{Mappings: slices.Clone(c.mappings)}
	if c.lesson != nil && c.lesson.listening {
		out.Learning = new(c.lesson.action)
	}
	return out
}

// Learn maps the next control that is pressed, in place of the action's old control and the control's old action.
// It calls listening once a press would be heard.
func (c *Controller) Learn(ctx context.Context, in api.LearnMIDIInput, listening func()) (api.MIDIMappings, error) {
	asked := &lesson{action: in.Action, began: time.Now(), answer: make(chan control, 1)}
	if err := c.begin(asked); err != nil {
		return api.MIDIMappings{}, err
	}
	pad, err := c.await(ctx, asked, cmp.Or(time.Duration(in.TimeoutSeconds*float64(time.Second)), defaultLearning), listening)
	learned := pad.mappedTo(in.Action)
	c.mu.Lock()
	c.lesson = nil
	if err == nil {
		err = c.keep(append(c.without(func(m api.MIDIMapping) bool { return m.Action == in.Action || controlOf(m) == pad }), learned))
	}
	c.mu.Unlock()
	c.announce(ctx)
	if err != nil {
		return api.MIDIMappings{}, err
	}
	out := c.Mappings()
	out.Learned = &learned
	return out, nil
}

func (c *Controller) begin(asked *lesson) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lesson != nil {
		return api.Errorf(api.CodeNotEligible, "%s is being learned already; press its control, or let it time out", c.lesson.action).
			WithNext(api.GetMIDIMappings.Name)
	}
	c.lesson = asked
	return nil
}

func (c *Controller) await(ctx context.Context, asked *lesson, wait time.Duration, listening func()) (control, error) {
	timeout := time.After(wait)
	for first := true; ; first = false {
		c.mu.Lock()
		asked.until = time.Now().Add(learningLease)
		c.mu.Unlock()
		// A later failure is a stall or a reload, which the next renewal rides out.
		if err := c.setUp(ctx); first && err != nil {
			return control{}, err
		}
		if first {
			c.mu.Lock()
			asked.listening = true
			c.mu.Unlock()
			c.config.Feed.Publish(api.Event{Kind: api.EventMIDI})
			listening()
		}
		select {
		case pad := <-asked.answer:
			return pad, nil
		case <-timeout:
			return control{}, api.Errorf(api.CodeNotFound,
				"no note or CC came within %v; in Live's MIDI settings, choose the controller as the Input of the Reprise control surface", wait)
		case <-ctx.Done():
			return control{}, context.Cause(ctx)
		case <-time.After(renewEvery):
		}
	}
}

// Forget gives one action's control, or all of them, back to Live.
func (c *Controller) Forget(ctx context.Context, in api.ForgetMIDIInput) (api.MIDIMappings, error) {
	if in.All == (in.Action != "") {
		return api.MIDIMappings{}, api.Invalid("action", "give either action or all")
	}
	c.mu.Lock()
	err := c.keep(c.without(func(m api.MIDIMapping) bool { return in.All || m.Action == in.Action }))
	c.mu.Unlock()
	if err != nil {
		return api.MIDIMappings{}, err
	}
	c.announce(ctx)
	return c.Mappings(), nil
}

func (c *Controller) without(unwanted func(api.MIDIMapping) bool) []api.MIDIMapping {
	return slices.DeleteFunc(slices.Clone(c.mappings), unwanted)
}

// keep stores mappings, and only then uses them. The caller holds c.mu.
func (c *Controller) keep(mappings []api.MIDIMapping) error {
	slices.SortFunc(mappings, func(a, b api.MIDIMapping) int {
		return slices.Index(actions, a.Action) - slices.Index(actions, b.Action)
	})
	if err := c.config.Port.Save(mappings); err != nil {
		return err
	}
	c.mappings = mappings
	return nil
}

// announce tells the script before the caller hears back, and then everyone else.
func (c *Controller) announce(ctx context.Context) {
	_ = c.setUp(ctx) // follow tries again for as long as Live is away
	offer(c.changed, struct{}{})
	c.config.Feed.Publish(api.Event{Kind: api.EventMIDI})
}

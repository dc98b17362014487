package controller

import (
	"context"
	"slices"

	"gitlab.com/gomidi/midi/v2"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/link"
)

const (
	note = "note"
	cc   = "cc"
)

// control is a pad, key, button or pedal. Its channel counts from 0.
type control struct {
	kind            string
	channel, number uint8
}

func controlOf(m api.MIDIMapping) control {
	return control{m.Kind, uint8(m.Channel - 1), uint8(m.Number)}
}

func (c control) mappedTo(action string) api.MIDIMapping {
	return api.MIDIMapping{Action: action, Kind: c.kind, Channel: int(c.channel) + 1, Number: int(c.number)}
}

// light returns the message that switches the control's light on or off.
func (c control) light(on bool) [3]byte {
	var level uint8
	if on {
		level = 127
	}
	if c.kind == note {
		return [3]byte(midi.NoteOn(c.channel, c.number, level))
	}
	return [3]byte(midi.ControlChange(c.channel, c.number, level))
}

// decoder tells presses from releases. It knows how far each CC has got since it was last 0.
type decoder map[control]gesture

type gesture struct {
	last uint8
	// moved is true once the value has varied, as a pedal's does.
	moved bool
}

// decode reports false for a message that is neither.
func (d decoder) decode(bytes [3]byte) (from control, down, ok bool) {
	var value uint8
	switch message := midi.Message(bytes[:]); {
	case message.GetNoteStart(&from.channel, &from.number, &value):
		from.kind = note
		return from, true, true
	case message.GetNoteEnd(&from.channel, &from.number):
		from.kind = note
		return from, false, true
	case message.GetControlChange(&from.channel, &from.number, &value):
		from.kind = cc
		before := d[from]
		now := gesture{value, before.last > 0 && value > 0 && (before.moved || value != before.last)}
		d[from] = now
		// A pedal or a pad under pressure sends a run of values for one press, while some buttons send one value and never 0.
		return from, value > 0, !now.moved
	}
	return from, false, false
}

func (c *Controller) listen(ctx context.Context, messages <-chan link.MIDIMessage) {
	values := decoder{}
	for {
		select {
		case <-ctx.Done():
			return
		case message := <-messages:
			from, down, ok := values.decode(message.Bytes)
			if !ok {
				continue
			}
			if epoch, err := c.config.Port.Epoch(); err == nil && epoch == message.Epoch {
				c.route(ctx, from, press{from: fromMIDI, down: down, at: message.At})
			}
		}
	}
}

func (c *Controller) route(ctx context.Context, from control, p press) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lesson != nil && p.down {
		// Taking every control can itself stall Live, so a press counts however long it took to arrive.
		if p.at.After(c.lesson.began.Add(-pressLife)) {
			offer(c.lesson.answer, from)
		}
		return
	}
	at := slices.IndexFunc(c.mappings, func(m api.MIDIMapping) bool { return controlOf(m) == from })
	if at < 0 {
		return
	}
	// Many pads light themselves while pressed and go dark on release.
	if !p.down {
		c.touched = true
		offer(c.changed, struct{}{})
	}
	p.action = c.mappings[at].Action
	c.take(ctx, p)
}

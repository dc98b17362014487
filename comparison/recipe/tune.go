package recipe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/display"
	"github.com/reprise-live/reprise/live/fault"
)

// tuner works out the values of a stage that switches devices off and sets parameters.
type tuner struct {
	contents diff.Contents
	resolve  Resolver
	// provedBefore lets a name stand for a device inside a rack that has yet to be loaded.
	provedBefore bool
}

func (m Maker) tuner() tuner { return tuner{contents: m.Store, resolve: m.Resolve} }

// turn is one value to set. Of a device that has yet to be loaded only the names and words are known.
type turn struct {
	device *live.Device
	from   live.Parameter
	to     display.Found
	words  string
}

func (t tuner) turns(ctx context.Context, devices []live.Device, stage comparison.Recipe, prefix string) (turns []turn, _ error) {
	add := func(field, name, parameter, words string, aim func(*turn) error) error {
		device, refusal := t.device(devices, name)
		if refusal != nil {
			return refusal.WithField(field)
		}
		next := turn{device: device, from: live.Parameter{Name: parameter}, words: words}
		if device.ID != "" {
			if err := aim(&next); fault.Is(err, fault.NotFound, fault.InvalidArgument, fault.NotEligible) {
				return fault.From(err).WithField(field)
			} else if err != nil {
				return err
			}
		}
		if slices.ContainsFunc(turns, func(other turn) bool { return other.device == device && other.from.Name == next.from.Name }) {
			return fault.New(fault.InvalidArgument, "%s of %s is given twice", live.Quote(next.from.Name), live.Quote(device.Name)).WithField(field)
		}
		turns = append(turns, next)
		return nil
	}
	for i, name := range stage.Bypass {
		if err := add(fmt.Sprintf("%sbypass[%d]", prefix, i), name, "Device On", "switch "+live.Quote(name)+" off", func(next *turn) error {
			return t.switchOff(ctx, next)
		}); err != nil {
			return nil, err
		}
	}
	for i, setting := range stage.Parameters {
		words := fmt.Sprintf("set %s of %s to %s", live.Quote(setting.Name), live.Quote(setting.Device), setting.Wanted())
		if err := add(fmt.Sprintf("%sparameters[%d]", prefix, i), setting.Device, setting.Name, words, func(next *turn) (err error) {
			next.from, next.to, err = t.resolve(ctx, next.device, setting)
			return err
		}); err != nil {
			return nil, err
		}
	}
	return turns, nil
}

func (t tuner) device(devices []live.Device, name string) (*live.Device, *fault.Error) {
	device, refusal := deviceNamed(devices, name)
	if refusal != nil && refusal.Code == fault.NotFound && t.provedBefore && slices.ContainsFunc(devices, func(d live.Device) bool { return d.ID == "" }) {
		return &live.Device{Name: name}, nil
	}
	return device, refusal
}

// switchOff aims at a device's first parameter, which is its switch whatever it is called.
func (t tuner) switchOff(ctx context.Context, next *turn) error {
	parameters, err := t.contents.Parameters(next.device)
	if err != nil {
		return err
	} else if len(parameters) == 0 {
		return fault.New(fault.NotEligible, "%s shows no switch", live.Quote(next.device.Name))
	}
	next.from, next.to, err = t.resolve(ctx, next.device, comparison.Setting{Name: parameters[0].Name, Value: new(0.0)})
	return err
}

func describeTurns(turns []turn, side comparison.Side) string {
	words := make([]string, len(turns))
	for i, each := range turns {
		words[i] = each.words
	}
	return fmt.Sprintf("On %s, %s", side, strings.Join(words, ", "))
}

func turnWarnings(turns []turn, side comparison.Side) (warnings []string) {
	for _, each := range turns {
		name := live.Quote(each.from.Name)
		switch {
		case each.device.ID == "":
		case each.from.Automated:
			warnings = append(warnings, fmt.Sprintf("%s is automated. On %s the value overrides that, until Re-Enable Automation is pressed or the Set is opened again.", name, side))
		case each.to.Nearest:
			warnings = append(warnings, fmt.Sprintf("%s has no such value; %s is the nearest.", name, each.to.Text))
		case each.to.Value == each.from.Value:
			warnings = append(warnings, fmt.Sprintf("%s of %s is at that value already, so it makes %s no different.", name, live.Quote(each.device.Name), side))
		}
	}
	return warnings
}

// tuned is the note of a write that sets a stage's values.
type tuned struct {
	Letter comparison.Letter `json:"letter"`
	Track  live.TrackID      `json:"track"`
	// Proof is what must read back.
	Proof []live.Check `json:"proof"`
	// Was is what the side goes back to if the write never runs.
	Was comparison.Making `json:"was"`
}

const tunedNote = "tuned"

var noteTuned = comparison.NoteKind(tunedNote, settleTuning)

func settleTuning(_ *handles.Tx, h *comparison.Handle, write *handles.Write, news tuned) error {
	side := h.Body.Side(news.Letter)
	if !settleStage(side, write, news.Track, news.Was, comparison.NotTuned) {
		return nil
	}
	for _, check := range news.Proof {
		if found, read := comparison.ReadBack[float64](write, check.Fact); !read || !check.HeldBy(live.ValueOf(found)) {
			side.Fail(comparison.NotTuned, check.Reason)
			return nil
		}
	}
	devices, _ := comparison.ReadBack[live.Digest](write, live.FactOf(news.Track, live.FactDevices))
	side.StageDone(devices)
	return nil
}

// tuneWrite sets the values on a side's own devices, each only while it is as it was read.
func (s stage) tuneWrite(turns []turn) guard.Write {
	news, write := tuned{Letter: s.side.Letter, Track: s.side.Track.ID, Was: s.side.Making()}, s.begin("")
	for _, each := range turns {
		value, name := live.FactOf(each.device.ID, live.FactParameter.With(each.from.Name)), live.Quote(each.from.Name)
		write.Guards = append(write.Guards,
			live.FactOf(each.device.ID, live.FactName).Is(each.device.Name).Else(live.Quote(each.device.Name)+" has been given another preset"))
		if !each.from.Automated {
			write.Guards = append(write.Guards, value.Is(each.from.Value).Else(name+" has just been changed"))
		}
		write.Do(s.view.Set, live.Put(value, each.to.Value).Showing(each.from.Display, each.to.Text))
		news.Proof = append(news.Proof, value.Is(each.to.Value).Else("Live did not take the value of "+name))
	}
	for i := range write.Effects {
		write.Effects[i].Replaceable = true
	}
	s.end(&write)
	write.Note = noteTuned(news)
	return write
}

func (m Maker) runTuning(ctx context.Context, run *guard.Run, s stage, recipe comparison.Recipe) (failure, err error) {
	turns, err := m.tuner().turns(ctx, s.side.Track.Content.Devices, recipe, "")
	if fault.Is(err, fault.NotFound, fault.InvalidArgument, fault.NotEligible) {
		return fault.New(fault.WriteFailed, "%s", fault.From(err).Message), nil
	} else if err != nil {
		return nil, err
	}
	return m.send(ctx, run, s, s.tuneWrite(turns))
}

package everyday

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/display"
	"github.com/reprise-live/reprise/live/fault"
)

// searchesAtOnce keeps the script supplied with work for each of its slices.
const searchesAtOnce = 8

// Setting gives a parameter either a raw or a displayed value.
type Setting struct {
	Name    string
	Value   *float64
	Display string
}

// Knobs is a device with its parameters.
type Knobs struct {
	Device     *live.Device
	Parameters []live.Parameter
}

func settingField(i int, name string) string { return fmt.Sprintf("parameters[%d].%s", i, name) }

// CheckSettings refuses what is wrong whatever the device.
func CheckSettings(settings []Setting) error {
	if len(settings) == 0 {
		return invalid("give at least one").WithField("parameters")
	}
	for i, setting := range settings {
		if (setting.Value == nil) == (setting.Display == "") {
			return invalid("give either value or display").WithField(settingField(i, "value"))
		}
	}
	return nil
}

// targets finds the parameter that each setting names and the value that it asks for.
// format returns the formatter of a parameter, by name.
func (k Knobs) targets(settings []Setting, format func(name string) display.Format) ([]*live.Parameter, []display.Found, error) {
	chosen := make([]*live.Parameter, len(settings))
	for i, setting := range settings {
		parameter, err := k.named(setting.Name)
		if err == nil && slices.Contains(chosen, parameter) {
			err = invalid("%s is given twice", live.Quote(parameter.Name))
		}
		if err != nil {
			return nil, nil, fault.From(err).WithField(settingField(i, "name"))
		}
		chosen[i] = parameter
	}
	targets, failures := make([]display.Found, len(settings)), make([]error, len(settings))
	var searches errgroup.Group
	searches.SetLimit(searchesAtOnce)
	for i, parameter := range chosen {
		searches.Go(func() error {
			targets[i], failures[i] = k.target(parameter, settings[i], i, format(parameter.Name))
			return failures[i]
		})
	}
	if searches.Wait() != nil {
		return nil, nil, failures[slices.IndexFunc(failures, func(err error) bool { return err != nil })]
	}
	return chosen, targets, nil
}

// SetParameters plans to change a device. format returns the formatter of a parameter, by name.
func SetParameters(set *live.Set, track *live.Track, knobs Knobs, settings []Setting, format func(name string) display.Format) (*Change, error) {
	chosen, targets, err := knobs.targets(settings, format)
	if err != nil {
		return nil, err
	}
	device := knobs.Device
	c := &Change{Summary: fmt.Sprintf("Change %s on %s", live.Quote(device.Name), live.Quote(track.Name)), Reading: set}
	// Loading a preset keeps the device and its parameters, and shows only in the name.
	c.require(live.FactOf(device.ID, live.FactName).Is(device.Name).Else(fmt.Sprintf("%s has been renamed, or given another preset", live.Quote(device.Name))))
	for i, parameter := range chosen {
		c.turn(device.ID, parameter, targets[i])
		if targets[i].Nearest {
			c.warn("%s has no %s; %s is the nearest.", live.Quote(parameter.Name), live.Quote(settings[i].Display), targets[i].Text)
		}
	}
	if track.Frozen && len(c.Steps) > 0 {
		return nil, ineligible("%s is frozen, so its devices cannot be changed", live.Quote(track.Name)).WithField("deviceId")
	}
	c.requireUnfrozen(track)
	return c, nil
}

// turn addresses a parameter by name, since one switch can change the length of a device's list.
func (c *Change) turn(device live.DeviceID, from *live.Parameter, to display.Found) {
	value := live.FactOf(device, live.FactParameter.With(from.Name))
	was, becomes := worded(from.Value, from.Display), worded(to.Value, to.Text)
	if from.Automated {
		c.warnOfOverride(live.Quote(from.Name))
		c.require(value.IsNot(nil).Else(fmt.Sprintf("the device no longer has %s", live.Quote(from.Name))))
	} else {
		c.require(value.Is(from.Value).Else(fmt.Sprintf("%s is no longer %s", live.Quote(from.Name), was)))
	}
	c.requireAutomation(value, from.Level, live.Quote(from.Name))
	step := live.Put(value, to.Value).Showing(strings.TrimSpace(from.Display), strings.TrimSpace(to.Text))
	if to.Value != from.Value {
		c.step(fmt.Sprintf("Set %s from %s to %s", live.Quote(from.Name), was, becomes), step)
	} else {
		c.Write.Expect(c.Reading, step)
	}
}

func worded(value float64, text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return "raw " + raw(value)
	}
	return fmt.Sprintf("%s (raw %s)", text, raw(value))
}

func raw(value float64) string { return strconv.FormatFloat(value, 'g', -1, 32) }

// target finds the value that a setting asks for, and Live's text for it where that is safe to ask.
func (k Knobs) target(p *live.Parameter, setting Setting, i int, format display.Format) (display.Found, error) {
	if setting.Value == nil {
		found, err := k.displaying(p, setting.Display, format)
		return found, about(err, settingField(i, "display"), live.Quote(p.Name))
	}
	value := float64(float32(*setting.Value))
	switch {
	case value == p.Value:
		return display.Found{Value: value, Text: p.Display}, nil
	case value < p.Min || value > p.Max:
		return display.Found{}, invalid("%s takes raw values from %s to %s; use display for a value as Live shows it", live.Quote(p.Name), raw(p.Min), raw(p.Max)).
			WithField(settingField(i, "value"))
	case p.Quantized && value != math.Round(value):
		return display.Found{}, invalid("%s takes whole numbers from %s to %s", live.Quote(p.Name), raw(p.Min), raw(p.Max)).WithField(settingField(i, "value"))
	case !reachesOpaque(k.Device):
		texts, err := format([]float64{value})
		if err != nil {
			return display.Found{}, err
		}
		return display.Found{Value: value, Text: texts[0]}, nil
	case listed(p):
		return display.Found{Value: value, Text: p.Choices[int(value-p.Min)]}, nil
	}
	return display.Found{Value: value}, nil
}

func (k Knobs) displaying(p *live.Parameter, text string, format display.Format) (display.Found, error) {
	const useValue = "asking it to display another value can crash Live, so give value instead"
	choice := slices.IndexFunc(p.Choices, func(choice string) bool { return display.Same(choice, text) })
	switch {
	case k.Device.Opaque():
		return display.Found{}, ineligible("it belongs to a plug-in or a Max device; %s", useValue)
	case display.Same(p.Display, text):
		return display.Found{Value: p.Value, Text: p.Display}, nil
	case choice >= 0 && listed(p):
		return display.Found{Value: p.Min + float64(choice), Text: p.Choices[choice]}, nil
	case reachesOpaque(k.Device):
		return display.Found{}, ineligible("it may control a plug-in or a Max device in this rack; %s", useValue)
	}
	found, err := display.Find(text, display.Range{Min: p.Min, Max: p.Max, Whole: p.Quantized}, format)
	if fault.Is(err, fault.InvalidArgument) && len(p.Choices) > 0 {
		err = invalid("it has no choice %s; it has %s", live.Quote(text), someOf(p.Choices))
	}
	return found, err
}

// listed reports whether a parameter has a name for each of its values.
func listed(p *live.Parameter) bool { return p.Quantized && float64(len(p.Choices)) == p.Max-p.Min+1 }

// reachesOpaque reports whether a device is or holds a plug-in or Max device. A macro displays the text of what it controls.
func reachesOpaque(device *live.Device) bool {
	for each := range (&live.Content{Devices: []live.Device{*device}}).AllDevices() {
		if each.Opaque() {
			return true
		}
	}
	return false
}

// about names the field and the control that a refusal concerns. Other errors pass unchanged.
func about(err error, field, control string) error {
	if !fault.Is(err, fault.InvalidArgument, fault.NotEligible) {
		return err
	}
	refusal := fault.From(err)
	return fault.New(refusal.Code, "%s: %s", control, refusal.Message).WithField(field)
}

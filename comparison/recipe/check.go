package recipe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/names"
)

// rehearsal follows a track's devices through stages that have yet to run, to refuse what would fail.
type rehearsal struct {
	track *live.Track
	// devices is the top-level chain. One that a stage has loaded has a name and no id, unless a twin stands in for it.
	devices []live.Device
	prefix  string
	view    *comparison.View
}

// rehearse returns the words of each stage, and what to warn of. The catalogue has the stages' items.
func rehearse(ctx context.Context, t tuner, v *comparison.View, track *live.Track, w *work, items catalogue) (steps, warnings []string, _ error) {
	r := rehearsal{track, slices.Clone(track.Content.Devices), w.prefix, v}
	t.provedBefore = w.provedBefore
	for _, stage := range w.left() {
		if len(stage.Path) > 0 {
			found := items.at(stage.Path)
			if err := r.load(found); err != nil {
				return nil, nil, err
			}
			steps = append(steps, describeLoad(found.Item, w.side))
			continue
		}
		turns, err := t.turns(ctx, r.devices, stage, w.prefix)
		if err != nil {
			return nil, nil, err
		}
		steps, warnings = append(steps, describeTurns(turns, w.side)), append(warnings, turnWarnings(turns, w.side)...)
	}
	return steps, warnings, nil
}

func (r *rehearsal) load(found browser.Finding) error {
	field := r.prefix + "browserPath"
	if found.Refusal != nil {
		return new(*found.Refusal).WithField(field)
	}
	if r.track.Kind != live.MIDITrack && (found.Kind == browser.Instrument || found.Path[0] == "MIDI Effects") {
		return fault.New(fault.InvalidArgument, "%s is an audio track, which takes only audio effects, and %s is not one; search with kind effect",
			live.Quote(r.track.Name), live.Quote(found.Title())).WithField(field).WithNext("search_browser")
	}
	loaded := live.Device{Name: found.Title()}
	if twin := twinOf(r.view, found.Path); twin != nil {
		loaded = *twin
	} else if found.Kind == browser.Instrument {
		loaded.Type = live.Instrument
	}
	if loaded.Type == live.Instrument {
		r.devices = slices.DeleteFunc(r.devices, func(d live.Device) bool { return d.Type == live.Instrument })
	}
	r.devices = append(r.devices, loaded)
	return nil
}

// twinOf returns a side's device that is just as loading an item left it, and so shows the parameters of that item, or nil.
// No other device can: one switch changes the list even of a stock device, and a plug-in may show its own late.
func twinOf(v *comparison.View, path browser.Path) *live.Device {
	for _, side := range v.Playable() {
		content := side.Track.Content
		if side.Done == 0 || !side.Stages[side.Done-1].Same(comparison.Recipe{Path: path}) || content == nil || content.DevicesDigest != side.Baseline.Devices {
			continue
		}
		device := comparison.InstrumentOf(side.Track)
		if side.Loaded.Effect {
			device = addedEffect(side)
		}
		if device != nil && !device.Opaque() {
			return device
		}
	}
	return nil
}

// deviceNamed finds the one device with a name, in any case, inside racks too.
func deviceNamed(devices []live.Device, name string) (*live.Device, *fault.Error) {
	var found []*live.Device
	var others []string
	for device := range (&live.Content{Devices: devices}).AllDevices() {
		if others = append(others, live.Quote(device.Name)); names.Same(device.Name, name) {
			found = append(found, device)
		}
	}
	const mostListed = 16
	switch {
	case len(others) == 0:
		return nil, fault.New(fault.NotFound, "the candidate would have no device %s, nor any other", live.Quote(name)).WithNext("get_track")
	case len(found) == 0:
		return nil, fault.New(fault.NotFound, "the candidate would have no device %s; it has %s",
			live.Quote(name), strings.Join(others[:min(len(others), mostListed)], ", ")).WithNext("get_track")
	case len(found) > 1:
		return nil, fault.New(fault.InvalidArgument, "%d devices would be called %s, so the name does not say which; rename one in Live", len(found), live.Quote(name))
	}
	return found[0], nil
}

func describeLoad(item browser.Item, side comparison.Side) string {
	if item.Kind == browser.Effect {
		return fmt.Sprintf("Add %s after the devices of %s", item.Path, side)
	}
	return fmt.Sprintf("Load %s onto %s", item.Path, side)
}

// copyWarnings says what a producer should know before a side is copied.
func copyWarnings(set *live.Set, source *live.Track) []string {
	var warnings []string
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	name := live.Quote(source.Name)
	if source.Solo {
		warn("%s is soloed and its copy will not be, so the copy cannot be heard until the solo is off.", name)
	} else if names := comparison.Soloed(set); names != "" {
		warn("Solo is on for %s, which may hide the comparison.", names)
	}
	if source.Armed() {
		warn("%s is armed. It stays armed, and its copy will not be.", name)
	}
	if set.Song.Playing {
		warn("Live is playing and goes on playing. Copying may cause a click. Playing the comparison starts its clips together.")
	}
	for _, clip := range source.Clips {
		if clip.NotesUnread {
			warn("The clip %s has too many notes to read, so its copy is not proved equal.", live.Quote(clip.Name))
		}
	}
	for device := range source.Content.AllDevices() {
		if device.Opaque() {
			warn("%s is a plug-in or a Max device: it may be slow to copy, and its inner state cannot be read, so is not proved equal.", live.Quote(device.Name))
		}
	}
	return append(warnings, comparison.MuteAutomationWarnings(source)...)
}

// automationWarnings says what a track may lose if these stages replace its instrument.
func automationWarnings(t tuner, track *live.Track, stages []comparison.Recipe, items catalogue) []string {
	instrument := comparison.InstrumentOf(track)
	if instrument == nil || !slices.ContainsFunc(stages, func(stage comparison.Recipe) bool {
		return len(stage.Path) > 0 && items.at(stage.Path).Kind.MayBe(browser.Instrument)
	}) {
		return nil
	}
	const rule = "Live keeps an instrument's automation only for a preset of the same device"
	if automated := comparison.AutomatedIn(t.contents, instrument); len(automated) > 0 {
		return []string{fmt.Sprintf("%s has automation on %s. %s, so a candidate with another kind of instrument plays without it.",
			live.Quote(instrument.Name), strings.Join(automated, ", "), rule)}
	}
	if track.LanesHidden() || track.HasEnvelopes() {
		return []string{fmt.Sprintf("Live does not show just now whether %s has automation. %s.", live.Quote(instrument.Name), rule)}
	}
	return nil
}

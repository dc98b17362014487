package recipe

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/names"
	"github.com/reprise-live/reprise/live/say"
)

// Change plans to apply a recipe to a candidate that is there already. An instrument takes the place
// of its instrument, and an effect that of the effect which Reprise last added to it, if any.
func (m Maker) Change(id, letter string, candidate Candidate, overwrite []string) guard.Planner {
	items := catalogue{}
	return func(ctx context.Context) (*guard.Plan, error) {
		if candidate.From != "" {
			return nil, fault.New(fault.InvalidArgument, "is for a new candidate").WithField("from").WithNext("add_comparison_candidates")
		}
		asked, err := candidate.checked("")
		if err != nil {
			return nil, err
		}
		v, err := m.Steady(ctx, id)
		if err != nil {
			return nil, err
		}
		side, err := changeable(v, letter)
		if err != nil {
			return nil, err
		}
		agreed, err := v.Consent(overwrite)
		if err != nil {
			return nil, err
		}
		edits, err := m.Edits(v, side)
		if err != nil {
			return nil, err
		}
		if side.State == comparison.Ready && side.Recipe != nil && !edits.DevicesEdited() &&
			slices.EqualFunc(side.Recipe.Stages(), asked.Stages(), comparison.Recipe.Same) {
			return comparison.Present(v, keepsName(side, asked.Name)...), nil
		}
		return m.planChange(ctx, v, side, asked, items, edits, agreed)
	}
}

func changeable(v *comparison.View, letter string) (*comparison.SideView, error) {
	side, err := v.Named("letter", letter)
	if err != nil {
		return nil, err
	}
	var why say.Text
	switch {
	case side.Letter == comparison.Original:
		why = say.F("%s is the original, whose devices are never changed", side)
	case side.Track == nil:
		why = side.Obstacle()
	case side.Track.Frozen:
		why = say.F("%s is frozen; unfreeze it in Live", side)
	default:
		return side, roomFor(v.Set, "", 0)
	}
	return nil, fault.New(fault.NotEligible, "%s", why).WithField("letter").WithNext("add_comparison_candidates")
}

// keepsName says so if a side that is already as asked was asked for under another name.
func keepsName(side *comparison.SideView, name string) []say.Text {
	if name == "" || live.ReadsAs(name, side.Name) {
		return nil
	}
	return []say.Text{say.F("%s is that candidate already, so no track is called %s; rename its track instead%s.", side, live.Quote(name), say.Aside("set_track"))}
}

func (m Maker) planChange(ctx context.Context, v *comparison.View, side *comparison.SideView, asked request, items catalogue,
	edits comparison.Edits, agreed *comparison.Consent,
) (*guard.Plan, error) {
	script, err := m.script(v)
	if err != nil {
		return nil, err
	}
	if err := items.lookUp(ctx, script, asked.Stages()); err != nil {
		return nil, err
	}
	item := items.at(asked.Path).Item
	w, replaced := changing(side, asked, item)
	start := side.Track
	if w.replaces != "" {
		start = without(start, w.replaces)
	}
	steps, warnings, err := rehearse(ctx, m.tuner(), v, start, w, items)
	if err != nil {
		return nil, err
	}
	if replaced != nil {
		steps[0] += " in place of " + live.Quote(replaced.Name)
	}
	agreed.Weigh(side, edits.OfDevice(replaced, len(asked.Parameters) > 0 || len(asked.Bypass) > 0))
	if err := agreed.Refusal("load_browser_item"); err != nil {
		return nil, err
	}
	if w.rename != "" {
		steps[0] += ", and call it " + live.Quote(w.rename)
	}
	if !side.Track.Mute && len(asked.Path) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s is being heard, and Live may fall silent while it loads.", side))
	}
	w.side.Baseline.Outlast(edits, replaced)
	plan := v.Plan(fmt.Sprintf("Change %s to %s", side, live.Quote(defaultName(asked.Recipe, item, side.Name))))
	plan.Steps = slices.Concat(steps, []string{proveStep})
	plan.Warnings = slices.Concat(items.warnings(w.left()), warnings, automationWarnings(m.tuner(), side.Track, w.left(), items), agreed.Warnings())
	plan.Basis = basis{Letter: side.Letter, Track: side.Track.ID, Devices: side.Track.Content.DevicesDigest, Stages: len(steps)}
	plan.Run = func(ctx context.Context, run *guard.Run) error {
		_, failure, err := m.runStages(ctx, run, v, w, items, 0)
		if awaitLeases(ctx, run); err != nil || failure != nil {
			return cmp.Or(err, failure)
		}
		m.ObserveAfter(ctx, run, v.ID)
		return run.Local(nil, len(steps))
	}
	return plan, nil
}

// changing returns the work of applying a request to a side, and the device that its item may replace.
func changing(side *comparison.SideView, asked request, item browser.Item) (w *work, replaced *live.Device) {
	w = &work{side: *side.Side, rename: asked.Name}
	kept := slices.Clone(side.Stages[:side.Done])
	if len(asked.Path) > 0 {
		added := addedEffect(side)
		if isEffect := item.Kind == browser.Effect || side.Track.Kind != live.MIDITrack || item.Kind == browser.EitherKind && added != nil; !isEffect {
			replaced = comparison.InstrumentOf(side.Track)
		} else if replaced = added; added != nil {
			w.replaces = added.ID
		}
		if replaced != nil && item.Kind != browser.EitherKind || w.replaces != "" {
			kept = withoutDevice(kept, replaced.Name)
		}
		w.side.Preset, w.side.BrowserPath = item.Title(), item.Path
		if w.rename == "" && side.Made && side.Name == side.Baseline.Name && side.Name == plainName(side.Preset) {
			w.rename = plainName(item.Title())
		}
	}
	if w.rename == side.Name {
		w.rename = ""
	}
	w.side.Recipe, w.side.Stages, w.side.Done = &asked.Recipe, slices.Concat(kept, asked.Stages()), len(kept)
	return w, replaced
}

// addedEffect returns the effect that the side's last load added, if it is still there.
func addedEffect(side *comparison.SideView) *live.Device {
	for i, device := range slices.Backward(side.Track.Content.Devices) {
		if side.Loaded.Effect && device.Type != live.Instrument && names.Same(device.Name, side.Preset) {
			return &side.Track.Content.Devices[i]
		}
	}
	return nil
}

// withoutDevice drops from some stages the last load of a device, and all that was then set on it.
func withoutDevice(stages []comparison.Recipe, name string) []comparison.Recipe {
	same := func(other string) bool { return names.Same(other, name) }
	for at, stage := range slices.Backward(stages) {
		if len(stage.Path) == 0 || !same(browser.Item{Name: stage.Path[len(stage.Path)-1]}.Title()) {
			continue
		}
		kept := slices.Clone(stages[:at])
		for _, later := range stages[at+1:] {
			later.Bypass = slices.DeleteFunc(slices.Clone(later.Bypass), same)
			later.Parameters = slices.DeleteFunc(slices.Clone(later.Parameters), func(s comparison.Setting) bool { return same(s.Device) })
			kept = append(kept, later.Stages()...)
		}
		return kept
	}
	return stages
}

// without returns a track less one of its top-level devices.
func without(track *live.Track, id live.DeviceID) *live.Track {
	less, content := *track, *track.Content
	content.Devices = slices.DeleteFunc(slices.Clone(content.Devices), func(d live.Device) bool { return d.ID == id })
	less.Content = &content
	return &less
}

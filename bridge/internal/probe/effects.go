package probe

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
)

// effects leave the part audible. It takes two to tell the end of a track from the place after its instrument.
var effects = []browser.Path{{"Audio Effects", "Utility"}, {"Audio Effects", "Compressor"}}

// loadEffects loads them onto the part as a recipe does, and checks that each goes after all that is there.
func (t *trial) loadEffects(ctx context.Context) error {
	found, err := browser.Find(ctx, t.conn, effects...)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(found, func(each browser.Finding) bool { return each.Refusal != nil || each.Hidden }) {
		t.Findings.skip("the browser does not offer Utility and Compressor", "effect-place")
		return nil
	}
	before, err := t.deviceIDs(ctx)
	if err != nil {
		return err
	}
	atTheEnd := true
	for _, effect := range found {
		if err := t.loadEffect(ctx, effect.Key, len(before)); err != nil {
			return err
		}
		after, err := t.deviceIDs(ctx)
		if err != nil {
			return err
		}
		atTheEnd = atTheEnd && len(after) == len(before)+1 && slices.Equal(after[:len(before)], before)
		before = after
	}
	t.Findings.note("effect-place", atTheEnd, "")
	return nil
}

func (t *trial) loadEffect(ctx context.Context, key string, devices int) error {
	t.Effects++
	shown := watch(live.FactOf(t.part, live.FactDeviceCount).Is(devices), patience)
	a, err := t.write(guard.Write{Write: live.Write{Steps: []live.Step{live.LoadEffect(t.part, key)}, Leases: []live.Lease{shown}, Read: knobFacts(t.part)}})
	if err == nil {
		_, err = t.watched(ctx, a, shown)
	}
	if err == nil { // the journal needs the knobs of a load that showed late
		_, err = t.write(guard.Write{Write: live.Write{Steps: []live.Step{live.SelectTrack(t.main)}, Read: knobFacts(t.part)}})
	}
	return err
}

func (t *trial) deviceIDs(ctx context.Context) (ids []live.DeviceID, _ error) {
	_, track, err := handles.ReadOwner(ctx, t.Observer, "trackId", t.part)
	if err != nil {
		return nil, err
	}
	for _, device := range track.Content.Devices {
		ids = append(ids, device.ID)
	}
	return ids, nil
}

package probe

import (
	"context"
	"strings"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// lateChanges is how long Live is watched for changing a new track by itself. The latest on record came after 0.6 s.
	lateChanges = time.Second
	lateSeconds = 0.4
)

// addRecorder adds an audio track, checks what Live does with a new track, and routes it for a take.
func (t *trial) addRecorder(ctx context.Context) error {
	f, tag := t.Findings, handles.NewTag()
	of := func(name live.Property) live.Fact { return live.FactOf(fresh, name) }
	watches := []live.Lease{
		watch(live.OfSong(live.FactSelectedTrack).Is(t.main), lateChanges),
		watch(of(live.FactMonitoring).Is(live.MonitorOff), lateChanges),
		watch(of(live.FactCanResample).Is(false), patience),
	}
	a, err := t.add(tag, live.Write{
		Steps: []live.Step{
			live.CreateAudioTrack(fresh, tag), live.Put(of(live.FactName), t.Name), live.Put(of(live.FactMute), true),
			live.Put(of(live.FactMonitoring), live.MonitorOff), live.SelectTrack(t.main),
		},
		Leases: watches, Read: []live.Fact{of(live.FactDeviceCount), of(live.FactPointer), live.OfSong(live.FactSelectedTrack)},
	})
	if err != nil {
		return err
	}
	t.recorder, t.recorderPointer, t.Devices = a.made, value[string](a, of(live.FactPointer)), value[int](a, of(live.FactDeviceCount))
	seen := make([]watchEnd, len(watches))
	for i, lease := range watches {
		if seen[i], err = t.watched(ctx, a, lease); err != nil {
			return err
		}
	}
	// Live's delay runs from the making of the track, which came early in the write's callback.
	seen[0].after.Seconds += value[pulse](a, live.OfSong(live.FactPulse)).Spent
	switch selection := seen[0]; {
	case value[live.TrackID](a, live.OfSong(live.FactSelectedTrack)) != t.main:
		f.skip("the selection could not be moved off the new track", "reselect")
	case !selection.changed:
		f.noteAs("reselect", false, "selection-same-tick", "not within a second")
	default:
		f.noteAs("reselect", !selection.after.over(lateSeconds), "selection-late", "after %.0f ms", selection.after.Seconds*1000)
	}
	f.note("template-routing", !seen[1].changed, "")
	routing := seen[2]
	if f.note("routing-lists", !routing.after.over(1), "after %.0f ms", routing.after.Seconds*1000); !routing.changed {
		return fault.New(fault.WriteFailed, "Live does not offer Resampling on a new track")
	}
	return t.route(ctx)
}

func (t *trial) route(ctx context.Context) error {
	of := func(name live.Property) live.Fact { return live.FactOf(t.recorder, name) }
	a, err := t.write(guard.Write{Write: live.Write{
		Steps: []live.Step{live.SelectTrack(t.main), live.Put(of(live.FactArm), false), live.SelectTrack(t.recorder)},
		Read:  []live.Fact{of(live.FactArm)},
	}})
	if err != nil {
		return err
	}
	t.Findings.note("arm-on-select", !value[bool](a, of(live.FactArm)), "")
	if _, err := t.write(guard.Write{Write: live.Write{Steps: []live.Step{
		live.SelectTrack(t.main), live.Put(of(live.FactArm), false), live.Put(of(live.FactInput), live.Resampling), live.Put(of(live.FactMonitoring), live.MonitorOff),
	}}}); err != nil {
		return err
	}
	if err := t.run.Await(ctx, patience, of(live.FactInput).Is(live.Resampling).Else("the new track's input is not Resampling")); err != nil {
		return err
	}
	_, track, err := handles.ReadOwner(ctx, t.Observer, "trackId", t.recorder)
	if err != nil {
		return err
	}
	input, comma := track.Content.Input, strings.Contains(track.Content.Mixer.Volume.Display, ",")
	t.Findings.note("labels", input != nil && input.Name == "Resampling" && !comma, "")
	return nil
}

package capture

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// unityGain is the gain of an audio clip that is at 0 dB, and recordedMarkers is how many warp markers a new take has at most.
	unityGain       = 0.4
	recordedMarkers = 2
	// clipGrain is less than any edit of a clip's markers or gain.
	clipGrain = 1e-3
)

// planRemoval adds to the plan the deletion of the capture's track, unless that has gone already.
func (d *Deck) planRemoval(ctx context.Context, plan *guard.Plan, h *Handle) error {
	c := &h.Body
	open, err := d.Observer.Read(ctx, func(set *live.Set) ([]*live.Track, error) { return set.Tagged(c.Track.Tag), nil })
	if err != nil {
		return err
	}
	refuse := func(why string) error {
		return fault.New(fault.NotEligible, "the track of the capture %s is not deleted, as %s; finish without removeTrack", live.Quote(c.Name), why).
			WithField("removeTrack")
	}
	track, rivals := c.Track.Find(open)
	switch {
	case !d.Observer.Relate(c.Set, open).Proved():
		return refuse("the open Set is not proved to be its own")
	case len(rivals) > 0:
		return refuse("several tracks could be it")
	case track == nil:
		return nil
	case c.unread() || c.Pruned || c.copied() && !isTrue(holds(d.copyPath(h.ID), c.Evidence.Copy, new(int64(readingBudget)))):
		return refuse("Reprise has no verified copy of its audio")
	}
	operation, err := handles.GetOperation(d.Store, c.OperationID)
	if err != nil {
		return err
	}
	if track.Content == nil || !ledger.Unedited(operation, track) || len(track.Clips) == 1 && c.clipEdited(track.Clips[0]) {
		return refuse("it has been edited")
	}
	write := guard.Write{Performs: []int{len(plan.Steps)}}
	for _, fact := range []live.Property{live.FactName, live.FactMute, live.FactMixer, live.FactDevices, live.FactClips, live.FactFrozen} {
		value, _ := track.Value(fact)
		write.Guards = append(write.Guards, live.FactOf(track.ID, fact).Is(value).Else("the capture's track has been edited since this was planned"))
	}
	write.Guards = append(write.Guards, live.FactOf(track.ID, live.FactEnvelopes).Is(false).Else("the capture's clip has been given an envelope"))
	write.Do(open, live.DeleteTrack(track.ID))
	plan.Steps = append(plan.Steps, fmt.Sprintf("Delete the track %s; Reprise's copy of the audio and Live's file stay", live.Quote(track.Name)))
	plan.Set, plan.Reading, plan.Writes, plan.Present = handles.RefOf(open), open, append(plan.Writes, write), false
	return nil
}

// clipEdited reports whether the take's clip is no longer as Live makes one.
func (c *Capture) clipEdited(clip live.Clip) bool {
	timing, audio := clip.Timing, clip.Audio
	differs := func(a, b float64) bool { return math.Abs(a-b) > clipGrain }
	return clip.Name != "" && !strings.Contains(clip.Name, c.Name) && !strings.HasPrefix(live.FileName(audio.Path), clip.Name) ||
		timing.Muted || !audio.Warping || len(audio.WarpMarkers) > recordedMarkers || audio.PitchCoarse != 0 || audio.PitchFine != 0 ||
		differs(audio.Gain, unityGain) || differs(float64(timing.StartMarker), float64(timing.LoopStart)) ||
		c.Take.Length > 0 && differs(float64(clip.LengthBeats), c.Take.Length)
}

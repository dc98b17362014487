package everyday

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/playhead"
	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/say"
)

// stopPatience is how long a stop waits for a busy Live to say where its clips are.
const stopPatience = 6 * time.Second

// Player reads what playing and stopping depend on, and hands it to their planners.
type Player struct {
	Store       *handles.Store
	Observer    *handles.Observer
	Comparisons *comparison.Binder
}

// Target is what to play or stop. With nothing given it is the transport.
type Target struct {
	ClipID, ComparisonID string
	// Section is only ever played. With it, a comparison says which tracks must have something to play there.
	Section section.Request
}

// Check refuses what is wrong whatever the Set.
func (t Target) Check(loop bool) error {
	switch {
	case t.ClipID != "" && t.ComparisonID != "":
		return invalid("give clipId or comparisonId, not both").WithField("comparisonId")
	case t.ClipID != "" && t.Section.Given():
		return invalid("give clipId or a section, not both").WithField("clipId")
	case t == Target{} && loop:
		return invalid("give the clip, comparison or section to loop").WithField("loop")
	}
	return t.Section.Check()
}

// Play plans to play a target.
func (p Player) Play(ctx context.Context, target Target, loop bool) (*Change, error) {
	if target == (Target{}) {
		set, err := p.Observer.Outline(ctx)
		if err != nil {
			return nil, err
		}
		return PlayTransport(set)
	}
	if target.Section.Given() {
		return p.playSection(ctx, target, loop)
	}
	found, err := p.find(ctx, target, false)
	if err != nil {
		return nil, err
	}
	if err := readPlayState(ctx, p.Observer, found.set.Epoch, found.parts); err != nil {
		return nil, err
	}
	change, err := Play(found.set, found.name, found.parts, loop)
	if err != nil {
		return nil, err
	}
	change.leftOut = found.warnings
	return change, playhead.Memory{Store: p.Store, Observer: p.Observer}.Remember(ctx, found.set, &change.Write)
}

func (p Player) playSection(ctx context.Context, target Target, loop bool) (*Change, error) {
	var sides []comparison.SideView
	if target.ComparisonID != "" {
		view, err := p.Comparisons.Attached(ctx, target.ComparisonID)
		if err != nil {
			return nil, err
		}
		sides = view.Sides
	}
	set, err := p.Observer.Parts(ctx)
	if err != nil {
		return nil, err
	}
	found, err := section.Find(set, target.Section)
	if err != nil {
		return nil, err
	}
	var clips []Part
	if found.Slot != nil {
		for _, track := range found.Tracks(set) {
			clips = append(clips, Part{Track: track, Clip: found.Clips(track)[0]})
		}
		if err := readPlayState(ctx, p.Observer, set.Epoch, clips); err != nil {
			return nil, err
		}
	}
	change, err := PlaySection(set, found, clips, loop)
	if err != nil {
		return nil, err
	}
	for _, side := range sides {
		if side.Discarded || side.Track == nil {
			continue
		}
		if track := set.Track(side.Track.ID); track != nil && len(found.Clips(track)) == 0 {
			change.warn("%s has no clip in %s.", side.Side, found)
		}
	}
	return change, playhead.Memory{Store: p.Store, Observer: p.Observer}.Remember(ctx, set, &change.Write)
}

// Stop plans to stop a target.
func (p Player) Stop(ctx context.Context, target Target) (*guard.Plan, error) {
	if target == (Target{}) {
		open, err := p.Observer.Open()
		return StopTransport().Plan(open), err
	}
	// A long operation is when stop is wanted most, and is what makes Live busy.
	ctx, cancel := context.WithTimeoutCause(link.Patient(ctx), stopPatience,
		fault.New(fault.LiveBusy, "Live is not answering, so the clips could not be found").WithNext("stop"))
	defer cancel()
	found, err := p.find(ctx, target, true)
	if err != nil {
		return nil, err
	}
	change, err := Stop(found.set, found.name, found.parts)
	if err != nil {
		return nil, err
	}
	return change.Plan(handles.RefOf(found.set)), nil
}

// playable is what a target names in the open Set.
type playable struct {
	set   *live.Set
	name  string
	parts []Part
	// warnings name the sides that are left out.
	warnings []say.Text
}

func (p Player) find(ctx context.Context, target Target, toStop bool) (playable, error) {
	if target.ComparisonID != "" {
		view, err := p.Comparisons.Attached(ctx, target.ComparisonID)
		if err != nil {
			return playable{}, err
		}
		return comparedClips(view, toStop)
	}
	id, err := live.ParseID[live.ClipID]("clipId", target.ClipID)
	if err != nil {
		return playable{}, err
	}
	set, err := p.Observer.Parts(ctx)
	if err != nil {
		return playable{}, err
	}
	track, clip := set.Clip(id)
	if clip == nil {
		return playable{}, live.Stale("clipId", id, set.Epoch)
	}
	part := Part{Track: track, Clip: clip}
	return playable{set: set, name: part.String(), parts: []Part{part}}, nil
}

// comparedClips returns a comparison's clips. That of a side that is not ready is stopped, but never started.
func comparedClips(view *comparison.View, toStop bool) (playable, error) {
	found := playable{set: view.Set, name: "comparison " + live.Quote(view.Body.Name)}
	for _, side := range view.Sides {
		switch {
		case side.Discarded:
		case side.Clip == nil:
			found.warnings = append(found.warnings, say.F("%s has no clip in this Set, and is left out.", side.Side))
		case side.State != comparison.Ready && !toStop:
			found.warnings = append(found.warnings, say.F("%s is not ready%s, and is left out.", side.Side, say.Aside("%s", side.State)))
		default:
			found.parts = append(found.parts, Part{Track: side.Track, Clip: side.Clip})
		}
	}
	if len(found.parts) == 0 {
		return playable{}, ineligible("none of this comparison's clips is left in the Set").WithNext("get_instrument_comparison")
	}
	return found, nil
}

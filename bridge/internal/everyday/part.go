package everyday

import (
	"context"
	"fmt"
	"math"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

const (
	// inStep is how far apart two clips may be and still count as launched together.
	inStep live.Beats = 1.0 / 32
	// positionTries is how often positions are read before one reading falls within a single tick.
	positionTries = 3
)

// Part is a clip on its track, with what playing it depends on beyond the outline.
type Part struct {
	Track *live.Track
	Clip  *live.Clip

	// Position is how far a playing Session clip has got.
	Position live.Beats
	// Toggles is true if launching the clip while it plays would stop it.
	Toggles bool
	// Overridden is true if the Session view has taken the track over from the Arrangement.
	Overridden bool
	// ReturnsAlone is true if the track has a Back to Arrangement of its own, as from Live 12.0.5.
	// Otherwise Overridden is the Set's button, which any track lights.
	ReturnsAlone bool
}

func (p Part) String() string {
	if p.Clip.Name == "" {
		return fmt.Sprintf("the clip on %s", live.Quote(p.Track.Name))
	}
	return fmt.Sprintf("clip %s on %s", live.Quote(p.Clip.Name), live.Quote(p.Track.Name))
}

func (p Part) inSession() bool { return p.Clip.Slot != nil }

// waiting reports whether the clip has been launched and waits for its boundary.
func (p Part) waiting() bool { return p.Clip.Triggered }

// playsOn reports whether the clip plays, with no other clip and no stop waiting to replace it.
func (p Part) playsOn() bool {
	const nothingFired = -1
	return p.Clip.Playing && (p.Track.FiredSlot == nil || *p.Track.FiredSlot == nothingFired)
}

func (p Part) launchable(set *live.Set) error {
	if p.Toggles && p.Clip.Playing && set.Song.Playing {
		return ineligible("%s is playing in Toggle mode, so launching it again would stop it; stop it first", p).WithNext("stop")
	}
	return nil
}

// readPlayState fills in the fields of parts that an outline does not have.
func readPlayState(ctx context.Context, observer *handles.Observer, epoch live.Epoch, parts []Part) error {
	const perPart = 3
	var facts []live.Fact
	for _, part := range parts {
		facts = append(facts,
			live.FactOf(part.Clip.ID, live.FactPosition), live.FactOf(part.Clip.ID, live.FactToggles), live.FactOf(part.Track.ID, live.FactBackToArranger))
	}
	// Reads are sliced, so the first position comes again last, to show whether time passed in between.
	facts = append(facts, live.OfSong(live.FactBackToArranger), facts[0])
	for range positionTries {
		values, err := observer.Facts(ctx, epoch, facts...)
		if err != nil {
			return err
		}
		anyOverridden, _ := live.As[bool](values[len(values)-2])
		for i := range parts {
			part, own := &parts[i], values[i*perPart:]
			part.Position, _ = live.As[live.Beats](own[0])
			part.Toggles, _ = live.As[bool](own[1])
			if part.Overridden, part.ReturnsAlone = live.As[bool](own[2]); !part.ReturnsAlone {
				part.Overridden = anyOverridden
			}
		}
		if again, _ := live.As[live.Beats](values[len(values)-1]); len(parts) == 1 || near(again, parts[0].Position) {
			break
		}
	}
	return nil
}

func near(a, b live.Beats) bool { return math.Abs(float64(a-b)) <= float64(inStep) }

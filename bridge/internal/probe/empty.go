package probe

import (
	"context"
	"fmt"
	"regexp"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Live's own new Set has two MIDI tracks, two audio tracks, and two returns with an effect each.
const (
	newSetTracks  = 4
	newSetReturns = 2
)

// lowestMainFader is about -29 dB, on a fader that runs from 0 to 1.
const lowestMainFader = 0.25

// automaticName is a position and one word, which follows Live's language.
var automaticName = regexp.MustCompile(`^\d+[- ]\pL+$`)

// emptySet reads the open Set in full, or says why it is not a new and empty one.
func (b Bench) emptySet(ctx context.Context) (*live.Set, error) {
	// The outline comes first, to spare Live a full read of someone's song.
	open, err := b.Observer.Parts(ctx)
	if err == nil && inUse(open) == "" {
		open, err = b.Observer.Whole(ctx)
	}
	if err != nil {
		return nil, err
	}
	if why := inUse(open); why != "" {
		return nil, notEmpty(why)
	}
	for i := range open.Tracks {
		if why := workedOn(&open.Tracks[i]); why != "" {
			return nil, notEmpty(fmt.Sprintf("the track %s %s", live.Quote(open.Tracks[i].Name), why))
		}
	}
	return open, nil
}

func notEmpty(why string) error {
	return fault.New(fault.NotEligible, "a self-test runs only in a new, empty Set, and %s", why).
		WithNext("Save your work, choose File > New Live Set, and run it again.")
}

// inUse says why a Set is not a new one, as far as its outline tells, or nothing.
func inUse(set *live.Set) string {
	returns := set.Returns()
	switch {
	case set.Song.Path != "":
		return "this one has been saved"
	case set.Song.Recording:
		return "Live is recording"
	case set.Song.Playing:
		return "Live is playing"
	case len(set.Where(func(t *live.Track) bool { return len(t.Clips) > 0 })) > 0:
		return "this one has clips"
	case set.OwnTracks() > newSetTracks || len(returns) > newSetReturns:
		return fmt.Sprintf("this one has more than %d tracks or %d returns", newSetTracks, newSetReturns)
	}
	return ""
}

// workedOn says what shows that someone has worked on a fully read track, or nothing.
func workedOn(track *live.Track) string {
	effects := 0
	if track.Kind == live.ReturnTrack {
		effects = 1
	}
	switch devices := track.Content.Devices; {
	case track.Kind == live.GroupTrack:
		return "is a group"
	case len(devices) > effects || len(devices) == 1 && devices[0].Opaque():
		return "has devices that a new Set has not"
	case track.HoldsClips() && !automaticName.MatchString(track.Name):
		return "has been named"
	case track.Kind == live.MainTrack && track.Content.Mixer.Volume.Value < lowestMainFader:
		return "has its fader far down, so the test would hear nothing"
	case track.Solo:
		return "is soloed"
	case track.Content.Mixer.Volume.Automated || track.Content.Mixer.Pan.Automated:
		return "has automation"
	}
	return ""
}

// stillEmpty guards that a Set has gained nothing since it was found empty.
func stillEmpty(set *live.Set) []live.Check {
	const why = "the Set is no longer new, empty and stopped"
	guards := []live.Check{live.OfSong(live.FactPlaying).Is(false), live.OfSong(live.FactRecording).Is(false), live.OfSong(live.FactTrackCount).Is(set.OwnTracks())}
	for _, track := range set.Where((*live.Track).HoldsClips) {
		guards = append(guards, live.FactOf(track.ID, live.FactClipCount).Is(0), live.FactOf(track.ID, live.FactDeviceCount).Is(0))
	}
	for i := range guards {
		guards[i] = guards[i].Ineligible(why)
	}
	return guards
}

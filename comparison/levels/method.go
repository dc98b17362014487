package levels

import (
	"math"
	"slices"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/live"
)

// Method is a way of recording the sides.
type Method string

// The methods: all at once from Post FX, or one at a time from Live's output.
const (
	Together Method = "together"
	Solo     Method = "solo"
)

// Why sides cannot be recorded together. The last two are found in the takes, and are stored.
const (
	noRoom     = "no_room"
	mixedApart = "mixed_apart"
	crashed    = "crashed"
	silent     = "silent"
	clipped    = "clipped"
)

var apartWords = map[string]string{
	noRoom:     "this edition of Live has no room for a recording track for each",
	mixedApart: "their sends, outputs, crossfader sides, groups' effects or kinds of panning differ, which arithmetic cannot allow for",
	crashed:    "Live quit the last time that it was asked for a track's Post FX",
	silent:     "the takes from Post FX were not all heard, as when Live silences a muted track there",
	clipped:    "a side clips ahead of its fader, where the takes were made",
}

func apartWarning(why string) string {
	return "The sides are recorded one at a time, in solo, because " + apartWords[why] + "."
}

// whyApart gives the reason, if the Set shows one, why the parts cannot be recorded together.
func whyApart(set *live.Set, edition string, parts []part) string {
	if !take.Fits(set, edition, len(parts)) {
		return noRoom
	}
	var tracks []*live.Track
	for _, each := range parts {
		tracks = append(tracks, each.Track)
	}
	first := parts[0].Track.Content.Mixer
	for _, each := range parts {
		mixer := each.Track.Content.Mixer
		if each.sentElsewhere() && slices.ContainsFunc(parts, func(p part) bool { return outputOf(p.Track) != outputOf(each.Track) }) ||
			!slices.EqualFunc(mixer.Sends, first.Sends, func(a, b live.Level) bool { return a.Value == b.Value || a.Moves() && b.Moves() }) ||
			mixer.Pan.Moves() != first.Pan.Moves() || splitsStereo(each.Track) ||
			each.Track.Content.Settings[live.CrossfaderSide] != parts[0].Track.Content.Settings[live.CrossfaderSide] ||
			slices.ContainsFunc(ownGroups(set, each.Track, tracks), colours) {
			return mixedApart
		}
	}
	return ""
}

func outputOf(track *live.Track) live.Route {
	if track.Content.Output == nil {
		return live.Route{}
	}
	return *track.Content.Output
}

// colours reports whether a group does more to a sound than a fixed gain.
func colours(group *live.Track) bool {
	mixer := group.Content.Mixer
	return len(group.Content.Devices) > 0 || mixer.Volume.Moves() || mixer.Pan.Moves() || splitsStereo(group) ||
		slices.ContainsFunc(mixer.Sends, func(send live.Level) bool { return send.Value > 0 || send.Moves() })
}

// mixerGain returns what the faders and pans on a part's way out do to its left and right channel, with its own fader at a position.
// What moves by itself counts as neutral: it is the same for every side, or they are not recorded together.
func mixerGain(p part, fader float64) (gain [2]audio.Decibels) {
	for i, track := range append([]*live.Track{p.Track}, p.Downstream...) {
		mixer := track.Content.Mixer
		var level live.Decibels
		if i == 0 {
			level = mixer.VolumeDB() + live.VolumeDB(fader) - live.VolumeDB(mixer.Volume.Value)
		} else if !mixer.Volume.Moves() {
			level = mixer.VolumeDB()
		}
		var pan [2]audio.Decibels
		if !mixer.Pan.Moves() {
			pan = panGain(mixer.Pan.Value)
		}
		for channel := range gain {
			gain[channel] += audio.Decibels(level) + pan[channel]
		}
	}
	return gain
}

// panGain is Live's constant-power law: nothing at the centre, and 3 dB up on the side that a track is panned hard to.
func panGain(pan float64) [2]audio.Decibels {
	if pan == 0 {
		return [2]audio.Decibels{}
	}
	const silence = -200 // as JSON has no infinity
	right, left := math.Sincos((pan + 1) * math.Pi / 4)
	decibels := func(factor float64) audio.Decibels {
		return audio.Decibels(max(20*math.Log10(math.Sqrt2*factor), silence))
	}
	return [2]audio.Decibels{decibels(left), decibels(right)}
}

// whyUnusable gives the reason, if there is one, why takes that were recorded together cannot be trusted.
//
// That a muted track sounds at Post FX is not certain. If it does not, the takes are silent, or after some
// switching they sound in turn. So they count only if, for the most part, they sound at the same time.
func whyUnusable(takes []*take.Evidence, gains [][2]audio.Decibels) string {
	fewest, shared := math.MaxInt, 0
	for i, found := range takes {
		// At a fader of 0 dB or more it would clip in Live's output as well.
		if found.Clipped && max(gains[i][0], gains[i][1]) < 0 {
			return clipped
		} else if found.Levels.Integrated == nil {
			return silent
		}
		fewest = min(fewest, len(slices.DeleteFunc(slices.Clone(found.Levels.Waveform), func(e audio.Extent) bool { return e == audio.Extent{} })))
	}
	for at := range takes[0].Levels.Waveform {
		if !slices.ContainsFunc(takes, func(t *take.Evidence) bool {
			return at >= len(t.Levels.Waveform) || t.Levels.Waveform[at] == audio.Extent{}
		}) {
			shared++
		}
	}
	if 2*shared < fewest {
		return silent
	}
	return ""
}

// splitsStereo reports whether a track pans its left and its right channel separately.
func splitsStereo(track *live.Track) bool { return track.Content.Settings[live.PanMode] != 0 }

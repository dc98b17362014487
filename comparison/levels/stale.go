package levels

import (
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// Review notes in a view's record how each side that it shows differs from its takes. What a reading does not show
// stays as it was last seen, so a stale match never turns good for want of a look. It is a [comparison.Binder]'s OnReading.
func (m Matcher) Review(v *comparison.View) {
	if len(v.Bound()) == 0 || !v.Open {
		return
	}
	for _, side := range v.Bound() {
		if content := side.Track.Content; content != nil {
			side.Trim = side.Trim.At(content.Mixer.Volume.Value)
		}
	}
	// The view shares these with the stored record.
	levels := &v.Body.Levels
	if levels.Match != nil {
		levels.Match = new(*levels.Match)
	}
	if levels.Pending != nil {
		levels.Pending = new(*levels.Pending)
	}
	for _, recording := range levels.Recordings() {
		baseline, err := handles.Reading(m.Store, recording.Baseline)
		if err != nil {
			baseline = &live.Set{} // nothing can be shown to be unchanged
		}
		recording.Takes = slices.Clone(recording.Takes)
		review(v, recording, diff.Readings{Was: diff.Reading{Set: baseline, Contents: m.Store}, Now: diff.Reading{Set: v.Set, Contents: m.Store}})
	}
}

func review(v *comparison.View, recording *comparison.Recording, readings diff.Readings) {
	baseline := readings.Was.Set
	readings.Pairing = handles.Pair(baseline, v.Set, handles.Clues{})
	var then, now []*live.Track
	var takes []*comparison.Take
	for i := range recording.Takes {
		take := &recording.Takes[i]
		side, was := v.Side(take.Letter), baseline.Track(take.Track)
		switch {
		case side.Track == nil || side.Track.Content == nil:
		case was == nil:
			take.Outdated = comparison.SoundChanged
		default:
			takes, then, now = append(takes, take), append(then, was), append(now, side.Track)
		}
	}
	for i, take := range takes {
		groupsThen, groupsNow := ownGroups(baseline, then[i], then), ownGroups(v.Set, now[i], now)
		how := outdated(readings.Tracks(then[i], now[i]), now[i].Content.Mixer.Volume, take.Fader, v.Body.TrimsRemoved())
		switch {
		case how != "" && how != comparison.ClipChanged:
		case slices.ContainsFunc(groupsNow, func(group *live.Track) bool { return group.Content == nil }):
			continue
		case !slices.EqualFunc(groupsThen, groupsNow, func(was, is *live.Track) bool { return len(readings.Tracks(was, is).Where(changesLevel)) == 0 }):
			how = comparison.GroupChanged
		}
		take.Outdated = how
	}
}

// outdated gives the gravest way in which a side's own track is no longer as it was measured.
func outdated(changes diff.Result, fader live.Level, matched comparison.Cut, removed bool) comparison.Outdated {
	changed := func(aspects ...diff.Aspect) bool {
		return slices.ContainsFunc(changes.Where(changesLevel), func(c diff.Change) bool {
			return c.Field != diff.Volume && slices.Contains(aspects, c.Aspect())
		})
	}
	switch {
	case changed(diff.OfDevices):
		return comparison.SoundChanged
	case fader.Moves():
		return comparison.FaderAutomated
	case !comparison.SameFader(fader.Value, matched.To) && (!removed || !comparison.SameFader(fader.Value, matched.From)):
		return comparison.FaderMoved
	case changed(diff.OfMixer, diff.OfRouting):
		return comparison.MixerChanged
	case changed(diff.OfClips):
		return comparison.ClipChanged
	}
	return ""
}

// changesLevel leaves out what switching changes, the bytes that a plug-in rewrites at every save, and what is of no account in playing a clip.
func changesLevel(c diff.Change) bool {
	return c.Audible() && c.Kind != diff.Uncertain && c.Aspect() != diff.OfTrack && c.Field != diff.Input
}

// ownGroups returns the groups that a track is in and one of the others is not. A group around them all favours none.
func ownGroups(set *live.Set, track *live.Track, others []*live.Track) []*live.Track {
	return slices.DeleteFunc(comparison.Downstream(set, track), func(group *live.Track) bool {
		return !slices.ContainsFunc(others, func(other *live.Track) bool { return !slices.Contains(comparison.Downstream(set, other), group) })
	})
}

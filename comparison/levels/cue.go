package levels

import (
	"slices"

	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
)

// cue is a section that an audition starts, and loops if it is in the Arrangement.
type cue struct {
	section.Section
	// name is that of the whole section, of which only as much is played as the takes need.
	name    string
	options section.Options
	// planned is the Set with all its clips.
	planned *live.Set
}

// cueOf returns the cue for takes of a length, or nil if the parts are measured as they play.
func cueOf(asked terms, length live.Beats, lease live.LeaseID) *cue {
	if asked.section == nil {
		return nil
	}
	c := &cue{Section: *asked.section, name: asked.section.String(), planned: asked.song}
	c.options = section.Options{Lease: lease, Loop: c.Slot == nil, KeepSession: asked.keepSession}
	c.Beats = min(c.Beats, length)
	return c
}

// unloopedPart returns the stretch of the song that an Arrangement part fills, unless Live is looping over that already.
// keepSession is true if the parts' tracks follow the Arrangement, so that the Session view can be left to play.
func unloopedPart(set *live.Set, asked terms) (played *section.Section, keepSession bool) {
	clip, now := asked.parts[0].Clip, set.Song
	if clip.Slot != nil {
		return nil, false
	}
	keepSession = !slices.ContainsFunc(asked.parts, func(p part) bool { return p.Track.PlayingSlot != nil && *p.Track.PlayingSlot != followsArrangement })
	loopEnd := now.LoopStartBeats + now.LoopLengthBeats
	if keepSession && now.Playing && now.Loop && now.LoopStartBeats <= now.PositionBeats && now.PositionBeats <= loopEnd &&
		min(loopEnd, clip.EndBeats)-max(now.LoopStartBeats, clip.StartBeats) > hair {
		return nil, false
	}
	return new(section.Range(set, clip.StartBeats, clip.EndBeats)), keepSession
}

// followsArrangement is the playing slot of a track that no Session clip has taken over.
const followsArrangement = -1

package levels

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
)

// trackName is what a temporary track is called. Where there is one for each side, its letter follows.
const trackName = "Reprise level check"

// terms say what to record, and give what the Set's reading does not.
type terms struct {
	Request
	parts []part
	// section is what to start, if anything, and song is then the Set with all its clips.
	section     *section.Section
	song        *live.Set
	keepSession bool
	edition     string
	// sending is true if any track feeds a return.
	sending bool
	// apart is a reason, known from earlier, not to record the parts together.
	apart string
}

// audition is a planned recording of some parts, over the same stretch of their loop. It runs once.
//
// The recording is unbroken, and nothing that plays is restarted. It has turns: one for all the parts if they are
// recorded together, and otherwise one for each, in solo. A take begins at the top of its part's loop, so the takes
// line up to the sample. Each is placed by where the recording really stood, so a late switch spoils nothing.
type audition struct {
	// steps and warnings are in plain words.
	steps, warnings []string
	// lease restores the mix. Its notes are the [live.Take] of each recording track.
	lease live.LeaseID
	// together is false if the parts are soloed, and apart then says why, unless that was asked for.
	together bool
	apart    string
	// unplanned is true if its steps are not among the plan's, as it takes the place of an audition that was of no use.
	unplanned bool

	set      *live.Set
	parts    []part
	stretch  stretch
	recorder *take.Recorder
	read     func(context.Context, ...live.Fact) ([]live.Value, error)
	// cue is nil if the parts are measured as they play. readParts reads the Set for starting it.
	cue       *cue
	readParts func(context.Context) (*live.Set, error)
	// idle are the Session clips that the audition launches, and stops again.
	idle []part
	// clips are the takes of the recording tracks, once they are known.
	clips map[*take.Track]live.ClipID
}

// The steps that come before those of the turns.
const (
	stepCreate = iota
	stepRoute
	stepStart
	stepFirstTurn
)

// planAudition plans an audition, or says why there can be none and what to do about it.
func planAudition(set *live.Set, asked terms) (*audition, error) {
	a := &audition{set: set, parts: asked.parts, lease: guard.NewLease(), clips: map[*take.Track]live.ClipID{}}
	if asked.Method != Solo {
		a.apart = cmp.Or(asked.apart, whyApart(set, asked.edition, a.parts))
		a.together = a.apart == ""
	}
	inputs := []take.Input{{Name: trackName}}
	if a.together {
		inputs = nil
		for _, each := range a.parts {
			inputs = append(inputs, take.Input{Name: trackName + " " + string(each.Letter), Source: each.Track.ID})
		}
	}
	var err error
	if a.recorder, err = take.NewRecorder(set, asked.edition, asked.DisarmOthers, inputs...); err != nil {
		return nil, err
	}
	if a.stretch, err = stretchOf(set, asked, a.together); err != nil {
		return nil, err
	}
	a.cue = cueOf(asked, a.stretch.length, a.lease)
	for _, each := range a.parts {
		if a.stretch.arranged || a.cue != nil {
			continue
		}
		if clipWhere(each.Track, func(c *live.Clip) bool { return c.ID != each.Clip.ID && (c.Playing || c.Triggered) }) != nil {
			return nil, ineligible("%s is playing another clip; play the comparison first", each.Name).WithNext("play")
		}
		if a.stretch.once || !each.Clip.Playing && !each.Clip.Triggered {
			a.idle = append(a.idle, each)
		}
	}
	a.describe()
	a.warnOfTheMix()
	return a, nil
}

// turns counts the turns.
func (a *audition) turns() int {
	if a.together {
		return 1
	}
	return len(a.parts)
}

// recordedIn returns the parts whose turn it is, each with the track that records it at the same index.
func (a *audition) recordedIn(turn int) ([]part, []*take.Track) {
	if a.together {
		return a.parts, a.recorder.Tracks
	}
	return a.parts[turn : turn+1], a.recorder.Tracks
}

// seconds is about how long the recording lasts.
func (a *audition) seconds() float64 { return a.stretch.seconds(a.stretch.whole(a.turns())) }

// performs returns the plan's step for a write.
func (a *audition) performs(step int) []int {
	if a.unplanned {
		return nil
	}
	return []int{step}
}

func (a *audition) describe() {
	add, route := "Add a temporary muted track "+live.Quote(trackName), "Set its input to Resampling"
	start, end := "Start recording", "Put every solo and mute back, and delete the temporary track"
	var turns []string
	for _, each := range a.parts {
		turns = append(turns, fmt.Sprintf("Solo %s for a take of %g beats", each.Name, a.stretch.length))
	}
	if a.together {
		add, route, end = "Add a temporary muted track for each side", "Set their inputs to the sides' Post FX", "Delete the temporary tracks"
		turns = []string{fmt.Sprintf("Record a take of %g beats of every side; you can go on switching", a.stretch.length)}
	}
	if len(a.idle) > 0 {
		start = "Launch the clips that are not playing, and start recording"
		end = "Stop the clips that were launched. " + end
	}
	if a.cue != nil {
		cued := a.cue.Start(a.cue.planned, a.cue.options)
		start, a.warnings = strings.Join(append(cued.Words, start), ". "), append(a.warnings, cued.Warnings...)
		if a.stretch.arranged {
			end += ". Put the loop and the start marker back"
		}
	}
	if !a.set.Song.Playing {
		start, end = "Start playback. "+start, end+". Stop playback"
		a.warn("Live is stopped, so it plays while the sides are recorded.")
	}
	if others := a.recorder.Others(); others != "" {
		start, end = fmt.Sprintf("Disarm %s. %s", others, start), fmt.Sprintf("%s. Arm %s again", end, others)
	}
	a.steps = slices.Concat([]string{add, route, start}, turns, []string{end})
}

func (a *audition) warnOfTheMix() {
	if left := a.set.Where(func(t *live.Track) bool { return strings.HasPrefix(t.Name, trackName) }); len(left) > 0 {
		a.warn("The Set still has %s from an earlier match. That is left alone; delete it in Live if you do not need it.", live.TrackNames(left))
	}
	if a.together {
		return
	}
	if a.apart != "" {
		a.warn("%s", apartWarning(a.apart))
	}
	if soloed := a.soloed(); len(soloed) > 0 {
		a.warn("The solo of %s is off meanwhile, and is put back.", live.TrackNames(soloed))
	}
	if muted := slices.DeleteFunc(a.downstream(), func(t *live.Track) bool { return !t.Mute }); len(muted) > 0 {
		a.warn("The muted group %s is heard meanwhile, and is muted again.", live.TrackNames(muted))
	}
	for _, track := range a.downstream() {
		if slices.ContainsFunc(track.Content.Devices, func(d live.Device) bool { return d.Active }) {
			a.warn("The takes pass through the effects on %s. A compressor or limiter there makes the match less exact.", live.Quote(track.Name))
		}
		if track.Content.Mixer.Volume.Moves() {
			a.warn("The fader of %s is automated. If it moves meanwhile, the match is wrong by as much.", live.Quote(track.Name))
		}
	}
}

func (a *audition) warn(format string, args ...any) {
	a.warnings = append(a.warnings, fmt.Sprintf(format, args...))
}

func (a *audition) soloed() []*live.Track {
	return a.set.Where(func(t *live.Track) bool { return t.Solo })
}

// downstream returns each track that some part's sound passes through on its way to the recording.
func (a *audition) downstream() []*live.Track {
	return a.set.Where(func(t *live.Track) bool {
		return !a.together && slices.ContainsFunc(a.parts, func(p part) bool { return slices.Contains(p.Downstream, t) })
	})
}

package levels

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// trackName is what the temporary track is called.
const trackName = "Reprise level check"

// Part is a clip to record alone. Its track and those downstream have been read in full.
type Part struct {
	// Name is how messages speak of it.
	Name  string
	Track *live.Track
	Clip  *live.Clip
	// Downstream is the groups around the track, and the main track.
	Downstream []*live.Track
}

// Request says what to record, and gives what the Set's outline does not.
type Request struct {
	Parts []Part
	// Beats is the length of a take. Zero means one loop.
	Beats        live.Beats
	DisarmOthers bool
	Edition      string
	// Sending is true if any track feeds a return.
	Sending bool
}

// Audition is a planned recording. It runs once.
type Audition struct {
	// Steps and Warnings are in plain words.
	Steps, Warnings []string
	// Lease restores the mix. Its one note is the [live.Take] of the recording.
	Lease live.LeaseID

	set      *live.Set
	parts    []Part
	stretch  stretch
	recorder *capture.Recorder
	// idle are the Session clips that the audition launches, and stops again.
	idle []Part
	// untouched are the conditions under which the temporary track is still ours to delete, and take is its clip.
	untouched []live.Check
	take      live.ClipID
}

// The steps that come before the parts' own.
const (
	stepCreate = iota
	stepRoute
	stepStart
	stepFirstPart
)

// Plan plans an audition, or says why there can be none and what to do about it.
func Plan(set *live.Set, request Request) (*Audition, error) {
	a := &Audition{set: set, parts: request.Parts, Lease: guard.NewLease()}
	var err error
	if a.recorder, err = capture.NewRecorder(set, request.Edition, trackName, request.DisarmOthers); err != nil {
		return nil, err
	}
	if a.stretch, err = stretchOf(set, request); err != nil {
		return nil, err
	}
	for _, part := range a.parts {
		if part.Clip.Slot == nil {
			continue
		}
		for _, clip := range part.Track.Clips {
			if clip.ID != part.Clip.ID && (clip.Playing || clip.Triggered) {
				return nil, ineligible("%s is playing another clip; play the comparison first", part.Name).WithNext("play")
			}
		}
		if !part.Clip.Playing && !part.Clip.Triggered {
			a.idle = append(a.idle, part)
		}
	}
	a.describe()
	return a, nil
}

// Beats is the length of each take.
func (a *Audition) Beats() live.Beats { return a.stretch.length }

// Seconds is about how long the recording lasts.
func (a *Audition) Seconds() float64 { return a.stretch.seconds(a.stretch.whole(len(a.parts))) }

func (a *Audition) describe() {
	start, end := "Start recording", "Put every solo and mute back, and delete the temporary track"
	if len(a.idle) > 0 {
		start = "Launch the clips that are not playing, and start recording"
		end = "Stop the clips that were launched. " + end
	}
	if !a.set.Song.Playing {
		start, end = "Start playback. "+start, end+". Stop playback"
		a.warn("Live is stopped, so it plays while the sides are recorded.")
	}
	if others := a.recorder.Others(); others != "" {
		start, end = fmt.Sprintf("Disarm %s. %s", others, start), fmt.Sprintf("%s. Arm %s again", end, others)
	}
	a.Steps = []string{fmt.Sprintf("Add a temporary muted track %q", trackName), "Set its input to Resampling", start}
	for _, part := range a.parts {
		a.Steps = append(a.Steps, fmt.Sprintf("Solo %s for a take of %g beats", part.Name, a.stretch.length))
	}
	a.Steps = append(a.Steps, end)

	if soloed := a.soloed(); len(soloed) > 0 {
		a.warn("The solo of %s is off meanwhile, and is put back.", live.TrackNames(soloed))
	}
	if muted := slices.DeleteFunc(a.downstream(), func(t *live.Track) bool { return !t.Mute }); len(muted) > 0 {
		a.warn("The muted group %s is heard meanwhile, and is muted again.", live.TrackNames(muted))
	}
	for _, track := range a.downstream() {
		if slices.ContainsFunc(track.Content.Devices, func(d live.Device) bool { return d.Active }) {
			a.warn("The takes pass through the effects on %q. A compressor or limiter there makes the match less exact.", track.Name)
		}
		if track.Content.Mixer.Volume.Moves() {
			a.warn("The fader of %q is automated. If it moves meanwhile, the match is wrong by as much.", track.Name)
		}
	}
	if len(a.set.Where(func(t *live.Track) bool { return t.Name == trackName })) > 0 {
		a.warn("The Set has a track called %q from an earlier match. It is left alone; delete it in Live if you do not need it.", trackName)
	}
}

func (a *Audition) warn(format string, args ...any) {
	a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...))
}

func (a *Audition) soloed() []*live.Track {
	return a.set.Where(func(t *live.Track) bool { return t.Solo })
}

// downstream returns each track that some part's sound passes through.
func (a *Audition) downstream() []*live.Track {
	return a.set.Where(func(t *live.Track) bool {
		return slices.ContainsFunc(a.parts, func(p Part) bool { return slices.Contains(p.Downstream, t) })
	})
}

func ineligible(format string, args ...any) *fault.Error {
	return fault.New(fault.NotEligible, format, args...)
}

func song(fact live.Property) live.Fact { return live.FactOf(live.TheSong, fact) }

package capture

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/say"
)

// subject says what is recorded.
func (c *Capture) subject() string {
	if c.Source == "" {
		return "Live's output"
	}
	return live.Quote(c.Source)
}

// situation is what a capture is planned from.
type situation struct {
	open *live.Set
	// source is nil for Live's output.
	source *live.Track
	// section is nil for whatever plays.
	section *section.Section
	// parts reads the Set again, with its clips.
	parts      func(context.Context) (*live.Set, error)
	instance   link.Instance
	unreleased []*Handle
	sides      []Side
}

func planCapture(now situation, request Request) (*guard.Plan, error) {
	open, unreleased := now.open, now.unreleased
	tempo := open.Song.Tempo
	if played := now.section; played != nil {
		if tempo, request.Beats = played.Tempo, cmp.Or(request.Beats, played.Beats); request.Beats > maxBeats {
			return nil, fault.New(fault.LimitExceeded, "%s is %g beats long, and a capture is at most %d; give beats to record its beginning",
				played, played.Beats, maxBeats).WithField("beats")
		}
	}
	seconds := request.Beats.Seconds(tempo)
	if seconds > maxSeconds+take.CoverSeconds {
		return nil, fault.New(fault.LimitExceeded, "%g beats last %.0f s at %.5g BPM, and a capture is at most 5 minutes (%d beats)",
			request.Beats, seconds, tempo, int(maxSeconds*tempo/60)).WithField("beats")
	}
	for _, h := range unreleased {
		if h.Body.underWay() && h.Body.Set.Epoch == open.Epoch {
			return nil, fault.New(fault.NotEligible, "the capture %s%s is still recording", live.Quote(h.Body.Name), say.Aside("%s", h.ID)).WithNext(Shelf.Lister)
		}
	}
	if !open.Song.Playing && now.section == nil {
		return nil, fault.New(fault.NotEligible, "Live is not playing, so there is nothing to record; play something, or name a section").WithNext("play")
	}
	capture := Capture{
		Name: request.Name, Process: now.instance.Process, Beats: request.Beats, Tempo: tempo, Lease: guard.NewLease(), Stage: preparing,
		Sides: sidesIn(open, now.source, now.sides),
	}
	input, route := take.Input{Name: request.Name}, "Resampling"
	if source := now.source; source != nil {
		if err := recordable(source); err != nil {
			return nil, err
		}
		input.Source, capture.Source, route = source.ID, source.Name, live.Quote(source.Name)+" at Post FX, before its fader, pan and mute,"
	}
	recorder, err := take.NewRecorder(open, now.instance.Edition, request.DisarmOthers, input)
	if err != nil {
		return nil, err
	}
	capture.Set, capture.Track = recorder.Set, recorder.Tracks[0].TrackRef
	l := &launch{recorder: recorder, handle: &Handle{ID: handles.NewID(Kind), Open: true, Body: capture}, planned: open, section: now.section, parts: now.parts}
	fire := fmt.Sprintf("Arm it and record %g beats (%.2f s) into its first slot; then Live stops the take and disarms it", request.Beats, seconds)
	cautions := warnings(open, unreleased, request)
	if played := now.section; played != nil {
		l.handle.Body.Section, l.handle.Body.StartBeats = played.String(), played.StartBeats
		start := played.Start(open, section.Options{Lease: capture.Lease})
		fire, cautions = strings.Join(append(start.Words, fire), ". "), append(cautions, say.Each(start.Warnings)...)
		if !open.Song.Playing {
			fire += ", stops playback"
		}
	}
	if others := recorder.Others(); others != "" {
		fire = fmt.Sprintf("Disarm %s. %s, and arms %s again", others, fire, others)
	}
	plan := &guard.Plan{
		Summary: fmt.Sprintf("Record %g beats of %s onto a new muted track %s", request.Beats, capture.subject(), live.Quote(request.Name)),
		Steps: []string{
			fmt.Sprintf("Add a muted audio track %s at the end of the Set", live.Quote(request.Name)),
			fmt.Sprintf("Set its input to %s and its monitoring to off", route),
			fire,
		},
		Basis: []any{request.Beats, l.handle.Body.Section, open.Song.Playing}, Set: recorder.Set, Kind: Kind, Handle: l.handle.ID,
		Reading: open, Writes: []guard.Write{l.create()}, Run: l.run,
	}
	plan.Warn(cautions...)
	return plan, nil
}

func warnings(open *live.Set, unreleased []*Handle, request Request) (found []say.Text) {
	for _, h := range unreleased {
		if c := &h.Body; c.Set.MayBe(open) && len(found) < likenessesNamed {
			found = append(found, say.F("The earlier capture %s%s may be the same work (%g beats, %s). Finish it once it has served.",
				live.Quote(c.Name), say.Aside("%s", h.ID), c.Beats, c.judge().Status))
		}
	}
	if len(open.Where(func(t *live.Track) bool { return t.Name == request.Name })) > 0 {
		found = append(found, say.F("The Set already has a track called %s; it is left alone, and a second one is added.", live.Quote(request.Name)))
	}
	for _, track := range open.Where(func(t *live.Track) bool { return t.Solo && request.Track == "" }) {
		found = append(found, say.F("%s is soloed, so tracks that are not will be missing from the capture.", live.Quote(track.Name)))
	}
	return found
}

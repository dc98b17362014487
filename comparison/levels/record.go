package levels

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// planRecording makes a plan that records the sides, and falls back on soloing them if takes that were recorded together are of no use.
func (m Matcher) planRecording(ctx context.Context, plan *guard.Plan, v *comparison.View, request terms) error {
	a, err := m.audition(ctx, v, request)
	if err != nil {
		return err
	}
	plan.Summary = fmt.Sprintf("Match the levels of %d sides, recording each alone (about %.0f s)", len(a.parts), a.seconds()+1)
	measure := measureWords
	if a.together {
		plan.Summary = fmt.Sprintf("Match the levels of %d sides, recording them all at once (about %.0f s)", len(a.parts), a.seconds()+2)
		measure += fallbackWords
	}
	plan.Steps, plan.Warnings = append(slices.Clone(a.steps), measure, trimWords), append(plan.Warnings, a.warnings...)
	if v.Body.Levels.Pending != nil && !request.Again {
		plan.Warnings = append(plan.Warnings, "The takes that were waiting are gone or no longer fit the sides, so they are recorded again.")
	}
	plan.Writes, plan.Basis = []guard.Write{a.create()}, a.stretch.length
	plan.Run = func(ctx context.Context, r *guard.Run) error {
		defer m.Prune()
		err := m.record(ctx, r, v, a, a.together)
		if !errors.Is(err, errApart) {
			return err
		}
		// There may have been switching meanwhile.
		v, err := m.Attached(ctx, v.ID)
		if err != nil {
			return err
		}
		request.Method = ""
		again, err := m.audition(ctx, v, request)
		if err != nil {
			return err
		}
		again.unplanned = true
		return m.record(ctx, r, v, again, false)
	}
	return nil
}

// audition plans the recording of a view's sides, by the method that is asked for if that can be had.
func (m Matcher) audition(ctx context.Context, v *comparison.View, asked terms) (*audition, error) {
	conn, err := m.Link.Current()
	if err != nil {
		return nil, err
	}
	read := func(ctx context.Context, facts ...live.Fact) ([]live.Value, error) {
		return m.Observer.Facts(ctx, v.Set.Epoch, facts...)
	}
	sending, err := read(ctx, live.OfSong(live.FactSending))
	if err != nil {
		return nil, err
	}
	asked.edition, asked.sending = conn.Edition, !sending[0].Equals(false)
	if asked.Method == "" {
		if died, err := take.TapCrashed(m.Store); err != nil {
			return nil, err
		} else if asked.apart = v.Body.Levels.Apart; died {
			asked.apart = crashed
		}
	}
	if asked.parts, err = partsOf(v, asked.section); err != nil {
		return nil, err
	}
	if asked.section == nil {
		asked.section, asked.keepSession = unloopedPart(v.Set, asked)
	}
	if asked.section != nil {
		if asked.song, err = m.Observer.Parts(ctx); err != nil {
			return nil, err
		}
	}
	a, err := planAudition(v.Set, asked)
	if err == nil {
		a.read, a.readParts = read, m.Observer.Parts
	}
	return a, err
}

// record carries out an audition, measures its takes and trims by them.
func (m Matcher) record(ctx context.Context, r *guard.Run, v *comparison.View, a *audition, mayFallBack bool) error {
	if a.together {
		defer r.GiveWay()()
	} else {
		defer m.HoldSwitching()()
	}
	if err := a.run(ctx, r, func(starts []live.Beats) (any, error) {
		recording := a.recording(v, starts)
		err := r.Local(func(tx *handles.Tx) (err error) {
			recording.Baseline, err = tx.PutReading(v.Set)
			return err
		})
		return noteRecorded(recording), err
	}); err != nil {
		return err
	}
	return m.complete(ctx, r, v, mayFallBack)
}

// recording describes the audition's takes, given where in Live's files they begin.
func (a *audition) recording(v *comparison.View, starts []live.Beats) comparison.Recording {
	recording := comparison.Recording{
		Lease: a.lease, Tempo: a.stretch.tempo, Beats: a.stretch.length, Together: a.together, Apart: a.apart, MeasuredAt: time.Now().UTC(),
	}
	if a.cue != nil {
		recording.Section = a.cue.name
	}
	for i, side := range contenders(v) {
		position := side.Track.Content.Mixer.Volume.Value
		each := comparison.Take{
			Letter: side.Letter, Sound: side.SoundName(), SoundKey: side.SoundKey(), Track: side.Track.ID, Start: starts[i],
			Fader: comparison.Cut{From: side.Trim.Own(position), To: position},
		}
		if trim := audio.Decibels(each.Fader.Decibels()); a.together {
			each.File, each.Gain = i, mixerGain(a.parts[i], each.Fader.From)
		} else {
			each.Gain = [2]audio.Decibels{-trim, -trim}
		}
		recording.Takes = append(recording.Takes, each)
	}
	return recording
}

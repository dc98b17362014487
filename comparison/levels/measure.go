package levels

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// takesFolder, in the home, has a folder of takes for each comparison.
	takesFolder = "takes"
	// closingWait is how long Live gets to finish and let go of its file.
	closingWait = 3 * time.Second
	closingPoll = 100 * time.Millisecond
)

var noteRecorded = comparison.NoteKind("recorded", func(_ *handles.Tx, h *comparison.Handle, write *handles.Write, recording comparison.Recording) error {
	if write.Outcome == live.Applied {
		h.Body.Levels.Pending = &recording
	}
	return nil
})

// The lease's note is the only witness of the file once the temporary track is gone.
var _ = comparison.OnEvent(func(tx *handles.Tx, event guard.Event) error {
	if event.Operation.Name != comparison.LevelsOperation || event.Lease == nil || !event.Lease.Over() || len(event.Lease.Notes) == 0 {
		return nil
	}
	return comparison.Shelf.Change(tx, event.Operation.Handle, func(h *comparison.Handle) error {
		if pending := h.Body.Levels.Pending; pending != nil && pending.Lease == event.Lease.ID {
			pending.File, _ = live.As[live.Take](event.Lease.Notes[0])
		}
		return nil
	})
})

// survives reports whether there is still something to measure: our copies, or Live's file, locked or not.
func survives(r *comparison.Recording, home string) bool {
	_, err := os.Lstat(r.File.Path)
	return comparison.AllKept(home, r.Takes) || !errors.Is(err, fs.ErrNotExist)
}

func readable(r *comparison.Recording, home string) error {
	if comparison.AllKept(home, r.Takes) {
		return nil
	}
	file, err := audio.Open(r.File.Path)
	if err != nil {
		return unreadTakes(fmt.Sprintf("Live's file cannot be read (%v). On Windows, Live keeps a take locked: save the Set, and open it again.", err))
	}
	return file.Close()
}

func unreadTakes(obstacle string) error {
	return fault.New(fault.NotEligible, "the takes cannot be read yet, so no trim was applied. %s "+
		"They are kept, and matching again completes from them (`pass again to record afresh instead`)", obstacle).WithNext(comparison.LevelsOperation)
}

// uselessError marks a recording that no later attempt could complete from.
type uselessError struct{ error }

func (e uselessError) Unwrap() error { return e.error }

// measure copies and measures the pending takes of the sides that can still be chosen, as one step of a run.
func (s Matcher) measure(ctx context.Context, r *guard.Run, v *comparison.View, home string, step int) (*comparison.Recording, error) {
	h, err := comparison.Shelf.Get(s.Store, v.ID)
	if err != nil {
		return nil, err
	}
	recording := h.Body.Levels.Pending
	if recording == nil {
		return nil, fault.New(fault.GuardFailed, "the takes that were waiting have been dropped; plan again")
	}
	recording.Takes = slices.DeleteFunc(recording.Takes, func(t comparison.Take) bool { return v.Side(t.Letter).Obstacle() != "" })
	if !comparison.AllKept(home, recording.Takes) {
		err = keep(ctx, recording, v, home)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	recording.Obstacle = ""
	if stuck, ok := errors.AsType[*capture.Obstacle](err); ok {
		recording.Obstacle = strings.Replace(stuck.Message, "save and close the Set, and it is read then", "save the Set, and open it again", 1)
		err = unreadTakes(recording.Obstacle)
	} else if _, useless := errors.AsType[uselessError](err); useless {
		recording = nil
	}
	store := func(tx *handles.Tx) error {
		return comparison.Shelf.Change(tx, v.ID, func(h *comparison.Handle) error {
			h.Body.Levels.Pending = recording
			return nil
		})
	}
	if err != nil {
		return nil, errors.Join(err, r.Fail(store, step))
	}
	return recording, r.Local(store, step)
}

// keep cuts each take out of Live's file into the home, and measures the copies.
func keep(ctx context.Context, r *comparison.Recording, v *comparison.View, home string) error {
	if r.File.Path == "" || r.File.SampleRate <= 0 {
		return uselessError{fault.New(fault.WriteFailed, "Live did not say where it put the recording, so no trim was applied").WithNext(comparison.LevelsOperation)}
	}
	kept := make([]*comparison.KeptTake, len(r.Takes))
	group, ctx := errgroup.WithContext(ctx)
	for i, take := range r.Takes {
		group.Go(func() (err error) {
			kept[i] = &comparison.KeptTake{File: fmt.Sprintf("%s/%s/%s-%s.wav", takesFolder, v.ID, take.Letter, strings.TrimPrefix(string(r.Lease), "lease_"))}
			kept[i], err = keepOne(ctx, r, take, kept[i].File, kept[i].Path(home))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var silent []string
	for i := range r.Takes {
		if r.Takes[i].Kept = kept[i]; kept[i] == nil {
			silent = append(silent, v.Side(r.Takes[i].Letter).String())
		}
	}
	if len(silent) > 0 {
		return uselessError{fault.New(fault.NotEligible, "the take of %s is silent, so no trim was applied; load another sound there or discard it",
			strings.Join(silent, " and of ")).WithNext("discard_candidates")}
	}
	return nil
}

// keepOne gives nil for a take that is too quiet to have a loudness.
func keepOne(ctx context.Context, r *comparison.Recording, take comparison.Take, name, path string) (*comparison.KeptTake, error) {
	cut, start := r.File, take.Start.Seconds(r.Tempo)*r.File.SampleRate
	if cut.StartFrame != nil {
		start += *cut.StartFrame
	}
	cut.StartFrame = &start
	var evidence *capture.Evidence
	for deadline := time.Now().Add(closingWait); evidence == nil; {
		late := time.Now().After(deadline)
		var err error
		if evidence, err = capture.Retain(ctx, cut, r.Beats.Seconds(r.Tempo), late, path); err == nil {
			break
		} else if late {
			return nil, err
		}
		if !guard.Pause(ctx, closingPoll) {
			return nil, context.Cause(ctx)
		}
	}
	if !evidence.Covers || float64(evidence.SampleRate) != r.File.SampleRate {
		return nil, uselessError{fault.New(fault.WriteFailed, "Live's file does not hold the whole take of %s, so no trim was applied", take.Letter).
			WithNext(comparison.LevelsOperation)}
	}
	file, err := audio.Open(path)
	if err != nil {
		return nil, fmt.Errorf("open kept take: %w", err)
	}
	defer file.Close()
	levels, err := file.Analyze(ctx, file.Format().Whole(), audio.Options{})
	if err != nil || levels.Integrated == nil {
		return nil, err
	}
	return &comparison.KeptTake{
		File: name, Sum: evidence.Copy, Frames: evidence.Frames, SampleRate: evidence.SampleRate,
		Loudness: *levels.Integrated, Sub: levels.Bands[0].Level, TruePeak: levels.TruePeak,
	}, nil
}

// Untrimmed opens a kept take as it sounds at the producer's own fader.
func Untrimmed(ctx context.Context, t comparison.Take, home string) (io.ReadSeeker, error) {
	if t.Included == 0 {
		return os.Open(t.Kept.Path(home))
	}
	file, err := audio.Open(t.Kept.Path(home))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var wav bytes.Buffer
	err = file.RenderWAV(ctx, &wav, audio.Rendering{Window: file.Format().Whole(), Gain: audio.Decibels(-t.Included), Float: true})
	return bytes.NewReader(wav.Bytes()), err
}

package levels

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

const (
	// closingWait is how long Live gets to finish and let go of its files.
	closingWait = 3 * time.Second
	closingPoll = 100 * time.Millisecond
)

// errApart says that takes which were recorded together are of no use, and that the record has the reason.
var errApart = errors.New("the sides have to be recorded one at a time")

var noteRecorded = comparison.NoteKind("takes", func(_ *handles.Tx, h *comparison.Handle, write *handles.Write, recording comparison.Recording) error {
	if write.Outcome == live.Applied {
		h.Body.Levels.Pending = &recording
	}
	return nil
})

// Once the temporary tracks are gone, only the lease's notes tell where Live's files are.
var _ = comparison.OnEvent(func(tx *handles.Tx, event guard.Event) error {
	if event.Operation.Name != comparison.LevelsOperation || event.Lease == nil || !event.Lease.Over() || len(event.Lease.Notes) == 0 {
		return nil
	}
	return comparison.Alter(event.Operation.Handle, func(h *comparison.Handle) {
		if pending := h.Body.Levels.Pending; pending != nil && pending.Lease == event.Lease.ID {
			pending.Files = make([]live.Take, len(event.Lease.Notes))
			for i, note := range event.Lease.Notes {
				pending.Files[i], _ = live.As[live.Take](note)
			}
		}
	})(tx)
})

func (m Matcher) allKept(takes []comparison.Take) bool {
	return !slices.ContainsFunc(takes, func(t comparison.Take) bool { return !t.Kept.In(m.Home) })
}

// survives reports whether there is still something to measure: our copies, or Live's files, locked or not.
func (m Matcher) survives(r *comparison.Recording) bool {
	return m.allKept(r.Takes) || len(r.Files) > 0 && !slices.ContainsFunc(r.Files, func(file live.Take) bool {
		_, err := os.Lstat(file.Path)
		return errors.Is(err, fs.ErrNotExist)
	})
}

func (m Matcher) readable(r *comparison.Recording) error {
	if m.allKept(r.Takes) {
		return nil
	}
	file, err := audio.Open(r.Files[0].Path)
	if err != nil {
		return unreadTakes(take.Unreadable(err))
	}
	return file.Close()
}

func unreadTakes(obstacle *take.Obstacle) error {
	when := "Matching again"
	if obstacle.Reason == take.FileLocked {
		when = "Save the Set and open it again, and matching again"
	}
	return ineligible("the takes cannot be read yet, so no trim was applied. %s They are kept. "+
		"%s completes from them%s", obstacle.Message, when, say.Aside("pass again to record afresh instead")).WithNext(comparison.LevelsOperation)
}

// uselessError marks a recording that no later attempt could complete from. apart is set if the other method may do better.
type uselessError struct {
	error
	apart string
}

func (e uselessError) Unwrap() error { return e.error }

func useless(code fault.Code, format string, args ...any) uselessError {
	return uselessError{error: fault.New(code, format+", so no trim was applied", args...).WithNext(comparison.LevelsOperation)}
}

// complete carries out the last two steps of a plan: it measures the pending recording, and trims by it.
// With mayFallBack, takes that the other method may better leave those steps to be done, and give [errApart].
func (m Matcher) complete(ctx context.Context, r *guard.Run, v *comparison.View, mayFallBack bool) error {
	trimming := len(r.Operation().Steps) - 1
	h, err := comparison.Shelf.Get(m.Store, v.ID)
	if err != nil {
		return err
	} else if h.Body.Levels.Pending == nil {
		return fault.New(fault.GuardFailed, "the takes that were waiting have been dropped; plan again")
	}
	recording := new(*h.Body.Levels.Pending)
	recording.Takes, recording.Obstacle = takesThatCount(v, recording), ""
	if !m.allKept(recording.Takes) {
		err = m.keep(ctx, v, recording)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	lost, isUseless := errors.AsType[uselessError](err)
	if obstacle, stuck := errors.AsType[*take.Obstacle](err); stuck {
		recording.Obstacle, err = obstacle.Message, unreadTakes(obstacle)
	}
	store := comparison.Alter(v.ID, func(h *comparison.Handle) {
		if h.Body.Levels.Pending = recording; isUseless {
			h.Body.Levels.Pending, h.Body.Levels.Apart = nil, lost.apart
		}
	})
	switch {
	case lost.apart != "" && mayFallBack:
		return cmp.Or(r.Local(store), errApart)
	case err != nil:
		return errors.Join(err, r.Fail(store, trimming-1))
	}
	if err := r.Local(store, trimming-1); err != nil {
		return err
	}
	if err := apply(r, v, *recording, trimming); err != nil {
		return err
	}
	m.ObserveAfter(ctx, r, v.ID)
	return nil
}

func takesThatCount(v *comparison.View, recording *comparison.Recording) []comparison.Take {
	return slices.DeleteFunc(slices.Clone(recording.Takes), func(t comparison.Take) bool { return !slices.Contains(contenders(v), v.Side(t.Letter)) })
}

// keep cuts each take out of Live's files into the home, and measures the copies.
func (m Matcher) keep(ctx context.Context, v *comparison.View, r *comparison.Recording) error {
	found, gains := make([]*take.Evidence, len(r.Takes)), make([][2]audio.Decibels, len(r.Takes))
	kept := make([]comparison.KeptTake, len(r.Takes))
	group, ctx := errgroup.WithContext(ctx)
	for i, each := range r.Takes {
		kept[i].File, gains[i] = fileFor(v.ID, each.Letter, r.Lease), each.Gain
		group.Go(func() (err error) {
			found[i], err = retain(ctx, r, each, kept[i].Path(m.Home))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if why := whyUnusable(found, gains); why != "" && r.Together {
		failure := useless(fault.NotEligible, "%s; matching again records the sides one at a time", apartWords[why])
		failure.apart = why
		return failure
	}
	var silent []string
	for i, evidence := range found {
		levels := evidence.Levels
		if levels.Integrated == nil {
			silent = append(silent, v.Side(r.Takes[i].Letter).String())
			continue
		}
		r.Takes[i].Kept = &comparison.KeptTake{
			File: kept[i].File, Sum: evidence.Copy, Frames: evidence.Frames, SampleRate: evidence.SampleRate,
			Loudness: *levels.Integrated, Sub: levels.Bands[0].Level, TruePeak: levels.TruePeak,
		}
	}
	if len(silent) > 0 {
		return uselessError{error: ineligible("the take of %s is silent, so no trim was applied; load another sound there, or reject or discard it",
			strings.Join(silent, " and of ")).WithNext("discard_candidates")}
	}
	return nil
}

// retain copies one take, giving Live a moment to finish its file.
func retain(ctx context.Context, r *comparison.Recording, t comparison.Take, path string) (*take.Evidence, error) {
	if t.File >= len(r.Files) || r.Files[t.File].Path == "" || r.Files[t.File].SampleRate <= 0 {
		return nil, useless(fault.WriteFailed, "Live did not say where it put the recording")
	}
	cut := take.Cut{Take: r.Files[t.File], Offset: t.Start.Seconds(r.Tempo), Seconds: r.Beats.Seconds(r.Tempo), Gain: t.Gain}
	for deadline := time.Now().Add(closingWait); ; {
		cut.Closed = time.Now().After(deadline)
		switch found, err := take.Retain(ctx, cut, path); {
		case err == nil && (!found.Covers || float64(found.SampleRate) != cut.Take.SampleRate):
			return nil, useless(fault.WriteFailed, "Live's file does not hold the whole take of %s", t.Letter)
		case err == nil || cut.Closed:
			return found, err
		case !guard.Pause(ctx, closingPoll):
			return nil, context.Cause(ctx)
		}
	}
}

// Open opens a kept take as it sounds at the producer's own fader.
func (m Matcher) Open(ctx context.Context, kept *comparison.KeptTake) (io.ReadSeeker, error) {
	if kept.Included == 0 {
		return os.Open(kept.Path(m.Home))
	}
	file, err := audio.Open(kept.Path(m.Home))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var wav bytes.Buffer
	err = file.RenderWAV(ctx, &wav, audio.Rendering{Window: file.Format().Whole(), Gain: -kept.Included, Float: true})
	return bytes.NewReader(wav.Bytes()), err
}

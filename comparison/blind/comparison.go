package blind

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live/fault"
)

// Begin starts a test on the takes of a comparison in any status. It needs no Live.
func Begin(store *handles.Store, home, id string, terms Terms) (started *Handle, err error) {
	err = store.Update(func(tx *handles.Tx) error {
		h, err := comparison.Shelf.Get(tx, id)
		if err != nil {
			return err
		}
		match := h.Body.Levels.Match
		if match == nil || !comparison.AllKept(home, match.Takes) {
			return fault.New(fault.NotEligible, "a blind test plays the takes of a level match, and this comparison has none").WithNext(comparison.LevelsOperation)
		}
		var sources []Source
		frames := match.Takes[0].Kept.Frames
		for _, take := range match.Takes {
			// A discarded side can still be asked for by letter.
			if !h.Body.Side(take.Letter).Discarded || len(terms.Letters) > 0 {
				sources = append(sources, Source{Letter: string(take.Letter), File: take.Kept.File, Gain: audio.Decibels(match.Target - take.Kept.Loudness)})
				frames = min(frames, take.Kept.Frames)
			}
		}
		test, err := New(id, sources, frames, terms)
		if err != nil {
			return err
		}
		for _, letter := range test.Letters() {
			side := h.Body.Side(comparison.Letter(letter))
			// The result would be read as a verdict on the sound that the side has now.
			if _, path := side.Sound(); !slices.Equal(path, comparison.TakeOf(match.Takes, side.Letter).BrowserPath) {
				return fault.New(fault.NotEligible, "%s has been given another sound since its take was recorded; match levels again, or leave it out", side).
					WithNext(comparison.LevelsOperation)
			}
		}
		started, err = Start(tx, test)
		return err
	})
	return started, err
}

// Vote answers a trial. The vote that finishes a test puts its result on the comparison, in the same transaction.
func Vote(store *handles.Store, testID string, trial int, choice string) (voted *Handle, err error) {
	err = store.Update(func(tx *handles.Tx) error {
		var running bool
		voted, err = Change(tx, testID, func(test *Test, now time.Time) error {
			running = test.Running()
			return test.Vote(trial, choice, now)
		})
		if err != nil || !running || voted.Open {
			return err
		}
		// An adoption may have carried the comparison on while the test ran.
		for id := voted.Body.ComparisonID; id != "" && err == nil; {
			err = comparison.Shelf.Change(tx, id, func(h *comparison.Handle) error {
				id, h.Body.BlindTests = h.Body.ReplacedBy, append(h.Body.BlindTests, *voted.Body.Result(testID))
				return nil
			})
		}
		return err
	})
	return voted, err
}

// Abandon ends a running test with no result.
func Abandon(store *handles.Store, testID string) (abandoned *Handle, err error) {
	err = store.Update(func(tx *handles.Tx) error {
		abandoned, err = Change(tx, testID, func(test *Test, now time.Time) error {
			test.Abandon(now)
			return nil
		})
		return err
	})
	return abandoned, err
}

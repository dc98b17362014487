package blind

import (
	"math"
	"time"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live/fault"
)

// Begin starts a test on the takes of a comparison in any status. The view is the latest that could be had: Live may be closed.
func Begin(store *handles.Store, home string, v *comparison.View, terms Terms) (started *Handle, err error) {
	sources, frames, err := sourcesOf(&v.Body, terms.Letters, func(kept *comparison.KeptTake) bool { return kept.In(home) })
	if err != nil {
		return nil, err
	}
	terms.Letters = nil
	test, err := New(v.ID, sources, frames, terms)
	if err != nil {
		return nil, err
	}
	err = store.Update(func(tx *handles.Tx) error {
		started, err = Start(tx, test)
		return err
	})
	return started, err
}

// sourcesOf returns the takes of the sides that are named, or else of all that contend, and the length that they all have.
// A side is never left out for want of a take, and a take never stands in for a sound that has changed.
func sourcesOf(record *comparison.Record, letters []string, kept func(*comparison.KeptTake) bool) (sources []Source, frames int64, err error) {
	refuse := func(why string) error {
		return fault.New(fault.NotEligible, "%s", why).WithNext(comparison.LevelsOperation)
	}
	match := record.Levels.Match
	if match == nil {
		return nil, 0, refuse("a blind test plays the takes of a level match, and this comparison has none")
	}
	for _, side := range record.Sides {
		// A rejected or discarded side can still be asked for by letter.
		if len(letters) > 0 || side.Contends() || side.Missing && !side.Discarded && !side.Rejected && match.Take(side.Letter) != nil {
			sources = append(sources, Source{Letter: string(side.Letter)})
		}
	}
	if sources, err = choose(sources, letters); err != nil {
		return nil, 0, err
	}
	quietest, frames := audio.LUFS(math.Inf(1)), int64(math.MaxInt64)
	for _, source := range sources {
		side := record.Side(comparison.Letter(source.Letter))
		if how := match.Outdated(side); how == comparison.Unmeasured || how == comparison.SoundChanged {
			return nil, 0, refuse(how.Words(side) + "; match levels again, or name the other sides in letters")
		}
		take := match.Take(side.Letter).Kept
		if !kept(take) {
			return nil, 0, refuse("the take of " + side.String() + " is no longer kept")
		}
		quietest, frames = min(quietest, take.Loudness), min(frames, take.Frames)
	}
	for i := range sources {
		take := match.Take(comparison.Letter(sources[i].Letter))
		sources[i].Sound, sources[i].File, sources[i].Gain = take.Sound, take.Kept.File, audio.Decibels(quietest-take.Kept.Loudness)-take.Kept.Included
	}
	return sources, frames, nil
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
				voted.Body.nameSounds(h.Body.Levels.Match)
				id, h.Body.BlindTests = h.Body.ReplacedBy, append(h.Body.BlindTests, *voted.Body.Result(testID))
				return nil
			})
		}
		return err
	})
	return voted, err
}

// nameSounds gives a test that was begun in format 1 the names of the takes that it played, if a match still has them.
func (t *Test) nameSounds(match *comparison.Match) {
	for i := range t.Sources {
		if source := &t.Sources[i]; source.Sound == "" && match != nil {
			if take := match.Take(comparison.Letter(source.Letter)); take != nil && take.Kept.File == source.File {
				source.Sound = take.Sound
			}
		}
	}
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

package playhead

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
)

var (
	own   = Place{Loop{false, 0, 16}, 4}
	verse = Place{Loop{true, 32, 8}, 32}
	hook  = Place{Loop{true, 64, 4}, 64}
)

func after(place Place, r Return) Place {
	for _, step := range r.steps {
		place.follow(step)
	}
	return place
}

func TestWhatIsStillAsPlayingLeftItGoesBackOnce(t *testing.T) {
	moved := move{Own: own, Left: verse}
	back := moved.back(verse)
	assert.Equal(t, own, after(verse, back))
	assert.Empty(t, back.Warnings)
	assert.Zero(t, moved.back(own))
}

func TestWhatTheProducerHasMovedSinceIsLeftAndToldOf(t *testing.T) {
	now := Place{Loop{true, 32, 12}, verse.Start}
	back := move{Own: own, Left: verse}.back(now)
	assert.Equal(t, Place{now.Loop, own.Start}, after(now, back))
	assert.Equal(t, []string{"Live's loop has been changed since playing moved it, and is left alone. Before that it was off, beats 0 to 16."}, back.Warnings)
}

func TestPlayingTwiceGoesBackToWhatTheProducerLastSet(t *testing.T) {
	first := move{Own: own, Left: verse}
	assert.Equal(t, own, first.then(move{Own: verse, Left: hook}).Own)
	assert.Equal(t, Place{own.Loop, 9}, first.then(move{Own: Place{verse.Loop, 9}, Left: hook}).Own)
}

func TestAPlayThatLiveRefusedLosesNothingOfTheOneBefore(t *testing.T) {
	refused := move{Own: own, Left: verse}.then(move{Own: verse, From: verse, Left: hook})
	assert.Equal(t, own, after(verse, refused.back(verse)))
	assert.Equal(t, own, refused.then(move{Own: verse, From: verse, Left: hook}).Own)
}

func TestWhatALeasePutsBackIsNotRemembered(t *testing.T) {
	assert.False(t, new(Place).follow(live.Put(live.OfSong(live.FactLoop), true).Under("lease")))
}

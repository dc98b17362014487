package comparison

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
)

func TestAFaderAtAnyPositionThatWasEverATrimIsTrimmed(t *testing.T) {
	var trim Trim
	for i := range 100 {
		trim = trim.Then(Cut{0.85, 0.8 - float64(i)/1000}).Then(Cut{0.85, 0.85})
	}
	for i := range 100 {
		assert.InDelta(t, 0.85, trim.Own(0.8-float64(i)/1000), 0)
	}
	assert.InDelta(t, 0.5, trim.Own(0.5), 0, "a fader that was moved is the producer's own")
	assert.Zero(t, Trim{}.InForce(0))
}

func TestAPositionThatIsMadeTheProducersOwnIsNoTrimAgain(t *testing.T) {
	trim := Trim{}.Then(Cut{0.85, 0.7}).Then(Cut{0.7, 0.7}).Then(Cut{0.7, 0.6})
	assert.Zero(t, trim.InForce(0.7))
	assert.InDelta(t, 0.7, trim.Own(0.6), 0)
}

func TestAPlanShowsAFaderAsLiveDoes(t *testing.T) {
	moves := FaderMoves{{Was: live.FaderAt(-0.03), To: 0, side: &Side{Letter: "B", Name: "Warm"}}}
	assert.Equal(t, []string{`Move the fader of B ("Warm") from 0.0 dB to -inf dB`}, moves.Steps())
}

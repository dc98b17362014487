package levels

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const unity = 0.85

func TestTrimsLevelEverySoundAndNeverRaiseAFader(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var sounds []sound
		for range 2 + chance.IntN(8) {
			sounds = append(sounds, sound{loudness: audio.LUFS(-30 + 20*chance.Float64()), fader: live.FaderAt(live.Decibels(-30 + 36*chance.Float64()))})
		}
		found, err := toQuietest(sounds)
		require.NoError(t, err)
		for i, cut := range found.cuts {
			require.LessOrEqual(t, cut.To, sounds[i].fader)
			require.InDelta(t, float64(found.target), float64(sounds[i].loudness)+float64(cut.Decibels()), 0.053)
		}
	}
}

func TestALevelThatIsTypedIsNeverTakenForATrim(t *testing.T) {
	found, err := toQuietest([]sound{{"A", -14, unity}, {"B", -20, unity}})
	require.NoError(t, err)
	assert.InDelta(t, -6, float64(found.cuts[0].Decibels()), 0.005)
	assert.Zero(t, comparison.Trim{Cut: found.cuts[0]}.InForce(live.FaderAt(-6)))
}

func TestAVeryQuietSoundIsWarnedOfAndOneBelowTheFadersRangeIsRefused(t *testing.T) {
	found, err := toQuietest([]sound{{"A", -14, unity}, {"B", -17, unity}, {"C", -40, unity}})
	require.NoError(t, err)
	require.Len(t, found.warnings, 1)
	assert.Contains(t, found.warnings[0], "C is very quiet")

	_, err = toQuietest([]sound{{"A", -5, 0.4}, {"B", -60, unity}})
	assert.True(t, fault.Is(err, fault.NotEligible))
}

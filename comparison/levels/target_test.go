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

// moved returns a sound as it measures once a trim is on its fader.
func moved(s Sound, to comparison.Cut) Sound {
	return Sound{s.Name, s.Loudness + audio.LUFS(live.VolumeDB(to.To)-live.VolumeDB(s.Fader)), to.To, s.Trim.Then(to)}
}

func TestTrimsLevelEverySoundNeverRaiseAFaderAndNeverRatchet(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var sounds []Sound
		for range 2 + chance.IntN(8) {
			sounds = append(sounds, Sound{Loudness: audio.LUFS(-30 + 20*chance.Float64()), Fader: live.FaderAt(live.Decibels(-30 + 36*chance.Float64()))})
		}
		first, err := ToQuietest(sounds)
		require.NoError(t, err)
		for i, trim := range first.Trims {
			require.LessOrEqual(t, trim.To, sounds[i].Fader)
			sounds[i] = moved(sounds[i], trim)
			require.InDelta(t, float64(first.Target), float64(sounds[i].Loudness), 0.051)
		}
		second, err := ToQuietest(sounds)
		require.NoError(t, err)
		require.Equal(t, first.Trims, second.Trims)
	}
}

func TestWithTheQuietestGoneFadersRiseNoHigherThanTheyWere(t *testing.T) {
	sounds := []Sound{{Name: "A", Loudness: -14, Fader: unity}, {Name: "B", Loudness: -17, Fader: unity}, {Name: "C", Loudness: -40, Fader: unity}}
	first, err := ToQuietest(sounds)
	require.NoError(t, err)
	require.Len(t, first.Warnings, 1)
	assert.Contains(t, first.Warnings[0], "C is very quiet")

	second, err := ToQuietest([]Sound{moved(sounds[0], first.Trims[0]), moved(sounds[1], first.Trims[1])})
	require.NoError(t, err)
	assert.InDelta(t, -3, float64(live.VolumeDB(second.Trims[0].To)), 0.01)
	assert.Equal(t, comparison.Cut{From: unity, To: unity}, second.Trims[1])
	assert.Empty(t, second.Warnings)
}

func TestATrimBelowTheFadersRangeIsRefused(t *testing.T) {
	_, err := ToQuietest([]Sound{{Name: "A", Loudness: -5, Fader: 0.4}, {Name: "B", Loudness: -60, Fader: unity}})
	assert.True(t, fault.Is(err, fault.NotEligible))
}

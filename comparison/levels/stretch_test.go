package levels

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

func TestATakeBeginsAtTheFirstTopAfterTheGap(t *testing.T) {
	chance := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		s := stretch{tempo: 120, period: live.Beats(1 + chance.IntN(32)), gap: live.Beats(0.1 + 8*chance.Float64())}
		now, past := live.Beats(100*chance.Float64()), s.period*live.Beats(chance.Float64())
		soloed := place{recorded: now, past: past}
		start := s.start(soloed)
		require.GreaterOrEqual(t, start, now+s.gap-hair)
		require.Less(t, start, now+s.gap+s.period)
		require.InDelta(t, 0, math.Remainder(float64(start-now+past), float64(s.period)), 1e-9)
		require.True(t, s.inStep(soloed, place{now + 3*s.period, past, 0}))
		require.False(t, s.inStep(soloed, place{now + 0.5, past, 0}))
		require.True(t, s.inStep(soloed, place{now, past + 0.5, 0.5}), "a slow reading is no restart")
	}
}

func TestALeadInIsNotPartOfTheLoop(t *testing.T) {
	assert.InDelta(t, 22, float64(stretch{tempo: 120, period: 4, gap: 1}.start(place{2, -20, 0})), 0)
}

func looping(tempo float64, beats live.Beats) (*live.Set, terms, bool) {
	each := part{Track: &live.Track{Content: &live.Content{}}, Clip: &live.Clip{Slot: new(0), Timing: live.Timing{Looping: true, LoopEnd: beats}}}
	return &live.Set{Song: live.Song{Tempo: tempo}}, terms{parts: []part{each, each}}, false
}

func TestATakeIsOneLoopWithinBounds(t *testing.T) {
	for loop, length := range map[live.Beats]live.Beats{16: 16, 0.25: 1, 256: 64} {
		s, err := stretchOf(looping(120, loop))
		require.NoError(t, err)
		assert.InDelta(t, float64(length), float64(s.length), 0)
	}
	set, request, _ := looping(120, 8)
	for beats, code := range map[live.Beats]fault.Code{0.5: fault.InvalidArgument, 256: fault.LimitExceeded} {
		request.Beats = beats
		_, err := stretchOf(set, request, false)
		assert.True(t, fault.Is(err, code), err)
	}
	_, err := stretchOf(looping(120, 2048))
	assert.True(t, fault.Is(err, fault.LimitExceeded), err)
}

func TestSharedEffectsGetTimeToDieAway(t *testing.T) {
	set, sending, _ := looping(120, 4)
	_, grouped, _ := looping(120, 4)
	sending.sending = true
	grouped.parts[1].Downstream = []*live.Track{{Content: &live.Content{Devices: []live.Device{{}}}}}
	for _, request := range []terms{sending, grouped} {
		s, err := stretchOf(set, request, false)
		require.NoError(t, err)
		assert.InDelta(t, ringSeconds, s.seconds(s.gap), 1e-9)
	}
}

func TestTakesRecordedTogetherBeginAtTheFirstTopThatWasRecorded(t *testing.T) {
	set, request, _ := looping(120, 8)
	s, err := stretchOf(set, request, true)
	require.NoError(t, err)
	assert.InDelta(t, 2, float64(s.start(place{recorded: 2.1, past: 0.1})), 1e-9)
	assert.InDelta(t, 5.1, float64(s.start(place{recorded: 0.1, past: 3})), 1e-9)
	assert.LessOrEqual(t, s.whole(1), 2*s.period)
}

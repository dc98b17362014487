package audio

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func measureSteps(t *testing.T, parts ...step) Analysis {
	t.Helper()
	signal := steps(parts...)
	return measure(t, 48000, signal, signal)
}

func TestEBU3341SteadyTonesReadTheirLevel(t *testing.T) {
	t.Parallel()
	for _, level := range []float64{-23, -33} { // cases 1 and 2
		a := measureSteps(t, step{level, 20})
		near(t, level, a.Integrated, 0.1)
		near(t, level, a.MaxMomentary, 0.1)
		near(t, level, a.MaxShortTerm, 0.1)
	}
}

func TestEBU3341GatingIgnoresQuietPassages(t *testing.T) {
	t.Parallel()
	for number, parts := range map[int][]step{
		3: {{-36, 10}, {-23, 60}, {-36, 10}},
		4: {{-72, 10}, {-36, 10}, {-23, 60}, {-36, 10}, {-72, 10}},
		5: {{-26, 20}, {-20, 20.1}, {-26, 20}},
	} {
		near(t, -23, measureSteps(t, parts...).Integrated, 0.1, "case %d", number)
	}
}

func TestEBU3341SlidingWindowsHoldSteadyOverTheirOwnPeriod(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		number, hops, fromHop int
		parts                 []step
	}{
		{9, shortTermHops, 300, slices.Repeat([]step{{-20, 1.34}, {-30, 1.66}}, 5)},
		{12, momentaryHops, 100, slices.Repeat([]step{{-20, 0.18}, {-30, 0.22}}, 25)},
	} {
		meter := newLoudnessMeter(&layout{format: Format{SampleRate: 48000, Channels: 2}})
		for hop := range slices.Chunk(steps(c.parts...), 480) {
			if meter.add(planes{hop, hop}); meter.hops >= int64(c.fromHop) {
				near(t, -23, measuredLoudness(meter.power(c.hops)), 0.1, "case %d, hop %d", c.number, meter.hops)
			}
		}
		require.Greater(t, meter.hops, int64(c.fromHop))
	}
}

func TestEBU3341MaximaAreFoundWhereverTheyStart(t *testing.T) {
	t.Parallel()
	for i := range 20 {
		a := measureSteps(t, step{silence, 0.15 * float64(i)}, step{-23, 3}, step{silence, 1})
		near(t, -23, a.MaxShortTerm, 0.1, "case 10, file %d", i)
		a = measureSteps(t, step{silence, 0.02 * float64(i)}, step{-23, 0.4}, step{silence, 1})
		near(t, -23, a.MaxMomentary, 0.1, "case 13, file %d", i)
	}
}

func TestEBU3341TruePeakIsFoundBetweenSamples(t *testing.T) {
	t.Parallel()
	for number, c := range map[int]struct{ divisor, amplitude, degrees, want float64 }{
		15: {4, 0.5, 0, -6}, 16: {4, 0.5, 45, -6}, 17: {6, 0.5, 60, -6}, 18: {8, 0.5, 67.5, -6}, 19: {4, 1.41, 45, 3},
	} {
		for _, rate := range []int{44100, 48000, 96000} {
			signal := faded(sine(rate, float64(rate)/c.divisor, c.amplitude, c.degrees, rate/2), rate/100)
			// The tolerance is +0.2 and -0.4 dB.
			near(t, c.want-0.1, measure(t, rate, signal, signal).TruePeak, 0.3, "case %d at %d Hz", number, rate)
		}
	}
}

func TestEBU3342LoudnessRangeSpansTheGatedLevels(t *testing.T) {
	t.Parallel()
	for want, levels := range map[float64][]float64{
		10: {-20, -30}, 5: {-20, -15}, 20: {-40, -20}, 15: {-50, -35, -20, -35, -50},
	} {
		var parts []step
		for _, level := range levels {
			parts = append(parts, step{level, 20})
		}
		near(t, want, measureSteps(t, parts...).Range, 1, "%v", levels)
	}
}

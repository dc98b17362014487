package audio

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLoudnessAndBandsHoldAtAnySampleRate(t *testing.T) {
	for _, rate := range []int{8000, 11025, 22050, 44100, 47999, 88200, 192000, 384000} {
		tone := sine(rate, 1000, 0.1, 0, rate)
		a := measure(t, rate, tone, tone)
		near(t, -20, a.Integrated, 0.1, "%d Hz", rate)
		near(t, -23.01, a.Bands[2].Level, 0.1, "%d Hz", rate)
	}
}

func TestMonoIsMeasuredAsOneChannel(t *testing.T) {
	a := measure(t, 48000, steps(step{-20, 1}))
	near(t, -23.01, a.Integrated, 0.05)
	require.Nil(t, a.Correlation)
}

func TestSurroundsCountMoreAndTheLFENotAtAll(t *testing.T) {
	tone, quiet := steps(step{-20, 1}), make([]float64, 48000)
	near(t, -23.01+1.49, measure(t, 48000, quiet, quiet, quiet, tone, tone, quiet).Integrated, 0.05)
	require.Equal(t, []float64{1, 1, 1, 1.41, 1.41}, channelWeights(5, 0))
	require.Equal(t, []float64{1, 1, 1, 0, 1, 1, 1.41, 1.41}, channelWeights(8, 0))
	require.Equal(t, []float64{1, 1, 0, 1}, channelWeights(4, 0xB), "2.1 and a channel with no position")
	require.Equal(t, []float64{1}, channelWeights(1, speakerLFE))
}

func TestWhatCannotBeMeasuredIsNil(t *testing.T) {
	tone := steps(step{-20, 3})
	short := measure(t, 48000, tone[:19199])
	require.Nil(t, short.Integrated)
	require.Nil(t, short.MaxMomentary)
	require.NotNil(t, short.TruePeak)
	require.NotNil(t, measure(t, 48000, tone[:19200]).Integrated)
	almost := measure(t, 48000, tone[1:])
	require.Nil(t, almost.MaxShortTerm)
	require.Nil(t, almost.Range)
	near(t, 0, measure(t, 48000, tone).Range, 0)
	require.Nil(t, measure(t, 48000, tone[:100]).Bands[0].Level)
	require.Nil(t, measure(t, 8000, tone).Bands[4].Level, "above half the sample rate")

	faint := measure(t, 48000, steps(step{-80, 1}))
	require.Nil(t, faint.Integrated)
	require.False(t, faint.Silent)
}

func TestSilenceHasNoFigures(t *testing.T) {
	for _, frames := range []int{0, 2, 4 * 48000} {
		a := measure(t, 48000, make([]float64, frames), make([]float64, frames))
		for _, band := range a.Bands {
			require.Nil(t, band.Level)
		}
		require.Equal(t, Analysis{Window: Window{Frames: int64(frames)}, Silent: true, Bands: a.Bands}, a)
	}
}

func TestSamplesThatAreNotNumbersAreCountedAndSilenced(t *testing.T) {
	tone := steps(step{-20, 1})
	tone[0], tone[24], tone[48] = math.NaN(), math.Inf(1), math.Inf(-1)
	a := measure(t, 48000, tone)
	require.EqualValues(t, 3, a.InvalidSamples)
	near(t, -23.01, a.Integrated, 0.05)
	near(t, -20, a.TruePeak, 0.05)

	extremes := pack(binary.LittleEndian, slices.Repeat([]float64{math.MaxFloat64, math.MaxFloat32, 5e-324, -1e38}, 8000))
	f := mustParse(t, riff(fmtChunk(tagFloat, 2, 4000, 64), wavChunk("data", extremes)))
	_, err := json.Marshal(analyzeWhole(t, f, Options{WaveformPoints: 9, SpectrumBands: 9}))
	require.NoError(t, err)
}

func TestClippingCountsSamplesAndRunsAcrossBlocks(t *testing.T) {
	samples := make([]int16, 40000)
	copy(samples, []int16{32767, 0, 32766, 32766, 32766, 32767, -32768, 32767})
	copy(samples[blockFrames(1, 40000)-2:], []int16{-32768, -32768, -32768, -32768})
	f := mustParse(t, riff(fmtChunk(tagPCM, 1, 48000, 16), wavChunk("data", pack(binary.LittleEndian, samples))))
	a := analyzeWhole(t, f, Options{})
	require.Equal(t, [2]int64{8, 1}, [2]int64{a.ClippedSamples, a.ClippedRuns})
}

func TestCorrelationFollowsPhase(t *testing.T) {
	left := sine(48000, 100, 0.5, 0, 4800)
	for degrees, want := range map[float64]float64{0: 1, 60: 0.5, 90: 0, 180: -1} {
		near(t, want, measure(t, 48000, left, sine(48000, 100, 0.1, degrees, 4800)).Correlation, 1e-4)
	}
	require.Nil(t, measure(t, 48000, left, make([]float64, 4800)).Correlation)
}

func TestAToneLandsInItsBandAndNoOther(t *testing.T) {
	for hz, home := range map[float64]int{30: 0, 120: 1, 700: 2, 3500: 3, 12030: 4, 23000: 4} {
		a := measure(t, 48000, faded(sine(48000, hz, 0.5, 0, 96000), 4800))
		for i, band := range a.Bands {
			switch below := *a.RMS - *band.Level; i {
			case home:
				require.InDelta(t, 0, float64(below), 0.2, "%g Hz", hz)
			case home - 1, home + 1:
				require.Greater(t, below, Decibels(15), "%g Hz in %s", hz, band.Name)
			default:
				require.Greater(t, below, Decibels(45), "%g Hz in %s", hz, band.Name)
			}
		}
	}
}

func TestAnOffsetIsNotSubBass(t *testing.T) {
	a := measure(t, 48000, slices.Repeat([]float64{0.5}, 96000))
	require.Less(t, *a.Bands[0].Level, *a.RMS-25)
}

func TestTheSpectrumHoldsAToneAtItsLevelWhereverItSounds(t *testing.T) {
	burst := faded(sine(48000, 900, 0.5, 0, 4800), 480)
	for extra, at := range []int{0, 20000, 43200} {
		signal := make([]float64, 48000)
		copy(signal[at:], burst)
		a := analyzeWhole(t, mustParse(t, floatWAV(48000, slices.Repeat(planes{signal}, 1+extra)...)), Options{SpectrumBands: 30})
		require.Len(t, a.Spectrum, 30)
		for _, band := range a.Spectrum {
			if band.LowHz < 900 && 900 < band.HighHz {
				near(t, float64(*a.RMS), band.Level, 0.05)
			} else {
				require.Less(t, *band.Level, *a.RMS-20)
			}
		}
	}
}

func TestTheWaveformOutlinesAllChannels(t *testing.T) {
	f := mustParse(t, floatWAV(48000, []float64{0.5, 0.25, 0, -1, 0}, []float64{0.25, 0.25, 0.125, 0, 0}))
	require.Equal(t, []Extent{{0.25, 0.5}, {-1, 0.125}}, analyzeWhole(t, f, Options{WaveformPoints: 2}).Waveform)
	require.Len(t, analyzeWhole(t, f, Options{WaveformPoints: 100}).Waveform, 5)
}

func TestSkippingNeverLowersTheTruePeak(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		signal := make([]float64, 1+random.IntN(1500))
		memory, ceiling, last := 1.98*random.Float64()-0.99, 0.2+3*random.Float64(), 0.0
		for i := range signal {
			last = memory*last + random.NormFloat64()
			signal[i] = max(-ceiling, min(ceiling, last))
		}
		want := largest(signal)
		padded := slices.Concat(make([]float64, taps), signal, make([]float64, taps))
		for _, position := range []float64{0.25, 0.5, 0.75} {
			filter := sincFilter(position)
			for at := range len(padded) - taps {
				value := 0.0
				for k, weight := range filter {
					value += weight * padded[at+k]
				}
				want = max(want, math.Abs(value))
			}
		}
		meter := newPeakMeter(&layout{format: Format{Channels: 1}}, Window{})
		for block := range slices.Chunk(signal, 1+random.IntN(1<<random.IntN(11))) {
			meter.add(planes{block})
		}
		var a Analysis
		meter.report(&a)
		near(t, 20*math.Log10(want), a.TruePeak, 1e-9)
	}
}

func TestAWindowHearsNothingOutsideItAndDoesNotRingAtItsCuts(t *testing.T) {
	f := mustParse(t, floatWAV(48000, steps(step{0, 1.00025}, step{-20, 1}, step{0, 1})))
	window, err := f.Format().Between(1.00025, 2.00025)
	require.NoError(t, err)
	a, err := f.Analyze(t.Context(), window, Options{})
	require.NoError(t, err)
	require.Equal(t, Window{Start: 48012, Frames: 48000}, a.Window)
	near(t, -23.01, a.Integrated, 0.05)
	near(t, -20, a.TruePeak, 0.01)
}

func TestWindowsOutsideTheAudioAreRefused(t *testing.T) {
	f := mustParse(t, wav16(48000))
	for _, w := range []Window{{-1, 1}, {0, -1}, {1, 48000}, {math.MaxInt64, math.MaxInt64}} {
		_, err := f.Analyze(t.Context(), w, Options{})
		require.ErrorIs(t, err, ErrWindow)
	}
	for _, times := range [][2]float64{{-1, 1}, {1, 2}, {0.5, 0.25}, {math.NaN(), 1}, {0, math.NaN()}, {1e300, 1e301}} {
		_, err := f.Format().Between(times[0], times[1])
		require.ErrorIs(t, err, ErrWindow)
	}
}

func TestAnalysisStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f := mustParse(t, wav16(100))
	_, err := f.Analyze(ctx, f.Format().Whole(), Options{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestAFileThatChangesSaysSo(t *testing.T) {
	for size, frames := range map[int64]int64{44 + 4*30000 + 1: 30000, 0: 0, 1 << 20: 48000} {
		path := saved(t, wav16(48000))
		f := mustOpen(t, path)
		require.False(t, analyzeWhole(t, f, Options{}).Changed)
		require.NoError(t, os.Truncate(path, size))
		a := analyzeWhole(t, f, Options{WaveformPoints: 10, SpectrumBands: 10})
		require.True(t, a.Changed)
		require.Equal(t, frames, a.Window.Frames)
	}
}

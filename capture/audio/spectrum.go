package audio

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
)

const (
	spectrumLowHz  = 20
	spectrumHighHz = 20_000
	// binHz is the coarsest resolution that still tells neighbouring bass notes apart.
	binHz = 3
	// maxTransform holds that resolution up to 192 kHz.
	maxTransform = 1 << 16
)

// spectrumMeter sums the power of half-overlapping transforms. The squares of its window add up to
// one, so each sample counts the same wherever it falls, a drum hit on the first frame included.
type spectrumMeter struct {
	rate, channels, bands int
	frames                int64
	window                []float64
	pending               planes // the segment being gathered, with a silent channel to complete the last pair
	filled                int
	bins                  []complex128
	energy                []float64 // by bin
}

func newSpectrumMeter(format Format, frames int64, bands int) *spectrumMeter {
	needed := max(2, min(int64(format.SampleRate/binHz), 2*frames, maxTransform-1))
	size := 1 << bits.Len64(uint64(needed))
	m := &spectrumMeter{
		rate: format.SampleRate, channels: format.Channels, bands: bands,
		window: make([]float64, size), pending: newPlanes(format.Channels+format.Channels%2, size), filled: size / 2,
		bins: make([]complex128, size), energy: make([]float64, size/2+1),
	}
	for i := range m.window {
		s := math.Sin(math.Pi * (float64(i) + 0.5) / float64(size))
		m.window[i] = math.Sin(math.Pi / 2 * s * s)
	}
	return m
}

func (m *spectrumMeter) add(block planes) {
	m.frames += int64(len(block[0]))
	for at := 0; at < len(block[0]); {
		n := min(len(block[0])-at, len(m.window)-m.filled)
		for c, plane := range block {
			copy(m.pending[c][m.filled:], plane[at:at+n])
		}
		at += n
		if m.filled += n; m.filled == len(m.window) {
			m.transform()
		}
	}
}

// transform measures the pending segment, silent where it is not filled, and moves on by half.
func (m *spectrumMeter) transform() {
	size, half := len(m.window), len(m.window)/2
	// Two channels share one complex transform: a bin and its mirror image hold the energy of both.
	for pair := range slices.Chunk(m.pending, 2) {
		for i, w := range m.window {
			m.bins[i] = complex(w*pair[0][i], w*pair[1][i])
		}
		for i, c := range fourier.CoefficientsRadix2(m.bins) {
			m.energy[min(i, size-i)] += real(c)*real(c) + imag(c)*imag(c)
		}
	}
	for _, segment := range m.pending {
		copy(segment, segment[half:])
		clear(segment[half:])
	}
	m.filled -= half
}

func (m *spectrumMeter) report(to *Analysis) {
	for m.filled > 0 {
		m.transform()
	}
	scale := 1 / (float64(len(m.window)) * float64(max(1, m.frames)) * float64(m.channels))
	span := min(spectrumHighHz, float64(m.rate)/2) / spectrumLowHz
	edge := func(i int) float64 { return spectrumLowHz * math.Pow(span, float64(i)/float64(m.bands)) }
	for i := range m.bands {
		band := Band{LowHz: edge(i), HighHz: edge(i + 1)}
		if cycles := band.LowHz * float64(m.frames) / float64(m.rate); cycles >= 1 {
			band.Level = level(scale * m.energyBetween(band.LowHz, band.HighHz))
		}
		to.Spectrum = append(to.Spectrum, band)
	}
}

// energyBetween shares a bin among the bands that it straddles.
func (m *spectrumMeter) energyBetween(lowHz, highHz float64) (energy float64) {
	binsPerHz := float64(len(m.window)) / float64(m.rate)
	low, high := lowHz*binsPerHz+0.5, highHz*binsPerHz+0.5
	for i := int(low); float64(i) < high && i < len(m.energy); i++ {
		energy += m.energy[i] * (min(high, float64(i+1)) - max(low, float64(i)))
	}
	return energy
}

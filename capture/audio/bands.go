package audio

import "slices"

var (
	bandNames = [...]string{"sub", "bass", "mid", "presence", "high"}
	// crossoversHz lie between the bands.
	crossoversHz = [len(bandNames) - 1]float64{60, 250, 2000, 6000}
	// keptRatesHz is the least sample rate at which each crossover's output is passed on: what
	// folds back into the bands below is then some 50 dB down.
	keptRatesHz = [len(crossoversHz)]float64{500, 1500, 11000, 22000}
)

const (
	// minBandSeconds holds one cycle of 20 Hz.
	minBandSeconds = 0.05
	// bandFloor is 100 dB below the whole signal, which is as far down as a band can be trusted.
	bandFloor = 1e-10
)

// bandMeter measures the energy below each crossover. A band is the difference of two of those,
// so the bands add up to the whole. Each filter feeds the one below at a lower sample rate, which
// makes the low bands almost free.
type bandMeter struct {
	rate     int
	frames   int64
	energy   float64
	channels []bandChannel
	scratch  []float64
}

type bandChannel struct {
	sum     float64
	filters [len(crossoversHz)]*lowPass // nil where the sample rate is too low
}

func newBandMeter(format Format) *bandMeter {
	m := &bandMeter{rate: format.SampleRate, channels: make([]bandChannel, format.Channels)}
	for c := range m.channels {
		rate := float64(m.rate)
		for i, hz := range slices.Backward(crossoversHz[:]) {
			if m.fits(hz) {
				keepEvery := max(1, int(rate/keptRatesHz[i]))
				m.channels[c].filters[i] = newLowPass(hz, rate, keepEvery)
				rate /= float64(keepEvery)
			}
		}
	}
	return m
}

func (m *bandMeter) fits(hz float64) bool { return hz < float64(m.rate)/2 }

func (m *bandMeter) add(block planes) {
	m.frames += int64(len(block[0]))
	for c, plane := range block {
		var total, energy float64
		for _, x := range plane {
			total += x
			energy += x * x
		}
		m.energy += energy
		m.channels[c].sum += total
		m.filter(&m.channels[c], plane)
	}
}

func (m *bandMeter) filter(c *bandChannel, samples []float64) {
	m.scratch = slices.Grow(m.scratch[:0], len(samples))[:len(samples)]
	for _, f := range slices.Backward(c.filters[:]) {
		if f != nil {
			samples = f.apply(m.scratch, samples)
		}
	}
}

// energiesBelow gives the energy at 0 Hz, below each crossover, and in all.
func (m *bandMeter) energiesBelow() (below [len(bandNames) + 1]float64) {
	// The filters ring out, or the energy still inside them would count for the band above.
	silence := make([]float64, m.rate/5)
	for c := range m.channels {
		channel := &m.channels[c]
		m.filter(channel, silence)
		below[0] += channel.sum * channel.sum / float64(m.frames)
		for i, f := range channel.filters {
			if f != nil {
				below[i+1] += f.energy * float64(m.rate) / f.rate
			}
		}
	}
	for i := range bandNames {
		if i == len(crossoversHz) || !m.fits(crossoversHz[i]) {
			below[i+1] = m.energy
		}
	}
	return below
}

func (m *bandMeter) report(to *Analysis) {
	samples := float64(max(1, m.frames)) * float64(len(m.channels))
	to.RMS = level(m.energy / samples)
	measurable := m.energy > 0 && float64(m.frames) >= minBandSeconds*float64(m.rate)
	var below [len(bandNames) + 1]float64
	if measurable {
		below = m.energiesBelow()
	}
	low := 0.0
	for i, name := range bandNames {
		band := Band{Name: name, LowHz: low, HighHz: max(low, float64(m.rate)/2)}
		if measurable && m.fits(low) {
			band.Level = level(max(below[i+1]-below[i], bandFloor*m.energy) / samples)
		}
		if i < len(crossoversHz) {
			band.HighHz, low = min(band.HighHz, crossoversHz[i]), crossoversHz[i]
		}
		to.Bands = append(to.Bands, band)
	}
}

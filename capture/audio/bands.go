package audio

import "slices"

var (
	bandNames = [...]string{"sub", "bass", "mid", "presence", "high"}
	// crossoversHz lie between the bands.
	crossoversHz = [len(bandNames) - 1]float64{60, 250, 2000, 6000}
)

const (
	// minBandSeconds holds one cycle of 20 Hz.
	minBandSeconds = 0.05
	// bandFloor is 100 dB below the whole signal, which is as far down as a band can be trusted.
	bandFloor = 1e-10
)

// bandMeter measures the energy below each crossover. A band is the difference of two of those,
// so it costs one filter and the bands add up to the whole.
type bandMeter struct {
	rate     int
	frames   int64
	energy   float64
	channels []bandChannel
	scratch  [1024]float64
}

type bandChannel struct {
	sum     float64
	zeros   lowPassZeros
	filters [len(crossoversHz)]lowPass
}

func newBandMeter(format Format) *bandMeter {
	m := &bandMeter{rate: format.SampleRate, channels: make([]bandChannel, format.Channels)}
	for c := range m.channels {
		for i, hz := range crossoversHz {
			if m.fits(hz) {
				m.channels[c].filters[i] = newLowPass(hz, m.rate)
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
	for part := range slices.Chunk(samples, len(m.scratch)) {
		smoothed := m.scratch[:len(part)]
		c.zeros.apply(smoothed, part)
		resonate(&c.filters[0], &c.filters[1], smoothed)
		resonate(&c.filters[2], &c.filters[3], smoothed)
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
			below[i+1] += f.energy * f.gain * f.gain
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

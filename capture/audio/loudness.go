package audio

import "math"

// Time moves in hops of 10 ms, fine enough to find the loudest 400 ms wherever it starts. Gating
// looks every 100 ms, as BS.1770 says.
const (
	hopsPerSecond = 100
	momentaryHops = 40
	shortTermHops = 300
	gatingHops    = 10
)

type loudnessMeter struct {
	rate    int64
	filters []kFilter
	weights []float64

	frames, hops int64
	energy       float64                // of the hop under way
	recent       [shortTermHops]float64 // energies of the last hops, as a ring

	momentary, shortTerm powerHistory
}

func newLoudnessMeter(l *layout) *loudnessMeter {
	m := &loudnessMeter{rate: int64(l.format.SampleRate), weights: channelWeights(l.format.Channels, l.speakers)}
	for range l.format.Channels {
		m.filters = append(m.filters, newKFilter(l.format.SampleRate))
	}
	return m
}

// framesIn spreads the remainder over the hops at rates that 100 does not divide.
func (m *loudnessMeter) framesIn(hops int64) int64 { return hops * m.rate / hopsPerSecond }

func (m *loudnessMeter) add(block planes) {
	for at := 0; at < len(block[0]); {
		hopEnd := m.framesIn(m.hops + 1)
		n := min(len(block[0])-at, int(hopEnd-m.frames))
		for c, plane := range block {
			m.energy += m.weights[c] * m.filters[c].energy(plane[at:at+n])
		}
		at += n
		if m.frames += int64(n); m.frames == hopEnd {
			m.endHop()
		}
	}
}

func (m *loudnessMeter) endHop() {
	m.recent[m.hops%shortTermHops], m.energy = m.energy, 0
	m.hops++
	gating := m.hops%gatingHops == 0
	if m.hops >= momentaryHops {
		m.momentary.add(m.power(momentaryHops), gating)
	}
	if m.hops >= shortTermHops {
		m.shortTerm.add(m.power(shortTermHops), gating)
	}
}

// power sums afresh each time: a running sum would keep the rounding error of a loud passage.
func (m *loudnessMeter) power(hops int) float64 {
	end := int(m.hops % shortTermHops)
	energy := sum(m.recent[max(0, end-hops):end]) + sum(m.recent[min(shortTermHops, shortTermHops+end-hops):])
	return energy / float64(m.frames-m.framesIn(m.hops-int64(hops)))
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func (m *loudnessMeter) report(to *Analysis) {
	const integratedGate, rangeGate LU = -10, -20
	to.MaxMomentary, to.MaxShortTerm = measuredLoudness(m.momentary.highest), measuredLoudness(m.shortTerm.highest)
	to.Integrated = measuredLoudness(m.momentary.gated(integratedGate).total().mean())
	if kept := m.shortTerm.gated(rangeGate); len(kept) > 0 {
		to.Range = new(LU(loudness(kept.percentile(0.95)) - loudness(kept.percentile(0.10))))
	}
}

func loudness(power float64) LUFS { return LUFS(10*math.Log10(power) - 0.691) }

func measuredLoudness(power float64) *LUFS {
	if power < noPower {
		return nil
	}
	return new(loudness(power))
}

package audio

import "math"

const absoluteGate LUFS = -70

const (
	binsPerLU = 100
	// maxBin is +130 LUFS, above even a float file that is scaled like 16-bit integers.
	maxBin = 200 * binsPerLU
)

// powerHistory remembers a series of weighted powers in bounded memory. Each bin keeps its exact
// sum, so binning only blurs where a gate falls, by 0.01 LU.
type powerHistory struct {
	highest float64
	bins    histogram
}

type histogram []bin

type bin struct {
	count int64
	sum   float64
}

func (b bin) mean() float64 { return b.sum / float64(max(b.count, 1)) }

func (h *powerHistory) add(power float64, gating bool) {
	h.highest = max(h.highest, power)
	if !gating {
		return
	}
	above := loudness(power) - absoluteGate
	if above <= 0 {
		return
	}
	i := int(min(above*binsPerLU, maxBin))
	if missing := i + 1 - len(h.bins); missing > 0 {
		h.bins = append(h.bins, make(histogram, missing)...)
	}
	h.bins[i].count++
	h.bins[i].sum += power
}

// gated drops what lies further below the mean than the relative gate.
func (h *powerHistory) gated(relative LU) histogram {
	threshold := h.bins.total().mean() * math.Pow(10, float64(relative)/10)
	for i, b := range h.bins {
		if b.mean() > threshold {
			return h.bins[i:]
		}
	}
	return nil
}

func (h histogram) total() (all bin) {
	for _, b := range h {
		all.count += b.count
		all.sum += b.sum
	}
	return all
}

func (h histogram) percentile(fraction float64) float64 {
	rank := int64(math.Round(float64(h.total().count-1) * fraction))
	for _, b := range h {
		if rank -= b.count; rank < 0 {
			return b.mean()
		}
	}
	return 0
}

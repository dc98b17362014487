package audio

import "math"

const (
	// taps is how many samples shape each value between the middle two of them.
	taps       = 24
	kaiserBeta = 6
)

// interpolator oversamples four times with a Kaiser-windowed sinc.
type interpolator struct {
	// The filter for the half-way point is symmetric and those for the quarter points mirror each
	// other, so they are kept folded in two, the latter as their even and odd parts.
	half, even, odd [taps / 2]float64
	// No value exceeds peakGain × the largest sample + bendGain × the largest second difference.
	peakGain, bendGain float64
}

var oversampler = newInterpolator()

func newInterpolator() *interpolator {
	f := &interpolator{}
	quarter, half := sincFilter(0.25), sincFilter(0.5)
	for k := range taps / 2 {
		f.half[k] = half[k]
		f.even[k] = (quarter[k] + quarter[taps-1-k]) / 2
		f.odd[k] = (quarter[k] - quarter[taps-1-k]) / 2
	}
	f.cover(quarter, 0.25)
	f.cover(half, 0.5)
	return f
}

// cover widens the bound to hold for a filter. A filter is the straight line between the middle
// samples, which never exceeds them, plus a rest. Summing the rest twice turns it into weights on
// second differences and a tiny remainder on the last two samples.
func (f *interpolator) cover(filter [taps]float64, position float64) {
	filter[taps/2-1] -= 1 - position
	filter[taps/2] -= position
	var bendGain float64
	for k := range taps - 2 {
		bendGain += math.Abs(filter[k])
		filter[k+1] += 2 * filter[k]
		filter[k+2] -= filter[k]
	}
	f.bendGain = max(f.bendGain, bendGain)
	f.peakGain = max(f.peakGain, 1+math.Abs(filter[taps-2])+math.Abs(filter[taps-1]))
}

func sincFilter(position float64) (filter [taps]float64) {
	for k := range filter {
		t := float64(k-(taps/2-1)) - position
		edge := t / (taps / 2)
		filter[k] = math.Sin(math.Pi*t) / t * besselI0(kaiserBeta*math.Sqrt(1-edge*edge))
	}
	gain := sum(filter[:])
	for k := range filter {
		filter[k] /= gain
	}
	return filter
}

func besselI0(x float64) float64 {
	total, term := 1.0, 1.0
	for k := 1.0; term > 1e-16*total; k++ {
		term *= x * x / (4 * k * k)
		total += term
	}
	return total
}

// raise returns the larger of peak and every value interpolated from taps neighbours in samples.
// Stretches that provably cannot beat peak are not oversampled.
func (f *interpolator) raise(peak float64, samples []float64) float64 {
	const stretch = 128
	for at := 0; at+taps <= len(samples); at += stretch {
		part := samples[at:min(len(samples), at+stretch+taps-1)]
		// A stretch is harmless if its bends fit in the room above its samples.
		room := peak - f.peakGain*largest(part)
		if room < 0 || !bendsWithin(part, room/f.bendGain) {
			peak = f.scan(peak, part)
		}
	}
	return peak
}

func (f *interpolator) scan(peak float64, samples []float64) float64 {
	for ; len(samples) >= taps; samples = samples[1:] {
		x := (*[taps]float64)(samples)
		var half, even, odd float64
		for k := 0; k < taps/2; k += 2 {
			a, b, c, d := x[k], x[taps-1-k], x[k+1], x[taps-2-k]
			half += f.half[k]*(a+b) + f.half[k+1]*(c+d)
			even += f.even[k]*(a+b) + f.even[k+1]*(c+d)
			odd += f.odd[k]*(a-b) + f.odd[k+1]*(c-d)
		}
		if v := math.Abs(half); v > peak {
			peak = v
		}
		if v := math.Abs(even) + math.Abs(odd); v > peak {
			peak = v
		}
	}
	return peak
}

func bendsWithin(samples []float64, limit float64) bool {
	last, slope := samples[1], samples[1]-samples[0]
	for _, x := range samples[2:] {
		next := x - last
		if bend := next - slope; bend > limit || bend < -limit {
			return false
		}
		last, slope = x, next
	}
	return true
}

// largest is the greatest magnitude. Magnitudes order as their bits do, and comparing those needs
// no branch.
func largest(samples []float64) float64 {
	var most uint64
	for _, x := range samples {
		most = max(most, math.Float64bits(x)<<1)
	}
	return math.Float64frombits(most >> 1)
}

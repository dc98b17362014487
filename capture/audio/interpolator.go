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
	// A value exceeds the larger of its two neighbours by at most leak × the sample peak, plus the
	// root of bendGain × the sum of the squared second differences under the filter.
	leak, bendGain float64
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
// second differences, which Cauchy-Schwarz bounds, and a tiny remainder on the last two samples.
func (f *interpolator) cover(filter [taps]float64, position float64) {
	filter[taps/2-1] -= 1 - position
	filter[taps/2] -= position
	var bendGain float64
	for k := range taps - 2 {
		bendGain += filter[k] * filter[k]
		filter[k+1] += 2 * filter[k]
		filter[k+2] -= filter[k]
	}
	f.bendGain = max(f.bendGain, bendGain)
	f.leak = max(f.leak, math.Abs(filter[taps-2])+math.Abs(filter[taps-1]))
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

// raise returns the larger of peak, which no sample may exceed, and every value interpolated from
// taps neighbours in samples. It oversamples only where the bound leaves room for a higher value,
// which in music is almost nowhere.
func (f *interpolator) raise(peak float64, samples []float64) float64 {
	const stretch = 256
	var bends [stretch + taps]float64 // running sums of squared second differences
	for at := 0; at+taps <= len(samples); at += stretch {
		part := samples[at:min(len(samples), at+stretch+taps-1)]
		sumBends(bends[2:], part)
		ceiling := peak * (1 - f.leak)
		places := len(part) - taps + 1
		left, right := part[taps/2-1:][:places], part[taps/2:][:places]
		before, after := bends[1:][:places], bends[taps-1:][:places]
		for i := range left {
			room := ceiling - math.Float64frombits(max(math.Float64bits(left[i])<<1, math.Float64bits(right[i])<<1)>>1)
			if room < 0 || room*room < f.bendGain*(after[i]-before[i]) {
				peak = max(peak, f.between((*[taps]float64)(part[i:])))
			}
		}
	}
	return peak
}

func sumBends(sums, samples []float64) {
	last, slope, total := samples[1], samples[1]-samples[0], 0.0
	samples = samples[2:]
	sums = sums[:len(samples)]
	for i, x := range samples {
		next := x - last
		total += (next - slope) * (next - slope)
		sums[i], last, slope = total, x, next
	}
}

// between is the greatest magnitude of the three values between the middle samples.
func (f *interpolator) between(x *[taps]float64) float64 {
	var half, even, odd float64
	for k := 0; k < taps/2; k += 2 {
		a, b, c, d := x[k], x[taps-1-k], x[k+1], x[taps-2-k]
		half += f.half[k]*(a+b) + f.half[k+1]*(c+d)
		even += f.even[k]*(a+b) + f.even[k+1]*(c+d)
		odd += f.odd[k]*(a-b) + f.odd[k+1]*(c-d)
	}
	return max(math.Abs(half), math.Abs(even)+math.Abs(odd))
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

package audio

import (
	"math"
	"math/bits"
)

// kFilter is the K-weighting of BS.1770 for one channel: a high shelf, then a high-pass.
type kFilter struct {
	b0, b1, b2, a1, a2 float64 // the shelf
	c1, c2             float64 // the high-pass's poles; its zeros are both at 0 Hz
	state              [4]float64
}

// newKFilter starts from the analogue filters that give the standard's 48 kHz coefficients.
func newKFilter(rate int) kFilter {
	const (
		shelfHz, shelfQ, shelfDb = 1681.974450955533, 0.7071752369554196, 3.999843853973347
		shelfMidExponent         = 0.4996667741545416
		highPassHz, highPassQ    = 38.13547087602444, 0.5003270373238773
	)
	f := kFilter{b0: 1}
	if shelfHz < float64(rate)/2 {
		p := newPoles(shelfHz, shelfQ, float64(rate))
		high := math.Pow(10, shelfDb/20)
		mid := math.Pow(high, shelfMidExponent) * p.k / shelfQ
		f.b0, f.b1, f.b2 = (high+mid+p.k*p.k)/p.a0, 2*(p.k*p.k-high)/p.a0, (high-mid+p.k*p.k)/p.a0
		f.a1, f.a2 = p.a1, p.a2
	}
	p := newPoles(highPassHz, highPassQ, float64(rate))
	f.c1, f.c2 = p.a1, p.a2
	return f
}

// poles is the bilinear transform of a second-order denominator: k is the warped frequency, and
// a1 and a2 are already divided by a0.
type poles struct{ k, a0, a1, a2 float64 }

func newPoles(hz, q, rate float64) poles {
	k := math.Tan(math.Pi * hz / rate)
	a0 := 1 + k/q + k*k
	return poles{k: k, a0: a0, a1: 2 * (k*k - 1) / a0, a2: (1 - k/q + k*k) / a0}
}

// energy filters samples and returns the sum of the squares.
func (f *kFilter) energy(samples []float64) (sum float64) {
	s1, s2, t1, t2 := f.state[0], f.state[1], f.state[2], f.state[3]
	for _, x := range samples {
		x += denormalBias
		y := f.b0*x + s1
		s1, s2 = f.b1*x+s2-f.a1*y, f.b2*x-f.a2*y
		z := y + t1
		t1, t2 = t2-(y+y)-f.c1*z, y-f.c2*z
		sum += z * z
	}
	f.state = [4]float64{s1, s2, t1, t2}
	return sum
}

// Positions in a WAV channel mask.
const (
	speakerLFE   = 0x8
	speakersBack = 0x10 | 0x20
	speakersSide = 0x200 | 0x400
)

// usualSpeakers stands in for a missing mask: quad, 5.0, 5.1 and 7.1.
var usualSpeakers = map[int]uint32{4: 0x33, 5: 0x37, 6: 0x3F, 8: 0x63F}

// channelWeights leaves out the LFE channel and lifts the pair beside the listener by 1.5 dB. That
// is the side pair, or the back pair where there is no other.
func channelWeights(channels int, speakers uint32) []float64 {
	if speakers == 0 || channels <= 2 {
		speakers = usualSpeakers[channels]
	}
	surround := uint32(speakersBack)
	if speakers&speakersSide != 0 {
		surround = speakersSide
	}
	weights := make([]float64, channels)
	for c := range weights {
		speaker := uint32(1) << bits.TrailingZeros32(speakers)
		speakers &^= speaker
		switch {
		case speaker == speakerLFE:
			weights[c] = 0
		case speaker&surround != 0:
			weights[c] = 1.41
		default:
			weights[c] = 1
		}
	}
	return weights
}

package audio

import "math"

// lowPass is a fourth-order Butterworth filter that sums the energy of its output and passes on
// one sample in every few.
type lowPass struct {
	rate           float64
	a1, a2, b1, b2 float64 // the poles of its two sections
	gain           float64
	keepEvery      int

	state  [4]float64
	skip   int
	energy float64
}

func newLowPass(hz, rate float64, keepEvery int) *lowPass {
	a := newPoles(hz, 1/(2*math.Cos(math.Pi/8)), rate)
	b := newPoles(hz, 1/(2*math.Cos(3*math.Pi/8)), rate)
	return &lowPass{
		rate: rate, keepEvery: keepEvery,
		a1: a.a1, a2: a.a2, b1: b.a1, b2: b.a2, gain: a.k * a.k / a.a0 * b.k * b.k / b.a0,
	}
}

// apply returns the kept samples at the start of to, which may be samples itself.
func (f *lowPass) apply(to, samples []float64) []float64 {
	u1, u2, v1, v2, energy := f.state[0], f.state[1], f.state[2], f.state[3], 0.0
	to = to[:len(samples)]
	for i, x := range samples {
		u := x + denormalBias - f.a2*u2 - f.a1*u1
		v := (u + u2) + (u1 + u1) - f.b2*v2 - f.b1*v1
		y := (v + v2) + (v1 + v1)
		u1, u2, v1, v2 = u, u1, v, v1
		to[i] = y
		energy += y * y
	}
	f.state = [4]float64{u1, u2, v1, v2}
	f.energy += energy * f.gain * f.gain

	kept, at := 0, f.skip
	for ; at < len(to); at += f.keepEvery {
		to[kept] = to[at] * f.gain
		kept++
	}
	f.skip = at - len(to)
	return to[:kept]
}

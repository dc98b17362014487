package audio

import "math"

// lowPassZeros is the numerator that all fourth-order Butterworth low-passes share, so it is
// applied once for all of them. It holds the last input to each zero.
type lowPassZeros [4]float64

func (z *lowPassZeros) apply(to, samples []float64) {
	a, b, c, d := z[0], z[1], z[2], z[3]
	to = to[:len(samples)]
	for i, x := range samples {
		x, a = x+a, x
		x, b = x+b, x
		x, c = x+c, x
		x, d = x+d, x
		to[i] = x + denormalBias
	}
	*z = lowPassZeros{a, b, c, d}
}

// lowPass is the rest of such a filter. Its gain is left to whoever reads its energy.
type lowPass struct {
	a1, a2, b1, b2 float64 // the poles of its two sections
	gain           float64
	state          [4]float64 // the last two outputs of each section
	energy         float64
}

func newLowPass(hz float64, rate int) lowPass {
	a := newPoles(hz, 1/(2*math.Cos(math.Pi/8)), rate)
	b := newPoles(hz, 1/(2*math.Cos(3*math.Pi/8)), rate)
	return lowPass{a1: a.a1, a2: a.a2, b1: b.a1, b2: b.a2, gain: a.k * a.k / a.a0 * b.k * b.k / b.a0}
}

// resonate runs two filters together: each works while the other waits for its own last output,
// and two is as many as fit in registers.
func resonate(f, g *lowPass, samples []float64) {
	f0, f1, f2, f3, fEnergy := f.state[0], f.state[1], f.state[2], f.state[3], 0.0
	g0, g1, g2, g3, gEnergy := g.state[0], g.state[1], g.state[2], g.state[3], 0.0
	for _, x := range samples {
		f0, f1 = x-f.a2*f1-f.a1*f0, f0
		f2, f3 = f0-f.b2*f3-f.b1*f2, f2
		fEnergy += f2 * f2
		g0, g1 = x-g.a2*g1-g.a1*g0, g0
		g2, g3 = g0-g.b2*g3-g.b1*g2, g2
		gEnergy += g2 * g2
	}
	f.state, f.energy = [4]float64{f0, f1, f2, f3}, f.energy+fEnergy
	g.state, g.energy = [4]float64{g0, g1, g2, g3}, g.energy+gEnergy
}

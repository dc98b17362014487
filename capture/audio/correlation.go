package audio

import "math"

// correlationMeter compares the first two channels.
type correlationMeter struct{ left, right, product float64 }

func (m *correlationMeter) add(block planes) {
	if len(block) < 2 {
		return
	}
	var left, right, product float64
	other := block[1][:len(block[0])]
	for i, l := range block[0] {
		r := other[i]
		left += l * l
		right += r * r
		product += l * r
	}
	m.left, m.right, m.product = m.left+left, m.right+right, m.product+product
}

func (m *correlationMeter) report(to *Analysis) {
	if m.left > 0 && m.right > 0 {
		to.Correlation = new(max(-1, min(1, m.product/math.Sqrt(m.left*m.right))))
	}
}

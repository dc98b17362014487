package audio

import "math"

// waveformMeter outlines a window whose length is known beforehand.
type waveformMeter struct {
	total, points int64
	frames        int64
	sliceEnd      int64
	extents       []Extent
}

func newWaveformMeter(frames int64, points int) *waveformMeter {
	return &waveformMeter{total: frames, points: min(frames, int64(points)), extents: []Extent{}}
}

func (m *waveformMeter) add(block planes) {
	for at := 0; at < len(block[0]); {
		if m.frames == m.sliceEnd {
			m.extents = append(m.extents, Extent{Min: math.Inf(1), Max: math.Inf(-1)})
			m.sliceEnd = int64(len(m.extents)) * m.total / m.points
		}
		n := int(min(int64(len(block[0])-at), m.sliceEnd-m.frames))
		extent := &m.extents[len(m.extents)-1]
		for _, plane := range block {
			for _, x := range plane[at : at+n] {
				if x < extent.Min {
					extent.Min = x
				}
				if x > extent.Max {
					extent.Max = x
				}
			}
		}
		at += n
		m.frames += int64(n)
	}
}

func (m *waveformMeter) report(to *Analysis) { to.Waveform = m.extents }

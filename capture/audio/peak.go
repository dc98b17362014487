package audio

import "math"

// clippedRun is how many full-scale samples in a row suggest a flattened wave and not a mere peak.
const clippedRun = 3

// peakMeter finds the sample peak, the true peak and clipping.
//
// A file starts from silence and ends in it, as when it is played. Where a window cuts into the
// file, nothing is interpolated across the cut, which would ring in a way that the audio does not.
type peakMeter struct {
	ceiling    float64 // the highest positive sample that the encoding can hold, or 1
	endsInFile bool
	channels   []peakChannel

	samplePeak, truePeak float64
	clipped, runs        int64
}

type peakChannel struct {
	recent []float64 // the samples that the next block's interpolation needs
	run    int64     // full-scale samples in a row, signed by their polarity
}

func newPeakMeter(l *layout, window Window) *peakMeter {
	m := &peakMeter{
		ceiling:    1,
		endsInFile: window.Start+window.Frames < l.format.Frames,
		channels:   make([]peakChannel, l.format.Channels),
	}
	if !l.encoding.float {
		m.ceiling -= math.Ldexp(1, 1-max(l.format.BitDepth, 2))
	}
	if window.Start == 0 {
		for c := range m.channels {
			m.channels[c].recent = make([]float64, taps-1)
		}
	}
	return m
}

func (m *peakMeter) add(block planes) {
	for c, plane := range block {
		channel := &m.channels[c]
		peak := largest(plane)
		m.samplePeak, m.truePeak = max(m.samplePeak, peak), max(m.truePeak, peak)
		if peak >= m.ceiling {
			m.countClipping(channel, plane)
		} else {
			channel.run = 0
		}
		m.interpolate(channel, plane)
	}
}

func (m *peakMeter) interpolate(channel *peakChannel, samples []float64) {
	channel.recent = append(channel.recent, samples[:min(len(samples), taps-1)]...)
	m.truePeak = oversampler.raise(oversampler.raise(m.truePeak, channel.recent), samples)
	if len(samples) < taps {
		samples = channel.recent
	}
	channel.recent = append(channel.recent[:0], samples[max(0, len(samples)-taps+1):]...)
}

func (m *peakMeter) countClipping(channel *peakChannel, samples []float64) {
	for _, x := range samples {
		switch {
		case x >= m.ceiling:
			channel.run = max(channel.run, 0) + 1
		case x <= -m.ceiling:
			channel.run = min(channel.run, 0) - 1
		default:
			channel.run = 0
			continue
		}
		m.clipped++
		if channel.run == clippedRun || channel.run == -clippedRun {
			m.runs++
		}
	}
}

func (m *peakMeter) report(to *Analysis) {
	if !m.endsInFile {
		for c := range m.channels {
			m.interpolate(&m.channels[c], make([]float64, taps-1))
		}
	}
	to.Silent = m.samplePeak == 0
	to.SamplePeak, to.TruePeak = level(m.samplePeak*m.samplePeak), level(m.truePeak*m.truePeak)
	to.ClippedSamples, to.ClippedRuns = m.clipped, m.runs
}

package audio

import (
	"context"
	"errors"
	"fmt"
)

// The most detail that [Options] can ask for.
const (
	MaxWaveformPoints = 4096
	maxSpectrumBands  = 512
)

// Options asks for the parts of an analysis that are left out by default.
type Options struct {
	// WaveformPoints cuts the window into so many equal slices, or one per frame if that is fewer.
	WaveformPoints int
	// SpectrumBands divides 20 Hz to 20 kHz into so many equal musical intervals.
	SpectrumBands int
}

// A meter sees each block of a window in order, and then fills in its part of the analysis.
type meter interface {
	add(block planes)
	report(to *Analysis)
}

// Analyze measures a window in one pass. Samples outside the window have no effect on it.
func (f *File) Analyze(ctx context.Context, window Window, options Options) (Analysis, error) {
	if err := f.format.check(window); err != nil {
		return Analysis{}, err
	}
	if options.WaveformPoints < 0 || options.WaveformPoints > MaxWaveformPoints {
		return Analysis{}, fmt.Errorf("%d waveform points: the range is 0 to %d", options.WaveformPoints, MaxWaveformPoints)
	}
	if options.SpectrumBands < 0 || options.SpectrumBands > maxSpectrumBands {
		return Analysis{}, fmt.Errorf("%d spectrum bands: the range is 0 to %d", options.SpectrumBands, maxSpectrumBands)
	}
	// Each group has a core to itself; the first shares it with the decoding.
	first := []meter{newPeakMeter(&f.layout, window), newLoudnessMeter(&f.layout)}
	second := []meter{newBandMeter(f.format), &correlationMeter{}}
	if options.WaveformPoints > 0 {
		first = append(first, newWaveformMeter(window.Frames, options.WaveformPoints))
	}
	if options.SpectrumBands > 0 {
		second = append(second, newSpectrumMeter(f.format, window.Frames, options.SpectrumBands))
	}
	result, err := f.stream(ctx, window, first, second)
	if err != nil {
		return Analysis{}, err
	}
	for _, m := range append(first, second...) {
		m.report(&result)
	}
	result.Changed = result.Window != window || f.Changed()
	return result, nil
}

// stream decodes the window and shows each block to the first meters, and then to the second
// meters on another goroutine, which has ended by the time stream returns.
func (f *File) stream(ctx context.Context, window Window, first, second []meter) (Analysis, error) {
	const blocksInFlight = 4
	size := blockFrames(f.format.Channels, window.Frames)
	free, decoded := make(chan planes, blocksInFlight), make(chan planes, blocksInFlight)
	for range blocksInFlight {
		free <- newPlanes(f.format.Channels, size)
	}
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		for block := range decoded {
			for _, m := range second {
				m.add(block)
			}
			free <- block
		}
	}()
	defer func() {
		close(decoded)
		<-finished
	}()

	result := Analysis{Window: Window{Start: window.Start}}
	raw := make([]byte, size*f.frameBytes())
	for done := &result.Window.Frames; *done < window.Frames && ctx.Err() == nil; {
		frames := int(min(int64(size), window.Frames-*done))
		stored, err := f.readFrames(raw[:frames*f.frameBytes()], window.Start+*done)
		shrunk := errors.Is(err, ErrShrunk)
		if err != nil && !shrunk {
			return result, err
		}
		block := <-free
		result.InvalidSamples += f.encoding.decode(block, stored)
		*done += int64(len(block[0]))
		for _, m := range first {
			m.add(block)
		}
		decoded <- block
		if shrunk {
			break
		}
	}
	return result, ctx.Err()
}

package audio

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// maxGain keeps a rendering's samples finite.
const maxGain Decibels = 200

// Rendering describes a plain WAV made from a window. Renderings of sources with one sample rate
// have the same header and size whenever Window.Frames, Channels and Float agree.
type Rendering struct {
	// Window may reach past the end of the audio; the rest is silence.
	Window Window
	// Gain of -Inf gives silence.
	Gain Decibels
	// Balance is a further gain for the left and for the right channel.
	Balance [2]Decibels
	// Channels is zero to keep the source's. Only mono can change, by being copied to each channel.
	Channels int
	// Float asks for 32-bit float. Otherwise samples are 24-bit, rounded and held to full scale.
	Float bool
}

// RenderWAV writes exactly r.Window.Frames frames to w, with nothing in the header that tells one
// source from another.
func (f *File) RenderWAV(ctx context.Context, w io.Writer, r Rendering) error {
	out, err := f.renderedLayout(r)
	if err != nil {
		return err
	}
	if err := write(ctx, w, out.wavHeader(r.Window.Frames)); err != nil {
		return err
	}
	size := blockFrames(out.format.Channels, r.Window.Frames)
	raw, block := make([]byte, size*f.frameBytes()), newPlanes(f.format.Channels, size)
	encoded := make([]byte, size*out.frameBytes())
	gains := r.gains(out.format.Channels)
	for done := int64(0); done < r.Window.Frames; done += int64(size) {
		frames := min(int64(size), r.Window.Frames-done)
		present := max(0, min(frames, f.format.Frames-r.Window.Start-done))
		stored, err := f.readFrames(raw[:present*int64(f.frameBytes())], r.Window.Start+done)
		if err != nil {
			return err
		}
		f.encoding.decode(block, stored)
		clear(encoded)
		out.encode(encoded, block, gains)
		if err := write(ctx, w, encoded[:frames*int64(out.frameBytes())]); err != nil {
			return err
		}
	}
	return out.pad(ctx, w, r.Window.Frames)
}

// gains returns the factor for each channel.
func (r Rendering) gains(channels int) []float64 {
	gains := make([]float64, channels)
	for c := range gains {
		gain := r.Gain
		if c < len(r.Balance) {
			gain += r.Balance[c]
		}
		gains[c] = math.Pow(10, float64(gain)/20)
	}
	return gains
}

func (f *File) renderedLayout(r Rendering) (layout, error) {
	out := layout{format: Format{Container: WAV}}
	if r.Window.Start < 0 || r.Window.Start > f.format.Frames || r.Window.Frames < 0 || r.Window.Frames > math.MaxUint32 {
		return out, f.format.outside(r.Window)
	}
	if gain := r.Gain + max(r.Balance[0], r.Balance[1]); math.IsNaN(float64(gain)) || gain > maxGain {
		return out, fmt.Errorf("render with a gain of %g dB: the limit is %g", gain, maxGain)
	}
	channels := f.format.Channels
	if r.Channels != 0 && r.Channels != channels {
		if channels != 1 {
			return out, fmt.Errorf("render %d channels as %d: only mono can be spread", channels, r.Channels)
		}
		channels = r.Channels
	}
	e := encoding{width: 3}
	if r.Float {
		e = encoding{width: 4, float: true}
	}
	err := out.describe(e, 8*e.width, channels, float64(f.format.SampleRate))
	return out, err
}

// encode interleaves a block as 24-bit or 32-bit float samples.
func (l *layout) encode(to []byte, block planes, gains []float64) {
	const fullScale = 1 << 23
	for c, gain := range gains {
		at := c * l.encoding.width
		for _, v := range block[c%len(block)] {
			if l.encoding.float {
				held := max(-math.MaxFloat32, min(math.MaxFloat32, v*gain))
				binary.LittleEndian.PutUint32(to[at:], math.Float32bits(float32(held)))
			} else {
				code := int32(max(-fullScale, min(fullScale-1, math.RoundToEven(v*gain*fullScale))))
				to[at], to[at+1], to[at+2] = byte(code&0xFF), byte(code>>8&0xFF), byte(code>>16&0xFF)
			}
			at += l.frameBytes()
		}
	}
}

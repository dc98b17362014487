package audio

import (
	"fmt"
	"math"
)

// Container is the kind of file that holds the samples.
type Container string

// The containers that can be read.
const (
	WAV  Container = "WAV"
	RF64 Container = "RF64"
	AIFF Container = "AIFF"
	AIFC Container = "AIFF-C"
	FLAC Container = "FLAC"
	MP3  Container = "MP3"
)

// Format describes a file's audio.
type Format struct {
	Container Container
	// Codec is the sample encoding under ffmpeg's name for it, such as "pcm_s24le".
	Codec string
	// BitDepth counts the significant bits of a sample, which may be fewer than it occupies.
	BitDepth   int
	SampleRate int
	Channels   int
	// Frames counts the whole frames that are present, whatever the header claims.
	Frames int64
	// Recovered says that the header is unfinished or disagrees with the audio present.
	Recovered bool
}

// Seconds is the length of the audio.
func (f Format) Seconds() float64 { return float64(f.Frames) / float64(f.SampleRate) }

// Window is a run of frames. The zero Window is empty; see [Format.Whole].
type Window struct {
	Start  int64
	Frames int64
}

// Whole is the window over all of the audio.
func (f Format) Whole() Window { return Window{Frames: f.Frames} }

// Between is the window between two times, each rounded to the nearest frame. An end beyond the
// audio, +Inf included, means its end. A start beyond it is an [ErrWindow].
func (f Format) Between(startSeconds, endSeconds float64) (Window, error) {
	rate, frames := float64(f.SampleRate), float64(f.Frames)
	start, end := math.Round(startSeconds*rate), math.Round(endSeconds*rate)
	if inside := startSeconds >= 0 && end >= start && (start < frames || start == 0); !inside {
		return Window{}, fmt.Errorf("%w: %g s to %g s of %.3f s", ErrWindow, startSeconds, endSeconds, f.Seconds())
	}
	return Window{Start: int64(start), Frames: int64(min(end, frames) - start)}, nil
}

func (f Format) check(w Window) error {
	if w.Start < 0 || w.Frames < 0 || w.Start > f.Frames || w.Frames > f.Frames-w.Start {
		return f.outside(w)
	}
	return nil
}

func (f Format) outside(w Window) error {
	return fmt.Errorf("%w: %d frames from frame %d of %d", ErrWindow, w.Frames, w.Start, f.Frames)
}

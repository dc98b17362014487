package take

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/borrow"
)

const (
	// CoverSeconds is how far short of its window a file may fall and still cover it.
	CoverSeconds = 0.002
	// stillFor is how long a file must go unchanged to count as stable.
	stillFor = 200 * time.Millisecond
	// noDeviceFrames is the length of every take that Live makes with no audio device.
	noDeviceFrames = 2
	// waveformPoints is how finely the levels show when a take sounds.
	waveformPoints = 200
	// ceiling is as near to full scale as a 16-bit sample comes.
	ceiling audio.Decibels = -0.001
	// DraftSuffix marks a copy that is not whole yet.
	DraftSuffix = ".draft"
)

// Sum identifies the content of a file.
type Sum struct {
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
}

// Evidence is what a take's file proved. Its JSON is part of the stored format.
type Evidence struct {
	// Source is Live's whole file, if that was asked for, and Copy is ours. There is no copy of zero frames.
	Source     Sum `json:"source"`
	Copy       Sum `json:"copy,omitzero"`
	SampleRate int `json:"sampleRate"`
	// Frames counts the part of the window that is present, and Covers says that it is all of it, to 2 ms.
	Frames int64 `json:"frames"`
	Covers bool  `json:"covers"`
	// Silent is true if every sample is zero.
	Silent bool `json:"silent,omitempty"`
	// NoDevice is true of the two-frame take that Live makes with no audio device.
	NoDevice bool `json:"noDevice,omitempty"`
	// Recovered is true if Live never finished the file's header.
	Recovered bool `json:"recovered,omitempty"`

	// Levels are those of the copy, and Clipped is true if Live's file met full scale. Neither is stored.
	Levels  audio.Analysis `json:"-"`
	Clipped bool           `json:"-"`
}

// Seconds is the length of the copy.
func (e *Evidence) Seconds() float64 { return float64(e.Frames) / float64(e.SampleRate) }

// Cut says which part of Live's file to keep.
type Cut struct {
	Take live.Take
	// Offset is how far into the take the part begins, and Seconds is its length.
	Offset, Seconds float64
	// Gain is for the left and the right channel. With none, the copy has Live's very samples.
	Gain [2]audio.Decibels
	// Closed is false while Live may still finish the file. One that looks unfinished is then not accepted.
	Closed bool
	// SumSource asks for [Evidence.Source].
	SumSource bool
}

// Retain checks a take's file, copies a part of it to a WAV file without any pre-roll, and measures the copy.
// That appears whole and synced, or not at all. The error is an [Obstacle] unless ctx has ended.
func Retain(ctx context.Context, cut Cut, to string) (*Evidence, error) {
	take := cut.Take
	file, err := audio.Open(take.Path)
	if err != nil {
		return nil, Unreadable(err)
	}
	defer file.Close()
	stable, format := time.Now().Add(stillFor), file.Format()
	finished := !format.Recovered && format.Frames >= take.Frames
	if !finished && !cut.Closed {
		return nil, errChanging
	}
	window, found := cut.locate(format)
	if cut.SumSource {
		if found.Source, err = SumOf(take.Path); err != nil {
			return nil, Unreadable(err)
		}
	}
	draft := to + DraftSuffix
	defer os.Remove(draft) // it has been renamed unless something failed
	if window.Frames > 0 {
		switch err := cut.copyTo(ctx, file, window, draft, found); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, audio.ErrUnreadable):
			return nil, Unreadable(err)
		case err != nil:
			return nil, CannotStore(err)
		}
	}
	if !guard.Pause(ctx, time.Until(stable)) {
		return nil, ctx.Err()
	}
	// If the file has been deleted meanwhile, the draft is all that is left of it.
	if _, err := os.Stat(take.Path); file.Changed() && !errors.Is(err, fs.ErrNotExist) {
		return nil, errChanging
	}
	if window.Frames > 0 {
		// The file may be an earlier copy at the same path, which Windows cannot replace while it is open.
		if err := errors.Join(file.Close(), publish(draft, to)); err != nil {
			return nil, CannotStore(err)
		}
	}
	return found, nil
}

// copyTo writes the window to a file, and adds to the evidence what that holds.
func (c Cut) copyTo(ctx context.Context, file *audio.File, window audio.Window, path string, found *Evidence) (err error) {
	if found.Copy, err = writeSynced(path, func(w io.Writer) error {
		if c.Gain == [2]audio.Decibels{} {
			return file.CopyWAV(ctx, w, window)
		}
		return file.RenderWAV(ctx, w, audio.Rendering{Window: window, Balance: c.Gain, Channels: len(c.Gain), Float: true})
	}); err != nil {
		return err
	}
	copied, err := audio.Open(path)
	if err != nil {
		return err
	}
	defer copied.Close()
	found.Levels, err = copied.Analyze(ctx, copied.Format().Whole(), audio.Options{WaveformPoints: waveformPoints})
	found.Silent = found.Levels.Silent
	if peak := found.Levels.SamplePeak; peak != nil {
		// A float file has room above full scale, and then its peak is not exactly there.
		found.Clipped = math.Abs(float64(*peak-max(c.Gain[0], c.Gain[1]))) <= -float64(ceiling)
	}
	return err
}

// locate finds the part's window in the take's file.
func (c Cut) locate(format audio.Format) (audio.Window, *Evidence) {
	rate, seconds := float64(format.SampleRate), c.Seconds
	start := c.Offset * rate
	if c.Take.StartFrame != nil {
		start += *c.Take.StartFrame
	}
	window := audio.Window{Start: int64(min(max(math.Round(start), 0), float64(format.Frames)))}
	window.Frames = min(int64(math.Round(seconds*rate)), format.Frames-window.Start)
	return window, &Evidence{
		SampleRate: format.SampleRate, Frames: window.Frames, Recovered: format.Recovered,
		Covers:   window.Frames > 0 && float64(window.Frames) >= (seconds-CoverSeconds)*rate,
		NoDevice: format.Frames == noDeviceFrames,
	}
}

// SumOf reads a whole regular file.
func SumOf(path string) (Sum, error) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(path); err != nil {
		return Sum{}, err
	} else if !info.Mode().IsRegular() {
		return Sum{}, audio.ErrNotRegular
	}
	file, err := borrow.Open(path)
	if err != nil {
		return Sum{}, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return Sum{hex.EncodeToString(hash.Sum(nil)), size}, err
}

func writeSynced(path string, write func(io.Writer) error) (Sum, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return Sum{}, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return Sum{}, err
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return Sum{}, err
	}
	return SumOf(path)
}

// publish renames a file, and syncs its folder and the one above, which may be just as new.
func publish(draft, to string) error {
	if err := os.Rename(draft, to); err != nil || runtime.GOOS == "windows" { // which cannot sync a folder
		return err
	}
	for _, path := range []string{filepath.Dir(to), filepath.Dir(filepath.Dir(to))} {
		folder, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(folder.Sync(), folder.Close()); err != nil {
			return err
		}
	}
	return nil
}

package capture

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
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
)

const (
	// coverSeconds is how far short of its window a file may fall and still cover it.
	coverSeconds = 0.002
	// stillFor is how long a file must go unchanged to count as stable.
	stillFor = 200 * time.Millisecond
	// noDeviceFrames is the length of every take that Live makes with no audio device.
	noDeviceFrames = 2
	// draftSuffix marks a copy that is not whole yet.
	draftSuffix = ".draft"
)

// Sum identifies the content of a file.
type Sum struct {
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
}

// Evidence is what a take's file proved. Its JSON is part of the stored format.
type Evidence struct {
	// Source is Live's whole file, and Copy is ours. There is no copy of zero frames.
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
}

// Seconds is the length of the copy.
func (e *Evidence) Seconds() float64 { return float64(e.Frames) / float64(e.SampleRate) }

// Obstacle is what keeps a take from being copied for now. Any of them may pass, so try again.
type Obstacle struct { //nolint:errname // it is a stored record first
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

func (o *Obstacle) Error() string { return o.Message }

var errChanging = &Obstacle{fileChanging, "The file is still being written."}

// obstacle words a failure to read Live's file.
func obstacle(err error) *Obstacle {
	switch {
	case errors.Is(err, audio.ErrShrunk):
		return errChanging
	case errors.Is(err, fs.ErrNotExist):
		return &Obstacle{fileMissing, "Live's file is not there. It is read if it comes back."}
	case errors.Is(err, audio.ErrDamaged), errors.Is(err, audio.ErrUnsupported):
		return &Obstacle{fileUndecodable, fmt.Sprintf("Live's file cannot be decoded (%v).", err)}
	}
	return &Obstacle{fileLocked, fmt.Sprintf("Live's file cannot be opened (%v). On Windows, Live keeps a take locked: "+
		"save and close the Set, and it is read then.", err)}
}

func cannotStore(err error) *Obstacle {
	return &Obstacle{storageFailed, fmt.Sprintf("The copy cannot be stored in Reprise's home; check that the disk has room (%v). "+
		"Live's file is untouched, and is copied once there is.", err)}
}

// Retain checks a take's file and copies the first seconds of the take to a WAV file, without any pre-roll.
// The copy appears whole and synced, or not at all. While Live may still finish the file, pass closed as
// false, and one that looks unfinished is not accepted. The error is an [Obstacle] unless ctx has ended.
func Retain(ctx context.Context, take live.Take, seconds float64, closed bool, to string) (*Evidence, error) {
	file, err := audio.Open(take.Path)
	if err != nil {
		return nil, obstacle(err)
	}
	defer file.Close()
	stable, format := time.Now().Add(stillFor), file.Format()
	finished := !format.Recovered && format.Frames >= take.Frames
	if !finished && !closed {
		return nil, errChanging
	}
	window, found := measure(format, take, seconds)
	if found.Source, err = SumOf(take.Path); err != nil {
		return nil, obstacle(err)
	}
	draft := to + draftSuffix
	defer os.Remove(draft) // it has been renamed unless something failed
	if window.Frames > 0 {
		analysis, err := file.Analyze(ctx, window, audio.Options{})
		if err == nil {
			found.Silent = analysis.Silent
			found.Copy, err = writeSynced(draft, func(w io.Writer) error { return file.CopyWAV(ctx, w, window) })
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, audio.ErrUnreadable):
			return nil, obstacle(err)
		case err != nil:
			return nil, cannotStore(err)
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
			return nil, cannotStore(err)
		}
	}
	return found, nil
}

// measure finds the take's window in its file.
func measure(format audio.Format, take live.Take, seconds float64) (audio.Window, *Evidence) {
	var window audio.Window
	if take.StartFrame != nil {
		window.Start = int64(min(max(math.Round(*take.StartFrame), 0), float64(format.Frames)))
	}
	rate := float64(format.SampleRate)
	window.Frames = min(int64(math.Round(seconds*rate)), format.Frames-window.Start)
	return window, &Evidence{
		SampleRate: format.SampleRate, Frames: window.Frames, Recovered: format.Recovered,
		Covers:   window.Frames > 0 && float64(window.Frames) >= (seconds-coverSeconds)*rate,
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
	file, err := os.Open(path)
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

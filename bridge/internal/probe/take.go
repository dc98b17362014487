package probe

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"time"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	takeSeconds    = 1.0
	overrunSeconds = 2
	// windowSeconds is how far a file may differ from its clip and still count as the same length.
	windowSeconds = 0.002
	// releaseWait is how long Live gets to let go of a finished take.
	releaseWait = 2 * time.Second
	// deadFrames is the length of every take that Live makes with no audio device.
	deadFrames = 2
)

var (
	fileChecks = []string{"take-header", "take-container", "take-samples"}
	takeChecks = []string{"take-window", "take-rate", "take-lock"}
)

// take records with the transport stopped, checks the clip and its file, and deletes the track.
func (t *trial) take(ctx context.Context) error {
	recorder, open, err := t.recorderOn(ctx, t.recorder, "")
	if err != nil {
		return err
	}
	of := func(name live.Property) live.Fact { return live.FactOf(t.recorder, name) }
	tempo := open.Song.Tempo
	beats := live.Beats(math.Ceil(takeSeconds * tempo / 60))

	w := recorder.Arm(guard.NewLease())
	w.Steps = append(w.Steps, recorder.Record(beats, live.Unquantized)...)
	lease := &w.Leases[0]
	lease.Start, lease.StartWithin, lease.Seconds = new(of(live.FactTakeBegun).Is(true)), patience.Seconds(), beats.Seconds(tempo)+overrunSeconds
	lease.While = []live.Check{of(live.FactRecording).Is(true).OnceStarted().Else("recorded")}
	start := watch(of(live.FactTakeBegun).Is(false), patience, of(live.FactTake), of(live.FactTakeProgress))
	w.Leases = append(w.Leases, start)
	a, err := t.write(w)
	if err != nil {
		return err
	}
	begun, err := t.watched(ctx, a, start)
	if err != nil {
		return err
	} else if !begun.changed {
		return fault.New(fault.WriteFailed, "Live did not begin to record")
	}
	t.Findings.recording(begun, beats, tempo)
	state, err := t.ended(ctx, w.Leases[0].ID)
	if err != nil {
		return err
	}
	values, err := t.conn.Facts(ctx, of(live.FactTake), of(live.FactArm))
	if err != nil {
		return err
	}
	t.Findings.note("take-disarm", values[1].Equals(false), "")
	take, _ := live.As[live.Take](values[0])
	if err := t.Findings.recorded(ctx, take, state.Reason == "recorded", beats.Seconds(tempo)); err != nil {
		return err
	}
	if err := t.stop(ctx); err != nil {
		return err
	}
	return t.remove(ctx, t.recorder)
}

// recording judges the first tick of a take.
func (f findings) recording(begun watchEnd, beats live.Beats, tempo float64) {
	f.note("count-in", !begun.after.over(max(lateSeconds, live.Beats(1).Seconds(tempo))), "after %.0f ms", begun.after.Seconds*1000)
	progress, underWay := live.As[struct{ Length live.Beats }](begun.notes[1])
	if !underWay {
		f.skip("the take was over before it was seen", "take-path", "take-length")
		return
	}
	take, _ := live.As[live.Take](begun.notes[0])
	f.note("take-path", take.Path != "", "")
	f.note("take-length", progress.Length > beats, "%.6g beats", progress.Length)
}

// recorded judges a take that has ended.
func (f findings) recorded(ctx context.Context, take live.Take, ranOut bool, seconds float64) error {
	if f.note("audio-device", ranOut || take.Frames > deadFrames, "%d frames", take.Frames); f.differs("audio-device") {
		f.skip("nothing was recorded", append(takeChecks, fileChecks...)...)
		return nil
	}
	if take.StartFrame == nil || take.Frames <= 0 || take.SampleRate <= 0 {
		f.skip("Live does not tell", "take-window", "take-rate")
	} else {
		before := *take.StartFrame
		after := float64(take.Frames) - before - math.Round(seconds*take.SampleRate)
		f.note("take-window", max(before, after) <= windowSeconds*take.SampleRate, "%.0f frames before it, %.0f after", before, after)
		f.noteAs("take-rate", take.SampleRate == 44100, map[float64]string{48000: "take-48k"}[take.SampleRate], "%.0f Hz", take.SampleRate)
	}
	format, err := formatOf(take.Path)
	prompt := err == nil && !format.Recovered
	for deadline := time.Now().Add(releaseWait); err != nil && time.Now().Before(deadline); format, err = formatOf(take.Path) {
		if !guard.Pause(ctx, releaseWait/20) {
			return context.Cause(ctx)
		}
	}
	f.file(format, prompt, err)
	return nil
}

// file judges a take's file. The error is left out of the findings, as it names a path.
func (f findings) file(format audio.Format, prompt bool, err error) {
	f.note("take-lock", !errors.Is(err, audio.ErrUnreadable), "")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.skip("there is no file where Live says", append(fileChecks, "take-lock")...)
	case fault.Forbidden(err):
		f.skip("the system keeps Reprise out of the take's folder", append(fileChecks, "take-lock")...)
	case errors.Is(err, audio.ErrUnreadable):
		f.skip("the file cannot be opened", fileChecks...)
	case err != nil:
		f.skip("the file cannot be decoded", fileChecks...)
	default:
		f.note("take-header", prompt, "")
		containers := map[audio.Container]string{audio.AIFF: "take-aiff", audio.AIFC: "take-aiff"}
		f.noteAs("take-container", format.Container == audio.WAV, containers[format.Container], "%s", format.Container)
		f.noteAs("take-samples", format.BitDepth == 24, map[int]string{16: "take-16-bit", 32: "take-float"}[format.BitDepth], "%s", format.Codec)
	}
}

func formatOf(path string) (audio.Format, error) {
	file, err := audio.Open(path)
	if err != nil {
		return audio.Format{}, err
	}
	defer file.Close()
	return file.Format(), nil
}

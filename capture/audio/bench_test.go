package audio

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkAnalyzeBesideFFmpeg times whole processes, in turn, on stereo 48 kHz 24-bit music.
func BenchmarkAnalyzeBesideFFmpeg(b *testing.B) {
	needFFmpeg(b)
	reprise := filepath.Join(b.TempDir(), "reprise.exe")
	log, err := exec.CommandContext(b.Context(), "go", "build", "-o", reprise, "../../cmd/reprise").CombinedOutput()
	require.NoError(b, err, "%s", log)
	source := mustParse(b, floatWAV(48000, music(1, 48000, 60), music(2, 48000, 60)))

	for _, minutes := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dmin", minutes), func(b *testing.B) {
			path := writeMinutes(b, source, minutes)
			var ours, theirs cost
			for b.Loop() {
				ours.run(b, reprise, "analyze", path)
				theirs.run(b, "ffmpeg", "-nostdin", "-nostats", "-i", path, "-af", "ebur128=peak=true", "-f", "null", "-")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.wall.Seconds()/float64(b.N), "reprise-s")
			b.ReportMetric(theirs.wall.Seconds()/float64(b.N), "ffmpeg-s")
			b.ReportMetric(ours.wall.Seconds()/theirs.wall.Seconds(), "time-ratio")
			b.ReportMetric(ours.cpu.Seconds()/theirs.cpu.Seconds(), "cpu-ratio")
			if ours.peakKiB > 0 {
				b.ReportMetric(float64(ours.peakKiB)/1024, "reprise-peak-MiB")
				b.ReportMetric(float64(theirs.peakKiB)/1024, "ffmpeg-peak-MiB")
			}
		})
	}
}

// writeMinutes repeats a minute of audio, a little louder each time so that no early peak spares
// the meter its work.
func writeMinutes(b *testing.B, minute *File, minutes int) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "music.wav"))
	require.NoError(b, err)
	for i := range minutes {
		var wav bytes.Buffer
		r := Rendering{Window: minute.Format().Whole(), Gain: Decibels(i+1-minutes) / 10}
		require.NoError(b, minute.RenderWAV(b.Context(), &wav, r))
		part := mustParse(b, wav.Bytes())
		if i == 0 {
			_, err = file.Write(part.wavHeader(int64(minutes) * r.Window.Frames))
			require.NoError(b, err)
		}
		_, err = io.Copy(file, bytes.NewReader(wav.Bytes()[part.offset:]))
		require.NoError(b, err)
	}
	require.NoError(b, file.Sync())
	require.NoError(b, file.Close())
	return file.Name()
}

type cost struct {
	wall, cpu time.Duration
	peakKiB   int
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// run takes peak memory from /proc, so only on Linux. The figure that wait4 gives would count the
// memory of this process, from which the child is forked.
func (c *cost) run(b *testing.B, name string, args ...string) {
	cmd, began := exec.CommandContext(b.Context(), name, args...), time.Now()
	require.NoError(b, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for ticks := time.Tick(20 * time.Millisecond); ; {
		select {
		case err := <-ended:
			require.NoError(b, err)
			c.wall += time.Since(began)
			c.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			return
		case <-ticks:
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if found := highWaterMark.FindSubmatch(status); found != nil {
				kiB, err := strconv.Atoi(string(found[1]))
				require.NoError(b, err)
				c.peakKiB = max(c.peakKiB, kiB)
			}
		}
	}
}

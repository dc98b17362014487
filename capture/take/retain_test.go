package take

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/capture/internal/wavtest"
	"github.com/reprise-live/reprise/live"
)

func TestTheCopyIsExactlyTheWindow(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	take := live.Take{Path: wavtest.File(t, dir, "take.wav", wavtest.Of(700, wavtest.Rate+900)), StartFrame: new(700.0)}
	to := filepath.Join(dir, "copies", "copy.wav")

	found, err := Retain(t.Context(), Cut{Take: take, Seconds: 1, SumSource: true}, to)

	require.NoError(t, err)
	kept, err := os.ReadFile(to)
	require.NoError(t, err)
	assert.Equal(t, wavtest.Of(0, wavtest.Rate), kept)
	assert.True(t, found.Covers && !found.Silent)
	for path, want := range map[string]Sum{to: found.Copy, take.Path: found.Source} {
		sum, err := SumOf(path)
		require.NoError(t, err)
		assert.Equal(t, want, sum)
	}
	assert.NoFileExists(t, to+DraftSuffix)
}

func TestAFileThatLiveMayStillFinishIsNotAccepted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, take := range []live.Take{
		{Path: wavtest.File(t, dir, "header.wav", wavtest.Of(0, wavtest.Rate)[:wavtest.Rate])},
		{Path: wavtest.File(t, dir, "frames.wav", wavtest.Of(0, wavtest.Rate)), Frames: wavtest.Rate + 1},
	} {
		_, err := Retain(t.Context(), Cut{Take: take, Seconds: 1, SumSource: true}, filepath.Join(dir, "copy.wav"))
		assert.ErrorIs(t, err, errChanging)
	}
	assert.NoFileExists(t, filepath.Join(dir, "copy.wav"))
}

func TestAFullDiskLeavesNoCopyAndLosesNothing(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil || runtime.GOOS == "windows" { // Wine shows the device, but makes no link to it
		t.Skip("this system has no device that is always full")
	}
	dir := t.TempDir()
	take, to := live.Take{Path: wavtest.File(t, dir, "take.wav", wavtest.Of(0, wavtest.Rate))}, filepath.Join(dir, "copy.wav")
	require.NoError(t, os.Symlink("/dev/full", to+DraftSuffix))

	_, err := Retain(t.Context(), Cut{Take: take, Seconds: 1, Closed: true}, to)
	var stuck *Obstacle
	require.ErrorAs(t, err, &stuck)
	assert.Equal(t, StorageFailed, stuck.Reason)
	assert.Contains(t, stuck.Message, "no space left")
	assert.NoFileExists(t, to)

	found, err := Retain(t.Context(), Cut{Take: take, Seconds: 1, Closed: true}, to)
	require.NoError(t, err)
	assert.True(t, found.Covers)
}

func TestACopyWithAGainIsMeasuredAsItIsKept(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cut := Cut{Take: live.Take{Path: wavtest.File(t, dir, "take.wav", wavtest.Of(0, 32767))}, Offset: 1, Seconds: 1, Gain: [2]audio.Decibels{-6, -20}}
	found, err := Retain(t.Context(), cut, filepath.Join(dir, "copy.wav"))
	require.NoError(t, err)
	assert.InDelta(t, 20*math.Log10(2*wavtest.Rate/32768.0)-6, float64(*found.Levels.SamplePeak), 0.01)
	assert.False(t, found.Clipped)

	cut.Seconds = 4
	found, err = Retain(t.Context(), cut, filepath.Join(dir, "copy.wav"))
	require.NoError(t, err)
	assert.True(t, found.Clipped, "Live's file met full scale, though the copy does not")
}

package capture

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
)

const testRate = 8000

// wavOf returns a mono 16-bit WAV of so many frames of silence, and then so many that count up from 1.
func wavOf(silent, counted int) []byte {
	le, size := binary.LittleEndian, uint32(2*(silent+counted))
	file := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
	file = append(le.AppendUint32(le.AppendUint32(file, testRate), 2*testRate), "\x02\x00\x10\x00data"...)
	file = append(le.AppendUint32(file, size), make([]byte, 2*silent)...)
	for n := range counted {
		file = le.AppendUint16(file, uint16(n+1))
	}
	return file
}

func fileWith(t *testing.T, dir, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func TestTheCopyIsExactlyTheWindow(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	take := live.Take{Path: fileWith(t, dir, "take.wav", wavOf(700, testRate+900)), StartFrame: new(700.0)}
	to := filepath.Join(dir, "copies", "copy.wav")

	found, err := Retain(t.Context(), take, 1, false, to)

	require.NoError(t, err)
	kept, err := os.ReadFile(to)
	require.NoError(t, err)
	assert.Equal(t, wavOf(0, testRate), kept)
	assert.True(t, found.Covers && !found.Silent)
	assert.True(t, *holds(to, found.Copy, new(int64(1))))
	assert.True(t, *holds(take.Path, found.Source, new(int64(1))))
	assert.Nil(t, holds(take.Path, found.Source, new(int64(0))), "what is not read is not vouched for")
	assert.NoFileExists(t, to+draftSuffix)
}

func TestAFileIsJudgedByWhatItHolds(t *testing.T) {
	t.Parallel()
	const twoMilliseconds = testRate / 500
	for name, each := range map[string]struct {
		content []byte
		status  Status
		reason  Reason
	}{
		"2 ms short":       {wavOf(0, testRate-twoMilliseconds), Complete, ""},
		"a frame shorter":  {wavOf(0, testRate-twoMilliseconds-1), Partial, fileShort},
		"silent":           {wavOf(testRate, 0), Complete, digitalSilence},
		"two frames":       {wavOf(2, 0), Partial, noAudioDevice},
		"only a header":    {wavOf(0, 0), Partial, fileShort},
		"cut off":          {wavOf(0, testRate)[:testRate], Partial, fileShort},
		"empty":            {nil, Unverified, fileUndecodable},
		"not audio at all": {[]byte("a text that is long enough to have been a header"), Unverified, fileUndecodable},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			c := Capture{Beats: 2, Tempo: 120, Stage: ended, Take: live.Take{ClipID: "clip", Path: fileWith(t, dir, "take.wav", each.content)}}
			var err error
			if c.Evidence, err = Retain(t.Context(), c.Take, c.Seconds(), true, filepath.Join(dir, "copy.wav")); err != nil {
				require.ErrorAs(t, err, &c.Obstacle)
			}
			verdict := c.judge()
			assert.Equal(t, []any{each.status, each.reason}, []any{verdict.Status, verdict.Reason}, verdict.Message)
			assert.Equal(t, c.copied(), exists(filepath.Join(dir, "copy.wav")))
		})
	}
}

func TestAFileThatLiveMayStillFinishIsNotAccepted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, take := range []live.Take{
		{Path: fileWith(t, dir, "header.wav", wavOf(0, testRate)[:testRate])},
		{Path: fileWith(t, dir, "frames.wav", wavOf(0, testRate)), Frames: testRate + 1},
	} {
		_, err := Retain(t.Context(), take, 1, false, filepath.Join(dir, "copy.wav"))
		assert.ErrorIs(t, err, errChanging)
	}
	assert.NoFileExists(t, filepath.Join(dir, "copy.wav"))
}

func TestAFullDiskLeavesNoCopyAndLosesNothing(t *testing.T) {
	t.Parallel()
	if !exists("/dev/full") {
		t.Skip("this system has no device that is always full")
	}
	dir := t.TempDir()
	take, to := live.Take{Path: fileWith(t, dir, "take.wav", wavOf(0, testRate))}, filepath.Join(dir, "copy.wav")
	require.NoError(t, os.Symlink("/dev/full", to+draftSuffix))

	_, err := Retain(t.Context(), take, 1, true, to)
	var stuck *Obstacle
	require.ErrorAs(t, err, &stuck)
	assert.Equal(t, storageFailed, stuck.Reason)
	assert.Contains(t, stuck.Message, "no space left")
	assert.NoFileExists(t, to)

	found, err := Retain(t.Context(), take, 1, true, to)
	require.NoError(t, err)
	assert.True(t, found.Covers)
}

func TestAnUnnamedFileIsFoundOnlyIfNoOtherCouldBeIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	c := &Capture{Name: "A: take", StartedAt: time.Date(2024, 5, 1, 13, 45, 1, 5e8, time.Local)}
	fileWith(t, dir, "A_ take 0001 [2024-05-01 134301].wav", wavOf(0, 9))
	fileWith(t, dir, "A_ take 0003 [2024-05-01 134502].wav", nil)
	fileWith(t, dir, "A_ take 0004 [2024-05-01 134601].wav", wavOf(0, 9))
	fileWith(t, dir, "Voice 0001 [2024-05-01 134501].wav", wavOf(0, 9))
	assert.Empty(t, namedFile(c, []string{dir}))

	take := fileWith(t, dir, "A_ take 0002 [2024-05-01 134501].wav", wavOf(0, 9))
	assert.Equal(t, take, namedFile(c, []string{dir}))

	fileWith(t, dir, "A_ take 0005 [2024-05-01 134500].wav", wavOf(0, 9))
	assert.Empty(t, namedFile(c, []string{dir}))
}

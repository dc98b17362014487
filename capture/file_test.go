package capture

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/capture/internal/wavtest"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

func TestAFileIsJudgedByWhatItHolds(t *testing.T) {
	t.Parallel()
	const twoMilliseconds = wavtest.Rate / 500
	for name, each := range map[string]struct {
		content []byte
		status  Status
		reason  Reason
	}{
		"2 ms short":       {wavtest.Of(0, wavtest.Rate-twoMilliseconds), Complete, ""},
		"a frame shorter":  {wavtest.Of(0, wavtest.Rate-twoMilliseconds-1), Partial, fileShort},
		"silent":           {wavtest.Of(wavtest.Rate, 0), Complete, digitalSilence},
		"two frames":       {wavtest.Of(2, 0), Partial, noAudioDevice},
		"only a header":    {wavtest.Of(0, 0), Partial, fileShort},
		"cut off":          {wavtest.Of(0, wavtest.Rate)[:wavtest.Rate], Partial, fileShort},
		"empty":            {nil, Unverified, take.FileUndecodable},
		"not audio at all": {[]byte("a text that is long enough to have been a header"), Unverified, take.FileUndecodable},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			c := Capture{Beats: 2, Tempo: 120, Stage: ended, Take: live.Take{ClipID: "clip", Path: wavtest.File(t, dir, "take.wav", each.content)}}
			var err error
			if c.Evidence, err = take.Retain(t.Context(), take.Cut{Take: c.Take, Seconds: c.Seconds(), Closed: true}, filepath.Join(dir, "copy.wav")); err != nil {
				require.ErrorAs(t, err, &c.Obstacle)
			}
			verdict := c.judge()
			assert.Equal(t, []any{each.status, each.reason}, []any{verdict.Status, verdict.Reason}, verdict.Message)
			assert.Equal(t, c.copied(), exists(filepath.Join(dir, "copy.wav")))
		})
	}
}

func TestAnUnnamedFileIsFoundOnlyIfNoOtherCouldBeIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	c := &Capture{Name: "A: take", StartedAt: time.Date(2024, 5, 1, 13, 45, 1, 5e8, time.Local)}
	wavtest.File(t, dir, "A_ take 0001 [2024-05-01 134301].wav", wavtest.Of(0, 9))
	wavtest.File(t, dir, "A_ take 0003 [2024-05-01 134502].wav", nil)
	wavtest.File(t, dir, "A_ take 0004 [2024-05-01 134601].wav", wavtest.Of(0, 9))
	wavtest.File(t, dir, "Voice 0001 [2024-05-01 134501].wav", wavtest.Of(0, 9))
	assert.Empty(t, namedFile(c, []string{dir}))

	take := wavtest.File(t, dir, "A_ take 0002 [2024-05-01 134501].wav", wavtest.Of(0, 9))
	assert.Equal(t, take, namedFile(c, []string{dir}))

	wavtest.File(t, dir, "A_ take 0005 [2024-05-01 134500].wav", wavtest.Of(0, 9))
	assert.Empty(t, namedFile(c, []string{dir}))
}

func TestOnlyAnExportOrAnUnchangedFileInASavedProjectIsAnotherCopy(t *testing.T) {
	t.Parallel()
	project, temporary := t.TempDir(), t.TempDir()
	set, path := filepath.Join(project, "Song.als"), wavtest.File(t, temporary, "take.wav", wavtest.Of(0, 9))
	sum, err := take.SumOf(path)
	require.NoError(t, err)
	c := Capture{Take: live.Take{Path: path}, Evidence: &take.Evidence{Source: sum}}
	assert.False(t, c.existsElsewhere(""), "Live offers to delete its temporary folder")
	assert.False(t, c.existsElsewhere(set))

	require.NoError(t, os.MkdirAll(recordedFolder(project), 0o700))
	wavtest.File(t, recordedFolder(project), "take.wav", wavtest.Of(0, 9))
	assert.True(t, c.existsElsewhere(set))
	wavtest.File(t, recordedFolder(project), "take.wav", wavtest.Of(1, 8))
	assert.False(t, c.existsElsewhere(set), "the file has been changed")

	exports := t.TempDir()
	c.Evidence.Copy, c.Exports = sum, []string{filepath.Join(exports, "gone.wav"), wavtest.File(t, exports, "out.wav", wavtest.Of(0, 9))}
	assert.True(t, c.existsElsewhere(""))
	wavtest.File(t, exports, "out.wav", wavtest.Of(1, 8))
	assert.False(t, c.existsElsewhere(""), "the export has been changed")
	require.NoError(t, os.Remove(c.Exports[1]))
	assert.False(t, c.existsElsewhere(""), "the export has been deleted")
}

func TestANameIsHeldOnlyInItsOwnSetAndNotByAFailure(t *testing.T) {
	t.Parallel()
	c := Capture{Name: "Take", Stage: launched, Set: handles.SetRef{Epoch: "then", Path: "/a.als"}, Track: handles.TrackRef{ID: "track", Tag: "tag"}}
	own := &live.Set{Epoch: "now", Song: live.Song{Path: "/a.als"}}
	assert.True(t, c.holdsName("Take", own))
	assert.False(t, c.holdsName("Other", own))
	assert.False(t, c.holdsName("Take", &live.Set{Epoch: "now", Song: live.Song{Path: "/b.als"}}))
	c.Set.Path = ""
	assert.False(t, c.holdsName("Take", &live.Set{Epoch: "now"}), "two unsaved Sets are two songs")
	c.Set.Epoch, c.Stage, c.Cause = "now", ended, notLaunched
	assert.False(t, c.holdsName("Take", own))
}

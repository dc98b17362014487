package timeline

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// BenchmarkEightHoursOfEditing stores an edit at every look at a Set of 64 tracks, on a clock of its own.
// Each edit is to a track of 16 clips, and the next track has its turn every five minutes. Run it with -benchtime 1x.
func BenchmarkEightHoursOfEditing(b *testing.B) {
	home, log := b.TempDir(), slog.New(slog.DiscardHandler)
	store, err := handles.Open(home, func(string, string) {})
	require.NoError(b, err)
	defer store.Close()
	lives := link.Open(link.Config{Home: home, Log: log, Chose: func(link.Choice) {}, Changed: func() {}})
	defer lives.Close()
	observer, err := handles.NewObserver(store, lives, log)
	require.NoError(b, err)
	t := New(Config{Store: store, Link: lives, Observer: observer, Log: log, Changed: func() {}})

	set := &live.Set{Epoch: "aaaaaaaaaaaa"}
	for i := range 64 {
		track := live.Track{ID: live.TrackID(fmt.Sprint("track", i)), Content: &live.Content{}}
		for slot := range 16 {
			key := live.Digest(fmt.Sprintf("%032d", 16*i+slot))
			track.Clips = append(track.Clips, live.Clip{ID: live.ClipID(key), Slot: &slot, NotesKey: key, NotesDigest: key, Digest: key})
		}
		set.Tracks = append(set.Tracks, track)
	}
	opening := &handles.Handle[Opening]{ID: openingID(set.Epoch), Open: true, Body: Opening{Ending: link.NotEnded}}
	began, largest := time.Now(), int64(0)
	const looksInAnHour = int(time.Hour / beat)
	for n := 1; n <= 8*looksInAnHour; n++ {
		set.At = began.Add(time.Duration(n) * beat)
		set.Tracks[n*12/looksInAnHour%64].Clips[0].NoteCount = n
		opening.Body.SeenAt = set.At
		require.NoError(b, t.store(b.Context(), observer.Batch(), opening, nil, set, storedMoment{Kind: Edited}))
		require.NoError(b, t.thinIfDue(set.At))
		if n%looksInAnHour == 0 {
			info, err := os.Stat(filepath.Join(home, "reprise.db"))
			require.NoError(b, err)
			largest = max(largest, info.Size())
			require.NoError(b, observer.Prune(b.Context(), set.At))
		}
	}
	kept, err := t.Moments()
	require.NoError(b, err)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(kept)), "moments")
	b.ReportMetric(float64(largest)/1e6, "largest-database-MB")
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-runtime-MB")
}

package scenario

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

func (r *rig) watch(state string) { call(r, api.SetWatch, api.SetWatchInput{State: state}) }

// BenchmarkWatching charges the timeline with all that the script spends beyond what it does with watching off.
func BenchmarkWatching(b *testing.B) {
	r := largeSet(b, benchTracks)
	r.watch("off")
	var whole, idle, watching reads
	whole.add(r, "Reprise", r.readWhole)
	pause := func() float64 { return timed(func() { time.Sleep(30 * time.Second) }) }
	idle.add(r, "Reprise", pause)
	r.watch("on")
	r.watchedWhole()
	time.Sleep(5 * time.Second)
	watching.add(r, "Reprise", pause)
	percent := func(s reads) float64 { return 100 * s.cpu[0] / s.ms[0] }
	report(b, map[string]float64{
		"watching-%core": percent(watching) - percent(idle), "script-%core": percent(watching),
		"callback-ms": watching.longest[0], "callback/read": watching.longest[0] / whole.longest[0], "daemon-MB": r.megabytes("VmRSS"),
	})
}

// BenchmarkFromEditToDisk reports the longest wait until a moment has the edit, by the time on that moment. Its commit follows at once.
func BenchmarkFromEditToDisk(b *testing.B) {
	r := largeSet(b, benchTracks)
	r.watchedWhole()
	r.live.ByHand("song.view.selected_track = song.tracks[0]")
	edit := func(tracks ...int) float64 {
		began := time.Now()
		for _, track := range tracks {
			r.live.ByHand(fmt.Sprintf("song.tracks[%d].clip_slots[0].clip.name = '%d'", track, began.UnixNano()))
		}
		var last time.Time
		for seen := 0; seen < len(tracks); time.Sleep(2 * time.Second) {
			require.Less(b, time.Since(began), 2*time.Minute)
			seen = 0
			for _, entry := range call(r, api.GetTimeline, api.GetTimelineInput{Page: api.Page{Limit: 50}}).Entries {
				if entry.At.After(began) {
					if seen += len(entry.Changes); entry.At.After(last) {
						last = entry.At
					}
				}
			}
		}
		return last.Sub(began).Seconds()
	}
	var selected []float64
	for range 7 {
		selected = append(selected, edit(0))
	}
	var others []int
	for track := 1; track < benchTracks; track++ {
		others = append(others, track)
	}
	report(b, map[string]float64{"selected-s": slices.Max(selected), "elsewhere-s": edit(others...)})
}

func BenchmarkSwitchWhileWatching(b *testing.B) {
	r := largeSet(b, benchTracks)
	id := do(r, api.AdoptInstrumentComparison, api.AdoptComparisonInput{Original: r.part("Track 4"), Alternative: new(r.part("Track 5"))}).Comparison.ComparisonID
	session, err := r.client.Dial(b.Context(), client.SessionOptions{Name: "benchmark"})
	require.NoError(b, err)
	defer session.Close()
	const presses = 100
	chance, times := rand.New(rand.NewPCG(1, 1)), map[string][]float64{}
	for _, state := range []string{"on", "off", "off", "on", "on", "off"} {
		r.watch(state)
		for n, phase := range chance.Perm(presses) {
			time.Sleep(6*tick + tick*time.Duration(phase)/presses)
			times[state] = append(times[state], timed(func() {
				_, err := client.Call(b.Context(), session, api.Press, api.PressInput{ComparisonID: id, Choice: string(rune('A' + n%2))})
				require.NoError(b, err)
			}))
		}
	}
	report(b, map[string]float64{"off-ms": median(times["off"]), "on-ms": median(times["on"]), "on/off": median(times["on"]) / median(times["off"])})
}

package scenario

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// theBrowser is Live's browser, for the producer's hand.
const theBrowser = "Live.Application.get_application().browser"

// search waits until the index is complete, which a loaded machine can delay.
func (r *rig) search(query string) (found api.SearchBrowserOutput) {
	r.t.Helper()
	r.until("a complete index", func() bool {
		found = call(r, api.SearchBrowser, api.SearchBrowserInput{Query: query})
		return !found.Incomplete
	})
	return found
}

func soundNames(found api.SearchBrowserOutput) (names []string) {
	for _, item := range found.Items {
		names = append(names, item.Name)
	}
	return names
}

func TestSearchListsEachLoadableSoundOnceAndChangesNothing(t *testing.T) {
	r := start(t, "fragile-browser", "translated")
	found := r.search("BASS")
	assert.Equal(t, []string{
		"Acid Bass.adv", "Deep Sub Bass.adv", "Finger Bass.adg", "Growl Bass.adv", "Rubber Bass.adv", "Warm Bass.adv", "Wire Bass.adv",
		"My Bass.adv", "Monolith Bass",
	}, soundNames(found))
	assert.Equal(t, []string{"Sounds", "Bass", "Acid Bass.adv"}, found.Items[0].BrowserPath)
	assert.Equal(t, []string{"Café Crème.adv"}, soundNames(r.search("cafe creme")))
	assert.Empty(t, r.search("crunch").Items, "an effect")
	assert.Empty(t, r.search("empty").Items, "a folder")
	refused(r, api.CodeInvalidArgument, api.SearchBrowser, api.SearchBrowserInput{Query: " - "})

	r.live.ByHand("ui.save_preset(" + theBrowser + ", 'Fresh.adv')")
	assert.Equal(t, []string{"Fresh.adv"}, soundNames(r.search("fresh")))
	assert.Empty(t, r.touches())
}

func TestSearchSaysThatHotSwapHidesSoundsAndLeavesItOn(t *testing.T) {
	r := start(t)
	r.live.ByHand(theBrowser + ".hotswap_target = track('Bass').devices[1]")
	found := call(r, api.SearchBrowser, api.SearchBrowserInput{Query: "bass"})
	assert.True(t, found.Incomplete)
	assert.Contains(t, found.Notice, "hot-swapping")
	assert.Empty(t, r.touches())

	r.live.ByHand(theBrowser + ".hotswap_target = None")
	assert.Len(t, r.search("bass").Items, 9)
}

func TestSearchMissesAndRepeatsNothingOnALossyLink(t *testing.T) {
	r := start(t, "fragile-browser")
	r.live.ByHand("for n in range(9000): ui.save_preset(" + theBrowser + ", 'Zither %d.adv' % n)")
	r.live.ByHand("net.requests.drop = net.replies.drop = 0.2; net.requests.repeat = net.requests.reorder = 0.3")
	assert.Equal(t, 9000, r.search("zither").TotalMatches)
}

func TestAHugeBrowserIsSearchedWhileItIsIndexed(t *testing.T) {
	r := start(t, "huge-browser", "fragile-browser")
	found := call(r, api.SearchBrowser, api.SearchBrowserInput{Query: "acid bass"})
	require.True(t, found.Incomplete)
	assert.Contains(t, found.Notice, "still being indexed")
	r.until("the small roots", func() bool {
		return len(call(r, api.SearchBrowser, api.SearchBrowserInput{Query: "acid bass"}).Items) == 1
	})
	assert.Len(t, r.track("Bass").Clips, 2, "other reads take their turn")
}

// BenchmarkPressWhileIndexing sets the presses made while 200,000 items are indexed beside those made before.
func BenchmarkPressWhileIndexing(b *testing.B) {
	for b.Loop() {
		r := newRig(b, "huge-browser")
		r.startLive("")
		r.startDaemon()
		r.connected()
		id := r.bassRound(acidBass)
		presses := func(more func(done int) bool) (took []time.Duration) {
			for more(len(took)) {
				began := time.Now()
				call(r, api.Press, api.PressInput{ComparisonID: id, Choice: []string{"A", "B"}[len(took)%2]})
				took = append(took, time.Since(began))
			}
			slices.Sort(took)
			return took
		}
		idle := presses(func(done int) bool { return done < 200 })

		r.live.ByHand("ui.reset_timing()")
		var over atomic.Bool
		var found api.SearchBrowserOutput
		go func() {
			defer over.Store(true)
			for asked := false; !asked || found.Incomplete; asked = true {
				time.Sleep(500 * time.Millisecond)
				found, _ = try(r, api.SearchBrowser, api.SearchBrowserInput{Query: "199999"})
			}
		}()
		busy := presses(func(int) bool { return !over.Load() })
		require.Len(b, found.Items, 1)
		for name, share := range map[string]float64{"median": 0.5, "p99": 0.99} {
			b.ReportMetric(float64(busy[int(share*float64(len(busy)))])/float64(idle[int(share*float64(len(idle)))]), name+"/idle")
		}
		b.ReportMetric(1000*r.live.See("ui.timing()['longest_cpu_seconds']").(float64), "longest-callback-cpu-ms")
		do(r, api.AddComparisonCandidates, api.AddCandidatesInput{ComparisonID: id, Candidates: []api.Candidate{{BrowserPath: found.Items[0].BrowserPath}}})
	}
}

package scenario

import (
	"slices"
	"testing"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

// BenchmarkMatchSixSides times both methods in loops, and then measures by soloing how far apart one pass has left the sides in the mix.
func BenchmarkMatchSixSides(b *testing.B) {
	const loopMS = 4000 // eight beats at 120 BPM
	r := newRig(b)
	r.live = simtest.Start(b, simtest.Options{Home: r.home, Temp: r.dir})
	r.startDaemon()
	r.connected()
	id := r.bassRound(r.bassSounds("Warm Bass", "Acid Bass", "Growl Bass", "Wire Bass", "Rubber Bass")...)
	r.live.ByHand("track('Acid Bass').mixer_device.panning.value = -0.8\ntrack('Wire Bass').mixer_device.volume.value = 0.75")
	l := levelled{r, id, api.MatchLevelsInput{ComparisonID: id}}.loop()
	var onePass, soloed *api.Comparison
	together := timed(func() { onePass = l.matched() })
	l.match.Method = "solo"
	solo := timed(func() { soloed = l.matched() })
	var heard []float64
	for i, take := range soloed.Takes {
		heard = append(heard, *take.IntegratedLUFS+float64(*onePass.Takes[i].TrimDb))
	}
	report(b, map[string]float64{"loops-together": together / loopMS, "loops-solo": solo / loopMS, "LU-apart": slices.Max(heard) - slices.Min(heard)})
}

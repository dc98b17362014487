package comparison

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

func TestOnlyACallerIsToldIdsOperationsAndArguments(t *testing.T) {
	check := func(text say.Text, forCallers ...string) {
		t.Helper()
		for _, each := range forCallers {
			assert.Contains(t, text.Full, each)
		}
		assert.NotRegexp(t, "[_`]|replaces", text.Plain)
	}
	h, set := lawTrio(t, "/song")
	h.ID = "comparison_0123456789ab"
	const adopt = "adopt_instrument_comparison with replaces"

	doubled := lawSet(laterEpoch, "/song", "set", "Bass=a", "Warm=b", "Cold=c", "Twin=b")
	ambiguous := Bind(h, doubled)
	check(ambiguous.ineligible().Text(), h.ID, "ambiguous", adopt)
	check(fault.From(lawSurvey(doubled, ambiguous).contested(&doubled.Tracks[3])).Text(), h.ID, adopt)
	check(Bind(h, lawSet(laterEpoch, "/else", "")).ineligible().Text(), h.ID, "other_set")

	bare := lawSet(laterEpoch, "/song", "", "Bass", "Warm", "Cold")
	detached := Bind(h, bare)
	check(detached.ineligible().Text(), h.ID, "detached", adopt)
	warnings := lawSurvey(bare, detached).lookalikes(&bare.Tracks[0])
	require.Len(t, warnings, 1)
	check(warnings[0], h.ID, adopt)

	side := Bind(h, set).Side("B")
	side.State = NotStarted
	check(side.Obstacle(), "not_started")
	side.Reason = "it was cancelled"
	check(side.Obstacle(), "not_started")
}

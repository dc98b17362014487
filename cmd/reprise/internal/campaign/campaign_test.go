package main

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/sim"
)

// TestMain lets the test binary be the campaign's clients.
func TestMain(m *testing.M) {
	if os.Getenv(briefVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestAShortCampaignBreaksNoPromise(t *testing.T) {
	evidence, err := os.MkdirTemp("", "reprise-campaign")
	require.NoError(t, err)
	defer os.Remove(evidence) // it stays if a round has left anything in it
	var progress strings.Builder
	short := campaign{seed: 1, rounds: 2, workers: 2, paces: []pace{{repeats: 1, gap: time.Second}}, evidence: evidence, progress: &progress}

	total, err := short.run(t.Context())
	total.write(&progress)
	t.Log(progress.String())
	require.NoError(t, err)
	assert.Empty(t, total.findings)
	assert.Positive(t, total.work[writesRun])
	// Whether a crash point is reached depends on the machine's speed. These strike however slow it is.
	assert.Equal(t, 2, total.faults[reload])
	assert.Equal(t, 2, total.faults[stall])
	assert.Equal(t, 4, total.faults[liveKill]+total.faults[liveCrash]+total.faults[liveCleanup])
}

func TestACampaignGoesOnUntilEveryKindOfKillHasItsQuota(t *testing.T) {
	total := tally{faults: map[string]int{"packet: write, drop": 100}}
	for _, kind := range kills {
		assert.False(t, total.meets(100, 2), kind)
		total.faults[kind] = 2
	}
	assert.True(t, total.meets(100, 2))
	assert.False(t, total.meets(1000, 2))
}

func TestEveryQuirkHasARoundAloneAndThenOneWithOthers(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	assert.Empty(t, quirksOf(0, chance))
	for at, quirk := range sim.Quirks() {
		assert.Equal(t, quirks{quirk}, quirksOf(1+at, chance))
		mixed := quirksOf(rotation()+1+at, chance)
		assert.Equal(t, quirk, mixed[0])
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(mixed.names()))), 1+companions)
		assert.True(t, mixed[1:].workable())
	}
}

func TestQuirksAreChosenByName(t *testing.T) {
	var chosen quirks
	require.NoError(t, chosen.Set("late-load,arm-follows-selection"))
	assert.Equal(t, []string{"late-load", "arm-follows-selection"}, chosen.names())
	assert.Equal(t, "late-load,arm-follows-selection", chosen.String())
	assert.ErrorContains(t, chosen.Set("late-lode"), `no quirk "late-lode"`)
}

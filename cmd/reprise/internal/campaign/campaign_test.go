package main

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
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

func twoRounds(p pace) *series {
	return &series{flag: "round", workers: 2, paces: []pace{p}, rotation: rotationOf(1, 1), wanted: func(next int, _ *tally) bool { return next < 2 }}
}

func TestAShortCampaignBreaksNoPromise(t *testing.T) {
	evidence, err := os.MkdirTemp("", "reprise-campaign")
	require.NoError(t, err)
	defer os.Remove(evidence) // it stays if a round has left anything in it
	var progress strings.Builder
	short := campaign{seed: 1, series: []*series{twoRounds(pace{repeats: 1, gap: time.Second})}, evidence: evidence, progress: &progress}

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

func TestAnInterruptedCampaignBlamesNoRoundAndLeavesNothing(t *testing.T) {
	evidence := t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	var progress strings.Builder
	long := campaign{seed: 1, series: []*series{twoRounds(pace{repeats: 1000, gap: time.Second})}, evidence: evidence, progress: &progress}
	go func() {
		defer interrupt()
		until(ctx, 10*patience, func() bool {
			transcripts, _ := filepath.Glob(judge.TranscriptPath(filepath.Join(evidence, "*"), "a1"))
			return len(transcripts) == 2
		})
	}()

	total, err := long.run(ctx)
	require.EqualError(t, err, context.Canceled.Error())
	assert.Equal(t, 2, total.cutShort)
	assert.Zero(t, total.all())
	assert.Empty(t, total.findings)
	assert.Empty(t, progress.String())
	left, err := os.ReadDir(evidence)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestEveryQuirkHasATurnAndThenOneWithOthers(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	for _, together := range []int{1, 3} {
		turns := rotationOf(together, 1)
		var seen quirks
		for round := range turns {
			own, mixed := turns.of(round, chance), turns.of(len(turns)+round, chance)
			assert.LessOrEqual(t, len(own), together)
			assert.True(t, own.workable() || len(own) == 1, "%v hides its company", own.names())
			assert.Subset(t, mixed, own)
			assert.Len(t, slices.Compact(slices.Sorted(slices.Values(mixed.names()))), len(own)+companions)
			assert.True(t, mixed[len(own):].workable())
			seen = append(seen, own...)
		}
		assert.Empty(t, turns[0])
		assert.ElementsMatch(t, sim.Quirks(), seen)
	}
}

func TestCrashRoundsGoOnUntilEnoughCrashesAreJudged(t *testing.T) {
	losses := quotas{crashes: 500, together: 1, round: -1, crashRound: -1}.series(1)[1]
	assert.True(t, losses.wanted(1000, &tally{work: map[string]int{crashes: 499}}))
	assert.False(t, losses.wanted(0, &tally{work: map[string]int{crashes: 500}}))
}

func TestANamedRoundIsTheOnlyOne(t *testing.T) {
	all := quotas{faults: 10_000, crashes: 500, together: 1, round: 7, crashRound: -1}.series(1)
	assert.True(t, all[0].wanted(all[0].next, &tally{}))
	assert.Equal(t, 7, all[0].next)
	assert.False(t, all[0].wanted(8, &tally{}))
	assert.False(t, all[1].wanted(all[1].next, &tally{}))
}

func TestQuirksAreChosenByName(t *testing.T) {
	var chosen quirks
	require.NoError(t, chosen.Set("late-load,arm-follows-selection"))
	assert.Equal(t, []string{"late-load", "arm-follows-selection"}, chosen.names())
	assert.Equal(t, "late-load,arm-follows-selection", chosen.String())
	assert.ErrorContains(t, chosen.Set("late-lode"), `no quirk "late-lode"`)
}

package scenario

import (
	"bytes"
	endian "encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func (r *rig) pressSide(id, choice string) api.ComparisonReply {
	r.t.Helper()
	return call(r, api.Press, api.PressInput{ComparisonID: id, Choice: choice})
}

func TestSelectSetsOnlyTheComparisonsMutes(t *testing.T) {
	r := start(t)
	prepared := do(r, api.PrepareInstrumentComparison, r.copyOfBass())
	id, before := prepared.Comparison.ComparisonID, len(r.touches())
	assert.True(t, call(r, api.SelectInstrumentComparison, choosing(id, "original")).AlreadyPresent)
	assert.Equal(t, "choice", refused(r, api.CodeInvalidArgument, api.SelectInstrumentComparison, choosing(id, "C")).Field)

	r.live.ByHand("track('Drums').solo = True")
	first, second := plan(r, api.SelectInstrumentComparison, choosing(id, "b")), plan(r, api.SelectInstrumentComparison, choosing(id, "b"))
	assert.Contains(t, fmt.Sprint(first.Warnings), `solo is on for "Drums"`)
	out := first.applied()
	assert.Equal(t, []string{"Other"}, r.unmuted())
	assert.Equal(t, new("B"), out.Comparison.Selected)
	assert.Contains(t, fmt.Sprint(out.Comparison.ReadinessErrors), "solo")
	again, err := second.confirm()
	require.Nil(t, err)
	assert.True(t, again.AlreadyPresent)
	assert.Equal(t, api.Matched, r.settled(prepared.Operation.OperationID).Readback, "choosing the copy does not undo its making")

	stale := plan(r, api.SelectInstrumentComparison, choosing(id, "restore"))
	r.live.ByHand("track('Other').mute = True")
	stale.refused(api.CodeGuardFailed)
	assert.Empty(t, r.unmuted())
	do(r, api.SelectInstrumentComparison, choosing(id, "restore"))
	assert.Equal(t, []string{"Bass"}, r.unmuted())

	end := api.SelectComparisonInput{ComparisonID: id, Choice: "B", Finish: true}
	finished := do(r, api.SelectInstrumentComparison, end).Comparison
	assert.Equal(t, []any{"finished", "B", "B", []string{"A"}}, []any{finished.Status, *finished.Winner, *finished.Selected, finished.RunnersUp})
	assert.True(t, call(r, api.SelectInstrumentComparison, end).AlreadyPresent)
	refused(r, api.CodeNotEligible, api.SelectInstrumentComparison, choosing(id, "A"))
	refused(r, api.CodeNotEligible, api.Press, api.PressInput{ComparisonID: id, Choice: "A"})
	for _, line := range r.touches()[before:] {
		assert.Regexp(t, "mute|undo_step", line)
	}
	assert.Equal(t, []string{"Drums", "Bass", "Other", "Chords"}, r.trackNames())
	plan(r, api.PrepareInstrumentComparison, r.copyOfBass())
}

func TestASwitchReportsASoloThatCameAfterItsPlan(t *testing.T) {
	r := start(t)
	id := r.pair().ComparisonID
	p := plan(r, api.SelectInstrumentComparison, choosing(id, "B"))
	r.live.ByHand("track('Drums').solo = True")
	assert.Contains(t, fmt.Sprint(p.applied().Comparison.ReadinessErrors), `solo is on for "Drums"`)
	r.live.ByHand("track('Drums').solo, track('Chords').solo = False, True")
	assert.Contains(t, fmt.Sprint(r.pressSide(id, "A").Comparison.ReadinessErrors), `solo is on for "Chords"`)
	r.live.ByHand("track('Chords').solo = False")
	assert.Empty(t, r.pressSide(id, "B").Comparison.ReadinessErrors)
}

func TestAnOlderPlanNeverOverridesAPress(t *testing.T) {
	r := start(t)
	id := r.pair().ComparisonID
	for _, presses := range [][]string{{"B", "A"}, {"A"}} {
		p := plan(r, api.SelectInstrumentComparison, choosing(id, "B"))
		for _, letter := range presses {
			assert.Equal(t, &letter, r.pressSide(id, letter).Comparison.Selected)
		}
		assert.Equal(t, api.NotExecuted, p.refused(api.CodeGuardFailed).Outcome)
		assert.Equal(t, []string{"Bass"}, r.unmuted())
	}
	do(r, api.SelectInstrumentComparison, choosing(id, "B"))
	assert.Equal(t, []string{"Other"}, r.unmuted())
}

func TestAPressFindsItsTracksWhenTheirIdsAreStale(t *testing.T) {
	r := start(t, "moved-track-is-new")
	id := r.pair().ComparisonID
	r.live.ByHand("ui.move_track('Other', 0)")
	assert.Equal(t, api.Applied, r.pressSide(id, "B").Operation.Outcome)
	assert.Equal(t, []string{"Other"}, r.unmuted())

	r.live.ByHand("song.begin_undo_step(); song.delete_track(index('Other')); song.end_undo_step()")
	refused(r, api.CodeNotEligible, api.Press, api.PressInput{ComparisonID: id, Choice: "B"})
	r.live.ByHand("song.undo()")
	assert.Equal(t, []string{"Other"}, r.unmuted())
	r.pressSide(id, "A")
	assert.Equal(t, []string{"Bass"}, r.unmuted(), "a side that came back unseen is muted too")
}

// commitsSoFar counts the transactions in the database's write-ahead log, which a test this short never fills.
func (r *rig) commitsSoFar() (commits int) {
	const header, frameHeader = 32, 24
	log, err := os.ReadFile(filepath.Join(r.home, "reprise.db-wal"))
	require.NoError(r.t, err)
	frame := frameHeader + int(endian.BigEndian.Uint32(log[8:]))
	for at := header; at+frame <= len(log) && bytes.Equal(log[at+8:at+16], log[16:24]); at += frame {
		if endian.BigEndian.Uint32(log[at+4:]) != 0 {
			commits++
		}
	}
	return commits
}

func TestASwitchCostsOneRoundTripAndTwoCommits(t *testing.T) {
	r := start(t)
	r.watch("off") // the timeline's commits would be counted too
	id := r.pair().ComparisonID
	// The Set's opening is put on record meanwhile, in two commits at most, so the fewest of three tries is the switch's own.
	costs := func(what string, prepare func() (act func())) {
		t.Helper()
		var commits []int
		for len(commits) < 3 && !slices.Contains(commits, 2) {
			act := prepare()
			r.live.ByHand("net.requests.seen.clear()")
			before := r.commitsSoFar()
			act()
			commits = append(commits, r.commitsSoFar()-before)
			// The link pings by itself, and asks after a write that a loaded machine is slow to answer.
			assert.Equal(t, []any{"write"}, r.live.See(`[kind for p in net.requests.seen for kind in ('write', 'outline', 'track', 'facts')`+
				` if p.data.startswith(b'/reprise/ask') and b'\0' + kind.encode() + b'\0' in p.data]`), what)
			assert.Equal(t, []string{"Other"}, r.unmuted(), what)
			r.pressSide(id, "A")
		}
		assert.Equal(t, 2, slices.Min(commits), what)
	}
	press := func() { assert.Equal(t, new("B"), r.pressSide(id, "B").Comparison.Selected) }
	costs("select", func() func() {
		p := plan(r, api.SelectInstrumentComparison, choosing(id, "B"))
		return func() { assert.Equal(t, api.Matched, p.applied().Operation.Readback) }
	})
	costs("a press", func() func() { return press })
	costs("a new daemon's first press", func() func() {
		r.restartDaemon()
		r.connected()
		return press
	})
}

func TestFinishingSurvivesACrashAfterTheWriteWasSent(t *testing.T) {
	r := start(t)
	id := r.pair().ComparisonID
	r.crashAt("after-send", api.SelectInstrumentComparison.Name, "1")
	r.connected()
	p := plan(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B", Finish: true})
	p.walkAway()
	r.crashed()
	r.live.Until("track('Bass').mute")
	r.startDaemon()
	assert.Equal(t, api.Applied, r.settled(p.id).Outcome)
	finished := r.compared(id)
	assert.Equal(t, "finished", finished.Status)
	assert.Equal(t, new("B"), finished.Winner)
}

func TestOnlyAConfirmedOperationMovesAHandlesBaseline(t *testing.T) {
	r := start(t)
	id := r.pair().ComparisonID
	changes := func() []api.Change { return call(r, api.GetChanges, api.GetChangesInput{Since: id}).Changes }
	byProducer := func() (found []string) {
		for _, change := range changes() {
			if change.OperationID == "" {
				found = append(found, change.Kind+" "+change.TrackName)
			}
		}
		return found
	}
	assert.Empty(t, changes(), "the copy is part of the baseline")
	r.live.ByHand("track('Other')" + extraNote)
	r.compared(id)
	r.pressSide(id, "B")
	assert.Equal(t, []string{"edited Other"}, byProducer())
	do(r, api.SelectInstrumentComparison, choosing(id, "A"))
	assert.Empty(t, changes())
}

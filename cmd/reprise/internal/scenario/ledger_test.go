package scenario

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestAReturnThatAMatchUnsoloedGetsItsSoloBackAfterACrash(t *testing.T) {
	l := startLevels(t, nil, 6).loop()
	l.live.ByHand("song.return_tracks[0].solo = True")
	l.match.Beats, l.match.Method = slowTake, "solo"
	l.failed(func() {
		l.live.Until("track('Bass').solo and not song.return_tracks[0].solo")
		l.live.Command("save " + l.path("song.set"))
		l.crashLiveInto(l.path("song.set"))
	})
	left := l.resume().Leftovers
	require.Len(t, left, 1)
	do(l.rig, api.ClearLeftovers, api.ClearLeftoversInput{OperationID: left[0].OperationID})
	assert.Equal(t, []any{true, false}, l.live.See("[song.return_tracks[0].solo, track('Bass').solo]"))
	resumed := l.resume()
	assert.Empty(t, resumed.Leftovers)
	assert.Empty(t, resumed.Operations, "the match has nothing left to do")
}

func TestTheJournalIsFilteredByTrackAndTimeAndCanBeWaitedOn(t *testing.T) {
	r := start(t)
	mute := func(name string) string {
		return do(r, api.SetTrack, api.SetTrackInput{TrackID: r.track(name).TrackID, Mute: new(true)}).Operation.OperationID
	}
	listed := func(in api.GetOperationInput) (ids []string) {
		for _, operation := range call(r, api.GetOperation, in).Operations {
			ids = append(ids, operation.OperationID)
		}
		return ids
	}
	drums, since, chords := mute("Drums"), r.checkpoint(), mute("Chords")
	assert.Equal(t, []string{drums}, listed(api.GetOperationInput{TrackID: r.track("Drums").TrackID}))
	for since, want := range map[string][]string{since: {chords}, drums: {chords}, "2h": {chords, drums}, "2999-01-01T00:00:00Z": nil} {
		assert.Equal(t, want, listed(api.GetOperationInput{Since: since}), since)
	}
	assert.Equal(t, "since", refused(r, api.CodeInvalidArgument, api.GetOperation, api.GetOperationInput{Since: "yesterday"}).Field)

	planned := plan(r, api.PrepareInstrumentComparison, r.auditionBasses(2))
	planned.walkAway()
	r.until("the operation", func() bool { return len(listed(api.GetOperationInput{Since: chords})) > 0 })
	assert.Equal(t, api.Applied, call(r, api.GetOperation, api.GetOperationInput{OperationID: planned.id, WaitSeconds: 120}).Operation.Outcome)
}

// BenchmarkResumeAfterManyPresses sets resume_session after 5,000 presses against the same after 50, turn about in two homes.
func BenchmarkResumeAfterManyPresses(b *testing.B) {
	pressed := func(presses int) *rig {
		r := newRig(b)
		r.startLive("")
		r.startDaemon()
		r.connected()
		id, prepared := r.compareBass()
		criteria := []api.Claim{{Text: "There are two sides", Evidence: []string{prepared}}}
		call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: api.Task{Objective: "Choose", NextAction: "Listen", AcceptanceCriteria: criteria}})
		for i := range presses {
			call(r, api.Press, api.PressInput{ComparisonID: id, Choice: string(rune('B' - i%2))})
		}
		require.Equal(b, presses, r.resume().SinceCheckpoint[0].Count)
		return r
	}
	many, few := pressed(5000), pressed(50)
	spent := map[*rig]time.Duration{}
	for b.Loop() {
		for _, r := range []*rig{few, many} {
			began := time.Now()
			r.resume()
			spent[r] += time.Since(began)
		}
	}
	b.ReportMetric(float64(spent[many])/float64(spent[few]), "5000/50")
}

func TestOwnWorkStaysOursThroughASaveAndAReopening(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.tempo = 600")
	r.live.Command("save " + r.path("song.als"))
	r.checkpoint()
	id := do(r, api.PrepareInstrumentComparison, r.auditionBasses(2)).Comparison.ComparisonID
	matched := do(r, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: id, Beats: 8}).Operation.OperationID
	r.selectSide(id, "B")
	muted := do(r, api.SetTrack, api.SetTrackInput{TrackID: r.track("Drums").TrackID, Mute: new(true)}).Operation.OperationID
	for _, command := range []string{"save ", "open "} {
		r.live.Command(command + r.path("song.als"))
		r.connected()
		resumed := r.resume()
		assert.Equal(t, "continue", resumed.Verdict, "%s: %s %q", command, resumed.Summary, told(resumed.OutsideEdits))
	}
	r.live.ByHand("track('Drums').mute = False")
	outside := r.resume().OutsideEdits
	require.Equal(t, []string{"edited Drums mute"}, told(outside))
	assert.Equal(t, muted, outside[0].Undoes)

	r.live.ByHand(addNoteTo("Bass"))
	task := api.Task{Objective: "Choose a bass", NextAction: "None", AcceptanceCriteria: []api.Claim{{Text: "Levels match", Evidence: []string{matched}}}}
	assert.Equal(t, "levels_stale", call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: task}).Criteria[0].Evidence[0].Code)
}

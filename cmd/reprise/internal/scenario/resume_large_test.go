package scenario

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// auditionBasses plans a comparison of Bass with that many of the browser's basses.
func (r *rig) auditionBasses(count int) api.PrepareComparisonInput {
	r.t.Helper()
	in := api.PrepareComparisonInput{Part: r.part("Bass"), Name: "Basses"}
	for _, item := range r.search("bass").Items {
		if item.BrowserPath[len(item.BrowserPath)-2] == "Bass" && len(in.Candidates) < count {
			in.Candidates = append(in.Candidates, api.Candidate{BrowserPath: item.BrowserPath})
		}
	}
	require.Len(r.t, in.Candidates, count)
	return in
}

func TestResumeOfSixtyTracksAndFiveCandidatesIsUnderEightKilobytes(t *testing.T) {
	r := start(t)
	r.live.ByHand("ui.add_tracks(57, notes=16, parameters=32)")
	task := api.Task{
		Objective: "Choose a bass", NextAction: strings.Repeat("Play the next candidate. ", 8),
		Decisions: slices.Repeat([]string{strings.Repeat("Keep the low end mono. ", 4)}, 5), AcceptanceCriteria: []api.Claim{{Text: "One bass is left"}},
	}
	call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: task})
	id := do(r, api.PrepareInstrumentComparison, r.auditionBasses(5)).Comparison.ComparisonID
	for i := range 30 {
		call(r, api.Press, api.PressInput{ComparisonID: id, Choice: string(rune('B' + i%5))})
	}
	assert.Equal(t, "continue", r.resume().Verdict)
	r.live.ByHand(`
song.create_midi_track(0)
for each in song.tracks[1:]:
    each.name += ' (edited by the producer)'
    each.mixer_device.volume.value = 0.5
    each.clip_slots[0].clip.add_new_notes((Live.Clip.MidiNoteSpecification(99, 0.5, 0.25),))`)
	reply, err := r.client.CallRaw(t.Context(), api.ResumeSession.Name, nil)
	require.NoError(t, err)
	assert.Less(t, len(reply), 8000)
	resumed := r.resume()
	assert.Equal(t, "reconcile", resumed.Verdict)
	assert.Equal(t, task, resumed.Checkpoint.Task)
	assert.Len(t, resumed.Comparisons[0].Sides, 6)
	assert.Equal(t, 1+3*65, len(resumed.OutsideEdits)+resumed.Omitted["outsideEdits"])
	assert.Equal(t, 30, resumed.SinceCheckpoint[0].Count)
	assert.Equal(t, 2, len(resumed.SinceCheckpoint)+resumed.Omitted["sinceCheckpoint"])
}

func TestLoadsSyncsAndDiscardsAreOursUntilTheProducerEditsThem(t *testing.T) {
	for _, quirks := range [][]string{nil, {"late-load"}} {
		t.Run(strings.Join(quirks, ""), func(t *testing.T) {
			r := start(t, quirks...)
			r.checkpoint()
			three := r.auditionBasses(3)
			in := three
			in.Candidates = in.Candidates[:2]
			id := do(r, api.PrepareInstrumentComparison, in).Comparison.ComparisonID
			assert.Empty(t, r.resume().OutsideEdits)

			r.live.ByHand(addNoteTo("Bass"))
			since := r.checkpoint()
			synced := do(r, api.SyncComparisonNotes, api.SyncNotesInput{ComparisonID: id}).Operation.OperationID
			loaded := do(r, api.LoadBrowserItem, api.LoadBrowserItemInput{ComparisonID: id, Letter: "B", Candidate: three.Candidates[2]})
			discarded := do(r, api.DiscardCandidates, api.DiscardCandidatesInput{ComparisonID: id, Letters: []string{"C"}}).Operation.OperationID
			var by []string
			for _, change := range r.changesSince(since).Changes {
				by = append(by, change.OperationID)
			}
			slices.Sort(by)
			assert.ElementsMatch(t, []string{synced, loaded.Operation.OperationID, discarded}, slices.Compact(by))
			assert.Equal(t, "continue", r.resume().Verdict)

			r.live.ByHand("knob = song.tracks[index('Bass') + 1].devices[0].parameters[2]; knob.value = knob.min + (knob.max - knob.min) * 0.123")
			outside := r.resume().OutsideEdits
			require.Len(t, outside, 1, told(outside))
			assert.Equal(t, loaded.Comparison.Alternatives[0].TrackID, outside[0].TrackID)
		})
	}
}

func TestASyncThatIsTakenBackIsToldOnceAsUndone(t *testing.T) {
	r := start(t)
	id, _ := r.compareBass()
	r.live.ByHand(addNoteTo("Bass"))
	since := r.checkpoint()
	synced := do(r, api.SyncComparisonNotes, api.SyncNotesInput{ComparisonID: id}).Operation.OperationID
	r.live.ByHand("song.undo()")
	changes := r.changesSince(since).Changes
	require.Len(t, changes, 1, told(changes))
	assert.Equal(t, []string{"notes", synced}, []string{changes[0].Code, changes[0].Undoes})
}

func TestPartialRoundListsItsStepsLeftUntilALaterOneCompletesIt(t *testing.T) {
	r := start(t)
	r.checkpoint()
	in := r.auditionBasses(2)
	r.crashAt("after-settling", api.PrepareInstrumentComparison.Name, "2")
	r.connected()
	planned := plan(r, api.PrepareInstrumentComparison, in)
	planned.walkAway()
	r.crashed()
	r.startDaemon()
	require.Equal(t, api.Partial, r.settled(planned.id).Outcome)
	resumed := r.resume()
	assert.Equal(t, "reconcile", resumed.Verdict)
	require.Len(t, resumed.Operations, 1)
	assert.NotEmpty(t, resumed.Operations[0].StepsLeft)
	assert.Empty(t, resumed.OutsideEdits)

	do(r, api.PrepareInstrumentComparison, in)
	resumed = r.resume()
	assert.Empty(t, resumed.Operations)
	assert.Equal(t, "continue", resumed.Verdict, resumed.Summary)
}

// BenchmarkResumeBesideOneWholeRead sets resume_session against get_changes, which reads the Set whole once and compares it.
func BenchmarkResumeBesideOneWholeRead(b *testing.B) {
	r := newRig(b)
	r.startLive("")
	r.startDaemon()
	r.connected()
	r.live.ByHand("ui.add_tracks(57)")
	since := r.checkpoint()
	do(r, api.PrepareInstrumentComparison, r.auditionBasses(5))
	var resuming, reading time.Duration
	for b.Loop() {
		began := time.Now()
		r.resume()
		between := time.Now()
		call(r, api.GetChanges, api.GetChangesInput{Since: since})
		resuming, reading = resuming+between.Sub(began), reading+time.Since(between)
	}
	b.ReportMetric(float64(resuming)/float64(reading), "resume/read")
}

func TestMatchingLevelsIsNoOutsideEdit(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.tempo = 600")
	id := do(r, api.PrepareInstrumentComparison, r.auditionBasses(2)).Comparison.ComparisonID
	since := r.checkpoint()
	matched := do(r, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: id}).Operation.OperationID
	changes := r.changesSince(since).Changes
	require.NotEmpty(t, changes)
	for _, change := range changes {
		assert.Equal(t, matched, change.OperationID, change.Message)
	}
	resumed := r.resume()
	assert.Equal(t, "continue", resumed.Verdict, "%s %q", resumed.Summary, told(resumed.OutsideEdits))
}

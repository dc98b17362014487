package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func firstClipOf(track string) string { return "track('" + track + "').clip_slots[0].clip" }

// addNoteByHand gives a track's first clip a note that uses every field.
func (r *rig) addNoteByHand(track, pitch string) {
	r.live.ByHand(firstClipOf(track) + ".add_new_notes([Live.Clip.MidiNoteSpecification(" + pitch + ", -0.5, 0.3, 71.5, True, 0.25, -9.0, 12.0)])")
}

func (r *rig) partOn(track string) any {
	return r.live.See("(lambda c: [c.looping, c.loop_start, c.loop_end, c.start_marker, c.end_marker, c.signature_numerator, " +
		"[[n.pitch, n.start_time, n.duration, n.velocity, n.mute, n.probability, n.velocity_deviation, n.release_velocity] " +
		"for n in c.get_all_notes_extended()]])(" + firstClipOf(track) + ")")
}

func TestSyncCopiesEverythingAndIsNotFooledByItself(t *testing.T) {
	r := start(t, "copy-renumbers-notes")
	in := api.SyncNotesInput{ComparisonID: r.bassRound(acidBass, monolith)}
	assert.True(t, call(r, api.SyncComparisonNotes, in).AlreadyPresent)
	r.addNoteByHand("Bass", "90")
	for _, edit := range []string{
		"c.loop_end = c.end_marker = 24.0; c.loop_start = 16.0; c.start_marker = 12.0; c.signature_numerator = 3",
		"c.looping = False; c.loop_start = 0.0; c.loop_end = 2.0",
		"c.remove_notes_extended(0, 128, 0.0, 4.0); c.looping = True",
	} {
		r.live.ByHand("c = " + firstClipOf("Bass") + "; " + edit)
		want := r.partOn("Bass")
		out := do(r, api.SyncComparisonNotes, in)
		assert.Equal(t, api.Matched, out.Operation.Readback)
		assert.Empty(t, out.Comparison.Fairness)
		for _, track := range []string{"Bass", "Acid Bass", "Monolith Bass"} {
			assert.Equal(t, want, r.partOn(track), edit)
		}
	}
	do(r, api.DiscardCandidates, api.DiscardCandidatesInput{ComparisonID: in.ComparisonID, Letters: []string{"B"}})
	for _, operation := range call(r, api.GetOperation, api.GetOperationInput{}).Operations {
		assert.Equal(t, api.Matched, operation.Readback, "%s was not undone by later work: %v", operation.Name, operation.Differences)
	}
}

func TestSyncOverwritesACandidatesOwnNotesOnlyByLetter(t *testing.T) {
	r := start(t)
	in := api.SyncNotesInput{ComparisonID: r.bassRound(acidBass, warmBass)}
	r.addNoteByHand("Bass", "90")
	p := plan(r, api.SyncComparisonNotes, in)
	r.addNoteByHand("Warm Bass", "91")
	r.live.ByHand("track('Warm Bass').clip_slots[1].clip.name = 'Mine'")
	own := r.partOn("Warm Bass")
	p.refused(api.CodeGuardFailed)
	assert.Contains(t, refused(r, api.CodeNotEligible, api.SyncComparisonNotes, in).Message, `overwrite: ["C"]`)
	assert.Equal(t, own, r.partOn("Warm Bass"))

	in.Overwrite = []string{"c"}
	do(r, api.SyncComparisonNotes, in)
	assert.Equal(t, r.partOn("Bass"), r.partOn("Warm Bass"))
	err := refused(r, api.CodeNotEligible, api.DiscardCandidates, api.DiscardCandidatesInput{ComparisonID: in.ComparisonID, Letters: []string{"C"}})
	assert.Contains(t, err.Message, "its clips have been edited", "the sync did not make the other clip's name Reprise's")
}

func TestALoadReplacesOnlyAnInstrumentThatIsProvedUnedited(t *testing.T) {
	r := start(t)
	in := api.LoadBrowserItemInput{ComparisonID: r.bassRound(acidBass), Letter: "B", Candidate: acidBass}
	assert.True(t, call(r, api.LoadBrowserItem, in).AlreadyPresent)
	in.Candidate = monolith
	assert.Equal(t, "Monolith Bass", *do(r, api.LoadBrowserItem, in).Comparison.Alternatives[0].Preset)

	in.Candidate = warmBass
	assert.Contains(t, refused(r, api.CodeNotEligible, api.LoadBrowserItem, in).Message, "cannot be read")
	in.Overwrite = []string{"A", "B"}
	p := plan(r, api.LoadBrowserItem, in)
	r.live.ByHand("track('Monolith Bass').devices[0].parameters[1].value = 0.1; track('Monolith Bass').name = 'Mine'")
	assert.Equal(t, api.NotExecuted, p.refused(api.CodeGuardFailed).Outcome)
	do(r, api.LoadBrowserItem, in)
	assert.Equal(t, amongTheDemo("Mine=Warm Bass+Auto Filter"), r.chains())

	in.Letter = "A"
	refused(r, api.CodeNotEligible, api.LoadBrowserItem, in)
}

func TestDiscardCountsWhatItCannotSeeAsEdited(t *testing.T) {
	r := start(t, "many-deletes-crash", "slow-routing")
	edits := []string{
		"t.name = 'Keeper'", "t.mixer_device.panning.value = 0.5", "t.devices[1].parameters[0].value = 0.0", "t.clip_slots[1].clip.name = 'Mine'",
		"ui.draw_envelope(t.clip_slots[0].clip)", "ui.automate(t.devices[0].parameters[1])",
	}
	letters := []string{"B", "C", "D", "E", "F", "G", "H", "I"}
	id := r.bassRound(acidBass, acidBass, acidBass, acidBass, acidBass, acidBass, monolith, warmBass)
	for i, edit := range edits {
		r.live.ByHand("t = song.tracks[" + string(rune('9'-i)) + "]; " + edit)
	}
	in := api.DiscardCandidatesInput{ComparisonID: id, Letters: letters}
	assert.Contains(t, refused(r, api.CodeNotEligible, api.DiscardCandidates, in).Message, `overwrite: ["B", "C", "D", "E", "F", "G", "H"]`)

	last := api.DiscardCandidatesInput{ComparisonID: id, Letters: []string{"I"}}
	for _, setting := range []string{"color_index", "clip_slots[0].clip.launch_mode", "mixer_device.crossfade_assign"} {
		r.live.ByHand("track('Warm Bass')." + setting + " += 1")
		assert.Contains(t, refused(r, api.CodeNotEligible, api.DiscardCandidates, last).Message, "not proved unedited", setting)
		r.live.ByHand("track('Warm Bass')." + setting + " -= 1")
	}

	call(r, api.Press, api.PressInput{ComparisonID: id, Choice: "I"})
	in.Overwrite = letters[:7]
	p := plan(r, api.DiscardCandidates, in)
	assert.Contains(t, p.Warnings[len(p.Warnings)-1], "leaves every side muted")
	p.applied()
	assert.Equal(t, amongTheDemo(), r.chains())
	assert.Equal(t, api.Matched, r.settled(p.id).Readback)
	assert.True(t, call(r, api.DiscardCandidates, in).AlreadyPresent)
}

func TestTheProducersOwnTracksAreNeverDeletedAndOverwrittenOnlyByLetter(t *testing.T) {
	r := start(t)
	id := do(r, api.AdoptInstrumentComparison, api.AdoptComparisonInput{Original: r.part("Bass"), Alternative: new(r.part("Chords"))}).Comparison.ComparisonID
	for _, letter := range []string{"A", "original", "B"} {
		in := api.DiscardCandidatesInput{ComparisonID: id, Letters: []string{letter}, Consent: api.Consent{Overwrite: []string{letter}}}
		refused(r, api.CodeNotEligible, api.DiscardCandidates, in)
	}
	refused(r, api.CodeNotEligible, api.SyncComparisonNotes, api.SyncNotesInput{ComparisonID: id})
	refused(r, api.CodeNotEligible, api.LoadBrowserItem, api.LoadBrowserItemInput{ComparisonID: id, Letter: "B", Candidate: acidBass})
}

func TestADiscardThatWasKilledIsFinishedByPlanningItAgain(t *testing.T) {
	r := start(t)
	in := api.DiscardCandidatesInput{ComparisonID: r.bassRound(acidBass, warmBass), Letters: []string{"B", "C"}}
	r.crashAt("after-send", api.DiscardCandidates.Name, "1")
	r.connected()
	plan(r, api.DiscardCandidates, in).walkAway()
	r.crashed()
	r.startDaemon()
	r.until("the receipt", func() bool { return r.newestComparison().Alternatives[0].Discarded })
	again := plan(r, api.DiscardCandidates, in)
	assert.Len(t, again.Steps, 1)
	again.applied()
	assert.Equal(t, amongTheDemo(), r.chains())
}

func TestOpinionsAreKeptOnAFinishedComparisonWithLiveClosed(t *testing.T) {
	r := start(t)
	id := r.bassRound(acidBass, warmBass, fingerBass)
	do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B", Finish: true})
	r.live.Kill()
	for _, in := range []api.AnnotateComparisonInput{
		{Letter: "d", Rejected: new(true)}, {Letter: "D", Favourite: new(true), Remark: "woody"}, {Letter: "D", Remark: "woody"},
		{Letter: "C", Rejected: new(true)}, {Remark: "try again tomorrow"},
	} {
		in.ComparisonID = id
		call(r, api.AnnotateComparison, in)
	}
	for field, in := range map[string]api.AnnotateComparisonInput{
		"remark": {Letter: "B"}, "letter": {Favourite: new(true)}, "rejected": {Letter: "B", Favourite: new(true), Rejected: new(true)},
	} {
		in.ComparisonID = id
		assert.Equal(t, field, refused(r, api.CodeInvalidArgument, api.AnnotateComparison, in).Field)
	}
	r.restartDaemon()
	c := r.newestComparison()
	assert.Equal(t, "B", *c.Winner)
	assert.Equal(t, []string{"D", "A"}, c.RunnersUp)
	assert.Equal(t, "Finger Bass", *c.Alternatives[2].Preset)
	require.Len(t, c.Alternatives[2].Remarks, 1)
	assert.Equal(t, "try again tomorrow", c.Remarks[0].Text)
}

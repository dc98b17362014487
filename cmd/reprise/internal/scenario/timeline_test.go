package scenario

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// newestMoment waits until the newest entry of the timeline is of a kind.
func (r *rig) newestMoment(kind string) (moment api.Moment) {
	r.t.Helper()
	r.until("a moment of the kind "+kind, func() bool {
		if entries := call(r, api.GetTimeline, api.GetTimelineInput{}).Entries; len(entries) > 0 {
			moment = entries[0]
		}
		return moment.Kind == kind
	})
	return moment
}

// unrecorded compares Live with the newest moment.
func (r *rig) unrecorded() api.Changes {
	return call(r, api.GetChanges, api.GetChangesInput{Since: "0s"})
}

// watchedWhole has the Set read in full, and waits until the timeline has taken that in.
func (r *rig) watchedWhole() {
	r.t.Helper()
	r.until("a whole sight", func() bool {
		changes := r.unrecorded()
		return changes.BaselineAt != nil && !slices.ContainsFunc(changes.NotObserved, func(u api.Unobserved) bool { return u.Code == "outline_only" })
	})
}

func messages(changes []api.Change) (lines []string) {
	for _, change := range changes {
		lines = append(lines, change.Message)
	}
	return lines
}

func TestTheTimelineKeepsEditsSavesAndACrashWithNoCheckpoint(t *testing.T) {
	r := start(t)
	song := r.path("song.als")
	r.watchedWhole()
	r.live.Command("save " + song)
	saved := r.newestMoment("save").At.Format(time.RFC3339Nano)

	r.live.ByHand(addNoteTo("Chords") + "\nknob = track('Bass').devices[0].parameters[1]\nknob.value = knob.min if knob.value > knob.min else knob.max")
	sinceSave := r.changesSince("last_save").Changes
	require.Len(t, sinceSave, 2, messages(sinceSave))
	assert.Equal(t, []string{"parameter", "notes"}, []string{sinceSave[0].Code, sinceSave[1].Code})
	r.newestMoment("edit")
	assert.ElementsMatch(t, messages(sinceSave), messages(r.changesSince(saved).Changes))
	stdout, _, _ := r.cli("changes")
	assert.Contains(t, stdout, sinceSave[1].Message)
	assert.Empty(t, r.touches(), "watching changes nothing")

	r.until("both edits", func() bool { return len(r.unrecorded().Changes) == 0 })
	r.crashLiveInto(song)
	r.newestMoment("open")
	r.watchedWhole()
	entries := call(r, api.GetTimeline, api.GetTimelineInput{}).Entries
	require.Equal(t, []string{"open", "crash"}, []string{entries[0].Kind, entries[1].Kind})
	assert.Equal(t, entries[1].At.Format(time.RFC3339Nano), entries[0].Before)
	require.Len(t, entries[0].Changes, 2, "the crash took both")
	assert.Equal(t, "file", entries[0].Changes[0].Basis)
}

func TestWatchingStopsWhenToldAndWhenLiveTwiceDiesInItsReads(t *testing.T) {
	r := start(t)
	for range 2 {
		r.watchedWhole()
		r.live.ByHand("import os, sys\nsys.modules['Reprise.observe'].track = lambda *_: (os._exit(1) for _ in 'x')")
		select {
		case <-r.live.Done():
		case <-time.After(patience):
			t.Fatal("no track was read")
		}
		r.startLive("")
		r.connected()
	}
	r.until("the stop", func() bool { return call(r, api.GetLiveState, api.None{}).Watch != nil })
	stdout, _, _ := r.cli("status")
	assert.Contains(t, stdout, "reprise watch on")

	r.cli("watch", "on")
	r.watchedWhole()
	r.cli("watch", "off")
	r.restartDaemon()
	assert.Equal(t, &api.Watch{State: "off"}, call(r, api.GetLiveState, api.None{}).Watch)
}

func TestWhatOnlyTheFileShowsIsAChangeAndABadFileRemovesNothing(t *testing.T) {
	r := start(t)
	song := r.path("song.als")
	r.live.ByHand("ui.automate(track('Drums').mixer_device.volume, points=[(0, 0.5), (4, 0.7)])")
	r.live.Command("save " + song)
	since := r.checkpoint()
	set := do(r, api.SetTrack, r.mutingBass()).Operation
	assert.Equal(t, "no", set.Saved)

	r.live.ByHand("ui.automate(track('Drums').mixer_device.volume, points=[(0, 0.5), (4, 0.2), (8, 0.7)])")
	r.live.Command("save " + song)
	r.reopenSet("open " + song)
	changes := r.changesSince(since).Changes
	require.Len(t, changes, 2, messages(changes))
	assert.Equal(t, []string{"Drums", "automation", "file"}, []string{changes[0].TrackName, changes[0].Code, changes[0].Basis})
	assert.Equal(t, set.OperationID, changes[1].OperationID)
	set = r.settled(set.OperationID)
	assert.Equal(t, []string{"yes", "matched"}, []string{set.Saved, string(set.Readback)})

	packed, err := os.ReadFile(song)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(song, packed[:len(packed)/2], 0o600))
	cut := r.changesSince(since)
	assert.Equal(t, changes, cut.Changes)
	assert.Contains(t, cut.NotObserved[len(cut.NotObserved)-1].Reason, "cut short")
	assert.Equal(t, "unknown", r.settled(set.OperationID).Saved)
}

func TestATrackThatGetsTheNumbersOfALostOneIsNotTakenForIt(t *testing.T) {
	r := start(t)
	song := r.path("song.als")
	r.live.Command("save " + song)
	r.live.ByHand("song.create_midi_track(-1).name = 'Lead'")
	r.live.Command("save " + song)
	since := r.checkpoint()

	r.killDaemon()
	backups, _ := filepath.Glob(r.path("Backup/*.als"))
	require.Len(t, backups, 1)
	earlier, err := os.ReadFile(backups[0])
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(song, earlier, 0o600))
	r.live.Command("open " + song)
	r.live.ByHand("song.create_midi_track(-1).name = 'Lead'\ntrack('Lead').mute = True")
	r.live.Command("save " + song)
	r.startDaemon()
	r.connected()
	var kinds []string
	for _, change := range r.changesSince(since).Changes {
		kinds = append(kinds, change.TrackName+" "+change.Kind)
	}
	assert.Equal(t, "Lead removed, Lead added", strings.Join(kinds, ", "))
}

func TestABackupThatIsSavedOverTheSetGoesOnWithItsLine(t *testing.T) {
	r := start(t)
	r.saveSong()
	r.live.ByHand("song.create_midi_track(-1).name = 'Lead'")
	r.saveSong()
	since := r.checkpoint()

	r.killDaemon()
	backups, _ := filepath.Glob(r.path("Backup/*.als"))
	require.Len(t, backups, 1)
	r.live.Command("open " + backups[0])
	r.live.ByHand("song.create_midi_track(-1).name = 'Pad'")
	r.live.Command("save " + r.path("song.als"))
	r.startDaemon()
	r.connected()
	var kinds []string
	for _, change := range r.changesSince(since).Changes {
		kinds = append(kinds, change.TrackName+" "+change.Kind)
	}
	assert.Equal(t, "Lead removed, Pad added", strings.Join(kinds, ", "))
}

func TestALaneThatOnlyTheFileShowsToDifferMakesAComparisonUnfair(t *testing.T) {
	r := start(t)
	song := r.path("song.als")
	r.live.ByHand("ui.automate(track('Bass').mixer_device.panning, points=[(0, -0.5), (4, 0.5)])")
	r.live.Command("save " + song)
	id, _ := r.compareBass()
	comparison := func() *api.Comparison {
		return call(r, api.GetInstrumentComparison, api.GetComparisonInput{ComparisonID: id}).Comparison
	}
	assert.Equal(t, "no", comparison().Saved)
	r.live.Command("save " + song)
	assert.Equal(t, "yes", comparison().Saved)
	assert.Empty(t, comparison().Fairness)

	r.live.ByHand("ui.automate(track('Other').mixer_device.panning, points=[(0, -0.5), (4, 1.0)])")
	r.live.Command("save " + song)
	fairness := comparison().Fairness
	require.Len(t, fairness, 1)
	assert.Equal(t, "automation_differs", fairness[0].Kind)
	assert.Equal(t, []string{"automation"}, []string{r.changesSince(id).Changes[0].Code})
}

func TestASettingThatOnlyTheFileShowsKeepsACandidateFromBeingDiscarded(t *testing.T) {
	r := start(t)
	song := r.path("song.als")
	id, _ := r.compareBass()
	discard := api.DiscardCandidatesInput{ComparisonID: id, Letters: []string{"B"}}
	r.live.Command("save " + song)
	plan(r, api.DiscardCandidates, discard)

	r.live.ByHand("ui.change_hidden_state(track('Other').devices[0])")
	r.live.Command("save " + song)
	_, refusal := try(r, api.DiscardCandidates, discard)
	require.NotNil(t, refusal)
	assert.Contains(t, refusal.Message, "its devices have been edited")
}

func TestAKnobTurnedJustBeforeASaveIsNoChangeSinceIt(t *testing.T) {
	r := start(t)
	r.watchedWhole()
	r.live.ByHand("for t in song.tracks: knob = t.devices[-1].parameters[1]; knob.value = knob.min if knob.value > knob.min else knob.max")
	r.live.Command("save " + r.path("song.als"))
	r.until("the save", func() bool {
		return slices.ContainsFunc(call(r, api.GetTimeline, api.GetTimelineInput{}).Entries, func(m api.Moment) bool { return m.Kind == "save" })
	})
	assert.Empty(t, call(r, api.GetChanges, api.GetChangesInput{Since: "last_save"}).Changes)
}

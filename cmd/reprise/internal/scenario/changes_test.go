package scenario

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// addNoteTo is the producer adding a note to a track's first clip.
func addNoteTo(track string) string {
	return fmt.Sprintf("track(%q).clip_slots[0].clip.add_new_notes((Live.Clip.MidiNoteSpecification(99, 0.5, 0.25),))\n", track)
}

func (r *rig) checkpoint() string {
	r.t.Helper()
	return call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: api.Task{Objective: "Choose a bass", NextAction: "Play B"}}).CheckpointID
}

// compareBass makes a comparison of Bass and a copy called Other.
func (r *rig) compareBass() (comparison, operation string) {
	r.t.Helper()
	reply := do(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Bass"), Name: "Other"})
	return reply.Comparison.ComparisonID, reply.Operation.OperationID
}

func (r *rig) selectSide(comparison, choice string) string {
	r.t.Helper()
	return do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: comparison, Choice: choice}).Operation.OperationID
}

// reopenSong opens song.json again, as it was last saved.
func (r *rig) reopenSong() {
	r.t.Helper()
	r.live.Command("open " + r.path("song.json"))
	r.connected()
}

// changesSince asks twice, which must give the same answer.
func (r *rig) changesSince(id string) api.Changes {
	r.t.Helper()
	first, second := call(r, api.GetChanges, api.GetChangesInput{Since: id}), call(r, api.GetChanges, api.GetChangesInput{Since: id})
	require.Equal(r.t, first.Changes, second.Changes)
	require.Equal(r.t, first.NotObserved, second.NotObserved)
	return second
}

// told gives each change as its kind, track, aspect and operation.
func told(changes []api.Change) (lines []string) {
	for _, c := range changes {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(c.Kind, c.TrackName, c.What, c.OperationID)), " "))
	}
	return lines
}

func changeTo(t *testing.T, changes api.Changes, what string) api.Change {
	t.Helper()
	at := slices.IndexFunc(changes.Changes, func(c api.Change) bool { return c.What == what })
	require.GreaterOrEqual(t, at, 0, "%s is not among %q", what, told(changes.Changes))
	return changes.Changes[at]
}

func TestChangesGiveOldAndNewAsLiveDisplaysThem(t *testing.T) {
	r := start(t)
	r.live.ByHand(`
bass, clip = track('Bass'), track('Bass').clip_slots[0].clip
cutoff = [p for d in bass.devices for p in d.parameters if p.name == 'Filter Freq'][0]`)
	since, shown := r.checkpoint(), r.live.See("cutoff.str_for_value(cutoff.value)")
	assert.Empty(t, r.changesSince(since).Changes)
	r.live.ByHand(addNoteTo("Bass") + `
cutoff.value = cutoff.min
bass.mixer_device.volume.value = 0.7
clip.loop_end = 2.0
track('Chords').clip_slots[1].delete_clip()
track('Chords').name = 'Pad'
track('Drums').mute = True
song.tempo = 96
bass.output_routing_type = bass.available_output_routing_types[-1]`)
	changes := r.changesSince(since)
	assert.ElementsMatch(t, []string{
		"edited tempo", "edited Drums mute", "edited Bass notes", "edited Bass loop end", "edited Bass Filter Freq", "edited Bass volume",
		"edited Bass output routing", "renamed Pad name", "edited Pad clip",
	}, told(changes.Changes))
	cutoff := changeTo(t, changes, "Filter Freq")
	assert.Equal(t, []any{shown, r.live.See("cutoff.str_for_value(cutoff.value)")}, []any{cutoff.Old, cutoff.New})
	assert.Equal(t, r.live.See("bass.mixer_device.volume.str_for_value(0.7)"), changeTo(t, changes, "volume").New)
	assert.Equal(t, &api.NoteChanges{Added: 1, First: []string{"D#6 at beat 0.5: added"}}, changeTo(t, changes, "notes").Notes)
}

func TestWhatMovesByItselfIsNotAnEdit(t *testing.T) {
	r := start(t)
	r.live.ByHand(`
bass, drums = track('Bass'), track('Drums')
listener = song.create_audio_track(-1)
first, second = bass.devices[0].parameters[2:4]
ui.automate(first); ui.disable(second); ui.automate(bass.mixer_device.volume)`)
	r.live.Until("any(t.display_name == 'Drums' for t in listener.available_input_routing_types)")
	r.live.ByHand("listener.input_routing_type = [t for t in listener.available_input_routing_types if t.display_name == 'Drums'][0]")
	since := r.checkpoint()
	r.live.ByHand(`
for moving in (first, second, bass.mixer_device.volume):
    ui.drift(moving, moving.min + (moving.max - moving.min) * 0.123)
drums.name = 'Kit'
ui.move_track(listener, 0)
song.view.selected_track = bass
song.start_playing()`)
	changes := r.changesSince(since)
	assert.Equal(t, []string{"moved Kit", "renamed Kit name", "moved Bass", "moved Chords", "moved 1-Audio"}, told(changes.Changes))
	assert.Equal(t, "automation", changes.NotObserved[0].What)
	assert.Equal(t, []string{"renamed Kit name", "moved 1-Audio"}, told(r.resume().OutsideEdits), "tracks that were only pushed along are left out")
}

func TestOwnChangesCarryTheirOperationUntilTheProducerEditsThem(t *testing.T) {
	r := start(t)
	since := r.checkpoint()
	comparison, prepared := r.compareBass()
	selected := r.selectSide(comparison, "B")
	trimmed := do(r, api.SetTrack, api.SetTrackInput{TrackID: r.track("Drums").TrackID, VolumeDb: new(api.Decibels(-6))}).Operation.OperationID
	assert.ElementsMatch(t, []string{
		"added Other " + prepared, "moved Chords " + prepared, "edited Bass mute " + selected, "edited Drums volume " + trimmed,
	}, told(r.changesSince(since).Changes))
	assert.Empty(t, r.changesSince(comparison).Changes)
	assert.Equal(t, "continue", r.resume().Verdict)

	r.live.ByHand(addNoteTo("Other") + "track('Drums').mixer_device.volume.value = 0.5; track('Bass').mute = False")
	r.selectSide(comparison, "original") // this moves the handle's baseline, which must not hide the note
	assert.ElementsMatch(t, []string{"edited Other notes", "edited Drums volume"}, told(r.resume().OutsideEdits))
	r.live.ByHand("track('Bass').mute = True; track('Other').name = 'Mine'")
	assert.ElementsMatch(t, []string{"edited Mine notes", "renamed Mine name", "edited Drums volume", "edited Bass mute"}, told(r.resume().OutsideEdits))
}

func TestEditOfTheOriginalIsNotBlamedOnItsCopy(t *testing.T) {
	r := start(t)
	since := r.checkpoint()
	r.live.ByHand(addNoteTo("Bass"))
	r.compareBass()
	r.live.ByHand("track('Bass').clip_slots[0].clip.loop_end = 2.0")
	assert.ElementsMatch(t, []string{"edited Bass notes", "edited Bass loop end"}, told(r.resume().OutsideEdits))
	r.live.ByHand("song.delete_track(index('Other'))")
	assert.Contains(t, told(r.resume().OutsideEdits), "removed Other")
	assert.Contains(t, told(r.changesSince(since).Changes), "removed Other", "what resuming counts, get_changes lists")
}

func TestAfterReopeningEachChangeSaysWhatItsPairingRestsOn(t *testing.T) {
	r := start(t)
	since := r.checkpoint() // before the Set has a path or a tag
	_, prepared := r.compareBass()
	r.live.ByHand(addNoteTo("Bass") + addNoteTo("Chords"))
	r.live.Command("save " + r.path("song.json"))
	r.reopenSong()
	changes := r.changesSince(since)
	require.Equal(t, []string{"edited Bass notes", "moved Chords " + prepared, "edited Chords notes", "added Other " + prepared}, told(changes.Changes))
	assert.Equal(t, r.track("Bass").TrackID, *changes.Changes[0].TrackID)
	assert.Equal(t, []string{"tag", "likely"}, []string{changes.Changes[0].Basis, changes.Changes[2].Basis})
	assert.Empty(t, r.lostWork(), "what was read before the save is no lost work")
	assert.Equal(t, "reconcile", r.resume().Verdict)
	r.checkpoint()
	assert.Equal(t, "continue", r.resume().Verdict)
}

func TestUndoneDeleteIsPairedByItsTagAlone(t *testing.T) {
	r := start(t)
	comparison, _ := r.compareBass()
	since := r.checkpoint()
	for _, name := range []string{"Other", "Drums"} {
		r.live.ByHand(fmt.Sprintf("song.begin_undo_step(); song.delete_track(index(%q)); song.end_undo_step()", name))
		assert.Contains(t, told(r.changesSince(since).Changes), "removed "+name)
		r.live.ByHand("song.undo()")
	}
	assert.Equal(t, []string{"removed Drums", "added Drums"}, told(r.changesSince(since).Changes))
	r.live.ByHand(addNoteTo("Other") + addNoteTo("Chords"))
	changes := r.changesSince(comparison)
	assert.Contains(t, told(changes.Changes), "edited Other notes")
	assert.True(t, slices.ContainsFunc(changes.NotObserved, func(u api.Unobserved) bool { return strings.Contains(u.TrackName, "Chords") }))
}

func TestPlugInIsNotObservedAndDoesNotBlock(t *testing.T) {
	r := start(t)
	r.live.ByHand(`
item = Live.Application.get_application().browser.plugins
for name in ('VST3', 'Example Audio', 'Monolith Bass'):
    item = [each for each in item.children if each.name == name][0]
song.view.selected_track = track('Bass')
Live.Application.get_application().browser.load_item(item)`)
	since := r.checkpoint()
	r.live.ByHand("ui.change_hidden_state(track('Bass').devices[0])")
	changes := r.changesSince(since)
	assert.Empty(t, changes.Changes)
	assert.Equal(t, "inside of Monolith Bass", changes.NotObserved[0].What)
	assert.Equal(t, "continue", r.resume().Verdict)
}

func TestCaptureAndItsLeaseAreNotOutsideEdits(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.tempo = 600; track('Chords').arm = True")
	do(r, api.Play, api.PlayInput{ClipID: r.part("Bass").ClipID})
	before := r.checkpoint()
	taken := do(r, api.CaptureLiveAudio, api.CaptureInput{Name: "Take", Beats: 256, DisarmOthers: true})
	id := taken.Operation.OperationID
	resumed := r.resume()
	assert.Equal(t, "reconcile", resumed.Verdict)
	assert.Empty(t, resumed.OutsideEdits)
	assert.Positive(t, *resumed.Captures[0].RemainingSeconds)
	assert.Equal(t, []string{"edited Chords arm " + id, "added Take " + id}, told(r.changesSince(before).Changes))

	during := r.checkpoint()
	do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: taken.Capture.CaptureID, Cancel: true})
	resumed = r.resume()
	assert.Empty(t, resumed.OutsideEdits)
	assert.Equal(t, "continue", resumed.Verdict, resumed.Summary)
	assert.Subset(t, told(r.changesSince(during).Changes), []string{"edited Chords arm " + id, "edited Take arm " + id})
	for _, since := range []string{before, taken.Capture.CaptureID} {
		assert.Equal(t, []string{"added Take " + id}, told(r.changesSince(since).Changes))
	}

	since := r.checkpoint()
	r.live.ByHand("take = track('Take').clip_slots[0].clip; take.gain = 0.2; take.pitch_coarse = -3")
	changes := r.changesSince(since)
	assert.Equal(t, []string{"edited Take clip gain", "edited Take transposition"}, told(changes.Changes))
	assert.Equal(t, r.live.See("take.gain_display_string"), changes.Changes[0].New)
}

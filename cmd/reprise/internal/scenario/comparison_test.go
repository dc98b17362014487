package scenario

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

const (
	extraNote = ".clip_slots[0].clip.add_new_notes((Live.Clip.MidiNoteSpecification(99, 0.5, 0.25),))"
	// byHandCopy duplicates Bass as a producer would, and calls the copy Mine.
	byHandCopy = "song.duplicate_track(index('Bass')); song.tracks[index('Bass') + 1].name = 'Mine'"
	// allButOther is what a prepare must leave as it was.
	allButOther = "[song.is_playing, song.view.selected_track.name] + " +
		"[[t.name, t.mute, t.solo, t.can_be_armed and [t.arm, t.implicit_arm], t.is_foldable and t.fold_state] for t in song.tracks if t.name != 'Other']"
)

func (r *rig) copyOfBass() api.PrepareComparisonInput {
	return api.PrepareComparisonInput{Part: r.part("Bass"), Name: "Other"}
}

// pair compares Bass with a copy called Other.
func (r *rig) pair() *api.Comparison {
	r.t.Helper()
	return do(r, api.PrepareInstrumentComparison, r.copyOfBass()).Comparison
}

// compared reads a comparison.
func (r *rig) compared(id string) *api.Comparison {
	r.t.Helper()
	return call(r, api.GetInstrumentComparison, api.GetComparisonInput{ComparisonID: id}).Comparison
}

func (r *rig) allCompared() []api.Comparison {
	r.t.Helper()
	return call(r, api.GetInstrumentComparison, api.GetComparisonInput{}).Comparisons
}

// unmuted returns the names of the tracks that Live itself has unmuted, apart from the demo's accompaniment.
func (r *rig) unmuted() (names []string) {
	r.t.Helper()
	r.live.SeeInto("[t.name for t in song.tracks if not t.mute and t.name not in ('Drums', 'Chords')]", &names)
	return names
}

func choosing(id, choice string) api.SelectComparisonInput {
	return api.SelectComparisonInput{ComparisonID: id, Choice: choice}
}

func (r *rig) adopting(replaces, original string, alternatives ...string) api.AdoptComparisonInput {
	in := api.AdoptComparisonInput{Original: r.part(original), Replaces: replaces}
	for _, name := range alternatives {
		in.Alternatives = append(in.Alternatives, r.part(name))
	}
	return in
}

func TestPrepareLeavesAllButTheCopyAsItWas(t *testing.T) {
	t.Parallel()
	for _, quirks := range []string{
		"", "copy-drops-arm-solo copy-drops-data copy-renumbers-notes", "duplicate-disarms-source selection-same-tick",
		"arm-follows-selection", "arm-follows-selection selection-late", "arm-before-selection", "implicit-arm", "new-tracks-armed track-template",
		"selection-set-fails", "slow-ticks timer-dead", "live-11 translated", "lite listeners-deferred", "intro listeners-silent",
	} {
		t.Run(quirks, func(t *testing.T) {
			r := start(t, strings.Fields(quirks)...)
			r.live.ByHand("ui.group('Bass').fold_state = 1")
			r.live.ByHand("song.view.selected_track = track('Drums'); song.view.selected_track = track('Drums'); song.start_playing()")
			r.live.Until("song.is_playing and song.view.selected_track == track('Drums')")
			r.live.ByHand("track('Bass').arm = True; track('Bass').solo = True")
			before := r.live.See(allButOther)

			p := plan(r, api.PrepareInstrumentComparison, r.copyOfBass())
			assert.Empty(t, r.touches(), "planning changes nothing")
			for _, word := range []string{"soloed", "armed", "playing"} {
				assert.Contains(t, strings.Join(p.Warnings, " "), word)
			}
			out := p.applied()

			assert.Equal(t, api.Matched, out.Operation.Readback, out.Operation.Differences)
			assert.Equal(t, before, r.live.See(allButOther))
			assert.Equal(t, []any{1.0, true, false, false, false, 2.0}, r.live.See(
				"[[index('Other') - index('Bass'), t.mute, t.solo, t.arm, t.implicit_arm, t.current_monitoring_state] for t in [track('Other')]][0]"))
			side := out.Comparison.Alternatives[0]
			assert.Equal(t, r.part("Other"), api.Part{TrackID: *side.TrackID, ClipID: *side.ClipID})
			assert.Equal(t, map[string]bool{"A": false, "B": true}, out.Comparison.RestoreMutes)
		})
	}
}

func TestPrepareRefusesWhatCannotBeCopiedAndSaysWhy(t *testing.T) {
	r := start(t, "lite")
	in := r.copyOfBass()
	refuses := func(code api.Code, in api.PrepareComparisonInput, word string) {
		t.Helper()
		assert.Contains(t, refused(r, code, api.PrepareInstrumentComparison, in).Message, word)
	}
	on := func(track api.TrackID, clip api.ClipID) api.PrepareComparisonInput {
		return api.PrepareComparisonInput{Part: api.Part{TrackID: track, ClipID: clip}, Name: "Other"}
	}
	r.live.ByHand("ui.group('Drums').name = 'Bus'")
	refuses(api.CodeNotEligible, on(r.track("Bus").TrackID, in.ClipID), "group")
	refuses(api.CodeInvalidArgument, on(in.TrackID, r.part("Drums").ClipID), "clipId")
	refuses(api.CodeNotFound, on("Bass", in.ClipID), "trackId")
	refuses(api.CodeInvalidArgument, api.PrepareComparisonInput{Part: in.Part, Name: "a\x1b[2J"}, "name")

	chords := r.part("Chords")
	r.live.ByHand("track('Chords').clip_slots[0].delete_clip()")
	refuses(api.CodeStaleID, on(chords.TrackID, chords.ClipID), "clipId")

	p := plan(r, api.PrepareInstrumentComparison, in)
	r.live.ByHand("ui.freeze('Bass')")
	refuses(api.CodeNotEligible, in, "frozen")
	p.refused(api.CodeNotEligible)
	r.live.ByHand("ui.freeze('Bass', False); song.record_mode = True")
	r.live.Until("song.record_mode")
	refuses(api.CodeNotEligible, in, "recording")
	r.live.ByHand("song.record_mode = False\nwhile len(song.tracks) < 8: song.create_midi_track(-1)")
	r.live.Until("not song.record_mode")
	refuses(api.CodeNotEligible, in, "Lite")

	assert.Empty(t, r.touches())
	assert.Empty(t, r.allCompared())
}

func TestAFullSetOfUnknownEditionIsRefusedCleanlyAtConfirmation(t *testing.T) {
	r := start(t, "live-11", "lite", "limit-opens-dialog")
	r.live.ByHand("while len(song.tracks) < 8: song.create_midi_track(-1)")
	err := plan(r, api.PrepareInstrumentComparison, r.copyOfBass()).refused(api.CodeNotEligible)
	assert.Equal(t, api.NotExecuted, err.Outcome)
	assert.Len(t, r.trackNames(), 8)
	assert.Equal(t, "", r.live.See("song.get_data('reprise.tag', '') + track('Bass').get_data('reprise.tag', '')"))
	assert.Empty(t, r.allCompared())
}

func TestPrepareIsGuardedByContentAndNotByPlaceOrName(t *testing.T) {
	r := start(t)
	for _, edit := range []string{extraNote, ".devices[0].parameters[0].value = 0", ".mixer_device.panning.value = 0.5"} {
		p := plan(r, api.PrepareInstrumentComparison, r.copyOfBass())
		r.live.ByHand("track('Bass')" + edit)
		assert.Equal(t, api.NotExecuted, p.refused(api.CodeGuardFailed).Outcome, edit)
	}
	assert.Empty(t, r.touches())

	p := plan(r, api.PrepareInstrumentComparison, r.copyOfBass())
	r.live.ByHand("song.create_midi_track(0).name = 'New'; track('Bass').mute = True; track('Bass').name = 'Low'")
	out := p.applied()
	assert.Equal(t, []string{"New", "Drums", "Low", "Other", "Chords"}, r.trackNames())
	assert.True(t, out.Comparison.RestoreMutes["A"], "the mute is as the copy found it")
}

func TestTwoPlansForOneTrackMakeOneCopyAndTwoTracksShareTheSetsTag(t *testing.T) {
	r := start(t)
	plans := []planned[api.PrepareComparisonInput, api.ComparisonReply]{
		plan(r, api.PrepareInstrumentComparison, r.copyOfBass()),
		plan(r, api.PrepareInstrumentComparison, r.copyOfBass()),
		plan(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Chords"), Name: "Keys"}),
	}
	outs, errs := make([]api.ComparisonReply, 3), make([]*api.Error, 3)
	var confirming sync.WaitGroup
	for i, p := range plans {
		confirming.Go(func() { outs[i], errs[i] = p.confirm() })
	}
	confirming.Wait()
	require.Equal(t, make([]*api.Error, 3), errs)
	for _, p := range plans {
		r.settled(p.id)
	}
	assert.Equal(t, []string{"Drums", "Bass", "Other", "Chords", "Keys"}, r.trackNames())
	assert.NotEqual(t, outs[0].AlreadyPresent, outs[1].AlreadyPresent)
	assert.Equal(t, outs[0].Comparison.ComparisonID, outs[1].Comparison.ComparisonID)

	again := call(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Other"), Name: "Third"})
	assert.True(t, again.AlreadyPresent, "a copy is in the comparison too")

	r.live.Command("save " + r.path("song.json"))
	r.reopenSet("open " + r.path("song.json"))
	first := call(r, api.GetInstrumentComparison, api.GetComparisonInput{Page: api.Page{Limit: 1}})
	second := call(r, api.GetInstrumentComparison, api.GetComparisonInput{Page: api.Page{Limit: 1, Cursor: first.NextCursor}})
	assert.Equal(t, []string{"attached", "attached", ""}, []string{first.Comparisons[0].Status, second.Comparisons[0].Status, second.NextCursor})
	assert.NotEqual(t, first.Comparisons[0].ComparisonID, second.Comparisons[0].ComparisonID)
}

func TestAHandleFollowsItsPrepareThroughAnyCrash(t *testing.T) {
	t.Parallel()
	for i, point := range crashPoints {
		t.Run(point, func(t *testing.T) {
			r := start(t)
			r.crashAt(point, api.PrepareInstrumentComparison.Name, "1")
			r.connected()
			p := plan(r, api.PrepareInstrumentComparison, r.copyOfBass())
			p.walkAway()
			r.crashed()
			sent := i >= 2
			if sent {
				r.live.Until("len(song.tracks) == 4")
				r.live.ByHand("track('Other')" + extraNote)
			}
			r.startDaemon()
			r.connected()
			if i > 0 {
				r.settled(p.id)
			}
			if !sent {
				assert.Empty(t, r.allCompared())
				r.pair()
			}
			all := r.allCompared()
			require.Len(t, all, 1)
			side := all[0].Alternatives[0]
			assert.Equal(t, "ready", side.State)
			require.NotNil(t, side.ClipID, "the clip is known although it was edited before any reading")
			assert.Equal(t, r.part("Other").ClipID, *side.ClipID)
			assert.True(t, call(r, api.PrepareInstrumentComparison, r.copyOfBass()).AlreadyPresent)
			assert.Equal(t, []string{"Drums", "Bass", "Other", "Chords"}, r.trackNames())
		})
	}
}

func TestAdoptionWritesOnlyTagsAndHappensOnce(t *testing.T) {
	r := start(t)
	r.live.ByHand(byHandCopy + "; track('Bass').mute = True")
	in := r.adopting("", "Bass", "Mine")
	refused(r, api.CodeInvalidArgument, api.AdoptInstrumentComparison, r.adopting("", "Bass", "Bass"))
	refused(r, api.CodeInvalidArgument, api.AdoptInstrumentComparison, r.adopting("", "Bass"))
	assert.Equal(t, "replaces", refused(r, api.CodeNotFound, api.AdoptInstrumentComparison, r.adopting("nothing", "Bass", "Mine")).Field)
	stale := plan(r, api.AdoptInstrumentComparison, in)
	r.live.ByHand("track('Mine')" + extraNote)
	stale.refused(api.CodeGuardFailed)
	assert.Empty(t, r.allCompared())

	first, second := plan(r, api.AdoptInstrumentComparison, in), plan(r, api.AdoptInstrumentComparison, in)
	assert.Contains(t, fmt.Sprint(first.Warnings), "differ")
	made := first.applied().Comparison
	assert.Equal(t, "adoption", made.RestorationBasis)
	assert.Equal(t, map[string]bool{"A": true, "B": false}, made.RestoreMutes)
	require.NotEmpty(t, r.touches())
	for _, line := range r.touches() {
		assert.Regexp(t, "set_data|undo_step", line)
	}

	again, err := second.confirm()
	require.Nil(t, err)
	assert.True(t, again.AlreadyPresent)
	assert.Equal(t, made.ComparisonID, again.Comparison.ComparisonID)
	refused(r, api.CodeNotEligible, api.AdoptInstrumentComparison, r.adopting("", "Chords", "Mine"))
	assert.Equal(t, "Chords", do(r, api.AdoptInstrumentComparison, r.adopting(made.ComparisonID, "Bass", "Chords")).Comparison.Alternatives[0].Name)
}

func TestFairnessFollowsTheProducersHand(t *testing.T) {
	r := start(t)
	r.live.ByHand("ui.group('Bass').name = 'Bus'")
	id := r.pair().ComparisonID
	flaws := func() (found []string) {
		for _, each := range r.compared(id).Fairness {
			found = append(found, each.Kind+" "+each.Letter)
		}
		return found
	}
	assert.Empty(t, flaws())
	for _, c := range []struct {
		what, value, back string
		want              []string
	}{
		{"track('Drums').solo", "True", "False", []string{"inaudible A", "inaudible B"}},
		{"track('Bass').solo", "True", "False", []string{"inaudible B"}},
		{"track('Bus').solo", "True", "False", nil},
		{"track('Bus').mute", "True", "False", []string{"inaudible A", "inaudible B"}},
		{"track('Bus').mixer_device.volume.value", "0", "0.85", []string{"inaudible A", "inaudible B"}},
		{"track('Other').mixer_device.volume.value", "0", "0.85", []string{"inaudible B"}},
		{"track('Other').devices[0].parameters[0].value", "0", "1", []string{"inaudible B"}},
		{"track('Other').clip_slots[0].clip.muted", "True", "False", []string{"inaudible B"}},
		{"track('Other').clip_slots[0].clip.loop_start", "1", "0", []string{"loop_differs B"}},
	} {
		r.live.ByHand(c.what + " = " + c.value)
		assert.Equal(t, c.want, flaws(), c.what)
		r.live.ByHand(c.what + " = " + c.back)
	}
	r.live.ByHand("c = track('Other').clip_slots[0].clip; c.start_marker = 0; track('Bass').clip_slots[0].fire()")
	r.live.ByHand("track('Other').delete_device(0); track('Bass')" + extraNote)
	r.live.Until("track('Bass').playing_slot_index == 0 and song.is_playing")
	assert.Equal(t, []string{"notes_differ B", "not_playing B", "inaudible B"}, flaws())
}

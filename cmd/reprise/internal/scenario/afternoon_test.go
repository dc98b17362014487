package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestAnAfternoonSurvivesTwoCrashesAndTheProducersHand(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.tempo = 600\nchorus = lambda name: track(name).clip_slots[1].clip\nchorus('Bass').loop_end = 4.0\nsong.scenes[1].fire()")
	r.live.Until("chorus('Bass').is_playing")
	r.learnPad("3", "90 26 7f")
	const untouched = "repr([[d.name, [p.value for p in d.parameters]] for n in ('Drums', 'Bass', 'Chords') for d in track(n).devices])"
	devices := r.live.See(untouched)

	// Five candidates, and a kill during the third load.
	r.crashAt("after-send", api.PrepareInstrumentComparison.Name, "6")
	r.connected()
	bass := r.track("Bass")
	prepare := api.PrepareComparisonInput{
		Part: api.Part{TrackID: bass.TrackID, ClipID: bass.Clips[1].ClipID}, Name: "Chorus bass",
		Candidates: r.bassSounds("Acid Bass", "Deep Sub Bass", "Growl Bass", "Rubber Bass", "Warm Bass"),
	}
	first := plan(r, api.PrepareInstrumentComparison, prepare)
	first.walkAway()
	r.crashed()

	// Resume, and do only what is left.
	r.startDaemon()
	r.connected()
	assert.Equal(t, api.Partial, r.settled(first.id).Outcome)
	resumed := call(r, api.ResumeSession, api.ResumeInput{})
	assert.Equal(t, "killed", resumed.LastStop)
	require.Len(t, resumed.Comparisons, 1)
	assert.Len(t, r.trackNames(), 6)
	do(r, api.PrepareInstrumentComparison, prepare)
	id := resumed.Comparisons[0].ComparisonID
	l := levelled{r, id, api.MatchLevelsInput{ComparisonID: id, Method: "solo"}}
	require.Len(t, r.trackNames(), 8)

	// Match levels, with a kill while the third side is soloed. The script alone puts the mix back.
	before := r.mix()
	r.crashAt("after-settling", api.MatchComparisonLevels.Name, "6")
	r.connected()
	killed := plan(r, api.MatchComparisonLevels, l.match)
	killed.walkAway()
	r.crashed()
	assert.Equal(t, true, r.live.See("track('Deep Sub Bass').solo"))
	r.mixReturnsTo(before)
	r.startDaemon()
	r.connected()
	assert.Equal(t, api.Partial, r.settled(killed.id).Outcome)
	assert.Empty(t, call(r, api.ResumeSession, api.ResumeInput{}).Leftovers)
	matched := l.matched()
	require.Len(t, matched.Takes, 6)
	assert.Empty(t, matched.Fairness)

	// The producer renames, edits and deletes by hand.
	r.live.ByHand(`
cutoff = next(p for d in track('Growl Bass').devices for p in d.parameters if 'Freq' in p.name)
track('Deep Sub Bass').name = 'The one'
cutoff.value = 0.25
track('Warm Bass').mixer_device.volume.value = 0.5
chorus('Acid Bass').add_new_notes((Live.Clip.MidiNoteSpecification(pitch=99, start_time=0.5, duration=0.25),))
song.delete_track(index('Rubber Bass'))`)
	var flaws []string
	for _, each := range l.now().Fairness {
		flaws = append(flaws, each.Letter+" "+each.Kind)
	}
	assert.ElementsMatch(t, []string{"B notes_differ", "B levels_stale", "D levels_stale", "F levels_stale"}, flaws)
	refused(r, api.CodeNotEligible, api.DiscardCandidates, api.DiscardCandidatesInput{ComparisonID: id, Letters: []string{"D"}})

	// A pad switches, and its choice is kept.
	r.pressed(func() { r.live.Command("midi 90 26 7f") })
	require.Equal(t, new("C"), l.now().Selected)
	done := do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "C", Finish: true}).Comparison

	assert.Equal(t, [2]string{"finished", "C"}, [2]string{done.Status, *done.Winner})
	assert.Len(t, done.Takes, 6)
	assert.Equal(t, []string{"Drums", "Bass", "Warm Bass", "Growl Bass", "The one", "Acid Bass", "Chords"}, r.trackNames())
	assert.Equal(t, devices, r.live.See(untouched))
	assert.InDelta(t, float64(*matched.Takes[2].TrimDb), r.faderDB("The one"), 0.01)
	for _, intact := range []string{
		"cutoff.value == 0.25",
		"track('Warm Bass').mixer_device.volume.value == 0.5",
		"[t.name for t in song.tracks if any(n.pitch == 99 for n in t.clip_slots[1].clip.get_all_notes_extended())] == ['Acid Bass']",
		"[t.name for t in song.tracks if not t.mute] == ['Drums', 'The one', 'Chords']",
		"track('The one').devices[0].name == 'Deep Sub Bass'",
		"not any(t.solo or t.arm for t in song.tracks) and song.view.selected_track.name == 'Bass'",
		"song.is_playing and all(t.playing_slot_index == 1 for t in song.tracks)",
	} {
		assert.Equal(t, true, r.live.See(intact), intact)
	}
}

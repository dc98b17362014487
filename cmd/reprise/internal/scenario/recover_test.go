package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

// playIn defines play(clip, name, count), which names a clip and gives it notes.
const playIn = `
def play(clip, name, count):
    clip.name = name
    clip.add_new_notes(tuple(Live.Clip.MidiNoteSpecification(40 + n % 50, n / 256, 0.125, probability=0.5) for n in range(count)))
def session(on, slot, name, count):
    on.clip_slots[slot].create_clip(4.0)
    play(on.clip_slots[slot].clip, name, count)
`

const hookAndFader = playIn + "session(track('Bass'), 2, 'Hook', 9); track('Chords').mixer_device.volume.value = 0.7\n"

// everyClip lists each MIDI clip as track/name/place/notes.
const everyClip = `['{}/{}/{}/{}'.format(t.name, c.name, place, len(c.get_all_notes_extended())) for t in song.tracks for place, c in ` +
	`[(at, s.clip) for at, s in enumerate(t.clip_slots) if s.has_clip] + [((c.start_time, c.end_time), c) for c in t.arrangement_clips] if c.is_midi_clip]`

func (r *rig) clips() (clips []string) {
	r.live.SeeInto(everyClip, &clips)
	return clips
}

func (r *rig) lostWork() []api.LostItem { return call(r, api.GetLostWork, api.None{}).Items }

func (r *rig) lostWays() (ways []string) {
	for _, item := range r.lostWork() {
		ways = append(ways, strings.TrimSpace(item.Name+" "+item.ComesBack+" "+item.Reason))
	}
	return ways
}

// saveSong saves the Set, and has the timeline see that.
func (r *rig) saveSong() {
	r.live.Command("save " + r.path("song.als"))
	r.lostWork()
}

// crashWith makes edits that the timeline sees, kills Live, and opens the saved Set.
func (r *rig) crashWith(edits string) {
	r.live.ByHand(edits)
	r.lostWork() // its reading goes on the timeline, which spares the wait
	r.live.Kill()
	r.startLive(r.path("song.als"))
	r.connected()
}

func TestEveryKindOfLostWorkComesBackOnceWhereverTheDaemonIsKilled(t *testing.T) {
	for _, quirks := range [][]string{nil, {"live-12-0", "new-tracks-armed"}} {
		t.Run(fmt.Sprint(quirks), func(t *testing.T) {
			r := start(t, quirks...)
			r.saveSong()
			const values = `[song.tempo, [s.name for s in song.scenes], [[t.name, t.mute, t.mixer_device.volume.value, t.mixer_device.panning.value, ` +
				`[s.value for s in t.mixer_device.sends]] for t in song.tracks if 'recovered' not in t.name], track('Bass').devices[-1].parameters[2].value]`
			r.live.ByHand(playIn + `
song.create_scene(1); song.scenes[1].name = 'Drop'
session(track('Bass'), 1, 'Long', 700)
play(track('Chords').clip_slots[0].clip, 'Chords', 3)
song.create_midi_track(-1); lead = song.tracks[-1]; lead.name = 'Lead'; lead.arm = False; lead.mixer_device.panning.value = 0.5
session(lead, 3, 'Tune', 300)
lead.duplicate_clip_to_arrangement(lead.clip_slots[3].clip, 16.0)
song.tempo = 99; track('Drums').name = 'Kit'; track('Bass').mixer_device.sends[0].value = 0.5; track('Bass').mixer_device.volume.value = 0.7
knob = track('Bass').devices[-1].parameters[2]; knob.value = knob.min if knob.value > knob.min else knob.max
ui.add_locator('Bridge', 8.0)`)
			had, hadValues := r.clips(), r.live.See(values)
			r.crashWith("pass")
			saved := r.clips()

			// Three of the five points let one more write run.
			for range 2 - min(len(quirks), 1) {
				for _, point := range crashPoints {
					r.crashAt(point, api.RecoverWork.Name, "1")
					planned := plan(r, api.RecoverWork, api.RecoverWorkInput{})
					planned.walkAway()
					r.crashed()
					r.startDaemon()
					r.connected()
					r.until("the write to be settled", func() bool {
						return len(call(r, api.GetOperation, api.GetOperationInput{Unsettled: true}).Operations) == 0
					})
				}
			}
			done := do(r, api.RecoverWork, api.RecoverWorkInput{})
			assert.Equal(t, api.Matched, done.Operation.Readback)

			for i, clip := range had {
				if rest, edited := strings.CutPrefix(clip, "Chords/Chords/0/"); edited {
					had[i] = "Chords (recovered)/Chords/0/" + rest
				}
			}
			for _, clip := range saved {
				if strings.HasPrefix(clip, "Chords/") && strings.Contains(clip, "/0/") {
					had = append(had, strings.Join(append([]string{"Chords", "Chords"}, strings.Split(clip, "/")[2:]...), "/"))
				}
			}
			assert.ElementsMatch(t, had, r.clips())
			assert.Equal(t, hadValues, r.live.See(values))
			assert.Equal(t, []string{"Kit", "Bass", "Chords", "Chords (recovered)", "Lead"}, r.trackNames())
			assert.Equal(t, []any{true, false}, r.live.See("[track('Chords (recovered)').mute, track('Lead').arm]"))
			assert.Equal(t, []string{"locator by_hand not_writable"}, r.lostWays())
			assert.True(t, call(r, api.RecoverWork, api.RecoverWorkInput{}).AlreadyPresent)
		})
	}
}

func TestLostWorkIsOfferedUntilItIsRecoveredOrDismissed(t *testing.T) {
	r := start(t)
	r.saveSong()
	r.live.ByHand(hookAndFader + "song.tempo = 99")
	call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: api.Task{Objective: "Write a hook", NextAction: "Listen"}})
	r.crashWith("pass")
	resumed := call(r, api.ResumeSession, api.ResumeInput{})
	assert.Equal(t, []any{"crashed", "reconcile", 3, 0}, []any{resumed.LiveStop, resumed.Verdict, len(resumed.LostWork), len(resumed.OutsideEdits)})

	r.live.ByHand("track('Chords').mixer_device.volume.value = 0.5")
	r.saveSong()
	r.live.Command("open " + r.path("song.als"))
	r.restartDaemon()
	r.connected()
	require.Equal(t, []string{"tempo value", "Hook in_place", "volume by_hand changed_since"}, r.lostWays())

	out, complaint, code := r.cli("recover", "--yes", "hook", "3")
	require.Zero(t, code, complaint)
	assert.Contains(t, out, `Done: Bring back the clip "Hook" of "Bass"`)
	assert.Contains(t, complaint, `Not brought back: volume of "Chords"`)
	assert.Equal(t, []any{120.0, 0.5}, r.live.See("[song.tempo, track('Chords').mixer_device.volume.value]"))

	do(r, api.RecoverWork, api.RecoverWorkInput{Dismiss: true})
	r.crashWith("pass")
	assert.Equal(t, []string{"Hook in_place"}, r.lostWays(), "what came back and was not saved is lost again")
}

func TestWorkSurvivesAnEditWithNoDaemonAndASecondCrashMidRecovery(t *testing.T) {
	r := start(t)
	r.saveSong()
	r.live.ByHand(hookAndFader + "song.create_midi_track(-1); song.tracks[-1].name = 'Lead'; session(song.tracks[-1], 0, 'Tune', 600)")
	r.lostWork()
	r.killDaemon()
	r.live.Kill()
	r.startLive(r.path("song.als"))
	r.live.ByHand("track('Chords').mixer_device.volume.value = 0.5; song.tempo = 99")
	r.startDaemon()
	r.connected()
	require.Equal(t, []string{"Hook in_place", "volume by_hand changed_since", "Lead new_track"}, r.lostWays())

	// The hook, the track and the first of its notes are made by then.
	r.crashAt("after-settling", api.RecoverWork.Name, "3")
	plan(r, api.RecoverWork, api.RecoverWorkInput{}).walkAway()
	r.crashed()
	r.startDaemon()
	r.connected()
	r.crashWith("pass")
	do(r, api.RecoverWork, api.RecoverWorkInput{})
	assert.Equal(t, []string{"Drums", "Bass", "Chords", "Lead"}, r.trackNames())
	assert.Subset(t, r.clips(), []string{"Bass/Hook/2/9", "Lead/Tune/0/600"})
	assert.Equal(t, []any{99.0, 0.5}, r.live.See("[song.tempo, track('Chords').mixer_device.volume.value]"))
}

func TestNothingIsLostThatLiveRecoversOrThatWasSavedOnClosing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	options := simtest.Options{Home: r.home, Recovery: r.path("undo"), Temp: r.dir}
	r.live = simtest.Start(t, options)
	r.startDaemon()
	r.connected()
	r.saveSong()
	r.bassRound(api.Candidate{BrowserPath: []string{"Sounds", "Bass", "Warm Bass.adv"}})
	r.live.ByHand(hookAndFader + "song.create_midi_track(-1); session(song.tracks[-1], 0, 'Tune', 3)")
	r.lostWork()
	r.live.Kill()
	r.live = simtest.Start(t, options)
	r.connected()
	lost := call(r, api.GetLostWork, api.None{})
	assert.Equal(t, "crashed", lost.LiveStop)
	assert.Empty(t, lost.Items)

	r.killDaemon()
	r.live.ByHand("track('Bass').clip_slots[2].delete_clip(); song.tempo = 99")
	r.live.Command("save " + r.path("song.als"))
	r.live.Command("open " + r.path("song.als"))
	r.startDaemon()
	r.connected()
	assert.Empty(t, r.lostWays())
}

func TestASetThatWasNeverSavedGoesToFilesOrOntoNewTracks(t *testing.T) {
	r := start(t)
	r.live.ByHand(hookAndFader)
	r.lostWork()
	r.live.Kill()
	r.until("the crash to be seen", func() bool { return call(r, api.GetLostWork, api.None{}).LiveStop == "crashed" })
	in := api.RecoverWorkInput{Directory: r.path("rescued")}
	assert.Contains(t, do(r, api.RecoverWork, in).Files, filepath.Join(in.Directory, "Bass Hook slot 3.mid"))
	list, err := os.ReadFile(filepath.Join(in.Directory, "Lost work.txt"))
	require.NoError(t, err)
	assert.Contains(t, string(list), "volume -6.0 dB")
	assert.True(t, call(r, api.RecoverWork, in).AlreadyPresent)

	r.startLive("")
	r.connected()
	assert.Equal(t, []string{"Hook beside", "volume by_hand target_unproved"}, r.lostWays())
	do(r, api.RecoverWork, api.RecoverWorkInput{})
	assert.Contains(t, r.clips(), "Bass (recovered)/Hook/2/9")
}

func TestALostComparisonComesBackWithWhatWasSaidAndAKeptWinnerWithItsSound(t *testing.T) {
	r := start(t)
	r.saveSong()
	sound := func(name string) api.Candidate {
		return api.Candidate{BrowserPath: []string{"Sounds", "Bass", name + " Bass.adv"}}
	}
	id := r.bassRound(sound("Warm"), sound("Acid"))
	call(r, api.AnnotateComparison, api.AnnotateComparisonInput{ComparisonID: id, Letter: "C", Remark: "bites", Favourite: new(true)})
	do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B"})
	r.crashWith(playIn + "session(track('Bass'), 2, 'Hook', 9)")
	require.Len(t, r.lostWork(), 2, r.lostWays())

	// The third write loads B, after the hook and B's copy.
	r.crashAt("before-commit", api.RecoverWork.Name, "3")
	plan(r, api.RecoverWork, api.RecoverWorkInput{}).walkAway()
	r.crashed()
	r.startDaemon()
	r.connected()
	do(r, api.RecoverWork, api.RecoverWorkInput{})
	c := r.newestComparison()
	assert.Equal(t, []any{id, "attached", "B:ready C:ready"}, []any{c.ComparisonID, c.Status, r.sideStates()})
	assert.Equal(t, []any{true, "bites"}, []any{c.Alternatives[1].Favourite, c.Alternatives[1].Remarks[0].Text})
	assert.Len(t, r.trackNames(), 5)
	assert.Contains(t, r.clips(), "Acid Bass/Hook/2/9")
	assert.Empty(t, r.lostWays())

	do(r, api.KeepCandidate, api.KeepCandidateInput{ComparisonID: id, Choice: "C"})
	const winner = "[track('Bass').devices[0].name, track('Bass').devices[0].parameters[2].value, track('Bass').mute, track('Bass (before)').mute]"
	r.live.ByHand("knob = track('Bass').devices[0].parameters[2]; knob.value = knob.min if knob.value > knob.min else knob.max")
	kept := r.live.See(winner)
	r.crashWith("pass")
	do(r, api.RecoverWork, api.RecoverWorkInput{})
	assert.Equal(t, kept, r.live.See(winner))
}

func TestALostPlugInGetsItsValuesAndThoseThatShowLateAreNamed(t *testing.T) {
	const knob = "track('Bass').devices[0].parameters[1]"
	loseTurned := func(r *rig, sound api.Candidate) any {
		r.saveSong()
		do(r, api.KeepCandidate, api.KeepCandidateInput{ComparisonID: r.bassRound(sound), Choice: "B"})
		r.live.Until("len(track('Bass').devices[0].parameters) > 1")
		r.live.ByHand("knob = " + knob + "; knob.value = knob.min if knob.value > knob.min else knob.max")
		turned := r.live.See(knob + ".value")
		r.crashWith("pass")
		return turned
	}
	t.Run("plug-in", func(t *testing.T) {
		r := start(t)
		turned := loseTurned(r, monolith)
		do(r, api.RecoverWork, api.RecoverWorkInput{})
		assert.Equal(t, turned, r.live.See(knob+".value"))
	})
	t.Run("Max device", func(t *testing.T) {
		r := start(t, "late-max-parameters")
		loseTurned(r, api.Candidate{BrowserPath: []string{"User Library", "Presets", "Instruments", "Patchwork.amxd"}})
		assert.Contains(t, plan(r, api.RecoverWork, api.RecoverWorkInput{}).refused(api.CodeWriteFailed).Message, "By hand, set")
	})
}

func TestALostComparisonKeepsItsTakesAndVotes(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.tempo = 480\ntrack('Bass').clip_slots[0].clip.loop_end = 4.0")
	r.saveSong()
	id := r.bassRound(api.Candidate{BrowserPath: []string{"Sounds", "Bass", "Warm Bass.adv"}})
	l := levelled{r, id, api.MatchLevelsInput{ComparisonID: id}}.loop()
	l.matched()
	test := call(r, api.StartBlindTest, api.StartBlindTestInput{ComparisonID: id, Mode: "abx", Trials: 5}).BlindTest
	for test.Trial != nil {
		test = call(r, api.VoteBlindTest, api.VoteBlindTestInput{BlindTestID: test.BlindTestID, Trial: test.Trial.Number, Choice: "1"}).BlindTest
	}
	recorded := func() (takes []string) {
		for _, take := range l.now().Takes {
			takes = append(takes, take.Letter+" "+take.Sound+" "+take.AudioID)
		}
		return takes
	}
	takes := recorded()
	require.Len(t, takes, 2)

	r.crashWith("pass")
	do(r, api.RecoverWork, api.RecoverWorkInput{})
	assert.Equal(t, []any{"attached", takes}, []any{l.now().Status, recorded()})
	assert.Equal(t, []api.BlindResult{*test.Result}, l.now().BlindTests)
}

func TestEveryKnobOfADeviceGoesBackToAnAgeThoughSomeAreOnlyCounted(t *testing.T) {
	r := start(t)
	const knobs = "[p.value for p in song.tracks[-1].devices[0].parameters]"
	r.live.ByHand("ui.add_tracks(1, notes=4, parameters=60)")
	// An age from before the timeline of an opening means its first sight.
	r.live.Command("reload")
	r.connected()
	r.lostWork()
	had := r.live.See(knobs)
	r.live.ByHand("for p in song.tracks[-1].devices[0].parameters[1:]: p.value = p.min if p.value > p.min else p.max")
	in := api.RecoverWorkInput{From: "2h"}
	for _, change := range r.changesSince(in.From).Changes {
		in.Items = append(in.Items, change.ItemID)
	}
	require.Len(t, in.Items, 33)
	assert.Empty(t, do(r, api.RecoverWork, in).Refused)
	assert.Equal(t, had, r.live.See(knobs))
	assert.True(t, call(r, api.RecoverWork, in).AlreadyPresent)
}

func TestAnEntryOfTheTimelineCanBePutBack(t *testing.T) {
	r := start(t)
	r.lostWork()
	had := r.clips()
	// With nothing watching meanwhile, the edits make one entry.
	call(r, api.SetWatch, api.SetWatchInput{State: "off"})
	r.live.ByHand("track('Bass').clip_slots[0].delete_clip(); song.delete_scene(1); song.tempo = 99")
	r.lostWork()
	call(r, api.SetWatch, api.SetWatchInput{State: "on"})
	r.lostWork()
	entry := call(r, api.GetTimeline, api.GetTimelineInput{}).Entries[0]
	in := api.RecoverWorkInput{From: entry.Before}
	for _, change := range entry.Changes {
		in.Items = append(in.Items, change.ItemID)
	}
	assert.Empty(t, do(r, api.RecoverWork, in).Refused)
	assert.Equal(t, []any{had, 120.0}, []any{r.clips(), r.live.See("song.tempo")})
	assert.True(t, call(r, api.RecoverWork, in).AlreadyPresent)
}

func TestALostRecordingComesBackFromItsFile(t *testing.T) {
	r := start(t, "audio-imports-unwarped")
	r.saveSong()
	r.live.ByHand("song.create_audio_track(-1); song.tracks[-1].name = 'Voice'")
	r.recordByHand("track('Voice')")
	const clips = "[[c.file_path, c.warping, c.looping, c.loop_end, round(c.gain, 3)] for c in [track('Voice').clip_slots[0].clip, *track('Voice').arrangement_clips]] + " +
		"[[c.start_time, c.end_time] for c in track('Voice').arrangement_clips]"
	r.live.ByHand("song.stop_playing(); take = track('Voice').clip_slots[0].clip; take.gain = 0.5; track('Voice').duplicate_clip_to_arrangement(take, 8.0)")
	r.live.Until("not song.is_playing")
	had := r.live.See(clips)
	r.crashWith("pass")
	do(r, api.RecoverWork, api.RecoverWorkInput{})
	assert.Equal(t, had, r.live.See(clips))
}

// BenchmarkRecovery gives how the time grows with ten times the clips, and the longest callback beside that of reading them.
func BenchmarkRecovery(b *testing.B) {
	recoverClips := func(clips int) (ms, writing, reading float64) {
		r := newRig(b)
		// The simulator's record would spell out every note inside the callback that is being timed.
		open := func(set string) { r.live = simtest.Start(b, simtest.Options{Home: r.home, Set: set, Temp: r.dir}) }
		open("")
		r.startDaemon()
		r.connected()
		r.live.ByHand(fmt.Sprintf("for _ in range(%d): song.create_midi_track(-1)\nfor _ in range(10): song.create_scene(-1)", clips/10))
		r.saveSong()
		r.live.ByHand(playIn + "for t in list(song.tracks)[3:]:\n    for slot in range(10): session(t, slot, 'Part', 127 + slot)")
		r.lostWork()
		r.live.Kill()
		open(r.path("song.als"))
		r.connected()
		require.Len(b, r.lostWork(), clips)
		call(r, api.SetWatch, api.SetWatchInput{State: "off"})
		longest := func(work func()) float64 {
			r.live.ByHand("ui.reset_timing()")
			work()
			return r.live.See("ui.timing()['longest_cpu_seconds']").(float64)
		}
		writing = longest(func() {
			ms = timed(func() { r.settled(do(r, api.RecoverWork, api.RecoverWorkInput{}).Operation.OperationID) })
		})
		reading = longest(func() { require.Empty(b, r.lostWork()) })
		r.killDaemon()
		r.live.Kill()
		return ms, writing, reading
	}
	few, _, _ := recoverClips(20)
	many, writing, reading := recoverClips(200)
	b.ReportMetric(few, "ms/20-clips")
	b.ReportMetric(many/few, "x-time/10x-clips")
	b.ReportMetric(writing/reading, "x-read-callback")
	b.ReportMetric(1000*writing, "ms-longest-callback")
}

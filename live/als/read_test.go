package als

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// song is a small Set in the shape that Live 12 saves, with most of the view's elements left out.
func song(t testing.TB) string {
	text, err := os.ReadFile("testdata/song.als")
	require.NoError(t, err)
	return string(text)
}

func read(t testing.TB, text string) *File {
	file, err := Read([]byte(text))
	require.NoError(t, err)
	return file
}

// edit replaces the first match of each pattern, which is followed by its replacement.
func edit(t *testing.T, text string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		pattern := regexp.MustCompile("(?s)" + pairs[i])
		at := pattern.FindStringSubmatchIndex(text)
		require.NotNil(t, at, pairs[i])
		text = text[:at[0]] + string(pattern.ExpandString(nil, pairs[i+1], text, at)) + text[at[1]:]
	}
	return text
}

func told(t *testing.T, was, now string) (messages []string) {
	for _, change := range Changes(read(t, was), read(t, now)) {
		messages = append(messages, diff.Word(change).Message)
	}
	return messages
}

func TestAFileReadsIntoTheModelOfLive(t *testing.T) {
	file := read(t, song(t))
	set, bass, vox := file.Set, file.Set.Tracks[0], file.Set.Tracks[1]
	assert.Equal(t, []any{124.0, false, 4, 4, "Minor", 500, 2},
		[]any{set.Song.Tempo, set.Song.TempoAutomated, set.Song.Numerator, set.Song.Denominator, set.Song.ScaleName, set.Song.File.NextPointeeID, set.Song.Scenes})
	assert.Equal(t, &live.SavedTrack{ID: 12, Target: 100, GivenName: "Bass", Writer: "Ableton Live 12.3.7"}, bass.File)
	assert.Equal(t, live.Tag("b455"), bass.Tag)
	assert.InDelta(t, 0.7, bass.Content.Mixer.Volume.Value, 1e-6)
	assert.Equal(t, "-6.0 dB", bass.Content.Mixer.Volume.Display)
	assert.Equal(t, live.Instrument, bass.Content.Devices[0].Type)
	assert.Equal(t, vox.ID, bass.Content.Devices[2].Sidechain.TrackID)
	assert.Equal(t, []string{"Cutoff"}, bass.Content.Devices[1].Automated)
	assert.Equal(t, []any{"Riff & Co", 1}, []any{bass.Clips[0].Name, *bass.Clips[0].Slot})
	assert.Equal(t, []live.Beats{16, 20}, []live.Beats{vox.Clips[0].StartBeats, vox.Clips[0].EndBeats})

	notes, err := live.DecodeNotes(file.Blobs()[bass.Clips[0].NotesKey])
	require.NoError(t, err)
	assert.Equal(t, live.Note{ID: 2, Pitch: 36, Start: 2, Duration: 0.5, Velocity: 90, Probability: 1, ReleaseVelocity: 64}, notes[1])
	stored, err := live.DecodeParameters(file.Blobs()[bass.Content.Devices[1].ParametersKey])
	require.NoError(t, err)
	held, err := file.Parameters(&bass.Content.Devices[1])
	require.NoError(t, err)
	assert.Equal(t, held, stored)
}

func TestEachEditIsToldOnceInAProducersWords(t *testing.T) {
	for message, edits := range map[string][]string{
		"tempo was 124 BPM, now 90 BPM":                                                  {`Value="124"`, `Value="90"`, `Value="124"`, `Value="90"`},
		"metre was 4/4, now 6/8":                                                         {`Value="201"`, `Value="302"`},
		"scene 2 “Break”: renamed from “Drop”":                                           {`"Drop"`, `"Break"`},
		"locator “Chorus” at beat 40 was moved from beat 32":                             {`<Time Value="32"`, `<Time Value="40"`},
		"Sub: renamed from Bass":                                                         {`"Bass"`, `"Sub"`, `"Bass"`, `"Sub"`},
		"Bass: volume was -6.0 dB, now -inf dB":                                          {`0.5011872053`, `0.0003162277571`},
		"Bass: send A was -12.04 dB, now 0.0 dB":                                         {`Manual Value="0.25"`, `Manual Value="1"`},
		"Bass: mute was off, now on":                                                     {`(<Speaker>.*?Manual Value=)"true"`, `$1"false"`},
		"Bass: crossfader side was none, now B":                                          {`(<CrossFadeState>.*?Manual Value=)"1"`, `$1"2"`},
		"Bass: Track Delay was 0, now -12.5":                                             {`<Value Value="0"`, `<Value Value="-12.5"`},
		"Bass: Auto Filter: automation of Cutoff was edited":                             {`60.5`, `61.5`},
		"Bass: Low End: Growl was 29, now 64":                                            {`Manual Value="29"`, `Manual Value="64"`},
		"Bass: Low End: solo of chain Sub was off, now on":                               {`IsSoloed Value="false"`, `IsSoloed Value="true"`},
		"Bass: Simpler: Sample End was 6789, now 500":                                    {`6789`, `500`},
		"Bass: Simpler: Attack Mapping changed":                                          {`NoteOrController Value="0"`, `NoteOrController Value="1"`},
		"Bass: clip “Riff & Co”: 1 note changed":                                         {`Velocity="90"`, `Velocity="30"`},
		"Bass: clip “Riff & Co”: Follow Action changed":                                  {`FollowTime Value="4"`, `FollowTime Value="8"`},
		"Bass: clip “Riff & Co”: launch mode was Trigger, now Gate":                      {`LaunchMode Value="0"`, `LaunchMode Value="1"`},
		"Bass: clip “Riff & Co”: Auto Filter: the envelope of Resonance was edited":      {`Value="0.75"`, `Value="0.25"`},
		"Bass: Compressor: sidechain source was 2-Audio / Post FX, now A-Hall / Post FX": {`Track\.13(.*?)2-Audio`, `Track.2${1}A-Hall`},
		"2-Audio: clip “Take” at beat 16: Fades changed":                                 {`0.125`, `0.25`},
		"2-Audio: clip “Take” at beat 16: warp markers differ":                           {`SecTime="2"`, `SecTime="2.1"`},
		"2-Audio: clip “Take” at beat 32: moved from beat 16":                            {`CurrentStart Value="16"`, `CurrentStart Value="32"`, `CurrentEnd Value="20"`, `CurrentEnd Value="36"`},
		"2-Audio: Tape: Drive was 0.375, now 0.5":                                        {`0.375`, `0.5`},
		"2-Audio: Beat Repeat: Grid was 7, now 9":                                        {`Manual Value="7"`, `Manual Value="9"`},
		"Main: crossfader was 0, now -1":                                                 {`(<CrossFade>.*?Manual Value=)"0"`, `$1"-1"`},
		"scene 1 is new":                                                                 {`<Scenes>`, `<Scenes><Scene Id="2" />`, `<ClipSlotList>`, `<ClipSlotList><ClipSlot Id="2" />`},
	} {
		assert.Equal(t, []string{message}, told(t, song(t), edit(t, song(t), edits...)))
	}
}

func TestTheNoiseOfASaveIsNoChange(t *testing.T) {
	assert.Empty(t, told(t, song(t), edit(t, song(t),
		`SelectedToolPanel="2"`, `SelectedToolPanel="7"`, `LomId Value="0"`, `LomId Value="93"`, `FileRef Id="3"`, `FileRef Id="41"`,
		`WarpMarker Id="7"`, `WarpMarker Id="20"`, `VstPreset Id="19"`, `VstPreset Id="20"`, `NextId Value="3"`, `NextId Value="9"`,
		`/Song Project/`, `D:/Other Project/`, `/Packs/`, `/Library/`, `C:/Plug-ins/`, `/Library/VST/`, `1700000000`, `1800000000`,
		`TrackUnfolded Value="true"`, `TrackUnfolded Value="false"`, `IsFolded Value="false"`, `IsFolded Value="true"`,
		`WinPosX Value="33"`, `WinPosX Value="700"`, `FixedDenominator Value="16"`, `FixedDenominator Value="8"`,
		`ViewMode Value="2"`, `ViewMode Value="0"`, `push&quot;: 1`, `push&quot;: 2`, `IsArmed Value="true"`, `IsArmed Value="false"`,
		`SavedPlayingSlot Value="-1"`, `SavedPlayingSlot Value="1"`, `248.416`, `0`, `HighlightedTrackIndex Value="0"`, `HighlightedTrackIndex Value="1"`,
		`EffectiveName Value="2-Audio"`, `EffectiveName Value="2-Take"`, `EffectiveName Value="Sub"`, `EffectiveName Value="Simpler"`,
		`UpperDisplayString Value="2-Audio"`, `UpperDisplayString Value="2-Take"`, `DEAD\s+BEEF`, "DE\r\n\tADBEEF",
		`Value="0.125"`, `Value="0.12500003"`, `Manual Value="0.14"`, `Manual Value="0.14000001"`, `0.375`, `0.1234567687`,
		// These move by themselves: one is automated, and a macro drives the other.
		`Manual Value="135"`, `Manual Value="80"`, `100.000031`, `40`,
	)))
}

func TestAPluginsOtherBytesAreUncertainAndAnotherPluginIsAnotherDevice(t *testing.T) {
	changes := Changes(read(t, song(t)), read(t, edit(t, song(t), `BEEF`, `F00D`)))
	require.Len(t, changes, 1)
	assert.Equal(t, []any{diff.Uncertain, diff.PluginState, diff.ByFile}, []any{changes[0].Kind, changes[0].Field, changes[0].Basis})
	emptied := edit(t, song(t), `"Wow" />\s*<ParameterId Value="1"`, `"" /><ParameterId Value="-1"`)
	assert.Equal(t, diff.Uncertain, Changes(read(t, song(t)), read(t, emptied))[0].Kind)
	assert.Equal(t, []string{"2-Audio: Tape was removed", "2-Audio: Vinyl was added"}, told(t, song(t), edit(t, song(t), `"Tape"`, `"Vinyl"`)))
}

func TestRenamingOrMovingAClipIsAnEditOfItsTrackAndNoRenameOfIt(t *testing.T) {
	changes := Changes(read(t, song(t)), read(t, edit(t, song(t), `Riff`, `Hook`, `Low End`, `Sub`, `<ClipSlot Id="0">.*?(<ClipSlot Id="1">)`, `$1`)))
	require.Len(t, changes, 3)
	for _, change := range changes {
		assert.Equal(t, diff.Edited, diff.Word(change).Kind, change.Field)
	}
}

func TestANumberThatWasHandedOutAgainIsAnotherTrack(t *testing.T) {
	assert.Equal(t, []string{"Bass: deleted", "Bass: new midi track at position 1"},
		told(t, song(t), edit(t, song(t), `AutomationTarget Id="100"`, `AutomationTarget Id="600"`)))
}

func TestAMovedTrackIsNotRenamedByItsNewNumber(t *testing.T) {
	moved := edit(t, song(t), `(<MidiTrack .*</MidiTrack>)\s*(<AudioTrack .*</AudioTrack>)`, `$2$1`, `"2-Audio"`, `"1-Audio"`)
	assert.Equal(t, []string{"1-Audio: moved from position 2 to 1"}, told(t, song(t), moved))
}

func TestWhatANewerLiveAddsIsComparedAsAWhole(t *testing.T) {
	newer := edit(t, song(t), `<BeatRepeat `, `<Hologram Id="5"><Beams><Beam Id="0" Angle="1" /></Beams></Hologram><BeatRepeat `,
		`<Freeze `, `<Aura><Glow Value="1" /></Aura><Freeze `)
	assert.Equal(t, []string{"Bass: Aura changed", "2-Audio: Hologram: Beams changed"},
		told(t, newer, edit(t, newer, `Angle="1"`, `Angle="2"`, `Glow Value="1"`, `Glow Value="2"`)))
}

func TestAnUpgradeAloneIsNoChange(t *testing.T) {
	older := strings.NewReplacer("MainTrack", "MasterTrack", "AudioOut/Main", "AudioOut/Master", `"Main"`, `"Master"`, "<Color ", "<ColorIndex ").Replace(song(t))
	older = edit(t, older, `12.0_12300`, `10.0_377`, `12.3.7`, `10.1.43`,
		`<Scenes>.*</Scenes>`, `<SceneNames><Scene Id="0" Value="Intro" /><Scene Id="1" Value="Drop" /></SceneNames>`,
		`<Root Value="9" />\s*<Name Value="1" />`, `<RootNote Value="9" /><Name Value="Minor" />`,
		`<Path Value="/Packs/Sub.wav" />`, `<RelativePath><RelativePathElement Id="0" Dir="Samples" /></RelativePath><Name Value="Sub.wav" />`,
		`<FollowAction>.*</FollowAction>`, `<FollowTime Value="4" />`, `<Threshold>.*</Threshold>`, ``, `NoteId="1"`, `IsEnabled="true"`)
	assert.Empty(t, told(t, older, song(t)))
	assert.Equal(t, []string{"2-Audio: other settings are stored differently, perhaps only because another version of Live saved them"},
		told(t, older, edit(t, song(t), `<FadeInLength `, `<FadeInCurve Value="0" /><FadeInLength `)))
	assert.Equal(t, "Samples/Sub.wav", *read(t, older).Set.Tracks[0].Content.Devices[0].Chains[0].Devices[0].Sample)
}

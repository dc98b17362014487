package everyday

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	bass   live.TrackID = "track_0000000000aa_1"
	reverb live.TrackID = "track_0000000000aa_2"
)

var (
	mute   = live.FactOf(bass, live.FactMute)
	volume = live.FactOf(bass, live.FactVolume)
)

func bassAndReverb() *live.Set {
	track := midiTrack()
	track.ID, track.Content.Mixer.Pan = bass, live.Level{Display: "C", Enabled: true}
	track.Content.Mixer.Sends = []live.Level{{Display: "-inf dB", Enabled: true}}
	set := setOf(track, &live.Track{ID: reverb, Kind: live.ReturnTrack, Name: "A-Reverb"})
	set.Epoch = live.EpochOf(bass)
	return set
}

func ran(outcome live.Outcome, steps ...live.Step) *handles.Operation {
	write := live.Write{Steps: steps}
	return &handles.Operation{Outcome: outcome, Writes: []handles.Write{
		{Request: write, Outcome: outcome, Receipt: &live.Receipt{Outcome: outcome}, Changes: write.Changes(bassAndReverb())},
	}}
}

func byIDOrTag(id string, tag live.Tag, open *live.Set) string {
	if track, _ := (&handles.TrackRef{ID: live.TrackID(id), Tag: tag}).Find(open); track != nil {
		return string(track.ID)
	}
	return ""
}

func revertIn(open *live.Set, operation *handles.Operation, now map[live.Fact]any) (*Change, error) {
	r := newReverting(operation, open, byIDOrTag)
	var answers []live.Value
	for _, fact := range r.questions() {
		answers = append(answers, live.ValueOf(now[fact]))
	}
	r.learn(answers)
	return r.plan()
}

func TestARevertPutsBackOnlyWhatIsStillAsItWasLeft(t *testing.T) {
	for _, outcome := range []live.Outcome{live.Applied, live.Unknown} {
		operation := ran(outcome, live.Put(mute, true), live.Put(volume, 0.7), live.DuplicateTrack(bass, "$copy", "t"), live.Put(live.FactOf("$copy", live.FactName), "B"))
		change, err := revertIn(bassAndReverb(), operation, map[live.Fact]any{mute: false, volume: 0.7})
		require.NoError(t, err)
		assert.Equal(t, []string{`Put the volume of "Bass" back from -6.0 dB to 0.0 dB`}, change.Steps)
		assert.Contains(t, warnings(change), `The track "B" (added) cannot be put back`)

		change, err = revertIn(bassAndReverb(), operation, map[live.Fact]any{mute: true, volume: 0.8})
		require.NoError(t, err)
		assert.Equal(t, []any{1, live.FactMute, false}, []any{len(change.Write.Steps), change.Write.Steps[0].Fact, change.Write.Steps[0].Value})
		assert.Contains(t, warnings(change), `The volume of "Bass" has been changed since`)
	}
}

func TestARevertIsRefusedOverAnEditAndIsNotDoneTwice(t *testing.T) {
	operation := ran(live.Applied, live.Put(volume, 0.7))
	_, err := revertIn(bassAndReverb(), operation, map[live.Fact]any{volume: 0.8})
	assert.True(t, fault.Is(err, fault.NotEligible), err)
	change, err := revertIn(bassAndReverb(), operation, map[live.Fact]any{volume: 0.85})
	require.NoError(t, err)
	assert.Empty(t, change.Steps)
}

func TestARevertLeavesTheDevicesOfAFrozenTrackAlone(t *testing.T) {
	const synth live.DeviceID = "device_0000000000aa_3"
	knob := live.FactOf(synth, live.FactParameter.With("Sweep"))
	operation := ran(live.Applied)
	operation.Writes[0].Request.Steps = []live.Step{live.Put(knob, 1.0)}
	operation.Writes[0].Changes = []live.StepChange{{Was: live.ValueOf(0.5), TrackName: "Bass", What: "Sweep"}}
	open, now := bassAndReverb(), map[live.Fact]any{knob: 1.0, live.FactOf(synth, live.FactTrack): bass}
	change, err := revertIn(open, operation, now)
	require.NoError(t, err)
	assert.Contains(t, change.Write.Guards, open.Track(bass).Unfrozen())

	open.Track(bass).Frozen = true
	_, err = revertIn(open, operation, now)
	assert.ErrorContains(t, err, `the Sweep of "Bass" cannot be put back while its track is frozen`)
}

func TestARevertLetsAutomationPlayAgainUnlessTheProducerHadOverriddenIt(t *testing.T) {
	for state, plays := range map[live.AutomationState]bool{live.AutomationPlaying: true, live.AutomationOverridden: false} {
		set := bassAndReverb()
		track := set.Track(bass)
		track.MuteAutomation = &state
		track.Content.Mixer.Volume.Automated, track.Content.Mixer.Volume.Overridden = true, !plays
		done, err := SetTrack(set, track, TrackSettings{Mute: new(true), Volume: new(live.Decibels(-6))}, showing("-6.0 dB"))
		require.NoError(t, err)
		operation := ran(live.Applied, done.Write.Steps...)
		operation.Writes[0].Request.Guards = done.Write.Guards
		change, err := revertIn(set, operation, map[live.Fact]any{
			mute: true, volume: live.FaderAt(-6), live.FactOf(bass, live.FactMuteAutomated): true, live.FactOf(bass, live.FactVolumeAutomated): true,
		})
		require.NoError(t, err)
		require.Len(t, change.Steps, 2)
		if plays {
			assert.Subset(t, change.Write.Steps, []live.Step{live.ReEnable(mute), live.ReEnable(volume)})
		} else {
			assert.Len(t, change.Write.Steps, 2)
			assert.Contains(t, warnings(change), "Re-Enable Automation")
		}
	}
}

func TestAfterAReopeningANameNeverPicksTheTrackToRevert(t *testing.T) {
	open, again := bassAndReverb(), live.TrackID("track_0000000000bb_7")
	open.Epoch, open.Tracks[0].ID = live.EpochOf(again), again
	operation, now := ran(live.Applied, live.Put(mute, true)), map[live.Fact]any{live.FactOf(again, live.FactMute): true}
	change, err := revertIn(open, operation, now)
	require.NoError(t, err)
	assert.Equal(t, string(again), change.Write.Steps[0].Of)

	open.Tracks[0].Tag = ""
	_, err = revertIn(open, operation, now)
	assert.ErrorContains(t, err, "set it to off by hand")
}

func TestARevertedReturnDoesNotGetItsLetterTwice(t *testing.T) {
	open := bassAndReverb()
	change, err := revertIn(open, ran(live.Applied, open.Track(reverb).Rename("Hall")), map[live.Fact]any{live.FactOf(reverb, live.FactBareName): "Hall"})
	require.NoError(t, err)
	assert.Equal(t, "Reverb", change.Write.Steps[0].Value)
}

func TestASendIsSetByItsReturnAndOnlyToAReturn(t *testing.T) {
	set := bassAndReverb()
	change, err := SetTrack(set, set.Track(bass), TrackSettings{Sends: []Send{{reverb, -12}}}, showing("-12.0 dB"))
	require.NoError(t, err)
	assert.Equal(t, []string{`Set send to A-Reverb of "Bass" from -inf dB to -12.0 dB`}, change.Steps)
	assert.InDelta(t, 0.7, change.Write.Steps[0].Value, 1e-6)

	_, err = SetTrack(set, set.Track(bass), TrackSettings{Sends: []Send{{bass, -12}}}, nil)
	assert.ErrorContains(t, err, `sends[0].returnId: "Bass" is not a return`)
	assert.ErrorContains(t, TrackSettings{Sends: []Send{{reverb, -1}, {reverb, -2}}}.Check(), "given twice")
}

package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestARevertPutsBackWhatWasSetAndKeepsALaterEdit(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.create_return_track(); bass, hall = track('Bass'), song.return_tracks[-1]; mixer = bass.mixer_device")
	hall := r.track(r.live.See("hall.name").(string))
	set := do(r, api.SetTrack, api.SetTrackInput{
		TrackID: r.track("Bass").TrackID, Mute: new(true), Name: new("# Sub"), Pan: new(-0.5),
		Sends: []api.SendSetting{{ReturnID: hall.TrackID, Db: new(api.Decibels(-12))}},
	}).Operation
	assert.Equal(t, []any{api.Matched, true}, []any{set.Readback, set.Revertible})
	assert.Equal(t, []api.OperationChange{
		{TrackName: "Bass", What: "mute", Old: "off", New: "on"},
		{TrackName: "Bass", What: "name", Old: "Bass", New: "# Sub"},
		{TrackName: "Bass", What: "pan", Old: "C", New: "25L"},
		{TrackName: "Bass", What: "send to " + hall.Name, Old: "-inf dB", New: "-12.0 dB"},
	}, set.Changes)

	r.live.ByHand("mixer.panning.value = 0.25")
	in := api.RevertOperationInput{OperationID: set.OperationID}
	reverted := do(r, api.RevertOperation, in)
	assert.Equal(t, api.Matched, reverted.Operation.Readback)
	assert.Equal(t, []string{`The pan of "Bass" has been changed since, and is left alone.`}, reverted.Warnings)
	assert.Equal(t, []any{"Bass", false, 0.25, 0.0}, r.live.See("[bass.name, bass.mute, mixer.panning.value, mixer.sends[-1].value]"))
	assert.True(t, call(r, api.RevertOperation, in).AlreadyPresent)
	assert.False(t, r.settled(set.OperationID).Revertible, "none of its values holds")
}

func TestARevertFindsItsTargetsThroughTheFileAfterAReopening(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.create_return_track()")
	const values = "[track('Bass').mixer_device.volume.value, track('Bass').mixer_device.sends[-1].value, track('Bass').devices[0].parameters[2].value]"
	had, bass, hall := r.live.See(values), r.track("Bass").TrackID, r.track(r.live.See("song.return_tracks[-1].name").(string))
	mixed := do(r, api.SetTrack, api.SetTrackInput{
		TrackID: bass, VolumeDb: new(api.Decibels(-6)), Sends: []api.SendSetting{{ReturnID: hall.TrackID, Db: new(api.Decibels(-12))}},
	}).Operation
	turned := do(r, api.SetDeviceParameters, api.SetDeviceParametersInput{
		DeviceID:   call(r, api.GetTrack, api.GetTrackInput{TrackID: bass}).Devices[0].DeviceID,
		Parameters: []api.ParameterSetting{{Name: "Osc Shape", Value: new(0.1)}},
	}).Operation
	drums := do(r, api.SetTrack, api.SetTrackInput{TrackID: r.track("Drums").TrackID, Mute: new(true)}).Operation
	r.saveSong()
	r.live.ByHand("song.duplicate_track(index('Drums')); song.delete_track(index('Drums'))")
	r.saveSong()
	r.live.Command("open " + r.path("song.als"))
	r.connected()
	do(r, api.RevertOperation, api.RevertOperationInput{OperationID: mixed.OperationID})
	do(r, api.RevertOperation, api.RevertOperationInput{OperationID: turned.OperationID})
	assert.Equal(t, had, r.live.See(values))
	assert.Contains(t, refused(r, api.CodeNotEligible, api.RevertOperation, api.RevertOperationInput{OperationID: drums.OperationID}).Message, "by hand")
}

func TestARevertLetsAutomationPlayAgain(t *testing.T) {
	r := start(t)
	r.live.ByHand("mixer = track('Bass').mixer_device; ui.automate(mixer.volume); ui.automate(mixer.track_activator)")
	const states = "[mixer.volume.automation_state, mixer.track_activator.automation_state]"
	set := do(r, api.SetTrack, api.SetTrackInput{TrackID: r.track("Bass").TrackID, Mute: new(true), VolumeDb: new(api.Decibels(-20))}).Operation
	assert.Equal(t, []any{2.0, 2.0}, r.live.See(states))
	do(r, api.RevertOperation, api.RevertOperationInput{OperationID: set.OperationID})
	r.live.Until(states + " == [1, 1]")
}

func TestNothingIsSetWhileLiveRecordsAutomation(t *testing.T) {
	r := start(t)
	in := api.SetTrackInput{TrackID: r.track("Bass").TrackID, Mute: new(true)}
	earlier := plan(r, api.SetTrack, in)
	r.live.ByHand("song.session_automation_record = song.record_mode = True")
	r.live.Until("song.record_mode")
	for _, each := range []api.SetTrackInput{in, earlier.in} {
		assert.Contains(t, refused(r, api.CodeNotEligible, api.SetTrack, each).Message, "recording automation")
	}
	assert.Equal(t, false, r.live.See("track('Bass').mute"))
}

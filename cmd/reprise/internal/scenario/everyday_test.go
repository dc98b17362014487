package scenario

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func (r *rig) lastDevice(track string) api.DeviceID {
	r.t.Helper()
	devices := call(r, api.GetTrack, api.GetTrackInput{TrackID: r.track(track).TrackID}).Devices
	return devices[len(devices)-1].DeviceID
}

func turning(device api.DeviceID, settings ...api.ParameterSetting) api.SetDeviceParametersInput {
	return api.SetDeviceParametersInput{DeviceID: device, Parameters: settings}
}

func TestSetTrackChangesOnlyWhatIsGivenAndOnlyOnce(t *testing.T) {
	r := start(t)
	r.live.ByHand("bass = track('Bass'); bass.arm = bass.implicit_arm = True")
	in := api.SetTrackInput{
		TrackID: r.track("Bass").TrackID, Mute: new(true), Solo: new(false), Arm: new(false),
		Monitoring: new("off"), Name: new("Sub "), VolumeDb: new(api.Decibels(-6)),
	}
	first, second := plan(r, api.SetTrack, in), plan(r, api.SetTrack, in)
	assert.Contains(t, first.Steps, `Set mute of "Bass" from off to on`)
	assert.Contains(t, first.Steps[len(first.Steps)-1], "to -6.0 dB")
	assert.Empty(t, first.Warnings)
	assert.Empty(t, r.touches())

	assert.Equal(t, api.Matched, first.applied().Operation.Readback)
	assert.Equal(t, []any{"Sub", true, false, false, false, 2.0, 0.7}, r.live.See(
		"[bass.name, bass.mute, bass.solo, bass.arm, bass.implicit_arm, bass.current_monitoring_state, round(bass.mixer_device.volume.value, 4)]"))
	touched := len(r.touches())
	assert.True(t, call(r, api.SetTrack, second.in).AlreadyPresent)
	again := call(r, api.SetTrack, in)
	assert.True(t, again.AlreadyPresent)
	assert.Empty(t, again.Warnings, "a client's own write is no news to it")
	assert.Len(t, r.touches(), touched)

	r.live.ByHand("bass.mute = False")
	assert.Equal(t, api.Changed, r.settled(first.id).Readback)
}

func TestSetTrackReachesAnyLevelOfTheFader(t *testing.T) {
	r := start(t, "translated")
	for level, text := range map[float64]string{6: "6,0 dB", -30: "-30,0 dB", -66: "-66,0 dB", math.Inf(-1): "-inf dB"} {
		in := api.SetTrackInput{TrackID: r.track("Bass").TrackID, VolumeDb: new(api.Decibels(level))}
		do(r, api.SetTrack, in)
		assert.Equal(t, text, r.live.See("(lambda v: v.str_for_value(v.value))(track('Bass').mixer_device.volume)"))
		assert.True(t, call(r, api.SetTrack, in).AlreadyPresent, level)
	}
}

func TestTheProducersEditIsWarnedOfAndWins(t *testing.T) {
	r := start(t)
	device, bass := r.lastDevice("Bass"), r.track("Bass").TrackID
	r.live.ByHand("fader = track('Bass').mixer_device.volume; fader.value = 0.5; knob = track('Bass').devices[-1].parameters[2]; knob.value = 0.5")
	_, _, code := r.cli("call", "get_track", `{"trackId":"`+string(bass)+`"}`)
	require.Zero(t, code, "another client's reading hides nothing")

	fade := api.SetTrackInput{TrackID: bass, VolumeDb: new(api.Decibels(-3))}
	for range 2 {
		assert.Contains(t, strings.Join(plan(r, api.SetTrack, fade).Warnings, ""), "now -14.0 dB")
	}
	call(r, api.GetTrack, api.GetTrackInput{TrackID: bass})
	fading := plan(r, api.SetTrack, fade)
	assert.Empty(t, fading.Warnings)
	call(r, api.GetDevice, api.GetDeviceInput{DeviceID: device})
	r.live.ByHand("knob.value = 0.4")
	opening := plan(r, api.SetDeviceParameters, turning(device, api.ParameterSetting{Name: "Frequency", Display: "2 kHz"}))
	assert.Contains(t, strings.Join(opening.Warnings, ""), "Frequency was 632 Hz")

	r.live.ByHand("fader.value = 0.6; knob.value = 0.3")
	assert.Equal(t, api.NotExecuted, fading.refused(api.CodeGuardFailed).Outcome)
	assert.Equal(t, api.NotExecuted, opening.refused(api.CodeGuardFailed).Outcome)
	assert.Empty(t, r.touches())
}

func TestARenameOutlastsTheRenumberingOfAnAutomaticName(t *testing.T) {
	r := start(t)
	r.live.ByHand("fresh = song.create_audio_track(-1)")
	renaming := plan(r, api.SetTrack, api.SetTrackInput{TrackID: r.track(r.live.See("fresh.name").(string)).TrackID, Name: new("Voice")})
	r.live.ByHand("song.create_midi_track(0)")
	renaming.applied()
	assert.Equal(t, "Voice", r.live.See("fresh.name"))
}

func TestAReturnKeepsItsLetterWhenRenamed(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.create_return_track(); fresh = song.return_tracks[-1]")
	name := r.live.See("fresh.name").(string)
	in := api.SetTrackInput{TrackID: r.track(name).TrackID, Name: new("Hall")}
	assert.Equal(t, api.Matched, do(r, api.SetTrack, in).Operation.Readback)
	assert.Equal(t, name[:2]+"Hall", r.live.See("fresh.name"))
	for _, same := range []string{"Hall", name[:2] + "Hall"} {
		in.Name = &same
		assert.True(t, call(r, api.SetTrack, in).AlreadyPresent)
	}
}

func TestDisplayedValuesAreReachedInAnyLanguage(t *testing.T) {
	r := start(t, "translated")
	synth := call(r, api.GetTrack, api.GetTrackInput{TrackID: r.track("Bass").TrackID}).Devices[0].DeviceID
	in := turning(synth,
		api.ParameterSetting{Name: "filter freq", Display: "1.2 kHz"}, api.ParameterSetting{Name: "Release", Display: "1,5 s"},
		api.ParameterSetting{Name: "Volume", Display: "-6 dB"}, api.ParameterSetting{Name: "Osc Wave", Display: "triangle"},
		api.ParameterSetting{Name: "Filter On", Display: "Aus"}, api.ParameterSetting{Name: "Sustain", Value: new(0.25)})
	planned := plan(r, api.SetDeviceParameters, in)
	assert.Contains(t, planned.Steps[0], "to 1,20 kHz")
	assert.Equal(t, api.Matched, planned.applied().Operation.Readback)
	var shown map[string]string
	r.live.SeeInto("{p.name: p.str_for_value(p.value) for p in track('Bass').devices[0].parameters}", &shown)
	assert.Subset(t, shown, map[string]string{
		"Filter Freq": "1,20 kHz", "Release": "1,50 s", "Volume": "-6,0 dB", "Osc Wave": "Triangle", "Filter On": "Aus", "Sustain": "25 %",
	})
	assert.True(t, call(r, api.SetDeviceParameters, in).AlreadyPresent)

	tooHigh := turning(synth, api.ParameterSetting{Name: "Sustain", Value: new(0.5)}, api.ParameterSetting{Name: "Filter Freq", Display: "90 kHz"})
	assert.Equal(t, "parameters[1].display", refused(r, api.CodeInvalidArgument, api.SetDeviceParameters, tooHigh).Field)
}

func TestAPluginTakesRawValuesAndIsNeverAskedToDisplayThem(t *testing.T) {
	r := start(t)
	r.live.ByHand(`
child = lambda item, name: next(each for each in item.children if each.name == name)
browser = Live.Application.get_application().browser
song.view.selected_track = track('Chords')
browser.load_item(child(child(child(browser.plugins, 'VST3'), 'Example Audio'), 'Monolith Bass'))
at = next(i for i, d in enumerate(track('Chords').devices) if 'Plugin' in d.class_name)
knob = track('Chords').devices[at].parameters[1]`)
	plugin := call(r, api.GetTrack, api.GetTrackInput{TrackID: r.track("Chords").TrackID}).Devices[int(r.live.See("at").(float64))].DeviceID
	name := r.live.See("knob.name").(string)
	displayed := turning(plugin, api.ParameterSetting{Name: name, Display: "100 %"})
	assert.Equal(t, "parameters[0].display", refused(r, api.CodeNotEligible, api.SetDeviceParameters, displayed).Field)
	do(r, api.SetDeviceParameters, turning(plugin, api.ParameterSetting{Name: name, Value: new(1.0)}))
	assert.Equal(t, 1.0, r.live.See("knob.value"))
}

func TestATrackFrozenWhileAWriteIsOnItsWayIsLeftAlone(t *testing.T) {
	r := start(t)
	const freezeOnArrival = `ui.freeze('Bass', False); net.requests.hold = lambda data: b'"guards"' in data and bool(ui.freeze('Bass'))`
	bass := r.track("Bass").TrackID
	device := call(r, api.GetTrack, api.GetTrackInput{TrackID: bass}).Devices[0].DeviceID

	r.live.ByHand(freezeOnArrival)
	turn := api.SetDeviceParametersInput{DeviceID: device, Parameters: []api.ParameterSetting{{Name: "Filter Freq", Value: new(0.123)}}}
	assert.Contains(t, plan(r, api.SetDeviceParameters, turn).refused(api.CodeGuardFailed).Message, "has been frozen")

	r.live.ByHand(freezeOnArrival)
	arm := api.SetTrackInput{TrackID: bass, Mute: new(true), Arm: new(true)}
	assert.Contains(t, plan(r, api.SetTrack, arm).refused(api.CodeGuardFailed).Message, "has been frozen")
	assert.Empty(t, r.touches())
}

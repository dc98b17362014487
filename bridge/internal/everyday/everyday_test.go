package everyday

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/display"
	"github.com/reprise-live/reprise/live/fault"
)

func midiTrack() *live.Track {
	return &live.Track{
		ID: "track", Kind: live.MIDITrack, Name: "Bass", Tag: "tag", Arm: new(false), Monitoring: new(live.MonitorAuto),
		Content: &live.Content{Mixer: live.Mixer{Volume: live.Level{Value: 0.85, Display: "0.0 dB", Enabled: true}}},
	}
}

func sessionPart(playing bool, position live.Beats) Part {
	return Part{Track: midiTrack(), Clip: &live.Clip{ID: "clip", Slot: new(0), Playing: playing}, Position: position}
}

func showing(text string) MixerFormat {
	return func(live.Property) display.Format {
		return func([]float64) ([]string, error) { return []string{text}, nil }
	}
}

func setOf(tracks ...*live.Track) *live.Set {
	set := &live.Set{}
	for _, track := range tracks {
		set.Tracks = append(set.Tracks, *track)
	}
	return set
}

func warnings(c *Change) string { return strings.Join(c.Warnings, "\n") }

func TestPlayingWithARecordButtonOnIsRefusedOrWarnedOf(t *testing.T) {
	stopped, running := &live.Set{Song: live.Song{Recording: true}}, &live.Set{Song: live.Song{Recording: true, Playing: true}}
	_, err := PlayTransport(stopped)
	assert.ErrorContains(t, err, "would start a recording")

	part := sessionPart(false, 0)
	change, err := Play(running, "it", []Part{part}, false)
	require.NoError(t, err)
	assert.Contains(t, warnings(change), "recording")

	part.Track.ImplicitArm = new(true)
	_, err = Play(running, "it", []Part{part}, false)
	assert.ErrorContains(t, err, "is armed")
	_, err = Play(running, "it", []Part{{Track: midiTrack(), Clip: &live.Clip{StartBeats: 8, EndBeats: 16}}}, false)
	assert.ErrorContains(t, err, "moving the playhead")
}

func TestClipsOutOfStepAreAllLaunchedAgainOnOneBoundary(t *testing.T) {
	set := &live.Set{Song: live.Song{Playing: true}}
	change, err := Play(set, "both", []Part{sessionPart(true, 1), sessionPart(true, 1)}, false)
	require.NoError(t, err)
	assert.Empty(t, change.Steps)

	parts := []Part{sessionPart(true, 1), sessionPart(true, 3)}
	change, err = Play(set, "both", parts, false)
	require.NoError(t, err)
	assert.Equal(t, []live.Step{live.FireOn("clip", live.OnBar), live.FireOn("clip", live.OnBar)}, change.Write.Steps)

	parts[1].Toggles = true
	_, err = Play(set, "both", parts, false)
	assert.ErrorContains(t, err, "would stop it")
}

func TestAClipThatIsAboutToBeStoppedIsNotAlreadyPlaying(t *testing.T) {
	part := sessionPart(true, 1)
	part.Track.FiredSlot = new(-2)
	change, err := Play(&live.Set{Song: live.Song{Playing: true}}, "it", []Part{part}, false)
	require.NoError(t, err)
	assert.Equal(t, []live.Step{live.Fire("clip")}, change.Write.Steps)
}

func TestWhatDoesNotApplyToATrackIsRefusedByName(t *testing.T) {
	for field, c := range map[string]struct {
		kind live.TrackKind
		to   TrackSettings
	}{
		"mute":       {live.MainTrack, TrackSettings{Mute: new(true)}},
		"solo":       {live.MainTrack, TrackSettings{Solo: new(true)}},
		"arm":        {live.GroupTrack, TrackSettings{Mute: new(true), Arm: new(true)}},
		"monitoring": {live.ReturnTrack, TrackSettings{Monitoring: new(live.MonitorIn)}},
		"volumeDb":   {live.MIDITrack, TrackSettings{Volume: new(live.Decibels(0))}},
	} {
		_, err := SetTrack(&live.Set{}, &live.Track{Kind: c.kind, Content: &live.Content{}}, c.to, showing("0.0 dB"))
		require.Error(t, err, field)
		assert.Equal(t, field, fault.From(err).Field)
	}
	for _, to := range []TrackSettings{{}, {Name: new("  ")}, {Name: new("a\nb")}} {
		assert.True(t, fault.Is(to.Check(), fault.InvalidArgument))
	}
}

func TestAnAutomatedFaderIsWarnedOfAndItsValueNotGuarded(t *testing.T) {
	track := midiTrack()
	track.Content.Mixer.Volume.Automated = true
	change, err := SetTrack(setOf(track), track, TrackSettings{Volume: new(live.Decibels(-6))}, showing("-6.0 dB"))
	require.NoError(t, err)
	assert.Equal(t, []string{`Set volume of "Bass" from 0.0 dB to -6.0 dB`}, change.Steps)
	assert.Contains(t, warnings(change), "automated")
	require.Len(t, change.Write.Guards, 1)
	assert.Equal(t, live.FactVolumeAutomated, change.Write.Guards[0].Name, "its value moves by itself")
	assert.Equal(t, track.Tag, change.Write.Effects[0].Tag)
}

func knobsOf(device live.Device) Knobs {
	on := live.Level{Enabled: true}
	return Knobs{&device, []live.Parameter{
		{Name: "Filter Freq", Level: on, Max: 1},
		{Name: "Wave", Level: on, Max: 1, Quantized: true, Choices: []string{"Sine", "Saw"}},
		{Name: "Amount", Level: on, Max: 1},
		{Name: "Amount", Level: on, Max: 1},
		{Name: "Mapped", Max: 1},
		{Name: "Sweep", Level: live.Level{Enabled: true, Automated: true}, Max: 1},
	}}
}

func TestABadSettingIsRefusedWithItsFieldAndAWayOut(t *testing.T) {
	format := func(string) display.Format {
		return func(values []float64) ([]string, error) { return make([]string, len(values)), nil }
	}
	for message, setting := range map[string]Setting{
		`parameters[1].name: "Drift" has no parameter "Filter Frequency"; did you mean "Filter Freq"?`: {Name: "Filter Frequency"},
		`it has "Filter Freq", "Wave", "Amount", "Mapped", "Sweep"`:                                    {Name: "Zzz"},
		`parameters[1].name: 2 parameters`:                                                             {Name: "Amount"},
		`parameters[1].name: "Mapped" is disabled`:                                                     {Name: "Mapped"},
		`parameters[1].name: "Sweep" is given twice`:                                                   {Name: "sweep"},
		`parameters[1].value: "Filter Freq" takes raw values from 0 to 1`:                              {Name: "Filter Freq", Value: new(1e300)},
		`parameters[1].value: "Wave" takes whole numbers`:                                              {Name: "Wave", Value: new(0.5)},
		`parameters[1].display: "Wave": it has no choice "Pulse"; it has "Sine", "Saw"`:                {Name: "Wave", Display: "Pulse"},
	} {
		_, err := SetParameters(nil, midiTrack(), knobsOf(live.Device{Name: "Drift"}), []Setting{{Name: "Sweep", Value: new(1.0)}, setting}, format)
		assert.ErrorContains(t, err, message)
	}
	assert.Error(t, CheckSettings([]Setting{{Name: "Wave"}}))
	assert.Error(t, CheckSettings([]Setting{{Name: "Wave", Value: new(1.0), Display: "Saw"}}))
}

func TestNothingThatReachesAPluginIsFormatted(t *testing.T) {
	holding := func(inner live.Device) live.Device {
		return live.Device{ClassName: "InstrumentGroupDevice", Chains: []live.Chain{{Devices: []live.Device{inner}}}}
	}
	never := func(name string) display.Format {
		return func(values []float64) ([]string, error) {
			t.Errorf("%s was formatted", name)
			return make([]string, len(values)), nil
		}
	}
	for _, device := range []live.Device{
		{ClassName: "AuPluginDevice"}, {ClassName: "MxDeviceInstrument"}, holding(holding(live.Device{ClassName: "PluginDevice"})),
	} {
		_, err := SetParameters(nil, midiTrack(), knobsOf(device), []Setting{{Name: "Filter Freq", Display: "800 Hz"}}, never)
		assert.True(t, fault.Is(err, fault.NotEligible), err)

		change, err := SetParameters(nil, midiTrack(), knobsOf(device), []Setting{{Name: "Sweep", Value: new(0.5)}, {Name: "Wave", Value: new(1.0)}}, never)
		require.NoError(t, err)
		assert.Equal(t, []string{`Set "Sweep" from raw 0 to raw 0.5`, `Set "Wave" from raw 0 to Saw (raw 1)`}, change.Steps)
		assert.Contains(t, warnings(change), `"Sweep" is automated`)
	}
}

func TestWhatMovesByItselfIsNotAChangeSinceTheLastReading(t *testing.T) {
	was, is, change := midiTrack(), midiTrack(), &Change{}
	was.Name, is.Name, is.Index = "1-Drift", "2-Drift", 1
	was.Content.Mixer.Volume.Automated = true
	is.Content.Mixer.Volume = live.Level{Value: 0.2, Automated: true, Enabled: true}
	change.warnIfTrackChanged(nil, was, is)
	assert.Empty(t, change.Warnings)

	is.Mute = true
	change.warnIfTrackChanged(nil, was, is)
	assert.Equal(t, []string{`"2-Drift" has changed since it was last read: mute was off, now on.`}, change.Warnings)
}

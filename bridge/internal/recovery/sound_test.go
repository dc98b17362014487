package recovery

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// lateKnobs is knobs in which a device with the key "starting" shows no parameter yet.
type lateKnobs struct{ knobs }

func (k lateKnobs) Parameters(device *live.Device) ([]live.Parameter, error) {
	if device.ParametersKey == "starting" {
		return nil, nil
	}
	return k.knobs.Parameters(device)
}

func TestALoadedInstrumentGetsOnlyValuesThatAreProvedUntouched(t *testing.T) {
	playing := func(class string, cutoff live.Digest) *live.Track {
		synth := live.Device{ID: "synth", Name: "Synth", ClassName: class, Type: live.Instrument, ParametersKey: cutoff, Digest: cutoff}
		return &live.Track{Name: "Bass", Content: &live.Content{Devices: []live.Device{synth}, DevicesDigest: cutoff}}
	}
	source := &Source{Contents: lateKnobs{}}
	for _, class := range []string{"Drift", "PluginDevice", "MxDeviceInstrument"} {
		was := playing(class, "0.2")
		steps, err := source.tuning(nil, was, playing(class, "0.6"), "0.6")
		require.NoError(t, err)
		require.Len(t, steps, 1)
		assert.InDelta(t, 0.2, steps[0].Value, 0)

		for name, c := range map[string]struct{ loaded, now live.Digest }{
			"turned since the load": {"0.6", "0.9"}, "not loaded by Reprise": {"", "0.9"},
			"shown late": {"starting", "0.9"}, "not shown yet": {"starting", "starting"},
		} {
			steps, err := source.tuning(nil, was, playing(class, c.now), c.loaded)
			assert.Empty(t, steps, name)
			assert.ErrorContains(t, err, "By hand, set "+live.Quote("Cutoff")+" of "+live.Quote("Synth")+" to 0.2", name)
		}
	}
	steps, err := source.tuning(nil, playing("Drift", "0.2"), playing("Operator", "0.6"), "")
	assert.Empty(t, steps)
	assert.ErrorContains(t, err, "has another instrument")
}

func TestEveryTrackThatFailsIsNamed(t *testing.T) {
	failure := bothFailed(bothFailed(nil, fault.New(fault.WriteFailed, "Bass")), fault.New(fault.NotFound, "Lead"))
	assert.True(t, fault.Is(failure, fault.WriteFailed))
	assert.EqualError(t, failure, "Bass; and Lead")
}

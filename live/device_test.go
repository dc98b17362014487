package live

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARackIsSilentOnlyIfNoChainCanBeHeard(t *testing.T) {
	synth := Device{Type: Instrument, Active: true}
	open := Chain{Volume: &Level{Value: 0.85}, Devices: []Device{synth}}
	muted, down := Chain{Mute: true}, Chain{Volume: &Level{}}
	rack := func(chains ...Chain) Device { return Device{Active: true, Chains: chains} }
	for name, each := range map[string]struct {
		rack   Device
		silent bool
	}{
		"one open chain":             {rack(muted, open), false},
		"no chains":                  {rack(), false},
		"muted or down":              {rack(muted, down), true},
		"a fader that may rise":      {rack(Chain{Volume: &Level{Automated: true}}), false},
		"a soloed chain that's down": {rack(open, Chain{Solo: true, Volume: &Level{}}), true},
		"its instrument is off":      {rack(Chain{Devices: []Device{{Type: Instrument}}}), true},
		"a silent rack inside":       {rack(Chain{Devices: []Device{rack(muted)}}), true},
		"only a return is open":      {rack(muted, Chain{Return: true}), true},
		"switched off":               {Device{Chains: []Chain{muted}}, false},
	} {
		assert.Equal(t, each.silent, (&Content{Devices: []Device{each.rack}}).SilentRack() != nil, name)
	}
}

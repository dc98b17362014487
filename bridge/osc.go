package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
)

var oscSetting = handles.DeclaredSetting[api.OSCSettings]("osc")

var (
	_ = handle(api.GetOSC, (*Bridge).getOSC)
	_ = handle(api.SetOSC, (*Bridge).setOSC)
)

// LoadOSC returns the stored settings of the OSC port.
func (p ControlPort) LoadOSC() (settings api.OSCSettings, err error) {
	_, err = handles.Setting(p.bridge.store, oscSetting, &settings)
	return settings, err
}

// SaveOSC replaces them.
func (p ControlPort) SaveOSC(settings api.OSCSettings) error {
	return p.bridge.store.Update(func(tx *handles.Tx) error { return tx.PutSetting(oscSetting, settings) })
}

func (b *Bridge) getOSC(context.Context, call, api.None) (api.OSCState, error) {
	if b.mapper == nil {
		return api.OSCState{}, errNoMapper
	}
	return b.mapper.OSC(), nil
}

func (b *Bridge) setOSC(ctx context.Context, _ call, in api.OSCSettings) (api.OSCState, error) {
	if b.mapper == nil {
		return api.OSCState{}, errNoMapper
	}
	return b.mapper.SetOSC(ctx, in)
}

package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

var midiSetting = handles.DeclaredSetting[[]api.MIDIMapping]("midiMappings")

var (
	_ = handle(api.GetMIDIMappings, (*Bridge).getMIDIMappings)
	_ = handle(api.LearnMIDIMapping, (*Bridge).learnMIDIMapping)
	_ = handle(api.ForgetMIDIMapping, (*Bridge).forgetMIDIMapping)
	_ = handle(api.GetActiveComparison, (*Bridge).getActiveComparison)
)

var errNoMapper = fault.New(fault.NotFound, "this daemon has no MIDI or OSC control")

// Mapper is the front end that knows what a controller's messages mean.
type Mapper interface {
	Mappings() api.MIDIMappings
	// Learn calls listening once a press would be heard.
	Learn(ctx context.Context, in api.LearnMIDIInput, listening func()) (api.MIDIMappings, error)
	Forget(context.Context, api.ForgetMIDIInput) (api.MIDIMappings, error)
	OSC() api.OSCState
	SetOSC(context.Context, api.OSCSettings) (api.OSCState, error)
}

// ControlPort carries bytes between the script and a [Mapper], and keeps its settings.
type ControlPort struct{ bridge *Bridge }

// Controls returns the bridge's port.
func (b *Bridge) Controls() ControlPort { return ControlPort{b} }

// Serve has a mapper answer the MIDI and OSC operations. Call it before serving clients.
func (p ControlPort) Serve(mapper Mapper) { p.bridge.mapper = mapper }

// Listen calls hear, which must not block, for each message from any Live until stop is called.
func (p ControlPort) Listen(hear func(link.MIDIMessage)) (stop func()) {
	return p.bridge.link.Listen(func(notice link.Notice) {
		if message, ok := notice.MIDI(); ok {
			hear(message)
		}
	})
}

// Epoch names the script in use.
func (p ControlPort) Epoch() (live.Epoch, error) {
	open, err := p.bridge.observer.Open()
	return open.Epoch, err
}

// SetUp gives a script its controls and lights. Calls must not overlap.
func (p ControlPort) SetUp(ctx context.Context, epoch live.Epoch, setup link.MIDISetup) error {
	conn := p.bridge.link.Conn(epoch)
	if conn == nil {
		return link.ErrGone
	}
	return conn.SetUpMIDI(ctx, setup)
}

// Active returns the sides of the attached comparison that was last worked on, or nil. If fresh, its mutes and names are as they are now.
// neighbour is its [comparison.View.Neighbour].
func (p ControlPort) Active(ctx context.Context, fresh bool) (_ *api.Comparison, neighbour func(from string, direction int) string, _ error) {
	view, err := p.bridge.activeView(ctx, fresh)
	if view == nil || err != nil {
		return nil, nil, err
	}
	neighbour = func(from string, direction int) string {
		return string(view.Neighbour(comparison.Letter(from), direction))
	}
	return new(sidesOf(view)), neighbour, nil
}

func (b *Bridge) activeView(ctx context.Context, fresh bool) (*comparison.View, error) {
	find := b.comparisons.Active
	if fresh {
		find = b.comparisons.ActiveAsHeard
	}
	view, err := find(ctx)
	if fault.Is(err, fault.NotFound, fault.NotEligible) {
		return nil, nil
	}
	return view, err
}

// Load returns the stored mappings.
func (p ControlPort) Load() (mappings []api.MIDIMapping, err error) {
	_, err = handles.Setting(p.bridge.store, midiSetting, &mappings)
	return mappings, err
}

// Save replaces the stored mappings.
func (p ControlPort) Save(mappings []api.MIDIMapping) error {
	return p.bridge.store.Update(func(tx *handles.Tx) error { return tx.PutSetting(midiSetting, mappings) })
}

func (b *Bridge) getActiveComparison(ctx context.Context, _ call, _ api.None) (api.ActiveComparison, error) {
	view, err := b.activeView(ctx, true)
	if view == nil || err != nil {
		return api.ActiveComparison{}, err
	}
	return api.ActiveComparison{Comparison: new(b.comparisonOf(view))}, nil
}

func (b *Bridge) getMIDIMappings(context.Context, call, api.None) (api.MIDIMappings, error) {
	if b.mapper == nil {
		return api.MIDIMappings{}, errNoMapper
	}
	return b.mapper.Mappings(), nil
}

func (b *Bridge) learnMIDIMapping(ctx context.Context, c call, in api.LearnMIDIInput) (api.MIDIMappings, error) {
	if b.mapper == nil {
		return api.MIDIMappings{}, errNoMapper
	}
	return b.mapper.Learn(ctx, in, func() {
		if c.Progress != nil {
			c.Progress(api.Progress{Total: 1, Message: "Press the control for " + in.Action})
		}
	})
}

func (b *Bridge) forgetMIDIMapping(ctx context.Context, _ call, in api.ForgetMIDIInput) (api.MIDIMappings, error) {
	if b.mapper == nil {
		return api.MIDIMappings{}, errNoMapper
	}
	return b.mapper.Forget(ctx, in)
}

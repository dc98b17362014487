package controller

import (
	"context"
	"sync"
	"time"

	"github.com/hypebeast/go-osc/osc"

	"github.com/reprise-live/reprise/bridge/api"
)

// reopenEvery is how often a port that was taken when the daemon started is tried again.
const reopenEvery = 2 * time.Second

// oscPort is the OSC port's settings, and its socket while it is open.
type oscPort struct {
	mu       sync.Mutex
	settings api.OSCSettings
	socket   *oscSocket
	problem  error
}

// OSC returns the state of the port.
func (c *Controller) OSC() api.OSCState {
	c.osc.mu.Lock()
	defer c.osc.mu.Unlock()
	state := api.OSCState{OSCSettings: c.osc.settings}
	if c.osc.socket != nil {
		state.Received, state.Dropped, state.LastDropped = c.osc.socket.counts()
	} else if c.osc.problem != nil {
		state.Problem = c.osc.problem.Error()
	}
	return state
}

// SetOSC opens the port anew, or closes it. If that fails, the port stays as it was.
func (c *Controller) SetOSC(ctx context.Context, settings api.OSCSettings) (api.OSCState, error) {
	if err := c.changeOSC(ctx, settings); err != nil {
		c.reopenOSC(ctx)
		return api.OSCState{}, err
	}
	return c.OSC(), nil
}

func (c *Controller) changeOSC(ctx context.Context, settings api.OSCSettings) (err error) {
	var addresses oscAddresses
	if !settings.On {
		settings = api.OSCSettings{}
	} else if addresses, err = resolveOSC(ctx, settings); err != nil {
		return err
	}
	c.osc.mu.Lock()
	defer c.osc.mu.Unlock()
	c.osc.close() // the new socket may want the same port
	if settings.On {
		if err := c.openOSC(addresses); err != nil {
			return err
		}
		settings.Listen = c.osc.socket.address()
	}
	// A port that cannot be remembered as closed is closed all the same, until the next daemon.
	if err = c.config.Port.SaveOSC(settings); err == nil || !settings.On {
		c.osc.settings = settings
	} else {
		c.osc.close()
	}
	return err
}

// openOSC starts to listen. The caller holds c.osc.mu.
func (c *Controller) openOSC(addresses oscAddresses) (err error) {
	if c.osc.socket, err = listenOSC(addresses, func(p press) { c.take(context.Background(), p) }); err == nil {
		offer(c.changed, struct{}{})
	}
	return err
}

// reopenOSC opens a port that is on and not open.
func (c *Controller) reopenOSC(ctx context.Context) {
	c.osc.mu.Lock()
	defer c.osc.mu.Unlock()
	if !c.osc.settings.On || c.osc.socket != nil {
		return
	}
	addresses, err := resolveOSC(ctx, c.osc.settings)
	if err == nil {
		err = c.openOSC(addresses)
	}
	if err != nil && c.osc.problem == nil {
		c.config.Log.Warn("cannot open the OSC port", "error", err)
	}
	c.osc.problem = err
}

func (c *Controller) keepOSCOpen(ctx context.Context) {
	for {
		select {
		case <-time.After(reopenEvery):
			c.reopenOSC(ctx)
		case <-ctx.Done():
			c.osc.mu.Lock()
			defer c.osc.mu.Unlock()
			c.osc.close()
			return
		}
	}
}

// close shuts the socket. The caller holds p.mu.
func (p *oscPort) close() {
	if p.socket != nil {
		p.socket.close()
	}
	p.socket, p.problem = nil, nil
}

func (p *oscPort) tellsAnyone() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.socket != nil && len(p.settings.Send) > 0
}

func (p *oscPort) show(state []*osc.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.socket != nil {
		p.socket.show(state)
	}
}

// Package controller lets a MIDI controller or an OSC surface drive the active comparison.
//
// It is a front end like the panel: a press becomes one of the backend's own
// operations, so it is guarded and journalled. Presses count in the order they
// were made and the last one wins; one that is seconds old is dropped. A pad is
// lit for what Live shows, whoever chose it. Only notes and CCs can be mapped,
// and a message that is lost between Live and the daemon is not sent again.
//
// OSC has no authentication, so its port is closed until it is asked for, and it
// offers only the actions that a pad has.
package controller

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

const (
	// pressLife is how long after it was made a press still counts.
	pressLife = 2 * time.Second
	// backlog is how many messages may wait. A hand cannot make that many within pressLife.
	backlog = 1024
)

// Neighbour returns the letter that next (1) or previous (-1) leads to from a letter of one comparison, or "".
type Neighbour = func(from string, direction int) string

// Port is the daemon's way to the controller, and its memory.
type Port interface {
	// Listen calls hear, which does not block, for each message until stop is called.
	Listen(hear func(link.MIDIMessage)) (stop func())
	// Epoch names the script in use.
	Epoch() (live.Epoch, error)
	SetUp(context.Context, live.Epoch, link.MIDISetup) error
	// Active returns the comparison that presses are for, or nil. If fresh, its mutes and names are as they are now.
	Active(ctx context.Context, fresh bool) (*api.Comparison, Neighbour, error)
	Load() ([]api.MIDIMapping, error)
	Save([]api.MIDIMapping) error
	LoadOSC() (api.OSCSettings, error)
	SaveOSC(api.OSCSettings) error
}

// Config is what a Controller works with.
type Config struct {
	Backend api.Backend
	Port    Port
	Feed    *events.Feed
	Log     *slog.Logger
}

// Controller turns messages into operations, and the active comparison into lights.
type Controller struct {
	config  Config
	stop    func()
	working sync.WaitGroup
	presses chan press
	// stops holds the sender of a stop that has not begun.
	stops chan string
	osc   oscPort
	// changed asks for the lights to be read again.
	changed chan struct{}

	mu       sync.Mutex
	mappings []api.MIDIMapping
	lesson   *lesson
	lit      map[string]bool
	// touched is true when a pad may have changed its own light.
	touched bool

	// sending keeps set-ups in order, and guards what was last sent.
	sending   sync.Mutex
	sent      link.MIDISetup
	sentEpoch live.Epoch
}

// Start loads the mappings and begins to listen.
func Start(config Config) (*Controller, error) {
	mappings, err := config.Port.Load()
	if err != nil {
		return nil, err
	}
	settings, err := config.Port.LoadOSC()
	if err != nil {
		return nil, err
	}
	c := &Controller{config: config, mappings: mappings, presses: make(chan press, backlog), stops: make(chan string, 1), changed: make(chan struct{}, 1)}
	c.osc.settings = settings
	ctx, cancel := context.WithCancel(context.Background())
	messages := make(chan link.MIDIMessage, backlog)
	stopListening := config.Port.Listen(func(message link.MIDIMessage) { offer(messages, message) })
	c.stop = func() {
		stopListening()
		cancel()
	}
	news, _ := config.Feed.Subscribe(events.Position{})
	c.working.Go(func() { c.watch(ctx, news) })
	c.working.Go(func() { c.follow(ctx) })
	c.working.Go(func() { c.listen(ctx, messages) })
	c.working.Go(func() { c.drive(ctx) })
	c.working.Go(func() { c.carryOutStops(ctx) })
	c.reopenOSC(ctx)
	c.working.Go(func() { c.keepOSCOpen(ctx) })
	return c, nil
}

// Close stops listening. A press that has been sent is still settled by the backend.
func (c *Controller) Close() {
	c.stop()
	c.working.Wait()
}

// offer drops what there is no room for.
func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// call runs an operation for a pad or a surface, which has no one to return a refusal to but the log.
func (c *Controller) call(ctx context.Context, from, name string, in any) {
	args, err := json.Marshal(in)
	if err == nil {
		_, err = c.config.Backend.Call(ctx, api.Caller{Client: from, Surface: api.WebSocket}, name, args)
	}
	c.dropped(ctx, from, err)
}

func (c *Controller) dropped(ctx context.Context, from string, why error) {
	if why != nil && ctx.Err() == nil {
		c.config.Log.Info("a press did nothing", "on", from, "error", why)
	}
}

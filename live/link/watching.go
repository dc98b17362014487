package link

import (
	"context"
	"os"
	"sync/atomic"
	"time"

	"github.com/reprise-live/reprise/live"
)

const (
	// watchingExtension ends the file that is not empty while a script is in a read made with [Watching].
	watchingExtension = ".watching"
	// exchangeCost is allowed for receiving a request and sending its answer, which the script does not time.
	exchangeCost = 400 * time.Microsecond
)

// Meter adds up how long reads have held Live's main thread.
type Meter struct{ spent atomic.Int64 }

// Take returns the time spent since it was last called.
func (m *Meter) Take() time.Duration { return time.Duration(m.spent.Swap(0)) }

type meterKey struct{}

// Watching returns a context for outlines and tracks that nobody has asked for. They are metered, and [Link.DiedWatching] knows of them.
func Watching(ctx context.Context, meter *Meter) context.Context {
	return context.WithValue(ctx, meterKey{}, meter)
}

func (c *Conn) askMetered(ctx context.Context, kind string, body, answer any) error {
	meter, watching := ctx.Value(meterKey{}).(*Meter)
	if !watching {
		return c.Ask(ctx, kind, body, answer)
	}
	metered := struct {
		Seconds float64
		Answer  any
	}{Answer: answer}
	err := c.Ask(ctx, "watch", map[string]any{"kind": kind, "body": body}, &metered)
	meter.spent.Add(int64(time.Duration(metered.Seconds*float64(time.Second)) + exchangeCost))
	return err
}

// DiedWatching reports whether an epoch that has crashed did so within a read made with [Watching].
func (l *Link) DiedWatching(epoch live.Epoch) bool {
	info, err := os.Stat(fileOf(l.home, epoch, watchingExtension))
	return err == nil && info.Size() > 0
}

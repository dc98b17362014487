package sqlite

import (
	"context"
	"sync"
	"time"
)

// checkPatience is how long changes wait, once in a daemon's life, for a large database to be checked.
const checkPatience = 3 * time.Second

// lateCheck is the check of a database that was too large to [Screen] before the start.
type lateCheck struct {
	begin sync.Once
	// over is closed when the check has ended or has had its time. It is nil if none is due.
	over chan struct{}
	stop context.CancelFunc
}

// AwaitCheck has a database that was too large to screen checked now, so that nothing is entrusted to a damaged
// one. A check that takes long goes on beside the work. AwaitCheck returns why the database is out of use, if it is.
func (s *DB) AwaitCheck(ctx context.Context) error {
	if s.late.over == nil || s.sound.Load() {
		return s.Outage()
	}
	s.late.begin.Do(func() {
		var checking context.Context
		checking, s.late.stop = context.WithCancel(context.Background())
		end := sync.OnceFunc(func() { close(s.late.over) })
		time.AfterFunc(checkPatience, end)
		s.background.Go(func() {
			defer end()
			_ = s.CheckInUse(checking) // damage becomes the outage, and after any other failure pruning checks again
		})
	})
	select {
	case <-s.late.over:
		return s.Outage()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// abandon stops a check that is under way, and lets none begin.
func (c *lateCheck) abandon() {
	c.begin.Do(func() {
		if c.over != nil {
			close(c.over)
		}
	})
	if c.stop != nil {
		c.stop()
	}
}

package guard

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// lives is what the guard needs of the link. With no socket behind it, the guard runs on testing/synctest's clock.
type lives interface {
	// current returns the script of the Live in use.
	current() (*script, error)
	// script returns that of an epoch, or nil if it cannot be reached.
	script(live.Epoch) *script
	Fate(live.Epoch, link.Process) (gone, sawExit bool)
	Log(live.Epoch) (link.Log, error)
	Listen(func(link.Notice)) (stop func())
}

// script is one run of the Remote Script.
type script struct {
	Epoch   live.Epoch
	Process link.Process
	connection
}

type connection interface {
	Gone() <-chan struct{}
	Busy() bool
	Facts(context.Context, ...live.Fact) ([]live.Value, error)
	Leases(ctx context.Context, ids []live.LeaseID, attending bool) ([]live.LeaseState, error)
	prepare(id string, deadline time.Time, write live.Write) (sending, error)
	settle(ctx context.Context, id string) (*live.Receipt, error)
}

// sending is a write that can go once.
type sending interface {
	Send()
	Receipt(ctx context.Context, silence time.Duration) *live.Receipt
	Close()
}

// linked is the real link, with the one sender that it gives out.
type linked struct {
	*link.Link
	sender *link.Sender
}

func (l linked) current() (*script, error) {
	conn, err := l.Current()
	return l.wrap(conn), err
}

func (l linked) script(epoch live.Epoch) *script { return l.wrap(l.Conn(epoch)) }

func (l linked) wrap(conn *link.Conn) *script {
	if conn == nil {
		return nil
	}
	return &script{conn.Epoch, conn.Process, linkedConn{conn, l.sender}}
}

type linkedConn struct {
	*link.Conn
	sender *link.Sender
}

func (c linkedConn) prepare(id string, deadline time.Time, write live.Write) (sending, error) {
	return c.sender.Prepare(c.Conn, id, deadline, write)
}

func (c linkedConn) settle(ctx context.Context, id string) (*live.Receipt, error) {
	return c.sender.Settle(ctx, c.Conn, id)
}

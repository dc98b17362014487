package mcp

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// call is one tool call on its way to the daemon.
type call struct {
	name   string
	args   json.RawMessage
	client string
	// writes is false for a read and for asking for a plan.
	writes bool
	// limit is the size of page that was put in place of the agent's, or 0.
	limit int
}

// link is this process's one session with the daemon, opened when it is needed.
type link struct {
	daemon *client.Client
	open   context.Context
	end    context.CancelFunc

	mu      sync.Mutex
	session *client.Session
}

func newLink(daemon *client.Client) *link {
	l := &link{daemon: daemon}
	l.open, l.end = context.WithCancel(context.Background())
	return l
}

// call tries a second session only when that cannot do anything twice: the call
// changes nothing, or provably never left.
func (l *link) call(ctx context.Context, c call) (json.RawMessage, error) {
	for retried := false; ; retried = true {
		session, err := l.connect(c.client)
		if err != nil {
			return nil, err
		}
		body, err := send(ctx, session, c)
		failure := api.AsError(err)
		if failure == nil || failure.Code != api.CodeDaemonUnavailable {
			return body, err
		}
		if c.writes && failure.Outcome != api.NotExecuted {
			return nil, unanswered(failure)
		}
		if retried || ctx.Err() != nil {
			return nil, api.Errorf(api.CodeDaemonUnavailable, "%s changed nothing: %w", c.name, failure).WithNext(c.name)
		}
		hangUp(session)
	}
}

// send does not pass a cancellation on to a write that has left.
func send(ctx context.Context, session *client.Session, c call) (json.RawMessage, error) {
	if !c.writes || ctx.Err() != nil {
		return session.CallRaw(ctx, c.name, c.args)
	}
	var body json.RawMessage
	answered := make(chan error, 1)
	go func() {
		var err error
		body, err = session.CallRaw(context.WithoutCancel(ctx), c.name, c.args)
		answered <- err
	}()
	select {
	case err := <-answered:
		return body, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func unanswered(failure *api.Error) *api.Error {
	told := failure.WithNext("get_operation with the plan's operationId, or resume_session")
	told.Message += ". It may have run, and was not sent again. Find out before planning again."
	return told
}

func (l *link) connect(name string) (*client.Session, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session != nil {
		select {
		case <-l.session.Done():
		default:
			return l.session, nil
		}
	}
	if l.open.Err() != nil {
		return nil, api.Errorf(api.CodeDaemonUnavailable, "reprise mcp is exiting")
	}
	session, err := l.daemon.Dial(l.open, client.SessionOptions{Name: name, Surface: api.MCP})
	l.session = session
	return session, err
}

// hangUp ends a session and its plans. The next call opens another.
func hangUp(session *client.Session) {
	_ = session.Close() // it is over either way, and each call on it has its own error
}

func (l *link) close() {
	l.end()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session != nil {
		hangUp(l.session)
	}
}

package web

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

const (
	maxConnections  = 512
	maxSessions     = 128
	maxCalls        = 256
	maxSessionCalls = 64
	// stopReserve is room beyond the limits on calls that only stop may use.
	stopReserve = 16

	maxHeaderBytes = 32 << 10
	// maxMessageBytes leaves room for JSON-RPC's envelope around the largest arguments.
	maxMessageBytes = api.MaxRequestBytes + 4<<10
	// maxDiscardBytes is how much more of an oversized request is read so that its refusal can be heard.
	maxDiscardBytes = 1 << 30
	maxClientName   = 64

	// ioTimeout is how long a peer may take over one header or one reply.
	ioTimeout     = 10 * time.Second
	shutdownGrace = 2 * time.Second
)

// gauge counts what is under way. Nobody waits for room.
type gauge struct{ n atomic.Int64 }

func (g *gauge) enter(limit int64) bool {
	if g.n.Add(1) > limit {
		g.leave()
		return false
	}
	return true
}

func (g *gauge) leave() { g.n.Add(-1) }

func roomFor(operation string, limit int64) int64 {
	if operation == api.Stop.Name {
		return limit + stopReserve
	}
	return limit
}

// crowdedError is the cause of a refusal that passes once other calls or connections end.
type crowdedError struct{ error }

func tooMany(limit int, what string) *api.Error {
	return api.Errorf(api.CodeLimitExceeded, "%w", crowdedError{fmt.Errorf("more than %d %s", limit, what)}).
		WithNext("Wait for other calls or connections to end, then call again.")
}

// surplus marks a connection that is kept only to be told of the limit.
type surplus struct{}

func (s *server) countConnection(ctx context.Context, conn net.Conn) context.Context {
	n := s.connections.n.Add(1)
	if n > 2*maxConnections {
		_ = conn.Close() // even refusals must not use up the files that the store needs
	}
	if n > maxConnections {
		return context.WithValue(ctx, surplus{}, true)
	}
	return ctx
}

// Package web offers the operations over HTTP and WebSocket.
//
// No operation is reached without the token, and nothing at all from a foreign
// Host or Origin. Each request is passed to the backend at most once. A client
// that stops reading delays nobody else, and one past a limit is refused at
// once. Traffic is not encrypted. docs/protocol.md describes the messages.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/events"
)

// Config is what a server is made of. Backend, Feed and Token are required.
type Config struct {
	Backend api.Backend
	Feed    *events.Feed
	Token   string
	Log     *slog.Logger
	// Panel answers GET outside /v1/, with no token. It must hold nothing private.
	Panel http.Handler
	// Downloads answer GET with the token. Keys are [http.ServeMux] paths, such as "/v1/audio/{id}".
	Downloads map[string]http.Handler
}

type server struct {
	Config
	// shared is set when other devices can connect.
	shared bool
	stop   context.CancelFunc

	connections, sessions, calls gauge
	// handlers covers WebSockets too, which net/http does not wait for.
	handlers sync.WaitGroup
}

// Serve answers on listener until ctx ends or a client asks for a shutdown,
// then gives the calls in flight a moment to finish. Once it returns, the backend
// is no longer in use. A listener that is not on loopback admits other devices.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	if config.Token == "" {
		return errors.Join(errors.New("serve: no token"), listener.Close())
	}
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	callCtx, endCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer endCalls()

	s := &server{Config: config, stop: stop}
	if bound, ok := listener.Addr().(*net.TCPAddr); ok {
		s.shared = !bound.IP.IsLoopback()
	}
	var open sync.WaitGroup // connections that may yet start a handler
	httpServer := &http.Server{
		Handler:           s.handler(),
		ReadHeaderTimeout: ioTimeout,
		ReadTimeout:       3 * ioTimeout,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
		BaseContext:       func(net.Listener) context.Context { return callCtx },
		ConnContext:       s.countConnection,
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				open.Add(1)
			case http.StateClosed, http.StateHijacked:
				s.connections.leave()
				open.Done()
			default:
			}
		},
	}
	closed := make(chan error, 1)
	context.AfterFunc(ctx, func() {
		// Calls get time to end by themselves, then time to say that they were cut short.
		cut := time.AfterFunc(shutdownGrace, endCalls)
		defer cut.Stop()
		grace, cancel := context.WithTimeout(context.Background(), shutdownGrace+time.Second)
		defer cancel()
		err := httpServer.Shutdown(grace)
		if err != nil {
			err = httpServer.Close()
		}
		closed <- err
	})
	err := httpServer.Serve(listener)
	stop()
	if closeErr := <-closed; errors.Is(err, http.ErrServerClosed) {
		err = closeErr
	}
	endCalls()
	open.Wait()
	s.handlers.Wait()
	if err != nil {
		return fmt.Errorf("serve: %w", err)
	}
	return nil
}

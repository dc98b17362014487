package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

const (
	eventBacklog = 2048
	closeTimeout = 2 * time.Second
)

// SessionOptions adjust a session. The zero value is fine.
type SessionOptions struct {
	// Name replaces the client's name in the journal.
	Name string
	// Surface is api.MCP to be offered only what agents are.
	Surface api.Surface
	// Events asks for events, which must then be read from [Session.Events].
	Events bool
	// Since is where an earlier session's events stopped.
	Since events.Position
}

// Session is one WebSocket connection. Its plans die with it, and it never
// reconnects: dial again once [Session.Done] is closed. It is safe for concurrent use.
type Session struct {
	conn    *websocket.Conn
	welcome wire.Welcome
	lastID  atomic.Uint64
	writing sync.Mutex
	pending sync.Map // *pendingCall by id

	events chan api.Event
	done   chan struct{}
	ended  error // why; set before done is closed
}

type pendingCall struct {
	progress chan api.Progress
	reply    chan wire.Message
}

// Dial opens a session. ctx bounds only the opening.
func (c *Client) Dial(ctx context.Context, options SessionOptions) (*Session, error) {
	conn, address, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	dialer := websocket.Dialer{NetDial: func(_, _ string) (net.Conn, error) { return conn, nil }}
	socket, response, err := dialer.Dial("ws"+strings.TrimPrefix(address.URL, "http")+wire.SocketPath, c.header(address))
	if response != nil {
		defer response.Body.Close()
	}
	if errors.Is(err, websocket.ErrBadHandshake) {
		body, _ := io.ReadAll(response.Body) // already in memory
		err = decodeFailure(body)
	}
	s := &Session{conn: socket, events: make(chan api.Event, eventBacklog), done: make(chan struct{})}
	if err == nil {
		err = s.greet(options)
	}
	if !stop() || err != nil {
		_ = conn.Close()
		return nil, notSent(cmp.Or(ctx.Err(), err))
	}
	go s.listen()
	return s, nil
}

// greet skips the events that come ahead of the welcome, which says where they really start.
func (s *Session) greet(options SessionOptions) error {
	hello := wire.Hello{Client: options.Name, Events: &options.Events, Position: options.Since}
	if options.Surface == api.MCP {
		hello.Surface = wire.SurfaceMCP
	}
	err := s.send(json.RawMessage("0"), wire.MethodHello, hello)
	var reply wire.Message
	for err == nil && reply.ID == nil {
		err = s.conn.ReadJSON(&reply)
	}
	if err != nil {
		return err
	}
	if reply.Error != nil {
		return decodeFailure(reply.Error.Data)
	}
	return json.Unmarshal(reply.Result, &s.welcome)
}

// Start is the position that this session's events follow. Unless resumed is
// true, some were missed since [SessionOptions.Since]: read the full state.
func (s *Session) Start() (position events.Position, resumed bool) {
	return s.welcome.Position, !s.welcome.Resync
}

// Events yields events in order, and is closed when the session ends. Leaving too many unread ends it.
func (s *Session) Events() <-chan api.Event { return s.events }

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.done }

// Close ends the session, and waits a moment for the daemon to say that its plans are void.
func (s *Session) Close() error {
	goodbye := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	if s.conn.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(closeTimeout)) == nil {
		select {
		case <-s.done:
		case <-time.After(closeTimeout):
		}
	}
	err := s.conn.Close()
	<-s.done
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

type progressKey struct{}

// WithProgress makes a session's calls under ctx report their progress to
// report, on the goroutine that made the call.
func WithProgress(ctx context.Context, report func(api.Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// CallRaw calls an operation by name. Cancelling ctx ends the wait, never a write.
func (s *Session) CallRaw(ctx context.Context, name string, args json.RawMessage) (json.RawMessage, error) {
	args, err := sendable(name, args)
	if err != nil {
		return nil, err
	}
	select {
	case <-s.done:
		return nil, notSent(s.ended)
	case <-ctx.Done():
		return nil, notSent(ctx.Err())
	default:
	}
	if len(args) == 0 {
		args = json.RawMessage("{}")
	}
	id := json.RawMessage(strconv.FormatUint(s.lastID.Add(1), 10))
	call := &pendingCall{progress: make(chan api.Progress, 32), reply: make(chan wire.Message, 1)}
	s.pending.Store(string(id), call)
	defer s.pending.Delete(string(id))
	if err := s.send(id, name, args); err != nil {
		return nil, lost(err)
	}
	return s.wait(ctx, id, call)
}

func (s *Session) wait(ctx context.Context, id json.RawMessage, call *pendingCall) (json.RawMessage, error) {
	report, ok := ctx.Value(progressKey{}).(func(api.Progress))
	if !ok || report == nil {
		report = func(api.Progress) {}
	}
	for {
		select {
		case progress := <-call.progress:
			report(progress)
		case reply := <-call.reply:
			for len(call.progress) > 0 {
				report(<-call.progress)
			}
			if reply.Error != nil {
				return nil, decodeFailure(reply.Error.Data)
			}
			return reply.Result, nil
		case <-ctx.Done():
			return nil, lost(errors.Join(ctx.Err(), s.send(nil, wire.MethodCancel, wire.Cancel{ID: id})))
		case <-s.done:
			if len(call.reply) == 0 {
				return nil, lost(s.ended)
			}
		}
	}
}

func (s *Session) send(id json.RawMessage, method string, params any) error {
	encoded, err := api.Encode(params)
	if err != nil {
		return err
	}
	text, err := api.Encode(wire.Message{JSONRPC: wire.Version, ID: id, Method: method, Params: encoded})
	if err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.conn.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	return s.conn.WriteMessage(websocket.TextMessage, text)
}

func (s *Session) listen() {
	var err error
	for err == nil {
		var message wire.Message
		if err = s.conn.ReadJSON(&message); err == nil {
			err = s.deliver(message)
		}
	}
	s.ended = fmt.Errorf("the session has ended: %w", err)
	close(s.done)
	close(s.events)
	_ = s.conn.Close() // the reason that matters is already kept
}

// deliver never waits, so that no reader holds up another's reply.
func (s *Session) deliver(message wire.Message) error {
	switch message.Method {
	case "":
		if call, ok := s.pending.LoadAndDelete(string(message.ID)); ok {
			call.(*pendingCall).reply <- message
		}
	case wire.MethodProgress:
		var update wire.Progress
		if err := json.Unmarshal(message.Params, &update); err != nil {
			return err
		}
		if call, ok := s.pending.Load(string(update.ID)); ok {
			offer(call.(*pendingCall).progress, update.Progress)
		}
	case wire.MethodEvent:
		var event api.Event
		if err := json.Unmarshal(message.Params, &event); err != nil {
			return err
		}
		if !offer(s.events, event) {
			return events.ErrBehind
		}
	}
	return nil
}

func offer[T any](to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	default:
		return false
	}
}

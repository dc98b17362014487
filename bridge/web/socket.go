package web

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

// session is one WebSocket connection.
type session struct {
	server *server
	conn   *websocket.Conn
	ctx    context.Context
	end    context.CancelFunc

	writing sync.Mutex
	working sync.WaitGroup
	calls   gauge
	waits   sync.Map // the context.CancelFunc of each call in flight, by id

	// These belong to the goroutine that reads.
	caller     api.Caller
	stopEvents func()
	lastPress  <-chan struct{} // closed when the latest press has been answered
}

func (s *server) serveSocket(w http.ResponseWriter, r *http.Request) {
	if !s.sessions.enter(maxSessions) {
		WriteError(w, tooMany(maxSessions, "WebSockets"))
		return
	}
	defer s.sessions.leave()
	upgrader := websocket.Upgrader{
		HandshakeTimeout: ioTimeout,
		Subprotocols:     []string{wire.Protocol},
		Error: func(w http.ResponseWriter, _ *http.Request, _ int, reason error) {
			WriteError(w, api.Invalid("request", "must open a WebSocket: %w", reason))
		},
	}
	// Subscribing first means that nothing is missed between the handshake and the first read.
	feed, _ := s.Feed.Subscribe(events.Position{})
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // the upgrader has answered
	}
	defer conn.Close()
	c := &session{server: s, conn: conn, caller: api.Caller{
		Client:  clientName(r.Header.Get(wire.ClientHeader), wire.SurfaceWebSocket),
		Session: rand.Text(),
		Surface: api.WebSocket,
	}}
	c.ctx, c.end = context.WithCancel(r.Context())
	c.run(feed)
}

func (c *session) run(feed *events.Subscription) {
	// The close is answered last, so a client that waits for it knows that its plans are void.
	c.conn.SetCloseHandler(func(int, string) error { return nil })
	context.AfterFunc(c.ctx, func() {
		_ = c.conn.NetConn().SetReadDeadline(time.Now())
		time.AfterFunc(time.Second, func() { _ = c.conn.Close() }) // frees a write that nobody reads
	})
	c.forward(feed)
	closeCode := c.read()
	c.end()
	c.stopEvents()
	c.working.Wait()
	c.server.Backend.EndSession(c.caller.Session)
	_ = c.conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(closeCode, ""), time.Now().Add(time.Second))
}

// read handles messages until the connection ends, and returns the code to close it with.
func (c *session) read() int {
	for {
		var text []byte
		_, message, err := c.conn.NextReader()
		if err == nil {
			text, err = io.ReadAll(io.LimitReader(message, maxMessageBytes+1))
		}
		switch {
		case c.ctx.Err() != nil:
			return websocket.CloseGoingAway
		case err != nil:
			return websocket.CloseNormalClosure
		case len(text) > maxMessageBytes:
			var envelope wire.Envelope
			// Whatever does not arrive leaves the id null.
			_, _ = io.CopyN(&envelope, io.MultiReader(bytes.NewReader(text), message), maxDiscardBytes)
			id, _ := envelope.Request()
			c.send(refusal(id, codeInvalidRequest, wire.TooLarge()))
			return websocket.CloseMessageTooBig
		}
		c.handle(text)
	}
}

// forward sends a subscription's events until stopEvents is called.
func (c *session) forward(feed *events.Subscription) {
	ctx, cancel := context.WithCancel(c.ctx)
	var forwarding sync.WaitGroup
	c.stopEvents = func() {
		cancel()
		forwarding.Wait()
	}
	forwarding.Go(func() {
		for {
			event, err := feed.Next(ctx)
			if err != nil {
				if ctx.Err() == nil {
					c.drop(err)
				}
				return
			}
			c.notify(wire.MethodEvent, event)
		}
	})
}

func (c *session) notify(method string, params any) {
	text, err := api.Encode(params)
	if err != nil {
		c.drop(err)
		return
	}
	c.send(wire.Message{Method: method, Params: text})
}

func (c *session) send(message wire.Message) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.write(message)
}

// write needs c.writing held.
func (c *session) write(message wire.Message) {
	message.JSONRPC = wire.Version
	text, err := json.Marshal(message)
	if err == nil {
		err = c.conn.SetWriteDeadline(time.Now().Add(ioTimeout))
	}
	if err == nil {
		err = c.conn.WriteMessage(websocket.TextMessage, text)
	}
	if err != nil {
		c.drop(err)
	}
}

func (c *session) drop(reason error) {
	if c.ctx.Err() == nil {
		c.server.Log.Info("WebSocket dropped", "reason", reason)
	}
	c.end()
}

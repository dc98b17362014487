package web

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"

	strict "github.com/go-json-experiment/json"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

// JSON-RPC's own error codes. The daemon's code is in the error's data.
const (
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeNoMethod       = -32601
	codeInvalidParams  = -32602
	codeInternal       = -32603
	codeRefused        = -32000
)

var null = json.RawMessage("null")

func refusal(id json.RawMessage, code int, err error) wire.Message {
	failure := api.AsError(err)
	return wire.Message{ID: id, Error: &wire.Error{Code: code, Message: failure.Message, Data: failureBody(failure)}}
}

func response(id json.RawMessage, result []byte, err error) wire.Message {
	if err == nil {
		return wire.Message{ID: id, Result: result}
	}
	switch api.AsError(err).Code {
	case api.CodeInvalidArgument:
		return refusal(id, codeInvalidParams, err)
	case api.CodeInternal:
		return refusal(id, codeInternal, err)
	default:
		return refusal(id, codeRefused, err)
	}
}

// parseRequest returns the request in text, or else the message that refuses it.
func parseRequest(text []byte) (message wire.Message, ok bool) {
	if text = wire.Shallow(text); !json.Valid(text) {
		return refusal(null, codeParse, api.Invalid("message", "must be valid JSON")), false
	}
	err := json.Unmarshal(text, &message)
	id := message.ID
	if id == nil {
		id = null
	}
	switch {
	case bytes.ContainsAny(id[:1], "{[tf"):
		return refusal(null, codeInvalidRequest, api.Invalid("id", "must be a string or a number")), false
	case err != nil || message.Method == "":
		return refusal(id, codeInvalidRequest, api.Invalid("message", "must be one request with a method; send a batch one by one")), false
	case message.JSONRPC != wire.Version:
		return refusal(id, codeInvalidRequest, api.Invalid("jsonrpc", "must be %q", wire.Version)), false
	}
	return message, true
}

func (c *session) handle(text []byte) {
	request, ok := parseRequest(text)
	switch {
	case !ok:
		c.send(request)
	case request.Method == wire.MethodHello:
		c.hello(request)
	case request.Method == wire.MethodCancel:
		c.cancel(request)
	default:
		c.start(request)
	}
}

// answer sends a response, unless its request was a notification.
func (c *session) answer(message wire.Message) {
	if message.ID != nil {
		c.send(message)
	}
}

func decodeParams(params json.RawMessage, v any) error {
	if params == nil {
		return nil
	}
	if err := strict.Unmarshal(params, v, strict.RejectUnknownMembers(true)); err != nil {
		return api.Invalid("params", "are not understood: %.200s", err)
	}
	return nil
}

func (c *session) hello(request wire.Message) {
	hello := wire.Hello{Surface: wire.SurfaceWebSocket}
	err := decodeParams(request.Params, &hello)
	if err == nil && hello.Surface != wire.SurfaceWebSocket && hello.Surface != wire.SurfaceMCP {
		err = api.Invalid("surface", "must be %q or %q", wire.SurfaceWebSocket, wire.SurfaceMCP)
	}
	if err != nil {
		c.answer(response(request.ID, nil, err))
		return
	}
	c.caller.Client, c.caller.Plain = clientName(hello.Client, c.caller.Client), hello.Plain
	if hello.Surface == wire.SurfaceMCP {
		c.caller.Surface = api.MCP
	}
	c.stopEvents()
	feed, resumed := c.server.Feed.Subscribe(hello.Position)
	welcome, err := api.Encode(wire.Welcome{Position: feed.Position(), Resync: !resumed})
	c.answer(response(request.ID, welcome, err))
	if hello.Events == nil || *hello.Events {
		c.forward(feed)
	}
}

func (c *session) cancel(request wire.Message) {
	var target wire.Cancel
	err := decodeParams(request.Params, &target)
	if wait, ok := c.waits.Load(string(target.ID)); ok {
		wait.(context.CancelFunc)()
	}
	c.answer(response(request.ID, []byte("{}"), err))
}

// start runs an operation beside the others of its session.
func (c *session) start(request wire.Message) {
	op, err := offered(request.Method, c.caller.Surface)
	if err != nil {
		c.answer(refusal(request.ID, codeNoMethod, err))
		return
	}
	if !c.calls.enter(roomFor(op.Name, maxSessionCalls)) {
		c.answer(response(request.ID, nil, tooMany(maxSessionCalls, "calls in flight on one WebSocket")))
		return
	}
	ctx, cancel := context.WithCancel(c.ctx)
	c.waits.Store(string(request.ID), cancel)
	// The last press wins, so presses must reach the backend in the order they were made.
	var earlier <-chan struct{}
	answered := make(chan struct{})
	if op == api.Press.Operation {
		earlier, c.lastPress = c.lastPress, answered
	}
	caller := c.caller
	c.working.Go(func() {
		defer cancel()
		defer close(answered)
		if earlier != nil {
			<-earlier
		}
		result, err := c.carryOut(ctx, caller, op, request)
		c.waits.Delete(string(request.ID))
		// A call counts until its reply is next out, which bounds what waits for a slow reader.
		c.writing.Lock()
		defer c.writing.Unlock()
		c.calls.leave()
		if request.ID != nil {
			c.write(response(request.ID, result, err))
		}
	})
}

// carryOut calls the backend, and has sent all of the call's progress when it returns.
func (c *session) carryOut(ctx context.Context, caller api.Caller, op *api.Operation, request wire.Message) ([]byte, error) {
	if op == api.Press.Operation && ctx.Err() != nil {
		return nil, api.Errorf(api.CodeDaemonUnavailable, "%s was dropped before it started", op.Name)
	}
	if request.ID == nil {
		return c.server.call(ctx, caller, op, request.Params)
	}
	updates, done := make(chan api.Progress, 32), make(chan struct{})
	caller.Progress = func(progress api.Progress) {
		select {
		case updates <- progress:
		default: // the work does not wait for its audience
		}
	}
	var relay sync.WaitGroup
	defer relay.Wait()
	defer close(done)
	relay.Go(func() {
		for {
			select {
			case progress := <-updates:
				c.notify(wire.MethodProgress, wire.Progress{ID: request.ID, Progress: progress})
			case <-done:
				if len(updates) == 0 {
					return
				}
			}
		}
	})
	return c.server.call(ctx, caller, op, request.Params)
}

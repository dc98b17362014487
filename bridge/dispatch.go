package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/fault"
)

// call is one call of an operation.
type call struct {
	api.Caller
	operation *api.Operation
	// input points to the decoded arguments.
	input any
}

type handler func(*Bridge, context.Context, call) (any, error)

// handlers holds the code of each operation, by name. Each file adds its own with handle.
var handlers = map[string]handler{}

func handle[In, Out any](op api.Op[In, Out], carryOut func(*Bridge, context.Context, call, In) (Out, error)) struct{} {
	handlers[op.Name] = func(b *Bridge, ctx context.Context, c call) (any, error) {
		return carryOut(b, ctx, c, *c.input.(*In)) // Decode returns the operation's own input
	}
	return struct{}{}
}

// Call runs one operation. Its error is an [api.Error].
func (b *Bridge) Call(ctx context.Context, caller api.Caller, name string, args json.RawMessage) (result any, err error) {
	op, known := api.Lookup(name)
	if !known || handlers[name] == nil || !op.Surfaces.Has(caller.Surface) {
		return nil, api.Errorf(api.CodeNotFound, "there is no operation %q here", name).WithNext("reprise call --help")
	}
	input, err := op.Decode(args)
	if err != nil {
		return nil, err
	}
	defer func() {
		if p := recover(); p != nil {
			b.config.Log.Error("call panicked", "operation", name, "panic", p, "stack", string(debug.Stack()))
			result, err = nil, api.Errorf(api.CodeInternal, "%s failed: %v", name, p)
		}
	}()
	c := call{caller, op, input}
	if result, err = b.despiteStorage(ctx, c); err == nil {
		result, err = turnPage(c, result)
	}
	if err != nil {
		return nil, publicError(err, caller.Plain)
	}
	return result, nil
}

// publicError words any error of the layers below as a client sees it.
func publicError(err error, plain bool) *api.Error {
	if public, ok := errors.AsType[*api.Error](err); ok {
		return public
	}
	f := fault.From(err)
	public := api.Errorf(api.Code(f.Code), "%s", f.Text().In(plain)).WithField(f.Field)
	if f.Next != "" {
		return public.WithNext(f.Next)
	}
	return public
}

func publicFault(f *fault.Error, plain bool) *api.Fault {
	if f == nil {
		return nil
	}
	return &api.Fault{Code: api.Code(f.Code), Message: f.Text().In(plain), Next: f.Next}
}

package web

import (
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"

	"github.com/reprise-live/reprise/bridge/api"
)

// offered finds an operation that a front end offers.
func offered(name string, surface api.Surface) (*api.Operation, error) {
	op, ok := api.Lookup(name)
	if !ok || !op.Surfaces.Has(surface) {
		return nil, api.Errorf(api.CodeNotFound, "there is no operation %.80q here", name).
			WithNext("`reprise call --help` lists the operations.")
	}
	return op, nil
}

// call carries out one operation and encodes its reply.
func (s *server) call(ctx context.Context, caller api.Caller, op *api.Operation, args json.RawMessage) (reply []byte, err error) {
	if !s.calls.enter(roomFor(op.Name, maxCalls)) {
		return nil, tooMany(maxCalls, "calls in flight")
	}
	defer s.calls.leave()
	defer func() {
		if reason := recover(); reason != nil {
			s.Log.Error("call panicked", "operation", op.Name, "reason", reason, "stack", string(debug.Stack()))
			err = api.Errorf(api.CodeInternal, "%s failed inside the daemon; its log has the details", op.Name)
		}
	}()
	result, err := s.Backend.Call(ctx, caller, op.Name, args)
	if err == nil {
		return api.Encode(result)
	}
	failure := api.AsError(err)
	if failure.Code == api.CodeInternal && failure.Operation == nil && errors.Is(err, context.Canceled) {
		failure = api.Errorf(api.CodeDaemonUnavailable, "the wait for %s was cut short", op.Name)
		failure.Outcome = api.Unknown
	}
	if failure.Code == api.CodeInternal {
		s.Log.Error("call failed", "operation", op.Name, "client", caller.Client, "error", err)
	}
	return nil, failure
}

// failureBody is the body of a failed call on every front end.
func failureBody(failure *api.Error) []byte {
	body, err := api.Encode(api.Failure{Error: failure})
	if err != nil {
		return failureBody(api.AsError(err)) // which holds only text, and so encodes
	}
	return body
}

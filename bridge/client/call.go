package client

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

const followInterval = 200 * time.Millisecond

// Conn carries calls. It is a [*Client] or a [*Session].
type Conn interface {
	CallRaw(ctx context.Context, name string, args json.RawMessage) (json.RawMessage, error)
}

// Call calls an operation once. For a planned one with no token, that returns the plan.
func Call[In, Out any](ctx context.Context, conn Conn, op api.Op[In, Out], in In) (Out, error) {
	return typed[Out](in, func(args json.RawMessage) (json.RawMessage, error) { return conn.CallRaw(ctx, op.Name, args) })
}

// Do plans an operation and confirms the plan unseen. A reply that holds no
// plan, as when the work is already present, is returned as it is.
func Do[In, Out any](ctx context.Context, conn Conn, op api.Op[In, Out], in In) (Out, error) {
	return typed[Out](in, func(args json.RawMessage) (json.RawMessage, error) { return DoRaw(ctx, conn, op.Name, args, nil) })
}

func typed[Out any](in any, call func(json.RawMessage) (json.RawMessage, error)) (Out, error) {
	var out Out
	args, err := json.Marshal(in)
	if err != nil {
		return out, api.Invalid("arguments", "cannot be written as JSON: %w", err)
	}
	reply, err := call(args)
	if err != nil {
		return out, err
	}
	if err := json.Unmarshal(reply, &out); err != nil {
		return out, api.Errorf(api.CodeInternal, "decode reply: %w", err)
	}
	return out, nil
}

// DoRaw is [Do] by name. If review is not nil it sees the plan first, and can refuse it with an error.
func DoRaw(ctx context.Context, conn Conn, name string, args json.RawMessage, review func(api.Plan) error) (json.RawMessage, error) {
	reply, err := conn.CallRaw(ctx, name, args)
	if err != nil {
		return nil, err
	}
	var planned api.WriteReply
	if isPlan := json.Unmarshal(reply, &planned) == nil && planned.Plan != nil && planned.Confirmation != nil; !isPlan {
		return reply, nil
	}
	if review != nil {
		if err := review(*planned.Plan); err != nil {
			return nil, err
		}
	}
	confirmed, err := withToken(args, planned.Confirmation.Token)
	if err != nil {
		return nil, api.Invalid("arguments", "must be a JSON object: %w", err)
	}
	reply, err = conn.CallRaw(ctx, name, confirmed)
	if failure, ok := errors.AsType[*api.Error](err); ok && failure.Outcome == api.Unknown && failure.Operation == nil {
		// Only the plan told the id, and the caller has not seen it.
		return nil, failure.WithNext(`get_operation {"operationId": "` + planned.OperationID + `"}`)
	}
	return reply, err
}

func withToken(args json.RawMessage, token string) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if len(args) > 0 {
		if err := json.Unmarshal(args, &fields); err != nil {
			return nil, err
		}
	}
	all := map[string]any{}
	for name, value := range fields {
		all[name] = value
	}
	all["confirmationToken"] = token
	return api.Encode(all)
}

// Follow reads an operation's record until its outcome is no longer running.
// With an error it returns the last record that it read, if any.
func Follow(ctx context.Context, conn Conn, operationID string) (*api.OperationRecord, error) {
	var record *api.OperationRecord
	for {
		reply, err := Call(ctx, conn, api.GetOperation, api.GetOperationInput{OperationID: operationID})
		if err != nil {
			return record, err
		}
		if record = reply.Operation; record == nil {
			return nil, api.Invalid("operationId", "is required")
		}
		if record.Outcome != api.Running {
			return record, nil
		}
		if err := pause(ctx, followInterval); err != nil {
			return record, lost(err).WithOperation(record)
		}
	}
}

package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

// notSent is the failure of a call that the daemon cannot have seen.
func notSent(cause error) *api.Error {
	if refusal, ok := errors.AsType[*api.Error](cause); ok {
		return refusal
	}
	return api.Errorf(api.CodeDaemonUnavailable, "%w", cause).WithNext("reprise doctor")
}

// lost is the failure of a call that may have been carried out.
func lost(cause error) *api.Error {
	failure := api.Errorf(api.CodeDaemonUnavailable, "the call was sent, but no reply came: %w", cause)
	failure.Outcome = api.Unknown
	return failure
}

func decodeFailure(body []byte) *api.Error {
	var failure api.Failure
	if json.Unmarshal(body, &failure) != nil || failure.Error == nil {
		return lost(fmt.Errorf("got %.80q instead", body))
	}
	return failure.Error
}

var namePattern = regexp.MustCompile(`^[\w-]{1,80}$`)

// sendable refuses what would spoil the message that carries it, and returns the arguments to send. The daemon judges the rest.
func sendable(name string, args json.RawMessage) (json.RawMessage, error) {
	if !namePattern.MatchString(name) {
		return nil, api.Invalid("operation", "must be a name such as get_live_state, not %.80q", name)
	}
	if len(args) > api.MaxRequestBytes {
		return nil, wire.TooLarge()
	}
	args = wire.Shallow(args)
	if err := json.Unmarshal(args, new(json.RawMessage)); len(args) > 0 && err != nil {
		return nil, api.Invalid("arguments", "must be valid JSON: %w", err)
	}
	return args, nil
}

// Package fault is the error that a caller can act on: a code, a message in
// plain words, and the call that clears the obstacle. Every layer returns it as
// it is, and the bridge passes it on to clients.
package fault

import (
	"cmp"
	"errors"
	"slices"

	"github.com/reprise-live/reprise/live/say"
)

// Code is one of the public error codes.
type Code string

// The codes that layers below the bridge produce.
const (
	InvalidArgument     Code = "invalid_argument"
	NotFound            Code = "not_found"
	StaleID             Code = "stale_id"
	NotEligible         Code = "not_eligible"
	GuardFailed         Code = "guard_failed"
	PlanExpired         Code = "plan_expired"
	PlanUsed            Code = "plan_used"
	PlanMismatch        Code = "plan_mismatch"
	UnresolvedOperation Code = "unresolved_operation"
	LiveOffline         Code = "live_offline"
	LiveBusy            Code = "live_busy"
	LiveUnsupported     Code = "live_unsupported"
	LiveAmbiguous       Code = "live_ambiguous"
	WriteFailed         Code = "write_failed"
	LimitExceeded       Code = "limit_exceeded"
	StorageFailed       Code = "storage_failed"
	Internal            Code = "internal"
)

// Error is a failure with a code.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Plain is the message for a person, if that differs.
	Plain string `json:"plain,omitempty"`
	// Next names the call that clears the obstacle, if there is one.
	Next string `json:"next,omitempty"`
	// Field names the argument at fault, if one is.
	Field string `json:"field,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Text returns the message in both its wordings.
func (e *Error) Text() say.Text { return say.Text{Full: e.Message, Plain: cmp.Or(e.Plain, e.Message)} }

// New returns an error with a message that is formatted as by [say.F].
func New(code Code, format string, args ...any) *Error {
	text := say.F(format, args...)
	e := &Error{Code: code, Message: text.Full}
	if text.Plain != text.Full {
		e.Plain = text.Plain
	}
	return e
}

// WithNext returns a copy that names the call to make next.
func (e *Error) WithNext(next string) *Error {
	c := *e
	c.Next = next
	return &c
}

// WithField returns a copy that names the argument at fault, in its message too.
// A person is told the name only for an invalid argument, where it is the subject of the sentence.
func (e *Error) WithField(field string) *Error {
	c := *e
	c.Field, c.Message = field, field+": "+e.Message
	if e.Code != InvalidArgument {
		c.Plain = e.Text().Plain
	} else if e.Plain != "" {
		c.Plain = field + ": " + e.Plain
	}
	return &c
}

// From finds the Error in err's chain, and calls anything else internal.
func From(err error) *Error {
	if found, ok := errors.AsType[*Error](err); ok {
		return found
	}
	return New(Internal, "%v", err)
}

// Is reports whether err carries one of the codes.
func Is(err error, codes ...Code) bool {
	found, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(codes, found.Code)
}

// Unanswered reports whether err means that Live could not be read just now.
func Unanswered(err error) bool {
	return Is(err, LiveOffline, LiveBusy, LiveAmbiguous, LiveUnsupported)
}

package api

import (
	"errors"
	"fmt"
	"net/http"
)

// Code is the stable name of a kind of failure.
type Code string

// The codes of an [Error].
const (
	CodeInvalidArgument     Code = "invalid_argument"
	CodeUnauthorized        Code = "unauthorized"
	CodeForbidden           Code = "forbidden"
	CodeNotFound            Code = "not_found"
	CodeStaleID             Code = "stale_id"
	CodeNotEligible         Code = "not_eligible"
	CodeGuardFailed         Code = "guard_failed"
	CodePlanExpired         Code = "plan_expired"
	CodePlanUsed            Code = "plan_used"
	CodePlanMismatch        Code = "plan_mismatch"
	CodeUnresolvedOperation Code = "unresolved_operation"
	CodeWriteFailed         Code = "write_failed"
	CodeLiveOffline         Code = "live_offline"
	CodeLiveBusy            Code = "live_busy"
	CodeLiveAmbiguous       Code = "live_ambiguous"
	CodeLiveUnsupported     Code = "live_unsupported"
	CodeLimitExceeded       Code = "limit_exceeded"
	CodeUnsupportedAudio    Code = "unsupported_audio"
	CodeStorageFailed       Code = "storage_failed"
	CodeDaemonUnavailable   Code = "daemon_unavailable"
	CodeInternal            Code = "internal"
)

// codes gives each code its HTTP status and the call that usually clears it.
var codes = map[Code]struct {
	status int
	next   string
}{
	CodeInvalidArgument:     {http.StatusBadRequest, "Call again with the argument corrected."},
	CodeUnauthorized:        {http.StatusUnauthorized, "Call again with the token in daemon.json."},
	CodeForbidden:           {http.StatusForbidden, "Call the url in daemon.json."},
	CodeNotFound:            {http.StatusNotFound, "resume_session"},
	CodeStaleID:             {http.StatusConflict, "list_tracks"},
	CodeNotEligible:         {http.StatusConflict, "get_session_orientation"},
	CodeGuardFailed:         {http.StatusConflict, "Read the target, then plan again without confirmationToken."},
	CodePlanExpired:         {http.StatusConflict, "Plan again without confirmationToken."},
	CodePlanUsed:            {http.StatusConflict, "get_operation"},
	CodePlanMismatch:        {http.StatusConflict, "Confirm with the planned arguments, or plan again without confirmationToken."},
	CodeUnresolvedOperation: {http.StatusConflict, "resolve_operation"},
	CodeWriteFailed:         {http.StatusConflict, "get_operation"},
	CodeLiveOffline:         {http.StatusServiceUnavailable, "get_live_state"},
	CodeLiveBusy:            {http.StatusServiceUnavailable, "get_live_state"},
	CodeLiveAmbiguous:       {http.StatusConflict, "reprise use"},
	CodeLiveUnsupported:     {http.StatusConflict, "reprise doctor"},
	CodeLimitExceeded:       {http.StatusRequestEntityTooLarge, "Call again within the limit."},
	CodeUnsupportedAudio:    {http.StatusUnsupportedMediaType, "Call again with a WAV, AIFF, FLAC or MP3 file."},
	CodeStorageFailed:       {http.StatusInsufficientStorage, "get_live_state"},
	CodeDaemonUnavailable:   {http.StatusServiceUnavailable, "resume_session"},
	CodeInternal:            {http.StatusInternalServerError, "resume_session"},
}

// Error is a failure as every front end reports it.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Outcome says whether anything ran.
	Outcome Outcome `json:"outcome"`
	// Next names the call that clears the obstacle.
	Next string `json:"next"`
	// Field is the argument at fault, as a path such as candidates[0].name.
	Field string `json:"field,omitempty"`
	// Operation is the record of the confirmed operation that this is about.
	Operation *OperationRecord `json:"operation,omitempty"`

	cause error
}

// Failure is the body of a failed call.
type Failure struct {
	Error *Error `json:"error"`
}

// Errorf makes a refusal: its outcome is not_executed, except for an internal
// error, which proves nothing. A failure after anything was sent to Live must go
// through [Error.WithOperation]. The format may wrap a cause with %w.
func Errorf(code Code, format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	e := &Error{Code: code, Message: formatted.Error(), Outcome: NotExecuted, Next: codes[code].next, cause: errors.Unwrap(formatted)}
	if code == CodeInternal {
		e.Outcome = Unknown
	}
	return e
}

// Invalid refuses one argument. The message starts with the field's name.
func Invalid(field, format string, args ...any) *Error {
	return Errorf(CodeInvalidArgument, "%s %w", field, fmt.Errorf(format, args...)).WithField(field)
}

// AsError returns the [Error] in err's chain, or else err as an internal error.
// It returns nil for nil.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Errorf(CodeInternal, "%w", err)
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// HTTPStatus is the 4xx or 5xx status that goes with the code.
func (e *Error) HTTPStatus() int {
	if known, ok := codes[e.Code]; ok {
		return known.status
	}
	return http.StatusInternalServerError
}

// WithField returns a copy that names the argument at fault.
func (e *Error) WithField(field string) *Error {
	c := *e
	c.Field = field
	return &c
}

// WithNext returns a copy that names the call that clears the obstacle.
func (e *Error) WithNext(next string) *Error {
	c := *e
	c.Next = next
	return &c
}

// WithOperation returns a copy that carries an operation's record and outcome.
func (e *Error) WithOperation(record *OperationRecord) *Error {
	c := *e
	c.Operation, c.Outcome = record, record.Outcome
	return &c
}

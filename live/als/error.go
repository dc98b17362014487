package als

import "fmt"

// Cause is the code of why a file gave no reading.
type Cause string

// The causes. After Saving, and perhaps after Missing or CutShort, the same path may be readable a moment later.
const (
	Missing    Cause = "missing"
	Saving     Cause = "saving"
	Unreadable Cause = "unreadable"
	Forbidden  Cause = "forbidden"
	CutShort   Cause = "cut_short"
	Damaged    Cause = "damaged"
	NotASet    Cause = "not_a_set"
	TooOld     Cause = "too_old"
	TooLarge   Cause = "too_large"
)

// Error is the only kind of error that this package returns.
type Error struct {
	Cause Cause
	// Path is empty for bytes that came from no file.
	Path string
	why  string
}

func (e *Error) Error() string {
	if e.Path == "" {
		return "the file " + e.why
	}
	return e.Path + " " + e.why
}

func refuse(cause Cause, format string, args ...any) *Error {
	return &Error{Cause: cause, why: fmt.Sprintf(format, args...)}
}

func cutShort() *Error {
	return refuse(CutShort, "is cut short: it is still being saved or copied, or that never finished")
}

func tooLarge() *Error {
	return refuse(TooLarge, "is more than %d MiB unpacked, which is the most that Reprise reads", MaxSize>>20)
}

package take

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/live/fault"
)

// Reason is a stable word for why a take is not simply whole.
type Reason string

// What can keep a take's file from being copied.
const (
	FileUnknown     Reason = "file_unknown"
	FileMissing     Reason = "file_missing"
	FileLocked      Reason = "locked_save_and_close_set"
	FileForbidden   Reason = "file_forbidden"
	FileUnreadable  Reason = "file_unreadable"
	FileUndecodable Reason = "file_undecodable"
	FileChanging    Reason = "file_changing"
	StorageFailed   Reason = "storage_failed"
)

// Obstacle is what keeps a take from being copied for now. Any of them may pass, so try again.
type Obstacle struct { //nolint:errname // it is a stored record first
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

func (o *Obstacle) Error() string { return o.Message }

var errChanging = &Obstacle{FileChanging, "The file is still being written."}

// Unreadable words a failure to read Live's file.
func Unreadable(err error) *Obstacle {
	switch {
	case errors.Is(err, audio.ErrShrunk):
		return errChanging
	case errors.Is(err, fs.ErrNotExist):
		return &Obstacle{FileMissing, "Live's file is not there. It is read if it comes back."}
	case fault.Forbidden(err):
		return &Obstacle{FileForbidden, fmt.Sprintf("Live's file cannot be opened: %v.", fault.WithCure(err))}
	case errors.Is(err, audio.ErrDamaged), errors.Is(err, audio.ErrUnsupported):
		return &Obstacle{FileUndecodable, fmt.Sprintf("Live's file cannot be decoded (%v).", err)}
	case inUse(err):
		return &Obstacle{FileLocked, fmt.Sprintf("Live's file cannot be opened (%v). On Windows, Live keeps a take locked "+
			"until you save and close the Set.", err)}
	}
	return &Obstacle{FileUnreadable, fmt.Sprintf("Live's file cannot be read (%v). Check its drive, or that a cloud service "+
		"has downloaded it.", err)}
}

// inUse reports whether another program holds the file. Only Windows has such locks; elsewhere the simulator
// stands in for one with a link to itself.
func inUse(err error) bool {
	if runtime.GOOS != "windows" {
		return errors.Is(err, syscall.ELOOP)
	}
	const sharingViolation, lockViolation = syscall.Errno(32), syscall.Errno(33)
	return errors.Is(err, sharingViolation) || errors.Is(err, lockViolation) || errors.Is(err, fs.ErrPermission)
}

// CannotStore words a failure to write to the home.
func CannotStore(err error) *Obstacle {
	return &Obstacle{StorageFailed, fmt.Sprintf("The copy cannot be stored in Reprise's home; check that the disk has room (%v). "+
		"Live's file is untouched, and is copied once there is.", err)}
}

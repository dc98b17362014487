package fault

import (
	"errors"
	"fmt"
	"syscall"
)

const (
	privacyCure = "macOS's privacy settings keep Reprise out of that folder. In System Settings, under Privacy & Security, " +
		"give Full Disk Access to the app that started Reprise, such as Claude or your terminal; then run `reprise shutdown` and try again"
	permissionsCure = "The permissions of that file, or of a folder above it, keep your user out; change them and try again"
)

// Forbidden reports whether the system keeps this process from a file, which waiting will not change.
// It is never so on Windows, whose "access denied" is also what a file in use gives.
func Forbidden(err error) bool { return cure(err) != "" }

// WithCure adds the cause and the cure to an error that is [Forbidden], and returns any other as it is.
func WithCure(err error) error {
	if !Forbidden(err) {
		return err
	}
	return fmt.Errorf("%w. %s", err, cure(err))
}

// cure tells the two refusals apart: macOS answers EPERM for a protected folder, and a file's own permissions give EACCES.
func cure(err error) string {
	switch {
	case errors.Is(err, syscall.EPERM):
		return privacyCure
	case errors.Is(err, syscall.EACCES):
		return permissionsCure
	}
	return ""
}

//go:build unix

package daemon

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// writeRefusal opens nothing, since closing a database's file would drop this process's locks on it.
func writeRefusal(path string) error {
	if err := unix.Access(path, unix.W_OK); errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.EROFS) {
		return err
	}
	return nil
}

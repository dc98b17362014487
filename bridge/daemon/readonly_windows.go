package daemon

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/windows"
)

// writeRefusal asks for the right to write to a file, which for a folder is the right to add one.
func writeRefusal(path string) error {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_WRITE_DATA, shared, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	switch {
	case err == nil:
		_ = windows.CloseHandle(handle) // nothing was written
	case errors.Is(err, fs.ErrPermission) || errors.Is(err, windows.ERROR_WRITE_PROTECT):
		return err
	}
	return nil
}

package borrow

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

func open(path string, _ int) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(extended(path))
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, shared, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// extended spells a long path in the form that every version of Windows takes, as os.Open does.
func extended(path string) string {
	const prefix = `\\?\`
	whole, err := filepath.Abs(path)
	if err != nil || len(whole) < windows.MAX_PATH || strings.HasPrefix(whole, prefix) {
		return path
	}
	if share, remote := strings.CutPrefix(whole, `\\`); remote {
		return prefix + `UNC\` + share
	}
	return prefix + whole
}

package install

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// documentsFolder asks Windows, because Documents can be redirected and translated.
func documentsFolder(user string) string {
	if path, err := windows.KnownFolderPath(windows.FOLDERID_Documents, 0); err == nil {
		return path
	}
	return filepath.Join(user, "Documents")
}

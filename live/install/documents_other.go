//go:build !windows

package install

import "path/filepath"

func documentsFolder(user string) string { return filepath.Join(user, "Documents") }

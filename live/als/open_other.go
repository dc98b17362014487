//go:build !windows

package als

import "os"

// openShared opens a file so that Live can still move or replace it.
func openShared(path string) (*os.File, error) { return os.Open(path) }

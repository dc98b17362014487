//go:build !windows

package borrow

import "os"

func open(path string, flag int) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|flag, 0) }

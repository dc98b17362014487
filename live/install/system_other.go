//go:build !darwin && !windows

package install

import "errors"

func documentsFolder(string) string { return "" }

func exchange(_, _ string) error { return errors.ErrUnsupported }

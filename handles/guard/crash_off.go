//go:build !crashpoints

package guard

// crashPoint marks a place where tests kill the daemon. In a release it is nothing.
func crashPoint(string, *Run) {}

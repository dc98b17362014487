//go:build !crashpoints || !unix

package sqlite

// diskPoint marks the places where tests fill or clear the disk. In a release it is nothing.
func diskPoint() {}

// syncPoint marks the place where a benchmark slows the disk. In a release it is nothing.
func syncPoint() {}

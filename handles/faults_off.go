//go:build !crashpoints || !unix

package handles

// diskPoint marks the places where tests fill or clear the disk. In a release it is nothing.
func diskPoint() {}

// retentionPoint is where tests hurry pruning.
func retentionPoint(keep retention) retention { return keep }

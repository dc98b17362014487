//go:build !crashpoints

package handles

// retentionPoint is where tests hurry pruning.
func retentionPoint(keep retention) retention { return keep }

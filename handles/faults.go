//go:build crashpoints

package handles

import (
	"os"
	"time"
)

// retentionPoint has everything that is not needed pruned at once and all the time, if REPRISE_PRUNE is set. Only tests build with it.
func retentionPoint(keep retention) retention {
	if os.Getenv("REPRISE_PRUNE") == "" {
		return keep
	}
	return retention{pinned: keep.pinned, every: 50 * time.Millisecond}
}

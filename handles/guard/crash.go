//go:build crashpoints

package guard

import (
	"fmt"
	"os"
)

// crashPoint kills the daemon where REPRISE_CRASH says: POINT:OPERATION:N, for the Nth write of that operation.
// Only tests build with it.
func crashPoint(point string, r *Run) {
	operation := r.Operation()
	nth := len(operation.Writes)
	if point == "before-commit" {
		nth++
	}
	if os.Getenv("REPRISE_CRASH") == fmt.Sprintf("%s:%s:%d", point, operation.Name, nth) {
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Kill() == nil {
			select {}
		}
	}
}

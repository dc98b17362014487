package sim

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
)

// Python returns the interpreter that runs the simulator: REPRISE_PYTHON, or else one on the path.
func Python() (string, error) {
	if chosen := os.Getenv("REPRISE_PYTHON"); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("REPRISE_PYTHON: %w", err)
		}
		return path, nil
	}
	names := []string{"python3", "python", "py"}
	if runtime.GOOS == "windows" {
		// There python3 is often a stub that only opens the Store.
		names = []string{"py", "python", "python3"}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("the simulator needs Python 3.7 or later: install it, or set REPRISE_PYTHON to its path")
}

//go:build unix

package sim

import (
	"fmt"
	"os/exec"
	"syscall"
)

// Become replaces this process with cmd, so that whoever started it holds Live's own process id.
func Become(cmd *exec.Cmd) error {
	return fmt.Errorf("start %s: %w", cmd.Path, syscall.Exec(cmd.Path, cmd.Args, cmd.Environ()))
}

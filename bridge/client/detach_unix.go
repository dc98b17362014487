//go:build unix

package client

import (
	"os"
	"os/exec"
	"syscall"
)

func startDetached(command func() *exec.Cmd) (*exec.Cmd, error) {
	cmd := command()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// A nil entry closes that descriptor in the child. Otherwise a pipe or lock that
	// a shell handed to this process would stay open for as long as the daemon runs.
	cmd.ExtraFiles = make([]*os.File, 200)
	return cmd, cmd.Start()
}

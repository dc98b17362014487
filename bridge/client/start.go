package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/reprise-live/reprise/bridge/daemon"
)

const (
	startLockFile = "start.lock"
	// outputFile gets what a daemon started by a client prints: why it would not start, or a crash.
	outputFile     = "daemon.out"
	maxOutputBytes = 1 << 20
	maxReasonBytes = 2000
)

// start runs a daemon and connects to it. Clients take turns, so that of many
// that start at once only the first spawns a process.
func (c *Client) start(ctx context.Context) (net.Conn, daemon.Address, error) {
	if refusal := daemon.ReadOnly(c.home); refusal != nil {
		return nil, daemon.Address{}, refusal
	}
	if err := os.MkdirAll(c.home, 0o700); err != nil {
		return nil, daemon.Address{}, fmt.Errorf("create home folder: %w", err)
	}
	turn := flock.New(filepath.Join(c.home, startLockFile))
	if _, err := turn.TryLockContext(ctx, pollInterval); err != nil {
		return nil, daemon.Address{}, fmt.Errorf("wait for another client to start the daemon: %w", err)
	}
	defer turn.Close()
	var exited <-chan error
	for {
		conn, address, err := c.await(ctx)
		if !errors.Is(err, errNotRunning) {
			return conn, address, err
		}
		if exited == nil {
			if exited, err = c.spawn(); err != nil {
				return nil, address, fmt.Errorf("start the daemon: %w", err)
			}
		}
		select {
		case reason := <-exited:
			return nil, address, fmt.Errorf("the daemon did not start: %w", reason)
		default:
		}
		if err := pause(ctx, pollInterval); err != nil {
			return nil, address, fmt.Errorf("wait for the daemon to start: %w", err)
		}
	}
}

// spawn starts a daemon that shares nothing with this process. The channel
// yields what it printed, should it exit.
func (c *Client) spawn() (<-chan error, error) {
	home, err := filepath.Abs(c.home)
	if err != nil {
		return nil, err
	}
	executable, err := exec.LookPath(c.options.Executable)
	if err != nil {
		return nil, err
	}
	if executable, err = filepath.Abs(executable); err != nil {
		return nil, err
	}
	output, from, err := openOutput(filepath.Join(home, outputFile))
	if err != nil {
		return nil, err
	}
	defer output.Close()
	process, err := startDetached(func() *exec.Cmd {
		cmd := exec.Command(executable, "serve")
		cmd.Dir, cmd.Env = home, append(os.Environ(), "REPRISE_HOME="+home)
		cmd.Stdout, cmd.Stderr = output, output
		return cmd
	})
	if err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() {
		status := cmp.Or(process.Wait(), errors.New("it exited"))
		if text, err := os.ReadFile(output.Name()); err == nil && int64(len(text)) > from {
			status = fmt.Errorf("%.*s (%w)", maxReasonBytes, strings.TrimSpace(string(text[from:])), status)
		}
		exited <- status
	}()
	return exited, nil
}

// openOutput keeps what earlier daemons printed, within bounds, and says where the new text begins.
func openOutput(path string) (*os.File, int64, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > maxOutputBytes {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, 0, err
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, end, nil
}

// Package demo shows Reprise at work, with real processes, on a simulated Live.
//
// It uses a home of its own and removes it afterwards. It holds no expected
// results: whatever it prints has been read back from the run.
package demo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live/sim"
)

// patience bounds each wait, so that a demo that goes wrong says so.
const patience = 25 * time.Second

// Stage is a temporary home with a simulated Live and a daemon.
type Stage struct {
	dir, program string
	client       *client.Client
	// say prints one line, which may hold a Set's own text.
	say func(string)

	live, daemon *exec.Cmd
	console      io.Writer
	answers      *bufio.Scanner
	complaints   strings.Builder
}

// Open starts a simulated Live on a Set, or on the demo Set, and a daemon. Close the stage even if it fails.
func (s *Stage) Open(ctx context.Context, set string, say func(string)) (err error) {
	if s.program, err = os.Executable(); err != nil {
		return err
	}
	if s.dir, err = os.MkdirTemp("", "reprise-demo-"); err != nil {
		return err
	}
	s.say, s.client = say, client.New(s.Home(), client.Options{Name: "demo", NoStart: true})
	if err := s.startLive(ctx, set); err != nil {
		return err
	}
	return s.startDaemon(ctx)
}

// Home returns the stage's home folder.
func (s *Stage) Home() string { return filepath.Join(s.dir, "home") }

// Close ends the stage's processes and removes its files.
func (s *Stage) Close() error {
	kill(s.daemon)
	kill(s.live)
	return os.RemoveAll(s.dir)
}

func kill(cmd *exec.Cmd) {
	if cmd != nil && cmd.Process != nil && cmd.ProcessState == nil {
		_ = cmd.Process.Kill() // fails only if it has ended already
		_ = cmd.Wait()         // reports the kill
	}
}

func (s *Stage) sayf(format string, args ...any) { s.say(fmt.Sprintf(format, args...)) }

func (s *Stage) startLive(ctx context.Context, set string) (err error) {
	producer, err := s.installProducer()
	if err != nil {
		return err
	}
	if s.live, err = sim.Command(ctx, sim.Options{Home: s.Home(), Set: set, Scripts: []string{producer}}); err != nil {
		return err
	}
	// An unsaved Set records into the temporary folder.
	s.live.Env, s.live.Stderr = append(s.live.Environ(), "TMPDIR="+s.dir), &s.complaints
	if s.console, err = s.live.StdinPipe(); err != nil {
		return err
	}
	output, err := s.live.StdoutPipe()
	if err != nil {
		return err
	}
	s.answers = bufio.NewScanner(output)
	if err := s.live.Start(); err != nil {
		return fmt.Errorf("start the simulator: %w", err)
	}
	return s.expect("ready")
}

func (s *Stage) expect(word string) error {
	var said string
	for s.answers.Scan() {
		if s.answers.Text() == word {
			return nil
		} else if strings.HasPrefix(s.answers.Text(), "error:") && word == "ok" {
			return errors.New("the simulator answered " + s.answers.Text())
		}
		said += s.answers.Text() + "\n"
	}
	kill(s.live)
	return errors.New("the simulator ended: " + strings.TrimSpace(said+s.complaints.String()))
}

// stall blocks Live's main thread, as loading a large kit does.
func (s *Stage) stall(d time.Duration) error { return s.tell("stall", d.Seconds()) }

// tell gives the simulator a command.
func (s *Stage) tell(words ...any) error {
	if _, err := fmt.Fprintln(s.console, words...); err != nil {
		return err
	}
	return s.expect("ok")
}

func (s *Stage) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.program, args...)
	cmd.Env = append(os.Environ(), "REPRISE_HOME="+s.Home())
	return cmd
}

func (s *Stage) startDaemon(ctx context.Context) error {
	s.daemon = s.command(ctx, "serve")
	if err := s.daemon.Start(); err != nil {
		return fmt.Errorf("start the daemon: %w", err)
	}
	return s.awaitLive(ctx)
}

func (s *Stage) awaitLive(ctx context.Context) error {
	return until(ctx, "the daemon to reach Live", func() (bool, error) {
		state, err := client.Call(ctx, s.client, api.GetLiveState, api.None{})
		return err == nil && state.Live == api.Connected, nil // an error means that it is still starting
	})
}

// show runs one of the program's own commands and prints its output.
func (s *Stage) show(ctx context.Context, args ...string) error {
	output, err := s.command(ctx, args...).CombinedOutput()
	s.sayf("   $ reprise %s", strings.Join(args, " "))
	for line := range strings.Lines(string(output)) {
		s.say(strings.TrimRight("   "+line, " \r\n"))
	}
	s.say("")
	return err
}

func until(ctx context.Context, what string, holds func() (bool, error)) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if done, err := holds(); done || err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if time.Now().After(deadline) {
			return errors.New("gave up waiting for " + what)
		}
	}
}

package main

import (
	"context"
	"crypto/rand"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/bridge/daemon"
)

// asideMark is in the name of a replaced program that was still running.
const asideMark = ".replaced-"

func newUpdateCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "update [INSTALLED]",
		Short: "Put this program in place of the installed one",
		Long: `Run this from a new Reprise that you have unpacked. It takes the place of the one on your PATH, or of
the file INSTALLED, even while agents are running that. Then it restarts the daemon and installs the script.
It downloads nothing.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			self, err := os.Executable()
			if err != nil {
				return fmt.Errorf("find this program: %w", err)
			}
			installed, err := installedProgram(self, args)
			if err != nil {
				return err
			}
			home, err := writableHome()
			if err != nil {
				return err
			}
			if !sameFile(self, installed) {
				if err := replaceProgram(installed, self); err != nil {
					return fmt.Errorf("replace %s: %w", installed, err)
				}
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s is now %s. Restart your agents, so that they list its tools.\n", safeText(installed), version())
			// The program goes first: an agent starts the daemon again as soon as it has stopped.
			return errors.Join(restartDaemon(cmd.Context(), home, installed),
				installScript(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr(), expandTilde(dir), installed))
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "", "the User Library `folder`, instead of the one that Live's settings name")
	return cmd
}

// installedProgram returns the file that was named, or else the first Reprise on PATH, provided that it is a build of this program.
func installedProgram(self string, named []string) (string, error) {
	name := "reprise"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	// exec.LookPath would offer this very program, since Windows looks in the current folder first.
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if path := filepath.Join(folder, name); filepath.IsAbs(path) && exists(path) {
			named = append(named, path)
		}
	}
	if len(named) == 0 {
		return "", errors.New("there is no reprise on your PATH; name the file to replace")
	}
	path, err := filepath.EvalSymlinks(expandTilde(named[0]))
	if err != nil {
		return "", err
	}
	ours, err := buildinfo.ReadFile(self)
	if err != nil {
		return "", fmt.Errorf("read this program: %w", err)
	}
	if theirs, err := buildinfo.ReadFile(path); err != nil || theirs.Path != ours.Path {
		return "", fmt.Errorf("%s is not Reprise, so it is left alone", path)
	}
	return filepath.Abs(path)
}

// replaceProgram copies one program over another, whole or not at all. Windows lets a running program be renamed
// but not replaced, so that is moved aside, and deleted by the first update after it has ended.
func replaceProgram(installed, with string) error {
	folder := filepath.Dir(installed)
	draft := installed + ".new-" + rand.Text()
	defer os.Remove(draft)
	if err := copyProgram(draft, with); err != nil {
		return err
	}
	if os.Rename(draft, installed) != nil {
		aside := installed + asideMark + rand.Text()
		if err := os.Rename(installed, aside); err != nil {
			return err
		}
		if err := os.Rename(draft, installed); err != nil {
			return errors.Join(err, os.Rename(aside, installed))
		}
	}
	beside, _ := os.ReadDir(folder) // what is not deleted now is tried again next time
	for _, entry := range beside {
		if strings.HasPrefix(entry.Name(), filepath.Base(installed)+asideMark) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
	return nil
}

func copyProgram(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

// restartDaemon has a program take over from a running daemon, so that the timeline and the controllers carry on.
func restartDaemon(ctx context.Context, home, program string) error {
	next := client.New(home, client.Options{Name: cliName, Executable: program})
	wasRunning, err := next.Shutdown(ctx)
	if err == nil && wasRunning {
		_, err = client.Call(ctx, next, api.GetLiveState, api.None{})
	}
	if err != nil {
		return fmt.Errorf("restart the daemon: %w", err)
	}
	return nil
}

// replaceOtherDaemon restarts a daemon of another build, which may refuse the script that this one has installed.
func replaceOtherDaemon(ctx context.Context, home, program string) error {
	if address, err := daemon.ReadAddress(home); err != nil || address.Build == buildLine() {
		return nil //nolint:nilerr // with no address there is no daemon
	}
	return restartDaemon(ctx, home, program)
}

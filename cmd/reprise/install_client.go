package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/cmd/reprise/internal/agentconfig"
)

// setUpClient shows Reprise's entry for a client's settings, and adds it if that is agreed.
// With nobody to ask, or with printOnly, it prints what to paste and where.
func setUpClient(cmd *cobra.Command, name string, yes, printOnly bool) error {
	folder, err := os.UserHomeDir()
	if err != nil {
		return fmt.Errorf("find your home folder: %w", err)
	}
	client, err := agentconfig.User{System: runtime.GOOS, Folder: folder, Getenv: os.Getenv}.Client(name)
	if err != nil {
		return err
	}
	launch, err := thisLaunch()
	if err != nil {
		return err
	}
	notes := cmd.ErrOrStderr()
	if strings.Contains(launch.Command, "go-build") {
		fmt.Fprintln(notes, `Note: "go run" made this program in a temporary place. Use "go install", and ask that copy.`)
	}
	if printOnly || !yes && (!isTerminal(cmd.InOrStdin()) || !isTerminal(cmd.OutOrStdout())) {
		return printByHand(cmd, client, launch)
	}
	if has, err := client.Has(launch); err != nil {
		return errors.Join(err, printByHand(cmd, client, launch))
	} else if has {
		fmt.Fprintln(cmd.OutOrStdout(), "Reprise is already set up in", safeText(client.File))
		return nil
	}
	entry, err := client.Entry(launch)
	if err != nil {
		return err
	}
	fmt.Fprintf(notes, "This goes into %s. Every other setting stays.\n\n%s\n\n", safeText(client.File), safeLines(entry))
	if !yes && !goAhead(cmd) {
		return errors.New("nothing was changed; --print shows what to paste by hand")
	}
	backup, err := client.Add(launch)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Added Reprise to %s. Now %s.\n", safeText(client.File), client.Restart)
	if backup != "" {
		fmt.Fprintln(cmd.OutOrStdout(), "The file as it was is kept in", safeText(backup))
	}
	return nil
}

func printByHand(cmd *cobra.Command, client agentconfig.Client, launch agentconfig.Launch) error {
	where, text, err := client.ByHand(launch)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s\n\n", safeText(where))
	_, err = fmt.Fprintln(cmd.OutOrStdout(), safeLines(text))
	return err
}

func thisLaunch() (launch agentconfig.Launch, err error) {
	launch.Args = []string{"mcp"}
	if launch.Command, err = lastingExecutable(); err != nil || os.Getenv(homeVariable) == "" {
		return launch, err
	}
	home, err := homePath()
	launch.Env = map[string]string{homeVariable: home}
	return launch, err
}

// lastingExecutable prefers this program's name on PATH, which a package manager
// keeps across upgrades, to the versioned file behind it.
func lastingExecutable() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find this program: %w", err)
	}
	if onPath, err := exec.LookPath("reprise"); err == nil && filepath.IsAbs(onPath) {
		ours, oursErr := os.Stat(program)
		theirs, theirsErr := os.Stat(onPath)
		if oursErr == nil && theirsErr == nil && os.SameFile(ours, theirs) {
			return onPath, nil
		}
	}
	return program, nil
}

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/cmd/reprise/internal/selftest"
	"github.com/reprise-live/reprise/live"
)

func newSelftestCommand() *cobra.Command {
	var yes, onlyClear bool
	var path string
	cmd := &cobra.Command{
		Use:   "selftest",
		Short: "Check Reprise against your Live, in a new empty Set, and write a report",
		Long: `In a new, empty Set only, and after asking: try out the behaviours of Live that the simulator assumes,
run a comparison and a capture, and remove the tracks that this made, after a failure or Ctrl-C too.
The report holds no notes, names, tokens or paths, so it can be attached to a bug.

It exits with 0 if the comparison and the capture worked and nothing was left, even if Live differs from the simulator.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			unlock, err := lockSelftest()
			if err != nil {
				return err
			}
			defer unlock()
			daemon, err := newClient(cliName)
			if err != nil {
				return err
			}
			notices := cmd.ErrOrStderr()
			test := selftest.Test{
				Daemon: daemon,
				Ask:    func(plan api.Plan) error { return askToTest(cmd, plan, yes) },
				Tell:   func(doing string) { fmt.Fprintln(notices, doing) },
			}
			left, err := test.ClearEarlier(cmd.Context())
			switch printLeft(notices, left); {
			case err != nil:
				return err
			case len(left) > 0:
				return errReported
			case onlyClear:
				return confirmCleared(cmd, daemon)
			}
			return runSelftest(cmd, test, path)
		},
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask first")
	cmd.Flags().BoolVar(&onlyClear, "clear", false, "only remove what an earlier run has left")
	cmd.Flags().StringVar(&path, "report", "", "the new `FILE` to write the report to (default reprise-selftest-DATE-TIME.txt)")
	cmd.MarkFlagsMutuallyExclusive("clear", "report")
	return cmd
}

// confirmCleared looks at the Set before calling it clear: a self-test that has ended may have had to leave a track.
func confirmCleared(cmd *cobra.Command, daemon client.Conn) error {
	latest, err := client.Call(cmd.Context(), daemon, api.GetSelftest, api.None{})
	if err != nil {
		return err
	}
	set, err := client.Call(cmd.Context(), daemon, api.ListTracks, api.None{})
	switch {
	case err != nil:
		return err
	case set.Live != api.Connected:
		return fmt.Errorf("cannot look at the Set, so nothing was removed: %s", set.Reason)
	case latest.Name != "" && slices.ContainsFunc(set.Tracks, func(t api.TrackSummary) bool { return t.Name == latest.Name }):
		return fmt.Errorf("the self-test has ended, but the Set still has a track called %s; delete it in Live if you do not need it", live.Quote(latest.Name))
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "No track with a self-test's name is left in the open Set.")
	return nil
}

// lockSelftest keeps a second run from taking this one's tracks for leftovers.
func lockSelftest() (unlock func(), err error) {
	home, err := homeDir()
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(home, "selftest.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the self-test: %w", err)
	} else if !locked {
		return nil, errors.New("another self-test is running")
	}
	return func() { _ = lock.Unlock() }, nil // the lock ends with the process anyway
}

func runSelftest(cmd *cobra.Command, test selftest.Test, path string) error {
	if path == "" {
		path = time.Now().Format("reprise-selftest-20060102-150405.txt")
	}
	// No test is run for a report that cannot be kept, and one that is killed leaves no empty file in the next one's way.
	if err := writeNew(path, ""); err != nil {
		return fmt.Errorf("create the report: %w; name a new file with --report", err)
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	report, err := test.Run(cmd.Context())
	if report == nil {
		return err
	}
	text, notices := safeLines(report.Text(buildLine())), cmd.ErrOrStderr()
	fmt.Fprint(cmd.OutOrStdout(), text)
	if report.Failure != nil && !report.Interrupted {
		fmt.Fprintln(notices, "What stopped it:", safeText(report.Failure.Error()))
	}
	if report.CleanupFailure != nil {
		fmt.Fprintf(notices, "Its tracks may still be in the Set: %s\nRun `reprise selftest --clear` to try again.\n", safeText(report.CleanupFailure.Error()))
	}
	printLeft(notices, report.Left)
	if err := writeNew(path, text); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	fmt.Fprintln(notices, "The report is in", safeText(path))
	if !report.Passed() {
		return errReported
	}
	return nil
}

func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func printLeft(w io.Writer, left []string) {
	for _, why := range left {
		fmt.Fprintln(w, "Not removed:", safeText(why))
	}
}

func askToTest(cmd *cobra.Command, plan api.Plan, yes bool) error {
	var p page
	notices := cmd.ErrOrStderr()
	p.list(plan.Summary, plan.Steps)
	if err := p.write(notices); err != nil {
		return err
	}
	if printWarnings(notices, plan.Warnings); yes {
		return nil
	}
	if !isTerminal(cmd.InOrStdin()) {
		return errors.New("there is no terminal to ask on, so nothing was done; pass --yes to go ahead")
	}
	if !goAhead(cmd) {
		return errors.New("nothing was done")
	}
	return nil
}

// Command reprise is the daemon between Ableton Live and those who drive it,
// and the command line for that daemon.
//
// It holds flags and wiring only, a file per command. Results go to standard
// output and everything else to standard error; any failure exits with 1.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

// errReported fails a command that has already printed why.
var errReported = errors.New("failure already reported")

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "reprise",
		Short: "Compare instruments and capture audio in Ableton Live, and resume after any interruption",
		Long: `Reprise stands between Ableton Live and the agents, scripts and people who drive it.
It remembers comparisons, captures and every write, so that nothing is done twice.

All state is in one folder: REPRISE_HOME, or the one that "reprise doctor" shows.`,
		Version:       buildLine(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.Flags().Bool("version", false, "tell which build this is")
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	root.AddCommand(
		newAnalyzeCommand(),
		newDiffCommand(),
		newDemoCommand(),
		newServeCommand(),
		newShutdownCommand(),
		newCallCommand(),
		newStatusCommand(),
		newUseCommand(),
		newCompareCommand(),
		newPlayCommand(),
		newStopCommand(),
		newPressCommand(),
		newMatchCommand(),
		newKeepCommand(),
		newComparisonsCommand(),
		newCaptureCommand(),
		newCapturesCommand(),
		newOperationsCommand(),
		newResumeCommand(),
		newRecoverCommand(),
		newChangesCommand(),
		newWatchCommand(),
		newInstallCommand(),
		newUpdateCommand(),
		newDoctorCommand(),
		newSelftestCommand(),
		newRepairCommand(),
		newMCPCommand(),
		newMIDICommand(),
		newOSCCommand(),
		newPanelCommand(),
		newSimCommand(),
		newVersionCommand(),
	)
	return root
}

// run carries out one command line and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(stderr, "reprise:", safeLines(err.Error()))
		if failure, ok := errors.AsType[*api.Error](err); ok && failure.Next != "" {
			fmt.Fprintln(stderr, "Next:", safeText(failure.Next))
		}
	}
	return 1
}

func main() {
	log.SetOutput(io.Discard) // only libraries use it: the FLAC decoder logs every frame at some sample rates
	// The first signal cancels the command's context; a second one ends the process at once.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if !signal.Ignored(syscall.SIGHUP) { // under nohup, a closed terminal is no reason to stop
		// A terminal that closes may send two, so the second must not cut the clean-up short.
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/live/sim"
)

const simHelp = `Run a simulated Live with the real Remote Script. It needs Python 3.7 or later.

It prints "ready" once its scripts are loaded. Then it takes a command per line
and answers "ok" or "error: ...":

  save FILE      save as an .als, or under any other name as JSON; replaces only its own files
  open FILE      open an .als or a saved Set
  new            open an empty Set
  reload         reload the scripts only
  stall SECONDS  block Live's main thread
  midi HEX...    send MIDI to the scripts, such as: midi 90 24 7f
  quit

A quirk is the other reading of a fact about Live that is unknown or disputed:

`

func newSimCommand() *cobra.Command {
	var options sim.Options
	cmd := &cobra.Command{
		Use:   "sim",
		Short: "Run a simulated Live",
		Long:  simHelp + quirkList(),
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Home, err = writableHome(); err != nil {
				return err
			}
			// An interrupt reaches Live itself, which then disconnects its scripts.
			live, err := sim.Command(context.WithoutCancel(cmd.Context()), options)
			if err != nil {
				return err
			}
			return sim.Become(live)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Set, "set", "", "open `FILE`, an .als or a saved Set, instead of the demo Set")
	flags.StringArrayVar(&options.Scripts, "script", nil, "also load the Remote Script in `DIR` (repeatable)")
	flags.StringArrayVar(&options.Quirks, "quirk", nil, "turn on the quirk `NAME` (repeatable)")
	flags.StringVar(&options.Record, "record", "", "append a JSON line to `FILE` for everything that changes Live")
	flags.StringVar(&options.Recovery, "recovery", "", "keep Live's crash recovery in `FILE`, and recover from it if a crash left it")
	return cmd
}

func quirkList() string {
	var lines []string
	for _, quirk := range sim.Quirks() {
		lines = append(lines, fmt.Sprintf("  %-28s  %s", quirk.Name, quirk.Description))
	}
	return strings.Join(lines, "\n")
}

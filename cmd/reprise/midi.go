package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

var midiActions = []string{"1", "2", "3", "4", "5", "6", "7", "8", "next", "previous", "hold", "favourite", "stop"}

func newMIDICommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		return view(cmd, api.GetMIDIMappings, api.None{}, showMappings)
	}
	cmd := withJSONFlag(&cobra.Command{
		Use:   "midi",
		Short: "Switch candidates from a MIDI controller",
		Long: `Map the pads, keys or pedals of the controller that is the Input of the Reprise control surface in Live's settings.

The actions are 1 to 8 (1 is the original), next, previous, hold (the original while held), favourite and stop.`,
		Args: cobra.NoArgs,
		RunE: list,
	})
	cmd.AddCommand(
		newMIDILearnCommand(),
		withJSONFlag(&cobra.Command{Use: "list", Short: "List the mapped controls", Args: cobra.NoArgs, RunE: list}),
		newMIDIForgetCommand(),
	)
	return cmd
}

func newMIDILearnCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn ACTION",
		Short: "Map the next control that you press",
		Long:  "Map the next note or CC to an action: 1 to 8 (1 is the original), next, previous, hold, favourite or stop.",
		Args:  cobra.ExactArgs(1), ValidArgs: midiActions,
	}
	timeout := cmd.Flags().Duration("timeout", 30*time.Second, "how long to wait for a press")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := client.WithProgress(cmd.Context(), func(p api.Progress) { fmt.Fprintf(cmd.ErrOrStderr(), "%s...\n", safeText(p.Message)) })
		reply, err := learn(ctx, api.LearnMIDIInput{Action: args[0], TimeoutSeconds: timeout.Seconds()})
		return present(cmd, reply, err, showMappings)
	}
	return withJSONFlag(cmd)
}

// learn uses a session, which hears when to ask for the press, and whose end stops the learning.
func learn(ctx context.Context, in api.LearnMIDIInput) ([]byte, error) {
	daemon, err := newClient(cliName)
	if err != nil {
		return nil, err
	}
	session, err := daemon.Dial(ctx, client.SessionOptions{})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return fetch(ctx, session, api.LearnMIDIMapping.Name, in)
}

func newMIDIForgetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "forget (ACTION | --all)", Short: "Give a control back to Live", Args: cobra.MaximumNArgs(1), ValidArgs: midiActions}
	all := cmd.Flags().Bool("all", false, "forget every control")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return view(cmd, api.ForgetMIDIMapping, api.ForgetMIDIInput{Action: optionalArg(args), All: *all}, showMappings)
	}
	return withJSONFlag(cmd)
}

func showMappings(p *page, reply api.MIDIMappings) {
	if learned := reply.Learned; learned != nil {
		p.text(fmt.Sprintf("Mapped %s on channel %d to %s.", controlName(*learned), learned.Channel, learned.Action))
	}
	rows := each(reply.Mappings, func(m api.MIDIMapping) []string { return []string{m.Action, controlName(m), strconv.Itoa(m.Channel)} })
	p.listing([]string{"ACTION", "CONTROL", "CHANNEL"}, rows, "No control is mapped. Map one with `reprise midi learn next`.", "")
	p.text(shown("Waiting for the control for %s.", reply.Learning))
}

// controlName names a note as Live does, with middle C as C3.
func controlName(m api.MIDIMapping) string {
	if m.Kind == "cc" {
		return fmt.Sprintf("CC %d", m.Number)
	}
	pitches := []string{"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"}
	return fmt.Sprintf("note %d (%s%d)", m.Number, pitches[m.Number%12], m.Number/12-2)
}

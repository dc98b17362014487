package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newOSCCommand() *cobra.Command {
	cmd := withJSONFlag(&cobra.Command{
		Use:   "osc",
		Short: "Switch candidates from an OSC surface, such as TouchOSC",
		Long: `Show the OSC port. A surface sends /reprise/press/ACTION, with the actions of "reprise midi",
and is told /reprise/heard, /reprise/lit/ACTION and /reprise/name/N.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return view(cmd, api.GetOSC, api.None{}, showOSC) },
	})
	settings := api.OSCSettings{On: true}
	on := withJSONFlag(&cobra.Command{
		Use:   "on",
		Short: "Open the port, now and whenever the daemon starts",
		Example: `  reprise osc on --send 127.0.0.1:9451
  reprise osc on --listen 0.0.0.0:9450 --allow 192.168.1.20 --send 192.168.1.20:9451`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return view(cmd, api.SetOSC, settings, showOSC) },
	})
	on.Flags().StringVar(&settings.Listen, "listen", "", "`HOST:PORT` to listen on (default 127.0.0.1:9450)")
	on.Flags().StringSliceVar(&settings.Send, "send", nil, "`HOST:PORT` that gets feedback; may be repeated")
	on.Flags().StringSliceVar(&settings.Allow, "allow", nil, "hear only this `IP` address; may be repeated, and is needed beyond this computer")
	cmd.AddCommand(on, withJSONFlag(&cobra.Command{
		Use: "off", Short: "Close the port", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return view(cmd, api.SetOSC, api.OSCSettings{}, showOSC) },
	}))
	return cmd
}

func showOSC(p *page, state api.OSCState) {
	if !state.On {
		p.text("The OSC port is closed. `reprise osc on` opens it.")
		return
	}
	p.facts(
		"Listens on", state.Listen,
		"Problem", state.Problem,
		"Hears", cmp.Or(strings.Join(state.Allow, ", "), "this computer only"),
		"Tells", cmp.Or(strings.Join(state.Send, ", "), "nobody; add --send for feedback"),
		"Messages", fmt.Sprintf("%d taken, %d dropped", state.Received, state.Dropped),
		"Last dropped", state.LastDropped,
	)
}

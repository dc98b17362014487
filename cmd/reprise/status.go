package main

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

const unsavedSet = "not saved yet"

func newStatusCommand() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "status",
		Short: "Show whether Live is connected, and what it is doing",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return view(cmd, api.GetLiveState, api.None{}, showLiveState)
		},
	})
}

func showLiveState(p *page, state api.LiveState) {
	var set, lastSeen string
	if state.SetPath != nil {
		set = cmp.Or(*state.SetPath, unsavedSet)
	}
	if state.Live != api.Connected {
		lastSeen = when(state.ObservedAt)
	}
	p.facts(
		"Live", joined(": ", string(state.Live), state.Reason),
		"Last seen", lastSeen,
		"Version", joined(", ", state.LiveVersion, state.Label),
		"Set", set,
		"Tempo", shown("%.5g BPM", state.TempoBPM),
		"Playback", joined(", ", either(state.Playing, "playing", "stopped"), either(state.Recording, "recording", "")),
	)
	if state.Watch != nil {
		showWatch(p, *state.Watch)
	}
	if state.Storage != nil {
		p.text(joined("\n", "Writes are refused: "+state.Storage.Message, state.Storage.Next))
	}
	switch {
	case slices.ContainsFunc(state.Instances, func(live api.LiveInstance) bool { return !live.InUse }):
		lives := table{{"PID", "LIVE", "SET", "IN USE"}}
		for _, live := range state.Instances {
			lives.add(strconv.Itoa(live.PID), joined(", ", live.LiveVersion, live.Label),
				cmp.Or(live.SetPath, unsavedSet), either(&live.InUse, "yes", "no"))
		}
		p.table(lives)
		p.text("`reprise use PID` picks the one to work with.")
	case state.Live == api.Offline:
		p.text("Open Live. If it is open, `reprise doctor` tells what is in the way. `reprise sim` runs a simulated one.")
	}
}

package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// findSection returns the scene or locator that a command's argument names, or none if there is no argument.
func findSection(ctx context.Context, daemon *client.Client, args []string) (api.SectionID, error) {
	if len(args) == 0 {
		return "", nil
	}
	song, err := client.Call(ctx, daemon, api.GetSessionOrientation, api.None{})
	if err == nil {
		err = unanswered(song.Observed, song.Reason)
	}
	if err != nil {
		return "", err
	}
	section, err := pick(song.Sections, "scene or locator", args[0], sectionName, sectionLabel)
	return section.SectionID, err
}

func sectionName(s api.Section) string {
	if s.Name == "" {
		return sectionLabel(s)
	}
	return s.Name
}

func sectionLabel(s api.Section) string {
	place := shown("beat %g", s.StartBeats)
	if s.Slot != nil {
		place = fmt.Sprint("scene ", *s.Slot+1)
	}
	if s.Name == "" {
		return place
	}
	return s.Name + " (" + place + ")"
}

var completeSections = completing(func(ctx context.Context, daemon *client.Client, args []string) ([]cobra.Completion, error) {
	if len(args) > 0 {
		return nil, nil
	}
	song, err := client.Call(ctx, daemon, api.GetSessionOrientation, api.None{})
	return each(song.Sections, func(s api.Section) cobra.Completion { return safeText(sectionName(s)) }), err
})

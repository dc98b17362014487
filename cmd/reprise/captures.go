package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newCapturesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "captures [ID]", Short: "List audio captures, show one, or export them", Args: cobra.MaximumNArgs(1)}
	paging := pageFlags(cmd)
	export := cmd.Flags().String("export", "", "copy the audio of all captures, or of ID, into `DIR`, overwriting nothing")
	keep := cmd.Flags().Float64("keep-mb", 0, "from now on keep this many `MEGABYTES` of released captures' copies, and prune down to it")
	cmd.MarkFlagsMutuallyExclusive("export", "keep-mb", "limit")
	cmd.MarkFlagsMutuallyExclusive("export", "keep-mb", "cursor")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case cmd.Flags().Changed("export"):
			return exportCaptures(cmd, optionalArg(args), *export)
		case cmd.Flags().Changed("keep-mb") && len(args) > 0:
			return errors.New("--keep-mb is for all captures, and takes no ID")
		case cmd.Flags().Changed("keep-mb"):
			return view(cmd, api.LimitCaptureStorage, api.CaptureStorageInput{LimitMegabytes: keep}, showCaptureStorage)
		}
		in := api.GetCaptureInput{CaptureID: optionalArg(args), Page: *paging}
		return view(cmd, api.GetLiveAudioCapture, in, showCaptures)
	}
	return withJSONFlag(cmd)
}

func showCaptures(p *page, reply api.GetCaptureOutput) {
	if reply.Capture != nil {
		showCapture(p, *reply.Capture)
		return
	}
	rows := each(reply.Captures, func(c api.Capture) []string {
		return []string{c.CaptureID, when(&c.StartedAt), captureStatus(c), fmt.Sprintf("%g", c.Beats), c.Name}
	})
	p.listing([]string{"ID", "STARTED", "STATUS", "BEATS", "NAME"}, rows,
		"No captures yet. Ask your agent for one, or run `reprise capture`.", reply.NextCursor)
}

func captureStatus(c api.Capture) string {
	return joined(", ", c.Status, shown("%s", c.Reason), shown("%.0f s left", c.RemainingSeconds),
		either(c.Silent, "silent", ""), either(&c.Released, "released", ""), either(new(len(c.CleanupErrors) > 0), "clean-up failed", ""))
}

func showCapture(p *page, c api.Capture) {
	var file, kept string
	if c.File != nil {
		file = joined(" ", c.File.Path, either(c.FileUnchanged, "", "(changed or gone since)"))
	}
	if c.Retained != nil {
		kept = c.Retained.Path
	}
	p.facts(
		"Capture", joined("  ", c.CaptureID, c.Name),
		"Status", joined(": ", captureStatus(c), c.Message),
		"Set", cmp.Or(c.SetPath, unsavedSet),
		"Of", joined(", ", c.Source, c.Section, shown("from beat %g", c.StartBeats)),
		"Started", when(&c.StartedAt),
		"Asked for", fmt.Sprintf("%g beats at %.5g BPM, %.2f s", c.Beats, c.TempoBPM, c.DurationSeconds),
		"Recorded", shown("%.2f s", c.MeasuredSeconds),
		"Live's file", file,
		"Kept copy", cmp.Or(either(&c.Pruned, "removed for space", ""), kept),
	)
	p.list("Heard", each(c.Heard, func(side api.HeardSide) string { return joined("  ", side.Letter, side.Sound) }))
	p.list("Clean-up failed", c.CleanupErrors)
	p.list("Left in the Set", c.Leftovers)
	p.text(c.SaveNotice)
}

func showCaptureStorage(p *page, s api.CaptureStorage) {
	p.facts(
		"Released copies", fmt.Sprintf("%.1f MB of at most %.1f MB", s.ReleasedMegabytes, s.LimitMegabytes),
		"Unreleased copies", fmt.Sprintf("%.1f MB, never pruned", s.UnreleasedMegabytes),
	)
	if s.OnlyCopyMegabytes > 0 {
		p.text(fmt.Sprintf("%.1f MB is kept over the limit, as it exists nowhere else. Export it to let it go.", s.OnlyCopyMegabytes))
	}
}

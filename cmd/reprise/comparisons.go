package main

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newComparisonsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "comparisons [ID]", Short: "List instrument comparisons, or show one", Args: cobra.MaximumNArgs(1)}
	paging := pageFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in := api.GetComparisonInput{ComparisonID: optionalArg(args), Page: *paging}
		return view(cmd, api.GetInstrumentComparison, in, showComparisons)
	}
	return withJSONFlag(cmd)
}

func showComparisons(p *page, reply api.GetComparisonOutput) {
	if reply.Comparison != nil {
		showComparison(p, *reply.Comparison)
		return
	}
	rows := each(reply.Comparisons, func(c api.Comparison) []string {
		return []string{c.ComparisonID, when(&c.CreatedAt), c.Status, strconv.Itoa(1 + len(c.Alternatives)),
			cmp.Or(shown("%s", c.Selected), absent), c.Original.Name, c.Name}
	})
	p.listing([]string{"ID", "STARTED", "STATUS", "SIDES", "HEARD", "TRACK", "NAME"}, rows,
		"No comparisons yet. `reprise compare TRACK SOUND...` starts one.", reply.NextCursor)
}

func showComparison(p *page, c api.Comparison) {
	p.facts(
		"Comparison", joined("  ", c.ComparisonID, c.Name),
		"Status", joined(": ", c.Status, c.Reason),
		"Set", cmp.Or(c.SetPath, unsavedSet),
		"Started", when(&c.CreatedAt),
		"Winner", shown("%s", c.Winner),
	)
	showSides(p, c)
}

func showSides(p *page, c api.Comparison) {
	sides := table{{"SIDE", "TRACK", "SOUND", "TRIM", "STATE"}}
	remarks := each(c.Remarks, func(r api.Remark) string { return r.Text })
	for _, side := range append([]api.Side{c.Original}, c.Alternatives...) {
		state := joined(", ", joined(": ", side.State, side.Reason), either(side.Mute, "muted", "heard"),
			either(&side.Missing, "missing", ""))
		if side.Discarded {
			state = "discarded"
		}
		sides.add(side.Letter, side.Name, cmp.Or(shown("%s", side.Preset), absent), cmp.Or(shown("%+.1f dB", side.TrimDb), absent), state)
		remarks = append(remarks, each(side.Remarks, func(r api.Remark) string { return side.Letter + ": " + r.Text })...)
	}
	p.table(sides)
	p.list("Not ready", c.ReadinessErrors)
	p.list("Not a fair test", each(c.Fairness, func(u api.Unfairness) string { return u.Message }))
	p.list("Remarks", remarks)
	p.text(c.SaveNotice)
}

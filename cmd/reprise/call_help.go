package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func completeOperation(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return each(api.Catalogue(), func(op *api.Operation) cobra.Completion {
		return cobra.CompletionWithDesc(op.Name, op.Title)
	}), cobra.ShellCompDirectiveNoFileComp
}

// helpWithOperations describes the operation that was named, or else lists them all after the usual help.
func helpWithOperations(usual func(*cobra.Command, []string)) func(*cobra.Command, []string) {
	return func(cmd *cobra.Command, args []string) {
		var p page
		if op, ok := api.Lookup(cmd.Flags().Arg(0)); ok {
			describeOperation(&p, op)
		} else {
			usual(cmd, args)
			fmt.Fprintln(cmd.OutOrStdout(), "\nOperations:")
			p.table(each(api.Catalogue(), func(op *api.Operation) []string { return []string{"  " + op.Name, op.Title} }))
		}
		if err := p.write(cmd.OutOrStdout()); err != nil {
			cmd.PrintErrln(err)
		}
	}
}

func describeOperation(p *page, op *api.Operation) {
	p.text(op.Name + ": " + op.Description)
	p.listing([]string{"ARGUMENT", "TYPE", "NOTES"}, argumentRows("", op.InputSchema()), "It takes no arguments.", "")
	if op.Planned {
		p.text("It returns a plan. Add --yes to run it.")
	}
}

func argumentRows(prefix string, object *api.Schema) table {
	var rows table
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field := object.Properties[name]
		rows.add(prefix+name, cmp.Or(strings.Join(field.Enum, " | "), field.Type),
			joined(". ", either(new(slices.Contains(object.Required, name)), "Required", ""), field.Description))
		if field.Items != nil {
			name, field = name+"[]", field.Items
		}
		rows = append(rows, argumentRows(prefix+name+".", field)...)
	}
	return rows
}

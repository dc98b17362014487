package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// withPlanFlags gives a command that calls [perform] its --yes and --json.
func withPlanFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolP("yes", "y", false, "go ahead without asking")
	return withJSONFlag(cmd)
}

// perform shows an operation's plan, asks, runs it to its end with progress, and shows the reply.
// find works out the arguments, such as the ids behind a person's words.
func perform[In, Out any](cmd *cobra.Command, op api.Op[In, Out], find func(*client.Client) (In, error), show func(*page, Out)) error {
	return performChosen(cmd, func(daemon *client.Client) (*api.Operation, any, error) {
		in, err := find(daemon)
		return op.Operation, in, err
	}, show)
}

// performChosen is [perform] where the operation too depends on what is found.
func performChosen[Out any](cmd *cobra.Command, find func(*client.Client) (*api.Operation, any, error), show func(*page, Out)) error {
	var warned []string
	reply, err := func() ([]byte, error) {
		daemon, err := newClient(cliName)
		if err != nil {
			return nil, err
		}
		op, in, err := find(daemon)
		if err != nil {
			return nil, err
		}
		args, err := json.Marshal(in)
		if err != nil {
			return nil, err
		}
		return askAndRun(cmd, daemon, op.Name, args, &warned)
	}()
	var written api.WriteReply
	if err == nil && json.Unmarshal(reply, &written) == nil {
		fresh := slices.DeleteFunc(written.Warnings, func(w string) bool { return slices.Contains(warned, w) })
		printWarnings(cmd.ErrOrStderr(), fresh)
		warned = slices.Concat(warned, fresh)
	}
	return present(cmd, reply, err, func(p *page, out Out) {
		p.warned = warned
		show(p, out)
	})
}

// askAndRun plans again if the person took longer than a plan lasts, and then asks again only if the plan differs.
func askAndRun(cmd *cobra.Command, daemon *client.Client, name string, args []byte, warned *[]string) ([]byte, error) {
	var agreed *api.Plan
	for {
		asked := false
		reply, err := callToTheEnd(cmd.Context(), daemon, name, args, cmd.ErrOrStderr(), func(plan api.Plan) error {
			if reflect.DeepEqual(&plan, agreed) {
				return nil
			}
			showPlan(cmd, plan)
			*warned = plan.Warnings
			if cmd.Flag("yes").Value.String() == "true" {
				return nil
			}
			if !goAhead(cmd) {
				return api.Errorf(api.CodeNotEligible, "the plan was not agreed to, so nothing was changed").WithNext("Answer y, or add --yes.")
			}
			agreed, asked = &plan, true
			return nil
		})
		if err == nil || !asked || api.AsError(err).Code != api.CodePlanExpired {
			return reply, err
		}
	}
}

func showPlan(cmd *cobra.Command, plan api.Plan) {
	notices := cmd.ErrOrStderr()
	fmt.Fprintln(notices, safeText(plan.Summary))
	for i, step := range plan.Steps {
		fmt.Fprintf(notices, "  %d. %s\n", i+1, safeText(step))
	}
	printWarnings(notices, plan.Warnings)
}

// showOutcome says what became of a write. Its plan and its warnings have been shown.
func showOutcome(p *page, reply api.WriteReply) {
	if reply.AlreadyPresent {
		p.text("There was nothing to do.")
	} else if reply.Operation != nil {
		p.text("Done: " + reply.Operation.Summary)
		p.list("Not cleaned up", reply.Operation.CleanupErrors)
	}
}

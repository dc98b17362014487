package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live/install"
	"github.com/reprise-live/reprise/live/link"
)

// doctorPatience outlasts the silence after which the daemon calls Live busy.
const doctorPatience = 6 * time.Second

// checkup is all that doctor found.
type checkup struct {
	install.Diagnosis
	Daemon daemonHealth `json:"daemon"`
	// Healthy is set when nothing needs doing.
	Healthy bool `json:"healthy"`

	evidence install.Evidence
}

type daemonHealth struct {
	// State is running, not_running or failing.
	State   string         `json:"state"`
	Live    api.Connection `json:"live,omitempty"`
	Code    api.Code       `json:"code,omitempty"`
	Problem string         `json:"problem,omitempty"`
	Fix     string         `json:"fix,omitempty"`
	// Forbidden lists the files of Live's that the system keeps it from.
	Forbidden []api.ForbiddenFile `json:"forbidden,omitempty"`
}

func newDoctorCommand() *cobra.Command {
	var report bool
	cmd := withJSONFlag(&cobra.Command{
		Use:   "doctor",
		Short: "Tell what stands between Reprise and Live, and how to fix it",
		Long:  "Tell what stands between Reprise and Live, and how to fix it.\nIt changes nothing and starts nothing. It exits with 1 when there is something to do.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := homePath()
			if err != nil {
				return err
			}
			found := examine(cmd.Context(), install.ThisMachine(), home)
			var p page
			switch {
			case report:
				p.text(found.report())
				return p.write(cmd.OutOrStdout())
			case wantsJSON(cmd):
				body, encodeErr := api.Encode(found)
				err = printReply(cmd.OutOrStdout(), body, encodeErr)
			default:
				found.show(&p, home)
				err = p.write(cmd.OutOrStdout())
			}
			if err == nil && !found.Healthy {
				return errReported
			}
			return err
		},
	})
	cmd.Flags().BoolVar(&report, "report", false, "print a report to attach to a bug, with no notes, names, tokens or paths")
	cmd.MarkFlagsMutuallyExclusive("report", "json")
	return cmd
}

func examine(ctx context.Context, machine install.Machine, home string) checkup {
	health, known := examineDaemon(ctx, home)
	announced, err := link.Announcements(home)
	running := each(announced, func(a link.Instance) install.Running {
		return install.Running{
			PID: a.PID, LiveVersion: a.LiveVersion.String(), ScriptVersion: a.Version, ScriptDir: a.ScriptPath, Label: a.Label,
			InUse:      slices.ContainsFunc(known, func(k api.LiveInstance) bool { return k.InUse && k.PID == a.PID }),
			PassedOver: slices.ContainsFunc(known, func(k api.LiveInstance) bool { return !k.InUse && k.PID == a.PID }),
		}
	})
	found := checkup{Daemon: health, evidence: machine.Examine(home, running)}
	found.Diagnosis = install.Diagnose(found.evidence)
	if err != nil {
		found.Notes = append(found.Notes, err.Error())
	}
	if places, err := defaultHomePlaces(); err == nil {
		found.Notes = append(found.Notes, places.notes(home)...)
	}
	if found.Fix == "" && health.Live == api.Busy {
		found.Fix = "Live is not answering just now. Close any dialog that it shows, or wait for it to finish loading or exporting."
	}
	found.Healthy = found.Fix == "" && health.Problem == ""
	return found
}

func examineDaemon(ctx context.Context, home string) (daemonHealth, []api.LiveInstance) {
	if refusal := daemon.ReadOnly(home); refusal != nil {
		return daemonHealth{State: "failing", Code: refusal.Code, Problem: refusal.Message, Fix: refusal.Next}, nil
	}
	claimed, err := daemon.Claimed(home)
	if err != nil {
		return daemonHealth{State: "failing", Code: api.CodeDaemonUnavailable, Problem: err.Error(), Fix: fixHome}, nil
	}
	if !claimed {
		health := daemonHealth{State: "not_running"}
		if trouble := handles.KnownTrouble(home); trouble != nil {
			health.Code, health.Problem, health.Fix = api.Code(trouble.Code), trouble.Message, trouble.Next
		}
		return health, nil
	}
	ctx, cancel := context.WithTimeout(ctx, doctorPatience)
	defer cancel()
	running := client.New(home, client.Options{Name: cliName, NoStart: true})
	state, err := client.Call(ctx, running, api.GetLiveState, api.None{})
	if err != nil {
		failure := api.AsError(err)
		health := daemonHealth{State: "failing", Code: failure.Code, Problem: err.Error(),
			Fix: "Run `reprise shutdown`, or end that process. Nothing that it acknowledged is lost."}
		if failure.Code == api.CodeLimitExceeded { // it is only in demand, and may be in the middle of someone's work
			health.Fix = "Close the clients that you no longer need, or wait for their calls to end."
		}
		return health, nil
	}
	health := daemonHealth{State: "running", Live: state.Live}
	if fault := state.Storage; fault != nil {
		health.State, health.Code, health.Problem, health.Fix = "failing", fault.Code, fault.Message, fault.Next
	} else if access, err := client.Call(ctx, running, api.GetFileAccess, api.None{}); err == nil && len(access.Forbidden) > 0 {
		health.Forbidden, health.Fix = access.Forbidden, access.Forbidden[0].Message
		health.Problem = "The daemon may not read " + strings.Join(each(access.Forbidden, func(file api.ForbiddenFile) string { return file.Path }), ", ") + "."
	}
	return health, state.Instances
}

func (c checkup) show(p *page, home string) {
	spaced := strings.NewReplacer("_", " ").Replace
	var loaded string
	if c.Script != nil {
		loaded = fmt.Sprintf("%s (version %d)", c.Script.Path, c.Script.Version)
	}
	p.facts(
		"Live", spaced(string(c.State)),
		"Script", loaded,
		"Daemon", joined(": ", spaced(c.Daemon.State), either(new(c.Daemon.State == "not_running"), "it starts when it is needed", "")),
		"Home", home,
		"Build", buildLine(),
	)
	p.text(c.Finding)
	p.text(c.Daemon.Problem)
	p.list("Fix", slices.DeleteFunc([]string{c.Fix, c.Daemon.Fix}, func(fix string) bool { return fix == "" }))
	p.list("Notes", c.Notes)
}

// report leaves out every sentence of the checkup, since any may hold a path or a name.
func (c checkup) report() string {
	return strings.Join(append([]string{
		buildLine(),
		fmt.Sprintf("state: %s", c.State),
		fmt.Sprintf("daemon: %s, sees Live %s, error %s", c.Daemon.State, cmp.Or(c.Daemon.Live, absent), cmp.Or(c.Daemon.Code, absent)),
		fmt.Sprintf("files forbidden to the daemon: %d", len(c.Daemon.Forbidden)),
	}, c.evidence.Report()...), "\n")
}

// Package selftest takes a daemon through a self-test as any client could: the probes, then an
// ordinary comparison and capture, then the removal of all that they made.
//
// The removal is tried however the rest has ended, and the daemon remembers what is left if it cannot be.
// The report is made only of fixed words, error codes, versions and figures.
package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

const (
	lookEvery = 100 * time.Millisecond
	// longestCapture bounds the wait for a capture of about a second.
	longestCapture = time.Minute
)

// Test is a self-test that has not been run.
type Test struct {
	Daemon client.Conn
	// Ask shows a plan to the user, and returns an error unless they agree.
	Ask func(api.Plan) error
	// Tell shows what is being done.
	Tell func(string)
}

// Run asks, tests and cleans up. It returns an error only if it made nothing; later trouble is in the report.
func (t Test) Run(ctx context.Context) (*Report, error) {
	planned, err := client.Call(ctx, t.Daemon, api.BeginSelftest, api.SelftestInput{})
	if err != nil {
		return nil, err
	}
	plan := *planned.Plan
	plan.Steps = append(plan.Steps, "Compare the part with another sound, and capture a second of that", "Delete every track that the test made")
	if err := t.Ask(plan); err != nil {
		return nil, err
	}
	state, err := client.Call(ctx, t.Daemon, api.GetLiveState, api.None{})
	if err != nil {
		return nil, err
	}
	report := newReport(state)
	t.Tell("Trying out how Live behaves.")
	// The user may have taken longer to answer than a token lasts, so this plans again.
	report.Failure = do(ctx, t.Daemon, api.BeginSelftest, api.SelftestInput{})
	steady := context.WithoutCancel(ctx)
	begun, err := client.Call(steady, t.Daemon, api.GetSelftest, api.None{})
	if err != nil || !begun.Unfinished {
		return nil, errors.Join(report.Failure, err)
	}
	report.Findings = begun.Findings
	if report.Failure == nil {
		report.Failure = t.exercise(ctx, begun, state, report)
	}
	report.Interrupted = report.Failure != nil && ctx.Err() != nil
	t.Tell("Removing what the test made.")
	report.Left, report.CleanupFailure = t.clear(steady)
	return report, nil
}

// exercise runs a comparison and a capture on the part that the probes left.
func (t Test) exercise(ctx context.Context, begun api.Selftest, state api.LiveState, report *Report) error {
	daemon := confined{t.Daemon, begun.Part.TrackID}
	t.Daemon = daemon
	t.Tell("Running a comparison.")
	if err := conclude(ctx, daemon, &report.Comparison, t.compare(ctx, begun, &report.Comparison)); err != nil {
		return err
	}
	t.Tell("Running a capture.")
	return conclude(ctx, daemon, &report.Capture, t.capture(ctx, begun.Name, *state.TempoBPM, report))
}

// mishaps are the errors that say nothing of how Live behaves.
var mishaps = []api.Code{
	api.CodeLiveOffline, api.CodeLiveBusy, api.CodeLiveAmbiguous, api.CodeDaemonUnavailable, api.CodePlanExpired,
	api.CodeStorageFailed, api.CodeLimitExceeded,
}

// conclude enters how a part of the test ended. A failure counts as a difference only if the test was left to run in its Set.
func conclude(ctx context.Context, daemon confined, finding *api.Finding, err error) error {
	if ctx.Err() != nil || err == nil && finding.Result == api.FoundAsAssumed {
		return err
	}
	mishap := daemon.stillOpen(ctx)
	if mishap == nil && err != nil && slices.Contains(mishaps, api.AsError(err).Code) {
		mishap = err
	}
	switch {
	case mishap != nil:
		finding.Result, finding.Seen, finding.Quirk = api.FoundNotObserved, "cut short by "+string(api.AsError(mishap).Code), ""
		return mishap
	case err != nil:
		finding.Result, finding.Seen = api.FoundDifferent, "failed with "+string(api.AsError(err).Code)
	}
	return err
}

func (t Test) compare(ctx context.Context, begun api.Selftest, finding *api.Finding) error {
	sounds, err := client.Call(ctx, t.Daemon, api.SearchBrowser, api.SearchBrowserInput{Query: "bass"})
	if err != nil {
		return err
	}
	in, seen := api.PrepareComparisonInput{Part: *begun.Part, Name: begun.Name}, "a plain copy, as the browser has no bass sound"
	// A sound from Live's own library needs no plug-in.
	if at := slices.IndexFunc(sounds.Items, func(item api.BrowserItem) bool { return item.BrowserPath[0] == "Sounds" }); at >= 0 {
		in.Candidates, seen = []api.Candidate{{BrowserPath: sounds.Items[at].BrowserPath, Name: begun.Name}}, "a copy with another sound"
	}
	if err := do(ctx, t.Daemon, api.PrepareInstrumentComparison, in); err != nil {
		return err
	}
	made, err := client.Call(ctx, t.Daemon, api.GetSelftest, api.None{})
	if err != nil || len(made.ComparisonIDs) == 0 {
		return cmp.Or(err, errors.New("the comparison has been finished by someone else"))
	}
	id := made.ComparisonIDs[0]
	if err := do(ctx, t.Daemon, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B"}); err != nil {
		return err
	}
	if err := do(ctx, t.Daemon, api.Play, api.PlayInput{ComparisonID: id}); err != nil {
		return err
	}
	read, err := client.Call(ctx, t.Daemon, api.GetInstrumentComparison, api.GetComparisonInput{ComparisonID: id})
	if err != nil {
		return err
	}
	finding.Result, finding.Seen = api.FoundAsAssumed, seen
	if c := read.Comparison; c.Selected == nil || *c.Selected != "B" || len(c.ReadinessErrors) > 0 {
		finding.Result, finding.Seen = api.FoundDifferent, fmt.Sprintf("%s, with %d readiness errors", c.Status, len(c.ReadinessErrors))
	}
	return nil
}

func (t Test) capture(ctx context.Context, name string, tempo float64, report *Report) error {
	if err := do(ctx, t.Daemon, api.CaptureLiveAudio, api.CaptureInput{Name: name, Beats: api.Beats(math.Ceil(tempo / 60)), DisarmOthers: true}); err != nil {
		return err
	}
	made, err := client.Call(ctx, t.Daemon, api.GetSelftest, api.None{})
	if err != nil || len(made.CaptureIDs) == 0 {
		return cmp.Or(err, errors.New("the capture has been released by someone else"))
	}
	for deadline := time.Now().Add(longestCapture); ; {
		read, err := client.Call(ctx, t.Daemon, api.GetLiveAudioCapture, api.GetCaptureInput{CaptureID: made.CaptureIDs[0]})
		if err != nil {
			return err
		}
		if !slices.Contains([]string{"recording", "stopping", "finalizing"}, read.Capture.Status) || time.Now().After(deadline) {
			report.noteCapture(read.Capture)
			return nil
		}
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

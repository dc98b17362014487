package selftest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
)

// Report is how a self-test went.
type Report struct {
	// Label is what the script's announcement says of this Live. A real one has none.
	Label, LiveVersion  string
	Findings            []api.Finding
	Comparison, Capture api.Finding
	// Failure is what ended the test early. Like CleanupFailure and Left, it may hold names and paths.
	Failure        error
	Interrupted    bool
	CleanupFailure error
	Left           []string
	// onlyLocked means that nothing is wrong with the capture but that Live will not let its file be read.
	onlyLocked bool
	// forbidden means that it is the system, and not Live, that will not.
	forbidden bool
}

func newReport(state api.LiveState) *Report {
	unreached := func(check, assumed string) api.Finding {
		return api.Finding{Check: check, Assumed: assumed, Result: api.FoundNotObserved, Seen: "not reached"}
	}
	return &Report{
		Label: state.Label, LiveVersion: state.LiveVersion,
		Comparison: unreached("comparison", "A comparison can be prepared, switched and played"),
		Capture:    unreached("capture", "A capture of it is complete, and not silent"),
	}
}

func (r *Report) noteCapture(capture *api.Capture) {
	found := &r.Capture
	found.Result, found.Seen = api.FoundAsAssumed, capture.Status
	if capture.Reason != nil {
		found.Seen += ", " + *capture.Reason
		r.forbidden = *capture.Reason == "file_forbidden"
		found.Quirk = map[string]string{"locked_save_and_close_set": "locked-takes", "no_audio_device": "no-audio-device"}[*capture.Reason]
	}
	if len(capture.CleanupErrors) > 0 {
		found.Seen += ", clean-up failed"
		if found.Quirk == "" && slices.ContainsFunc(r.Findings, func(f api.Finding) bool { return f.Quirk == "disarm-refused" }) {
			found.Quirk = "disarm-refused"
		}
	}
	r.onlyLocked = found.Quirk == "locked-takes" && len(capture.CleanupErrors) == 0
	if capture.Status != "complete" || capture.Reason != nil || len(capture.CleanupErrors) > 0 {
		found.Result = api.FoundDifferent
	}
}

// Passed reports whether Reprise did its job on this Live and left nothing behind. Live may differ from the simulator even so.
func (r *Report) Passed() bool {
	return r.passedButForTheCapture() && r.Capture.Result == api.FoundAsAssumed
}

func (r *Report) passedButForTheCapture() bool {
	return r.Failure == nil && r.CleanupFailure == nil && len(r.Left) == 0 && r.Comparison.Result == api.FoundAsAssumed
}

// despiteLocks is for the user of a Live that locks its takes.
const despiteLocks = `
This Live keeps its recordings locked while their Set is open. For you, that means:
- Comparing, switching, keeping, checkpoints, resuming and recovering all work, as does analysing other audio files.
- A capture records as usual. It stays "unverified" until you save and close the Set, and then completes by itself.
- Level matching records as usual. Save the Set, open it again and match again: it completes from the same takes.
  Blind tests need that first.

`

// advice says what a user whose takes cannot be read can still do, or can do about it.
func (r *Report) advice() string {
	switch {
	case slices.ContainsFunc(append([]api.Finding{r.Capture}, r.Findings...), func(f api.Finding) bool { return f.Quirk == "locked-takes" }):
		return despiteLocks
	case r.forbidden:
		return "The system keeps Reprise from reading Live's recordings. `reprise doctor` says how to allow it.\n"
	}
	return ""
}

func (r *Report) verdict() string {
	switch {
	case r.Passed():
		return "Passed."
	case r.passedButForTheCapture() && r.onlyLocked:
		return "Not passed, only because Live has locked the take, as it may on Windows. Try \"Windows file lock\" in docs/selftest.md."
	}
	return "Not passed."
}

// Text is the report to attach to a bug. build names this program and the system.
func (r *Report) Text(build string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Reprise self-test\n%s\n%s\n\n", build, strings.TrimSpace("Live "+r.LiveVersion+" "+r.Label))
	counts := map[string]int{}
	for _, found := range slices.Concat(r.Findings, []api.Finding{r.Comparison, r.Capture}) {
		counts[found.Result]++
		fmt.Fprintf(&text, "%-12s  %-16s  %s", strings.ReplaceAll(found.Result, "_", " "), found.Check, found.Assumed)
		if found.Seen != "" {
			fmt.Fprintf(&text, " (%s)", found.Seen)
		}
		if found.Quirk != "" {
			fmt.Fprintf(&text, " [quirk %s]", found.Quirk)
		} else if found.Result == api.FoundDifferent {
			text.WriteString(" [no quirk models this]")
		}
		text.WriteString("\n")
	}
	fmt.Fprintf(&text, "\n%d as assumed, %d differing, %d not observed.\n", counts[api.FoundAsAssumed], counts[api.FoundDifferent], counts[api.FoundNotObserved])
	if r.Interrupted {
		text.WriteString("The test was interrupted.\n")
	} else if r.Failure != nil {
		fmt.Fprintf(&text, "The test stopped early with %s.\n", api.AsError(r.Failure).Code)
	}
	switch {
	case r.CleanupFailure != nil:
		fmt.Fprintf(&text, "Removing its tracks failed with %s.\n", api.AsError(r.CleanupFailure).Code)
	case len(r.Left) > 0:
		fmt.Fprintf(&text, "Tracks left in the Set: %d.\n", len(r.Left))
	default:
		text.WriteString("None of its tracks is left in the open Set.\n")
	}
	fmt.Fprintln(&text, r.advice()+r.verdict())
	return text.String()
}

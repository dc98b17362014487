package selftest

import (
	"context"
	"fmt"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live"
)

// ClearEarlier asks, and then removes what an earlier run has left, if one has. It returns what it had to leave.
func (t Test) ClearEarlier(ctx context.Context) (left []string, err error) {
	earlier, err := client.Call(ctx, t.Daemon, api.GetSelftest, api.None{})
	if err != nil || !earlier.Unfinished {
		return nil, err
	}
	if err := t.Ask(api.Plan{Summary: "Clear away an earlier self-test that did not end", Steps: []string{
		"Finish its comparison and its capture", "Stop playback, if the Set has no clips but the test's",
		fmt.Sprintf("Delete the tracks that it made (%s), unless they have been worked on", live.Quote(earlier.Name)),
	}}); err != nil {
		return nil, err
	}
	return t.clear(context.WithoutCancel(ctx))
}

func (t Test) clear(ctx context.Context) (left []string, err error) {
	// A probe that is still running would go on making things.
	running, err := client.Call(ctx, t.Daemon, api.GetOperation, api.GetOperationInput{Unsettled: true})
	if err != nil {
		return nil, err
	}
	for _, operation := range running.Operations {
		if operation.Name != api.BeginSelftest.Name || operation.Outcome != api.Running {
			continue
		}
		if _, err := client.Call(ctx, t.Daemon, api.CancelOperation, api.CancelOperationInput{OperationID: operation.OperationID}); err != nil {
			return nil, err
		}
		if _, err := client.Follow(ctx, t.Daemon, operation.OperationID); err != nil {
			return nil, err
		}
	}
	made, err := client.Call(ctx, t.Daemon, api.GetSelftest, api.None{})
	if err != nil {
		return nil, err
	}
	for _, id := range made.CaptureIDs {
		// A track that cannot be disarmed fails the cancelling, but is about to be deleted.
		if do(ctx, t.Daemon, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id, Cancel: true}) == nil {
			continue
		}
		if err := do(ctx, t.Daemon, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id}); err != nil {
			return nil, err
		}
	}
	for _, id := range made.ComparisonIDs {
		if err := do(ctx, t.Daemon, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "restore", Finish: true}); err != nil {
			return nil, err
		}
	}
	if err := do(ctx, t.Daemon, api.EndSelftest, api.SelftestInput{}); err != nil {
		return nil, err
	}
	made, err = client.Call(ctx, t.Daemon, api.GetSelftest, api.None{})
	return made.Left, err
}

// do plans and confirms an operation, and returns once it has ended. If ctx ends, its remaining steps are cancelled.
func do[In, Out any](ctx context.Context, daemon client.Conn, op api.Op[In, Out], in In) error {
	replyOf := func(out any) *api.WriteReply { return out.(interface{ Reply() *api.WriteReply }).Reply() }
	out, err := client.Call(ctx, daemon, op, in)
	planned := *replyOf(&out)
	if err != nil || planned.Confirmation == nil {
		return err
	}
	any(&in).(interface{ Confirming() *api.Confirm }).Confirming().ConfirmationToken = planned.Confirmation.Token
	steady := context.WithoutCancel(ctx)
	defer context.AfterFunc(ctx, func() {
		// If this fails or comes too late, the operation runs to its end, and what it made is removed then.
		_, _ = client.Call(steady, daemon, api.CancelOperation, api.CancelOperationInput{OperationID: planned.OperationID})
	})()
	if out, err = client.Call(steady, daemon, op, in); err != nil || replyOf(&out).AlreadyPresent {
		return err
	}
	record := replyOf(&out).Operation
	if record.Outcome == api.Running {
		if record, err = client.Follow(steady, daemon, planned.OperationID); err != nil {
			return err
		}
	}
	switch {
	case record.Outcome == api.Applied:
		return nil
	case record.Error != nil:
		return api.Errorf(record.Error.Code, "%s", record.Error.Message).WithOperation(record)
	default:
		return api.Errorf(api.CodeWriteFailed, "%s is %s", op.Name, record.Outcome).WithOperation(record)
	}
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

const (
	defaultCaptureBeats = 16
	captureLookEvery    = 100 * time.Millisecond
	// captureRetries is how many looks in a row may find no daemon. Each starts one, and the take goes on meanwhile.
	captureRetries = 3
)

func newCaptureCommand() *cobra.Command {
	var in api.CaptureInput
	var track, section string
	cmd := &cobra.Command{
		Use:   "capture [NAME]",
		Short: "Record Live's output onto a new muted track",
		Long: `Record what Live is playing onto a new muted track called NAME, by default the date and time,
and wait until the file has been checked and copied. It exits with 0 only if the capture is complete.
Ctrl-C cancels the capture and keeps what was recorded.

A name that an unreleased capture of this Set has is refused.`,
		Example: `  reprise capture "Drop, take 1" --beats 32
  reprise capture "Chorus bass" --section Chorus --track Bass`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Name = "Capture " + time.Now().Format("2006-01-02 15.04.05")
			if len(args) > 0 {
				in.Name = args[0]
			}
			if section != "" && !cmd.Flags().Changed("beats") {
				in.Beats = 0
			}
			if err := aimCapture(cmd.Context(), &in, track, section); err != nil {
				return printCapture(cmd, nil, err)
			}
			capture, err := recordCapture(cmd.Context(), in, cmd.ErrOrStderr())
			return printCapture(cmd, capture, err)
		},
	}
	cmd.Flags().Float64Var((*float64)(&in.Beats), "beats", defaultCaptureBeats, "how many beats to record, up to 256; with --section, the whole of that unless given")
	cmd.Flags().StringVar(&track, "track", "", "record only the track of this `name`")
	cmd.Flags().StringVar(&section, "section", "", "start the scene or locator of this `name`, and record from its first beat")
	cmd.Flags().BoolVar(&in.DisarmOthers, "disarm-others", false, "disarm armed tracks meanwhile, and arm them again afterwards")
	return withJSONFlag(cmd)
}

// aimCapture looks up the track and the section that a person named, if any.
func aimCapture(ctx context.Context, in *api.CaptureInput, track, section string) error {
	daemon, err := newClient(cliName)
	if err == nil && section != "" {
		in.SectionID, err = findSection(ctx, daemon, []string{section})
	}
	if err != nil || track == "" {
		return err
	}
	found, err := findTrack(ctx, daemon, track)
	in.TrackID = found.TrackID
	return err
}

func printCapture(cmd *cobra.Command, capture *api.Capture, err error) error {
	switch {
	case err != nil && wantsJSON(cmd):
		return printReply(cmd.OutOrStdout(), nil, err)
	case err != nil:
		return err
	case wantsJSON(cmd):
		var body []byte
		if body, err = api.Encode(api.GetCaptureOutput{Capture: capture}); err == nil {
			err = printJSON(cmd.OutOrStdout(), body)
		}
	default:
		var p page
		showCapture(&p, *capture)
		err = p.write(cmd.OutOrStdout())
	}
	if err == nil && (capture.Status != "complete" || len(capture.CleanupErrors) > 0) {
		return errReported
	}
	return err
}

// recordCapture makes a capture and returns it once it has ended. When ctx ends, it cancels the capture first.
func recordCapture(ctx context.Context, in api.CaptureInput, notices io.Writer) (*api.Capture, error) {
	daemon, err := newClient(cliName)
	if err != nil {
		return nil, err
	}
	reply, err := client.Call(ctx, daemon, api.CaptureLiveAudio, in)
	if err != nil {
		return nil, err
	}
	// Whatever Ctrl-C interrupts, the calls that clean up after it must still be made.
	steady := context.WithoutCancel(ctx)
	if reply.Plan != nil {
		fmt.Fprintln(notices, safeText(reply.Plan.Summary))
		printWarnings(notices, reply.Plan.Warnings)
		in.ConfirmationToken = reply.Confirmation.Token
		if reply, err = launchCapture(ctx, daemon, in, reply.OperationID); err != nil {
			return nil, err
		}
	}
	id := ""
	if reply.Operation != nil {
		id = reply.Operation.HandleID
	}
	if reply.Capture != nil {
		id = reply.Capture.CaptureID
	}
	if reply.AlreadyPresent {
		return nil, api.Errorf(api.CodeNotEligible, "nothing was recorded, as an unreleased capture (%s) has this name; choose another, or finish that one", id).
			WithField("name").WithNext(api.FinishLiveAudioCapture.Name)
	}
	capture, err := watchCapture(ctx, daemon, id, notices)
	if ctx.Err() == nil {
		return capture, err
	}
	fmt.Fprintln(notices, "Cancelling.")
	if _, err := client.Do(steady, daemon, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id, Cancel: true}); err != nil {
		return nil, err
	}
	return watchCapture(steady, daemon, id, io.Discard)
}

// launchCapture confirms a plan and waits for its outcome. If ctx ends, the steps that have not started are cancelled.
func launchCapture(ctx context.Context, daemon *client.Client, in api.CaptureInput, operationID string) (api.CaptureReply, error) {
	if ctx.Err() != nil {
		return api.CaptureReply{}, errors.New("cancelled; nothing was recorded")
	}
	steady := context.WithoutCancel(ctx)
	defer context.AfterFunc(ctx, func() {
		// If this fails or comes too late, the take is launched, and is cancelled then.
		_, _ = client.Call(steady, daemon, api.CancelOperation, api.CancelOperationInput{OperationID: operationID})
	})()
	reply, err := client.Call(steady, daemon, api.CaptureLiveAudio, in)
	if failure := api.AsError(err); failure != nil {
		reply.Operation = failure.Operation
	} else if reply.Operation.Outcome == api.Running {
		if reply.Operation, err = follow(steady, daemon, reply.Operation); err == nil && reply.Operation.Outcome != api.Applied {
			err = unapplied(reply.Operation)
		}
	}
	// An operation that was cancelled part of the way has left a handle, which the caller releases.
	if ctx.Err() != nil && reply.Operation != nil && reply.Operation.Outcome == api.Partial {
		return reply, nil
	}
	return reply, err
}

// watchCapture shows a capture's progress until it has ended.
func watchCapture(ctx context.Context, daemon *client.Client, id string, notices io.Writer) (*api.Capture, error) {
	bar := &captureBar{w: notices, redraws: isTerminal(notices)}
	defer bar.end()
	for failures := 0; ; {
		reply, err := client.Call(ctx, daemon, api.GetLiveAudioCapture, api.GetCaptureInput{CaptureID: id})
		switch {
		case err == nil && !slices.Contains([]string{"recording", "stopping", "finalizing"}, reply.Capture.Status):
			return reply.Capture, nil
		case err == nil:
			failures = 0
			bar.show(*reply.Capture)
		case api.AsError(err).Code != api.CodeDaemonUnavailable || failures == captureRetries:
			return nil, err
		default:
			failures++
		}
		select {
		case <-time.After(captureLookEvery):
		case <-ctx.Done():
			return nil, cmp.Or(err, ctx.Err())
		}
	}
}

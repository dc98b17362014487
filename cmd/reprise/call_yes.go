package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// callToTheEnd plans, confirms if review agrees, and waits for an outcome other than running.
func callToTheEnd(ctx context.Context, daemon *client.Client, name string, args []byte, progress io.Writer, review func(api.Plan) error) ([]byte, error) {
	session, err := daemon.Dial(ctx, client.SessionOptions{Events: progress != io.Discard})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	shown := -1
	var reporting sync.Mutex
	report := func(p api.Progress) {
		reporting.Lock()
		defer reporting.Unlock()
		// Steps come both with the call and as events. Work of one step is over before anyone could read of it.
		if p.Done > shown && p.Done < p.Total && p.Total > 1 {
			shown = p.Done
			fmt.Fprintf(progress, "%d/%d %s\n", p.Done, p.Total, safeText(p.Message))
		}
	}
	reply, err := client.DoRaw(client.WithProgress(ctx, report), session, name, args, review)
	if err != nil {
		return nil, err
	}
	// Only a write to Live is judged by its outcome; reading or resolving one that failed is a success.
	var started api.WriteReply
	if op, ok := api.Lookup(name); !ok || !writesToLive(op) || json.Unmarshal(reply, &started) != nil || started.Operation == nil {
		return reply, nil
	}
	record := started.Operation
	if record.Outcome == api.Running {
		go func(id string) {
			for event := range session.Events() {
				if event.Progress != nil && event.Progress.OperationID == id {
					report(*event.Progress)
				}
			}
		}(record.OperationID)
		if record, err = follow(ctx, daemon, record); err != nil {
			return nil, err
		}
		if reply, err = refreshed(ctx, daemon, reply, record); err != nil {
			return nil, api.AsError(err).WithOperation(record)
		}
	}
	if record.Outcome != api.Applied {
		return nil, unapplied(record)
	}
	return reply, nil
}

func writesToLive(op *api.Operation) bool {
	_, ok := op.Output.FieldByName("Confirmation")
	return ok
}

// follow rides out a restart of the daemon: reading the journal again is always safe.
func follow(ctx context.Context, daemon *client.Client, running *api.OperationRecord) (*api.OperationRecord, error) {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		record, err := client.Follow(ctx, daemon, running.OperationID)
		if err == nil {
			return record, nil
		}
		if failure := api.AsError(err); failure.Code != api.CodeDaemonUnavailable || ctx.Err() != nil || attempt == attempts {
			return nil, failure.WithOperation(running).WithNext(api.GetOperation.Name)
		}
	}
}

// refreshed brings a reply that was given while its operation ran up to date.
func refreshed(ctx context.Context, daemon *client.Client, reply []byte, record *api.OperationRecord) ([]byte, error) {
	var stale map[string]json.RawMessage
	if err := json.Unmarshal(reply, &stale); err != nil {
		return nil, err
	}
	fresh := map[string]any{}
	for key, value := range stale {
		fresh[key] = value
	}
	fresh["operation"] = record
	for key, get := range map[string]string{"comparison": api.GetInstrumentComparison.Name, "capture": api.GetLiveAudioCapture.Name} {
		if stale[key] == nil || record.HandleID == "" || record.Outcome != api.Applied {
			continue
		}
		args, err := json.Marshal(map[string]string{key + "Id": record.HandleID})
		if err != nil {
			return nil, err
		}
		var handle map[string]json.RawMessage
		body, err := daemon.CallRaw(ctx, get, args)
		if err == nil {
			err = json.Unmarshal(body, &handle)
		}
		if err != nil {
			return nil, err
		}
		fresh[key] = handle[key]
	}
	return api.Encode(fresh)
}

func unapplied(record *api.OperationRecord) error {
	failure := api.Errorf(api.CodeWriteFailed, "the outcome of %s is %s", record.Name, record.Outcome)
	if fault := record.Error; fault != nil {
		failure = api.Errorf(fault.Code, "%s", fault.Message)
		if fault.Next != "" {
			failure.Next = fault.Next
		}
	}
	return failure.WithOperation(record)
}

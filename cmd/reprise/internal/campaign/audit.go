package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/agent"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// audit lets the work come to rest, kills the daemon once more, and asks the next one for all that was acknowledged.
func (r *round) audit(ctx context.Context) error {
	daemon := client.New(r.home(), client.Options{Name: judge.Auditor, NoStart: true})
	var failure error
	chance := r.chance(0)
	ready := func() bool {
		// Under one quirk, the work that is still under way can crash Live.
		if failure == nil && r.live.dead() {
			if failure = r.reopenLive(chance); failure == nil {
				failure = r.live.process.ByHand("weather.end(net)")
			}
		}
		state, err := client.Call(ctx, daemon, api.GetLiveState, api.None{})
		return err == nil && (state.Live == api.Connected || slices.Contains(r.quirks.names(), "live-too-old"))
	}
	if err := stillThere(r.live.process.ByHand("weather.end(net)")); err != nil {
		return err
	}
	// What never comes to rest is the judge's to count.
	until(ctx, patience, func() bool { return ready() && atRest(ctx, daemon) })
	if err := errors.Join(failure, r.stopDaemon(), r.startDaemon("")); err != nil {
		return err
	}
	if !until(ctx, patience, ready) {
		return errors.New("the last daemon never reached Live")
	}
	calls, err := judge.ReadCalls(r.dir)
	if err != nil {
		return err
	}
	if err := r.askAgain(ctx, daemon, calls); err != nil {
		return err
	}
	closing := judge.Closing{Quirks: r.quirks.names(), Deaths: r.live.deaths, Files: map[string]string{}}
	if err := errors.Join(r.live.process.SeeInto("edits.switches(song)", &closing.Switches), r.stopDaemon()); err != nil {
		return err
	}
	if calls, err = judge.ReadCalls(r.dir); err != nil {
		return err
	}
	for _, kept := range judge.Kept(calls) {
		if audio, err := os.ReadFile(kept.Path); err == nil { // one that cannot be read is lost
			closing.Files[kept.Path] = fmt.Sprintf("%x", sha256.Sum256(audio))
		}
	}
	if closing.Journal, err = readJournal(r.home()); err != nil {
		return err
	}
	text, err := json.MarshalIndent(closing, "", " ")
	return errors.Join(err, os.WriteFile(filepath.Join(r.dir, judge.ClosingFile), text, 0o600))
}

func connected(ctx context.Context, daemon *client.Client) bool {
	state, err := client.Call(ctx, daemon, api.GetLiveState, api.None{})
	return err == nil && state.Live == api.Connected
}

func atRest(ctx context.Context, daemon *client.Client) bool {
	recent, err := client.Call(ctx, daemon, api.GetOperation, api.GetOperationInput{Page: api.Page{Limit: 200}})
	return err == nil && !slices.ContainsFunc(recent.Operations, func(o api.OperationRecord) bool {
		return o.Outcome == api.Running || slices.ContainsFunc(o.Leases, func(l api.Lease) bool { return l.State == "held" })
	})
}

func (r *round) askAgain(ctx context.Context, daemon *client.Client, calls []judge.Call) error {
	auditor, err := agent.NewTranscript(r.dir, judge.Auditor, daemon)
	if err != nil {
		return err
	}
	defer auditor.Close()
	acknowledged := judge.Acknowledged(calls)
	for page := (judge.Args{Limit: 200}); ; {
		reply, err := auditor.Call(ctx, api.GetOperation.Name, page)
		if err != nil {
			return err
		}
		for _, operation := range reply.Operations {
			delete(acknowledged, operation.OperationID)
		}
		if page.Cursor = reply.NextCursor; page.Cursor == "" {
			break
		}
	}
	for _, read := range acknowledged {
		if _, err := auditor.Call(ctx, read.Name, read.Args); err != nil {
			return err
		}
	}
	_, err = auditor.Call(ctx, api.ResumeSession.Name, judge.Args{Full: true})
	return err
}

// readJournal reads the ids of each operation's writes and leases, which no front end shows.
func readJournal(home string) (entries []judge.Entry, err error) {
	store, err := handles.Open(home, func(string, string) {})
	if err != nil {
		return nil, err
	}
	operations, err := handles.Operations(store, handles.Query{})
	for _, o := range slices.Backward(operations) {
		entry := judge.Entry{ID: o.ID, Name: o.Name, Client: o.Client, Handle: o.Handle, PID: o.Process.PID, StartedAt: o.StartedAt}
		for _, write := range o.Writes {
			entry.Writes, entry.LastSent = append(entry.Writes, write.ID), write.Deadline.Add(-live.WriteDeadline)
		}
		for _, lease := range o.Leases {
			entry.Leases = append(entry.Leases, string(lease.ID))
		}
		entries = append(entries, entry)
	}
	return entries, errors.Join(err, store.Close())
}

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/agent"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
)

// replayTime is how long Live's own recovery may go on after the scripts have loaded.
const replayTime = 1200 * time.Millisecond

// rescue is a crash round under way. It has one client, and mostly waits for edits to grow old, so many can run side by side.
type rescue struct {
	*round
	ctx        context.Context
	chance     *rand.Rand
	client     *client.Client
	transcript *agent.Transcript
	// parts lists the serials of the tracks that the Set began with, and edits counts the producer's.
	parts json.RawMessage
	edits int
}

// recoversItself is true of a crash round whose quirks are about Live's own crash recovery. The producer then accepts that.
func (r *round) recoversItself() bool {
	return slices.ContainsFunc(r.quirks.names(), func(name string) bool { return strings.Contains(name, "recovery") })
}

func (r *round) crashAndRecover(ctx context.Context) (err error) {
	s := &rescue{round: r, ctx: ctx, chance: r.chance(1), client: client.New(r.home(), client.Options{Name: judge.Rescuer, NoStart: true})}
	if s.transcript, err = agent.NewTranscript(r.dir, judge.Rescuer, s.client); err != nil {
		return err
	}
	defer s.transcript.Close()
	if err := errors.Join(r.live.process.SeeInto("work.parts()", &s.parts), r.save(true), s.beSeen()); err != nil {
		return err
	}
	for range r.crashes {
		for _, step := range []func() error{s.tidy, s.work, s.crash, s.interrupt, s.finish} {
			if err := errors.Join(step(), ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *rescue) oneIn(n int) bool { return s.chance.IntN(n) == 0 }

func (s *rescue) wait(length time.Duration) {
	select {
	case <-s.ctx.Done():
	case <-time.After(length):
	}
}

func (s *rescue) edit(count int, habit string) error {
	for range count {
		s.edits++
		if err := s.live.process.ByHand(fmt.Sprintf("work.edit(song, %d, %d, %q)", s.chance.Uint32(), s.edits, habit)); err != nil {
			return fmt.Errorf("edit by hand: %w", err)
		}
	}
	return nil
}

// tidy deletes the tracks and clips that came back, and saves. The timeline's delay holds only once no operation is under way.
func (s *rescue) tidy() error {
	if !until(s.ctx, patience, func() bool { return connected(s.ctx, s.client) && atRest(s.ctx, s.client) }) {
		return errors.New("the daemon never came to rest")
	}
	for tidy := false; !tidy; {
		if err := s.live.process.SeeInto(fmt.Sprintf("work.tidy(song, %s)", s.parts), &tidy); err != nil {
			return fmt.Errorf("tidy: %w", err)
		}
	}
	return s.save(false)
}

// work makes edits and lets them grow old. Some more may follow, which the crash takes before the timeline need have seen them.
func (s *rescue) work() error {
	if err := s.edit(3+s.chance.IntN(5), ""); err != nil {
		return err
	}
	s.wait(judge.TimelineDelay)
	if s.oneIn(2) {
		return nil
	}
	defer rest(s.ctx, s.chance, 300*time.Millisecond)
	return s.edit(1+s.chance.IntN(2), "")
}

// crash kills Live. The producer may carry on in the reopened Set before anything is asked back.
func (s *rescue) crash() error {
	if err := s.reopen(); err != nil || s.oneIn(2) {
		return err
	}
	// A track whose name or notes are edited before Reprise first sees it cannot be proved to be the one in the file.
	if err := errors.Join(s.edit(s.chance.IntN(3), "mixing"), s.beSeen()); err != nil {
		return err
	}
	return s.edit(s.chance.IntN(4), "")
}

// connect waits for the daemon to reach Live. If two kills in a row have struck inside the timeline's reads,
// Reprise says that it has stopped watching, and this starts it again as a producer would.
func (s *rescue) connect() error {
	if !until(s.ctx, patience, func() bool { return connected(s.ctx, s.client) }) {
		return errors.New("the daemon never reached Live")
	}
	if !stoppedWatching(s.ctx, s.client) {
		return nil
	}
	_, err := s.transcript.Call(s.ctx, api.SetWatch.Name, judge.Args{State: "on"})
	return err
}

func stoppedWatching(ctx context.Context, daemon *client.Client) bool {
	state, err := client.Call(ctx, daemon, api.GetLiveState, api.None{})
	return err == nil && state.Watch != nil && state.Watch.State == "stopped"
}

// beSeen has Reprise read the whole Set.
func (s *rescue) beSeen() error {
	if err := s.connect(); err != nil {
		return err
	}
	_, err := s.transcript.Call(s.ctx, api.GetLostWork.Name, judge.Args{})
	return err
}

func (s *rescue) reopen() error {
	err := s.reopenLive(s.chance)
	if s.recoversItself() {
		s.wait(replayTime)
	}
	return err
}

// interrupt has half of the first tries meet a fault: in the link, in the daemon or in Live, or an edit after the plan.
func (s *rescue) interrupt() (err error) {
	live := s.live.process
	switch s.chance.IntN(8) {
	case 0:
		if err := live.ByHand(fmt.Sprintf("weather.begin(net, %d, %g)", s.chance.Uint32(), s.spared)); err != nil {
			return err
		}
		_, err = s.ask(0)
		return errors.Join(err, live.ByHand("weather.end(net)"))
	case 1:
		point := fmt.Sprintf("%s:%s:%d", crashPoints[s.chance.IntN(len(crashPoints))], api.RecoverWork.Name, 1+s.chance.IntN(2))
		if err := s.replaceDaemon(point); err != nil {
			return err
		}
		_, err = s.ask(0)
		return errors.Join(err, s.replaceDaemon(""))
	case 2:
		if err := live.ByHand(fmt.Sprintf("ui.crash_at(%d)", 1+s.chance.IntN(16))); err != nil {
			return err
		}
		if _, err = s.ask(0); err != nil || live.ByHand("work.spare()") == nil {
			return err
		}
		<-live.Done()
		return s.reopen()
	case 3:
		_, err = s.ask(1 + s.chance.IntN(3))
	}
	return err
}

// finish asks until it is told that nothing is left, and then what has changed since the save.
func (s *rescue) finish() error {
	const tries = 12
	for try := range tries {
		done, err := s.ask(0)
		if err != nil || s.ctx.Err() != nil {
			return err
		}
		if done {
			_, err := s.transcript.Call(s.ctx, api.GetChanges.Name, judge.Args{Since: judge.LastSave})
			return err
		}
		s.wait(time.Duration(try) * 100 * time.Millisecond)
	}
	return fmt.Errorf("recovery was not done after %d tries", tries)
}

// ask asks for all that was lost, with this many edits between the plan and its confirmation. It reports whether nothing was left.
func (s *rescue) ask(edits int) (done bool, err error) {
	if err := s.connect(); err != nil {
		return false, err
	}
	args := judge.Args{Items: []string{"all"}}
	reply, err := s.transcript.Call(s.ctx, api.RecoverWork.Name, args)
	switch {
	case err != nil:
		return false, err
	case reply.Error != nil && reply.Error.Code == api.CodeUnresolvedOperation:
		return false, s.resolve()
	case reply.Confirmation == nil:
		return reply.AlreadyPresent, nil
	}
	if err := s.edit(edits, ""); err != nil {
		return false, err
	}
	args.Token = reply.Confirmation.Token
	_, err = s.transcript.Call(s.ctx, api.RecoverWork.Name, args)
	return false, err
}

// resolve dismisses the writes that Live died under.
func (s *rescue) resolve() error {
	reply, err := s.transcript.Call(s.ctx, api.GetOperation.Name, judge.Args{Unsettled: true})
	if err != nil {
		return err
	}
	for _, operation := range reply.Operations {
		_, failure := s.transcript.Call(s.ctx, api.ResolveOperation.Name, judge.Args{OperationID: operation.OperationID})
		err = errors.Join(err, failure)
	}
	return err
}

// Command campaign injects faults into a real daemon, real clients and the simulator, and counts broken promises.
//
//	go run ./cmd/reprise/internal/campaign -seed 1 -faults 10000
//
// It runs rounds, each on a new home and under its own quirks, until it has injected
// enough, and beside them crash rounds, which lose work and ask for it back. A seed fixes every choice but not the timing of the processes, so a
// round that is run again is alike and not the same. A round that fails leaves
// its folder, which holds all that it was judged by. See docs/reliability.md.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/agent"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
)

// briefVariable makes this program one of the clients, and holds its brief.
const briefVariable = "REPRISE_CAMPAIGN_CLIENT"

var errBroken = errors.New("promises were broken")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "campaign:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	if text := os.Getenv(briefVariable); text != "" {
		return runClient(ctx, text)
	}
	c := campaign{progress: os.Stderr}
	var q quotas
	flag.Uint64Var(&c.seed, "seed", 1, "fixes every random choice")
	flag.IntVar(&q.faults, "faults", 10_000, "the least number of faults in all")
	flag.IntVar(&q.each, "each", 200, "the least number of each kind of kill, and of reloads")
	flag.IntVar(&q.crashes, "crashes", 500, "the least number of crashes that take work, which is then asked back")
	flag.IntVar(&q.turns, "turns", 2, "the least number of rounds for each quirk; after its first, it has three others with it")
	flag.IntVar(&q.together, "together", 1, "how many quirks share a turn")
	flag.IntVar(&q.workers, "workers", 4, "how many rounds run at once")
	flag.IntVar(&q.crashWorkers, "crash-workers", 8, "how many crash rounds run beside them")
	flag.IntVar(&q.round, "round", -1, "run only the round with this `number`")
	flag.IntVar(&q.crashRound, "crash-round", -1, "run only the crash round with this `number`")
	flag.StringVar(&c.evidence, "evidence", filepath.Join(os.TempDir(), "reprise-campaign"), "the `folder` in which failed rounds are left")
	flag.Var(&c.only, "quirks", "run every round under the quirks with these `names`, with commas between")
	limit := flag.Duration("limit", 0, "stop after this long, even if the quotas are not met")
	folder := flag.String("judge", "", "run nothing, and judge the round in this `folder` again")
	flag.Parse()
	if *folder != "" {
		return judgeAgain(*folder)
	}
	if min(q.workers, q.crashWorkers, q.together) < 1 {
		return errors.New("-workers, -crash-workers and -together must be at least 1")
	}
	if *limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, *limit, errors.New("the time ran out before the quotas were met"))
		defer cancel()
	}
	c.series = q.series(c.seed)
	total, err := c.run(ctx)
	total.write(os.Stdout)
	if len(total.findings) > 0 {
		err = errors.Join(err, errBroken)
	}
	return err
}

// runClient works until it is killed, or until the campaign is gone and its input ends.
func runClient(ctx context.Context, text string) error {
	var brief agent.Brief
	if err := json.Unmarshal([]byte(text), &brief); err != nil {
		return fmt.Errorf("read brief: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // however it ends, the campaign is gone
		cancel()
	}()
	return agent.Run(ctx, brief)
}

func judgeAgain(folder string) error {
	evidence, err := judge.Read(folder)
	if err != nil {
		return err
	}
	for _, finding := range judge.Judge(evidence).Findings {
		fmt.Printf("%s: %s\n", finding.Breach, finding.Detail)
		err = errBroken
	}
	return err
}

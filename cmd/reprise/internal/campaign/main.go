// Command campaign injects faults into a real daemon, real clients and the simulator, and counts broken promises.
//
//	go run ./cmd/reprise/internal/campaign -seed 1 -faults 10000
//
// It runs rounds, each on a new home and under its own quirks, until it has injected
// enough. A seed fixes every choice but not the timing of the processes, so a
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
	c := campaign{paces: fullPaces, progress: os.Stderr}
	flag.Uint64Var(&c.seed, "seed", 1, "fixes every random choice")
	flag.IntVar(&c.faults, "faults", 10_000, "the least number of faults in all")
	flag.IntVar(&c.each, "each", 200, "the least number of each kind of kill, and of reloads")
	flag.IntVar(&c.rounds, "rounds", 2*rotation(), "the least number of rounds; the default has every quirk alone, and with others")
	flag.IntVar(&c.workers, "workers", 4, "how many rounds run at once")
	flag.StringVar(&c.evidence, "evidence", filepath.Join(os.TempDir(), "reprise-campaign"), "the `folder` in which failed rounds are left")
	flag.Var(&c.only, "quirks", "run every round under the quirks with these `names`, with commas between")
	only := flag.Int("round", -1, "run only the round with this `number`")
	folder := flag.String("judge", "", "run nothing, and judge the round in this `folder` again")
	flag.Parse()
	if *folder != "" {
		return judgeAgain(*folder)
	}
	if c.workers < 1 {
		return errors.New("-workers must be at least 1")
	}
	if *only >= 0 {
		c.first, c.rounds, c.faults, c.each, c.workers = *only, 1, 0, 0, 1
	}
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

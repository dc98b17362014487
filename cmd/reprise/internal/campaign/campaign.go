package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

// campaign runs rounds until its quotas are met.
type campaign struct {
	seed uint64
	// faults, each and rounds are the quotas, and first is the number of the first round.
	faults, each, rounds, first int
	workers                     int
	// paces are taken in turn.
	paces []pace
	// only holds the quirks of every round. If it is empty, they take turns.
	only     quirks
	evidence string
	progress io.Writer
}

func (c campaign) run(ctx context.Context) (total tally, err error) {
	began := time.Now()
	tools, err := os.MkdirTemp("", "campaign")
	if err != nil {
		return total, err
	}
	defer os.RemoveAll(tools)
	kit, err := assemble(ctx, tools)
	if err = errors.Join(err, os.MkdirAll(c.evidence, 0o700)); err != nil {
		return total, err
	}
	var mu sync.Mutex
	var workers sync.WaitGroup
	started := 0
	for range c.workers {
		workers.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for ctx.Err() == nil && err == nil && (started < c.rounds || !total.meets(c.faults, c.each)) {
				number := c.first + started
				started++
				mu.Unlock()
				result, report, failure := c.play(ctx, kit, number)
				mu.Lock()
				fmt.Fprint(c.progress, report)
				total.add(result)
				err = errors.Join(err, failure)
			}
		})
	}
	workers.Wait()
	total.took = time.Since(began)
	return total, errors.Join(err, ctx.Err())
}

// play runs and judges one round, and removes its folder if nothing went wrong.
func (c campaign) play(ctx context.Context, kit kit, number int) (result tally, report string, err error) {
	dir, err := os.MkdirTemp(c.evidence, fmt.Sprintf("seed-%d-round-%d-", c.seed, number))
	if err != nil {
		return result, "", err
	}
	r := &round{kit: kit, pace: c.paces[number%len(c.paces)], dir: dir, seed: c.seed, number: number, quirks: c.only}
	again := fmt.Sprintf("-seed %d -round %d", c.seed, number)
	if len(c.only) == 0 {
		r.quirks = quirksOf(number, r.chance(4+clientsPerRound))
	} else {
		again += " -quirks " + c.only.String()
	}
	if result, err = r.play(ctx); err != nil {
		return result, "", fmt.Errorf("round %d, left in %s: %w", number, dir, err)
	}
	report = fmt.Sprintf("round %d %v: %d faults, %d writes ran\n", number, r.quirks.names(), result.all(), result.work[writesRun])
	if len(result.findings) == 0 {
		return result, report, os.RemoveAll(dir)
	}
	for _, finding := range result.findings {
		report += fmt.Sprintf("  %s: %s\n", finding.Breach, finding.Detail)
	}
	return result, report + fmt.Sprintf("  left in %s; run it again with %s\n", dir, again), nil
}

// kit holds the paths of what every round starts.
type kit struct{ daemon, client, witness string }

// assemble builds the daemon with its crash points, and unpacks the witness.
func assemble(ctx context.Context, dir string) (k kit, err error) {
	k.daemon, k.witness = filepath.Join(dir, "reprise"), filepath.Join(dir, "Witness")
	if runtime.GOOS == "windows" {
		k.daemon += ".exe"
	}
	build := exec.CommandContext(ctx, "go", "build", "-tags", "crashpoints", "-buildvcs=false", "-o", k.daemon, "github.com/reprise-live/reprise/cmd/reprise")
	if out, err := build.CombinedOutput(); err != nil {
		return k, fmt.Errorf("build the daemon: %w\n%s", err, out)
	}
	k.client, err = os.Executable()
	return k, errors.Join(err, os.CopyFS(dir, witness))
}

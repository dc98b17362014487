package main

import (
	"cmp"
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

// failuresAllowed is how many rounds may fail to run before the campaign gives up.
const failuresAllowed = 10

// campaign runs its series side by side, each until its quotas are met.
type campaign struct {
	seed   uint64
	series []*series
	// only holds the quirks of every round. If it is empty, they take turns.
	only     quirks
	evidence string
	progress io.Writer
}

// series is the rounds of one kind.
type series struct {
	// flag is the one that runs a round of this kind again.
	flag    string
	workers int
	// paces are taken in turn.
	paces    []pace
	rotation rotation
	// next is the number of the next round to start.
	next int
	// wanted reports whether another round should start.
	wanted func(next int, total *tally) bool
}

// run ends early if ctx does. The rounds that are then under way count for nothing, and leave nothing behind.
func (c campaign) run(ctx context.Context) (total tally, err error) {
	began := time.Now()
	tools, err := os.MkdirTemp("", "campaign")
	if err != nil {
		return total, err
	}
	defer os.RemoveAll(tools)
	kit, err := assemble(ctx, tools)
	if err = errors.Join(err, os.MkdirAll(c.evidence, 0o700)); err != nil {
		return total, cmp.Or(context.Cause(ctx), err)
	}
	var mu sync.Mutex
	var workers sync.WaitGroup
	var failures []error
	for _, s := range c.series {
		for range s.workers {
			workers.Go(func() {
				mu.Lock()
				defer mu.Unlock()
				for ctx.Err() == nil && len(failures) < failuresAllowed && s.wanted(s.next, &total) {
					number := s.next
					s.next++
					mu.Unlock()
					result, report, failure := c.play(ctx, kit, s, number)
					mu.Lock()
					fmt.Fprint(c.progress, report)
					if total.add(result); failure != nil {
						failures = append(failures, failure)
					}
				}
			})
		}
	}
	workers.Wait()
	total.took = time.Since(began)
	return total, errors.Join(append(failures, context.Cause(ctx))...)
}

// play runs and judges one round, and removes its folder if nothing went wrong.
func (c campaign) play(ctx context.Context, kit kit, s *series, number int) (result tally, report string, err error) {
	dir, err := os.MkdirTemp(c.evidence, fmt.Sprintf("seed-%d-%s-%d-", c.seed, s.flag, number))
	if err != nil {
		return result, "", err
	}
	r := &round{kit: kit, pace: s.paces[number%len(s.paces)], dir: dir, seed: c.seed, number: number, quirks: c.only}
	if len(c.only) == 0 {
		r.quirks = s.rotation.of(number, r.chance(4+clientsPerRound))
	}
	title, again := fmt.Sprintf("%s %d %v", s.flag, number, r.quirks.names()), fmt.Sprintf("-seed %d -%s %d", c.seed, s.flag, number)
	if len(r.quirks) > 0 {
		again += " -quirks " + r.quirks.String()
	}
	result, err = r.play(ctx)
	switch {
	case ctx.Err() != nil:
		// An interrupt reaches the round's processes too, and calls that it ends look like records that were lost.
		return tally{cutShort: 1}, "", os.RemoveAll(dir)
	case err != nil:
		return tally{}, fmt.Sprintf("%s: failed to run: %v\n", title, err), fmt.Errorf("%s failed to run, and is left in %s", title, dir)
	}
	report = fmt.Sprintf("%s: %d faults, %d writes ran\n", title, result.all(), result.work[writesRun])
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

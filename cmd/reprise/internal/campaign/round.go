package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
)

// patience bounds every wait for something that must happen. It is long because machines that run tests are loaded.
const patience = 90 * time.Second

const (
	clientsPerRound = 3
	// writeGap is the most time that should pass between two writes, on average.
	writeGap = 700 * time.Millisecond
)

// pace says how much a round holds.
type pace struct {
	// repeats is how often each fault strikes Live.
	repeats int
	// gap is the mean time between two faults in Live. Other faults, and edits, are timed by it too.
	gap time.Duration
	// longStalls allows stalls that outlast a write's deadline.
	longStalls bool
	// favoured is an operation that clients choose more often.
	favoured string
	// habit is the producer's, as Witness/edits.py names them.
	habit string
	// spared is the share of writes that the link leaves alone.
	spared float64
	// crashes makes it a crash round, which does nothing but lose work and ask for it back, this many times.
	crashes int
}

var (
	storm = pace{repeats: 4, gap: time.Second, longStalls: true}
	// rewrite keeps the sides' notes drifting apart, and comparisons attached for long enough to sync them.
	rewrite = pace{repeats: 1, gap: 4 * time.Second, spared: 0.5, favoured: api.SyncComparisonNotes.Name, habit: "composing"}
	// lull lets long operations get far, and end.
	lull = pace{repeats: 1, gap: 8 * time.Second, favoured: api.MatchComparisonLevels.Name, habit: "listening", spared: 0.8}
	// breeze lets every kind of work end now and then, so that what follows from it is tried too.
	breeze    = pace{repeats: 1, gap: 5 * time.Second, spared: 0.9}
	fullPaces = []pace{storm, storm, rewrite, storm, lull, breeze}
	crashing  = pace{crashes: 8, spared: 0.7}
)

// round is one home, with its daemon, Live, producer and clients. Faults strike each of them independently, so they overlap.
type round struct {
	kit
	pace
	dir    string
	seed   uint64
	number int
	quirks quirks

	live    studio
	daemon  *process
	oscPort int

	mu       sync.Mutex
	injected map[string]int
	// writes is how many have run in the first counted bytes of the record.
	writes  int
	counted int64
}

func (r *round) home() string { return filepath.Join(r.dir, "home") }

// chance gives each part of a round its own stream, so that one's timing does not move another's choices.
func (r *round) chance(part int) *rand.Rand {
	return rand.New(rand.NewPCG(r.seed, uint64(r.number)<<8|uint64(part)))
}

func (r *round) count(fault string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.injected[fault]++
}

func (r *round) play(ctx context.Context) (result tally, err error) {
	r.injected, r.live.deaths = map[string]int{}, map[int]time.Time{}
	defer func() { err = errors.Join(err, r.stopDaemon(), r.closeLive()) }()
	work := r.storm
	if r.crashes > 0 {
		work = r.crashAndRecover
		if r.recoversItself() {
			r.live.recovery = filepath.Join(r.dir, "undo.json")
		}
	}
	if err := r.openLive(r.chance(0)); err != nil {
		return result, err
	}
	if err := r.startDaemon(""); err != nil {
		return result, err
	}
	if err := errors.Join(work(ctx), ctx.Err()); err != nil {
		return result, err
	}
	if err := r.audit(ctx); err != nil {
		return result, err
	}
	evidence, err := judge.Read(r.dir)
	if err != nil {
		return result, err
	}
	return tallyOf(r.quirks.names(), r.injected, evidence), nil
}

// storm has the clients and the producer work, and strikes every process and the link, until Live has had its faults.
func (r *round) storm(ctx context.Context) (err error) {
	if r.oscPort, err = freePort(); err != nil {
		return err
	}
	group, going := errgroup.WithContext(ctx)
	going, calm := context.WithCancel(going)
	defer calm()
	group.Go(func() error {
		defer calm()
		return r.troubleLive(going, r.chance(1))
	})
	group.Go(func() error { return r.troubleDaemon(going, r.chance(2)) })
	group.Go(func() error { return r.produce(going, r.chance(3)) })
	for seat := range clientsPerRound {
		group.Go(func() error { return r.troubleClient(going, r.chance(4+seat), seat) })
	}
	return group.Wait()
}

// rest waits for a random time with this mean, and reports whether the round goes on.
func rest(ctx context.Context, chance *rand.Rand, mean time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(time.Duration(chance.Int64N(int64(2 * mean)))):
		return true
	}
}

// letWork rests, and on a slow machine then waits a little for the writes that a quick one would have run meanwhile.
func (r *round) letWork(ctx context.Context, chance *rand.Rand, mean time.Duration) bool {
	before, began := r.written(), time.Now()
	rest(ctx, chance, mean)
	rested := time.Since(began)
	until(ctx, rested, func() bool { return r.written() >= before+int(rested/writeGap) })
	return ctx.Err() == nil
}

// written counts the writes that have run so far.
func (r *round) written() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	record, err := os.Open(filepath.Join(r.dir, judge.RecordFile))
	if err != nil {
		return r.writes // the judge reports a record that cannot be read
	}
	defer record.Close()
	news, _ := io.ReadAll(io.NewSectionReader(record, r.counted, math.MaxInt64))
	news = news[:bytes.LastIndexByte(news, '\n')+1]
	for line := range bytes.Lines(news) {
		if bytes.Contains(line, []byte("begin_undo_step")) && bytes.Contains(line, []byte(`"write"`)) {
			r.writes++
		}
	}
	r.counted += int64(len(news))
	return r.writes
}

// until waits for a condition, and reports whether it came true in time.
func until(ctx context.Context, limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(100 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}

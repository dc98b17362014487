package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

//go:embed Witness/*.py
var witness embed.FS

// editsPerGap is how many edits the producer makes, on average, between two faults in Live.
const editsPerGap = 5

// askedFor begins the reason that the simulator gives for a crash which the campaign asked for.
const askedFor = "asked for"

// studio is the Live of a round, through all its lives.
type studio struct {
	// The lock keeps a kill from coming between a save and its line in the record.
	sync.Mutex
	process *simtest.Process
	// file is where the Set was last saved, and is what the next Live opens.
	file  string
	saves int
	// recovery is the file from which Live itself recovers after a crash, if it does.
	recovery string
	deaths   map[int]time.Time
}

func (r *round) openLive(chance *rand.Rand) (err error) {
	options := simtest.Options{
		Home: r.home(), Set: r.live.file, Scripts: []string{r.witness}, Record: filepath.Join(r.dir, judge.RecordFile), Temp: r.dir,
		Quirks: r.quirks.names(), Recovery: r.live.recovery,
	}
	if r.live.process, err = simtest.Launch(options); err != nil {
		return err
	}
	if err := r.live.process.ByHand("from Witness import edits, weather, work"); err != nil || r.crashes > 0 {
		return err
	}
	return stillThere(r.live.process.ByHand(fmt.Sprintf(`song.tempo = edits.TEMPO
song.start_playing()
weather.begin(net, %d, %g)`, chance.Uint32(), r.spared)))
}

// stillThere passes over the error of a Live that has died. Whether it should have is looked at when it is closed.
func stillThere(err error) error {
	if errors.Is(err, simtest.ErrGone) {
		return nil
	}
	return err
}

func (s *studio) dead() bool {
	select {
	case <-s.process.Done():
		return true
	default:
		return false
	}
}

// reopenLive kills Live, unless it has died already, and starts another on the last saved Set.
func (r *round) reopenLive(chance *rand.Rand) error {
	r.live.Lock()
	defer r.live.Unlock()
	if !r.live.dead() {
		r.live.deaths[r.live.process.Pid()] = time.Now()
	}
	if err := r.closeLive(); err != nil {
		return err
	}
	return r.openLive(chance)
}

// revive replaces a Live that has died by itself.
func (r *round) revive(chance *rand.Rand) error {
	if r.live.dead() {
		return r.reopenLive(chance)
	}
	return nil
}

// closeLive keeps Live's log with the evidence. An exception in it, or a crash that nobody asked for, is an error.
func (r *round) closeLive() error {
	live := r.live.process
	if live == nil {
		return nil
	}
	r.live.process = nil
	err, log := live.Close(), live.Log()
	expected := strings.Count(log, "Live crashed: "+askedFor)
	if slices.Contains(r.quirks.names(), "channel-list-always-crashes") {
		expected += strings.Count(log, "Live crashed: input channels were listed")
	}
	if strings.Contains(log, "Traceback") || strings.Count(log, "Live crashed") > expected {
		err = errors.Join(err, fmt.Errorf("the script failed in Live:\n%s", log))
	}
	return errors.Join(err, os.WriteFile(filepath.Join(r.dir, fmt.Sprintf("live-%d.log", live.Pid())), []byte(log), 0o600))
}

// troubleLive deals the round's faults to Live in a random order. The round ends when it has.
func (r *round) troubleLive(ctx context.Context, chance *rand.Rand) error {
	// However slow the machine, the faults have work to interrupt.
	if r.quirks.workable() && !until(ctx, patience, func() bool { return r.written() > 0 }) {
		return errors.New("no write ever ran")
	}
	deck := slices.Repeat([]string{liveKill, liveCrash}, r.repeats)
	deck = append(deck, stall)
	chance.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	reloads := chance.Perm(len(deck))[:r.repeats]
	for turn, fault := range deck {
		// Waiting for a write to crash in is rest enough.
		if fault != liveCrash && !r.letWork(ctx, chance, r.gap) {
			return nil
		}
		if err := r.revive(chance); err != nil {
			return err
		}
		if slices.Contains(reloads, turn) {
			rest(ctx, chance, r.gap/2)
			if err := stillThere(r.live.process.Command("reload")); err != nil {
				return fmt.Errorf("reload: %w", err)
			}
			rest(ctx, chance, r.gap/2)
		}
		if err := r.strike(ctx, chance, fault); err != nil {
			return fmt.Errorf("%s: %w", fault, err)
		}
	}
	r.letWork(ctx, chance, r.gap)
	return nil
}

// strike injects one fault. Reloads, stalls and crashes are counted from the record, where they show only if they happened.
func (r *round) strike(ctx context.Context, chance *rand.Rand, fault string) error {
	live := r.live.process
	switch fault {
	case stall:
		seconds := 0.2 + chance.Float64()
		if r.longStalls && chance.IntN(3) == 0 {
			seconds += 5
		}
		return errors.Join(stillThere(live.Command(fmt.Sprintf("stall %.2f", seconds))), stillThere(live.ByHand("pass")))
	case liveCrash:
		if err := stillThere(live.ByHand(fmt.Sprintf("ui.crash_at(%d)", 1+chance.IntN(8)))); err != nil {
			return err
		}
		select {
		case <-live.Done():
		case <-time.After(5 * r.gap):
		case <-ctx.Done():
		}
	}
	return r.reopenLive(chance)
}

// produce edits and saves the Set until the round ends.
func (r *round) produce(ctx context.Context, chance *rand.Rand) error {
	editGap := r.gap / editsPerGap
	for rest(ctx, chance, editGap) {
		if err := stillThere(r.edit(chance)); err != nil {
			return fmt.Errorf("edit by hand: %w", err)
		}
		// Now and then the producer only listens, or long operations would never get far.
		if chance.IntN(15) == 0 {
			rest(ctx, chance, 10*editGap)
		}
	}
	return nil
}

func (r *round) edit(chance *rand.Rand) error {
	roll, seed := chance.IntN(100), chance.Uint32()
	r.live.Lock()
	defer r.live.Unlock()
	live := r.live.process
	if live == nil {
		return simtest.ErrGone
	}
	if roll >= 15 {
		return live.ByHand(fmt.Sprintf("edits.edit(song, %d, %q)", seed, r.habit))
	}
	return r.save(roll < 2)
}

// save saves the Set as an .als, under the name that it has or a new one.
func (r *round) save(anew bool) error {
	file := r.live.file
	if file == "" || anew {
		r.live.saves++
		file = filepath.Join(r.dir, fmt.Sprintf("Song %d.als", r.live.saves))
	}
	err := r.live.process.Command("save " + file)
	// Live may have saved and then crashed before it could say so.
	if _, missing := os.Stat(file); missing == nil {
		r.live.file = file
	}
	return err
}

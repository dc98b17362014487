package browser

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const (
	// patience is how long after a walk begins a search still waits for it.
	patience = 4 * time.Second
	// quickWalk is the longest walk that is simply repeated for every search.
	quickWalk = 500 * time.Millisecond
	// A longer one is repeated once it is this many times as old as it took, or sooner if a search finds nothing.
	restFactor = 10
	// A root of this many sounds may hold a folder that pauses Live as it is listed, so it rests for longer.
	manySounds = 20_000
	longRest   = 15 * time.Minute
)

// Index holds the sounds of the Live in use. It reads nothing until it is searched.
type Index struct {
	ctx     context.Context
	stop    context.CancelFunc
	walking sync.WaitGroup

	mu       sync.Mutex
	process  link.Process
	sections *[len(roots)]section
}

// section is the index of one root.
type section struct {
	// whole is the last walk that reached the end unfiltered, and newer is any walk since.
	whole, newer *tree
	took         time.Duration
	wholeAt      time.Time
	// done is closed when the walk that began at began ends. It is nil if none is under way.
	done  chan struct{}
	began time.Time
	// filtered and failure are about the latest walk.
	filtered bool
	failure  error
}

// Results are the best matches of a search.
type Results struct {
	Items          []Item
	Total, Indexed int
	// Incomplete is true if Live may have a match that is not counted. Notice says why, or how old the index is.
	Incomplete bool
	Notice     string
	Caveat     Caveat
	// Skipped holds the folders that were left out because Live died listing them.
	Skipped []Path
}

// Caveat is the code of a search's notice.
type Caveat string

// Only Indexing passes by itself.
const (
	Indexing    Caveat = "indexing"
	HotSwapping Caveat = "hot_swapping"
	Unreadable  Caveat = "unreadable"
	Skipped     Caveat = "skipped"
	TooLarge    Caveat = "too_large"
	Old         Caveat = "old"
)

// NewIndex returns an empty index, which must be closed.
func NewIndex() *Index {
	x := &Index{sections: new([len(roots)]section)}
	x.ctx, x.stop = context.WithCancel(context.Background())
	return x
}

// Close ends any walk.
func (x *Index) Close() {
	x.mu.Lock()
	x.stop()
	x.mu.Unlock()
	x.walking.Wait()
}

// Clear makes the next search read everything again.
func (x *Index) Clear() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.sections = new([len(roots)]section)
}

// Search returns up to limit items of one kind in the Live that is this process. It starts the walks that are due, and waits briefly for them.
func (x *Index) Search(ctx context.Context, script Reader, process link.Process, text string, kind Kind, limit int) (Results, error) {
	q := parseQuery(text, kind)
	if len(q.words) == 0 {
		return Results{}, fault.New(fault.InvalidArgument, "give a word to look for, such as \"bass\"").WithField("query")
	}
	began := time.Now()
	due := (*section).rested
	for again := false; ; again = true {
		if err := x.refresh(ctx, script, process, kind, due); err != nil {
			return Results{}, err
		}
		results, err := x.results(q, limit, fatalFolders(script))
		if err != nil || results.Total > 0 || results.Incomplete || again {
			return results, err
		}
		due = func(s *section) bool {
			return s.wholeAt.Before(began) && (s.took <= patience || time.Since(s.wholeAt) > s.took)
		}
	}
}

func (s *section) rested() bool {
	if s.whole != nil && s.whole.sounds >= manySounds {
		return time.Since(s.wholeAt) > longRest
	}
	return s.took <= quickWalk || time.Since(s.wholeAt) > restFactor*s.took
}

func (x *Index) refresh(ctx context.Context, script Reader, process link.Process, kind Kind, due func(*section) bool) error {
	fatal := fatalFolders(script)
	x.mu.Lock()
	if x.process != process {
		x.process, x.sections = process, new([len(roots)]section)
	}
	var underWay []section
	for i, in := range roots {
		s, skip := &x.sections[i], foldersIn(in, fatal)
		if !in.holds.MayBe(kind) || isWholeRoot(skip) {
			continue
		}
		if s.done == nil && x.ctx.Err() == nil && (s.newer != nil || due(s)) {
			s.done, s.began, s.newer, s.failure = make(chan struct{}), time.Now(), &tree{root: in}, nil
			x.walking.Go(func() { x.walk(script, in, skip, s) })
		}
		if s.done != nil {
			underWay = append(underWay, *s)
		}
	}
	x.mu.Unlock()
	for _, s := range underWay {
		select {
		case <-s.done:
		case <-time.After(time.Until(s.began.Add(patience))):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

func isWholeRoot(folders []Path) bool {
	return slices.ContainsFunc(folders, func(folder Path) bool { return len(folder) == 1 })
}

func (x *Index) walk(script Reader, in root, skip []Path, s *section) {
	skipped := make([]Path, len(skip))
	for i, folder := range skip {
		skipped[i] = append(Path{in.member}, folder[1:]...)
	}
	g, id, filtered := grower{tree: tree{root: in}}, rand.Text(), false
	for page, over := 1, false; !over; page++ {
		var answer struct {
			Rows           []row
			Done, Filtered bool
		}
		err := script.Ask(link.Patient(x.ctx), "browse", map[string]any{"walk": id, "root": in.member, "page": page, "skip": skipped}, &answer)
		for _, r := range answer.Rows {
			g.add(r)
		}
		filtered = filtered || answer.Filtered
		over = err != nil || answer.Done || len(g.nodes) >= maxNodes
		g.cut = g.cut || over && err == nil && !answer.Done

		x.mu.Lock()
		s.newer, s.filtered, s.failure = new(g.tree), filtered, err
		if over {
			if err == nil && !filtered {
				s.whole, s.newer, s.wholeAt, s.took = s.newer, nil, time.Now(), time.Since(s.began)
			}
			close(s.done)
			s.done = nil
		}
		x.mu.Unlock()
	}
}

func (x *Index) results(q query, limit int, fatal []Path) (Results, error) {
	x.mu.Lock()
	sections := *x.sections
	x.mu.Unlock()
	var results Results
	var byRoot [][]*tree
	var failure error
	for i, s := range sections {
		in := roots[i]
		if !in.holds.MayBe(q.kind) {
			continue
		}
		skip := foldersIn(in, fatal)
		if results.Skipped = append(results.Skipped, skip...); isWholeRoot(skip) {
			continue
		}
		var readings []*tree
		sounds := 0
		for _, t := range []*tree{s.whole, s.newer} {
			if t != nil {
				readings, sounds = append(readings, t), max(sounds, t.sounds)
			}
		}
		byRoot, results.Indexed = append(byRoot, readings), results.Indexed+sounds
		if caveat, notice := s.state(in); !results.Incomplete && caveat != "" {
			results.Incomplete, results.Caveat, results.Notice = caveat != Old, caveat, notice
		}
		if s.failure != nil {
			failure = s.failure
		}
	}
	switch {
	case len(results.Skipped) > 0 && results.Caveat == Indexing:
		results.Notice += ". " + skipNotice(results.Skipped)
	case len(results.Skipped) > 0:
		results.Incomplete, results.Caveat, results.Notice = true, Skipped, skipNotice(results.Skipped)
	case results.Indexed == 0 && failure != nil:
		return Results{}, failure
	}
	results.Items, results.Total = q.search(byRoot, limit)
	return results, nil
}

func (s *section) state(in root) (caveat Caveat, notice string) {
	switch {
	case s.failure != nil:
		return Unreadable, fmt.Sprintf("%s could not be read to the end (%v)", in.name, s.failure)
	case s.filtered:
		return HotSwapping, "Live is hot-swapping, which hides part of its browser; leave Hot-Swap in Live and search again"
	case s.whole == nil:
		return Indexing, in.name + " is still being indexed; search again in a few seconds for more"
	case s.whole.cut:
		return TooLarge, fmt.Sprintf("%s holds over %d sounds, or folders nested very deep, and only part of it is indexed", in.name, maxNodes)
	case s.done != nil:
		return Indexing, in.name + " is being read again, so a sound saved lately may be missing; search again in a few seconds"
	case time.Since(s.wholeAt) > patience:
		return Old, fmt.Sprintf("%s is as it was %s ago", in.name, time.Since(s.wholeAt).Round(time.Second))
	}
	return "", ""
}

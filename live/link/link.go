package link

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	watchEvery = 200 * time.Millisecond
	// pingEvery weighs what answering costs an idle Live against how soon the panel shows a change by hand.
	pingEvery = 400 * time.Millisecond
	warnEvery = time.Minute
)

// Config tells a Link where to look and whom to tell. The functions must not block.
type Config struct {
	Home string
	Log  *slog.Logger
	// InUse is the Live that was in use when the daemon last ran, and Chose hears of each change to it.
	InUse Choice
	Chose func(Choice)
	// Changed hints that the connection, or something that a glance at Live shows, has changed.
	Changed func()
}

// Link finds running scripts and keeps to one of them.
type Link struct {
	home        string
	config      Config
	senderTaken atomic.Bool
	version     atomic.Uint64
	stop        context.CancelFunc
	watching    sync.WaitGroup

	mu      sync.Mutex
	closed  bool
	conns   map[live.Epoch]*Conn
	current *Conn
	inUse   Choice
	// seenAlive holds every process that this daemon has seen alive.
	seenAlive map[Process]bool
	warnedAt  time.Time

	listenersMu sync.Mutex
	listeners   map[*func(Notice)]bool
}

// Open starts watching a home for scripts.
func Open(config Config) *Link {
	ctx, stop := context.WithCancel(context.Background())
	l := &Link{
		home: config.Home, config: config, stop: stop, conns: map[live.Epoch]*Conn{}, seenAlive: map[Process]bool{},
		inUse: config.InUse, listeners: map[*func(Notice)]bool{},
	}
	l.watching.Go(func() { l.watch(ctx) })
	return l
}

// Close stops watching and fails every request under way.
func (l *Link) Close() {
	l.stop()
	l.mu.Lock()
	l.closed = true
	for _, conn := range l.conns {
		conn.close()
	}
	clear(l.conns)
	l.current = nil
	l.mu.Unlock()
	l.watching.Wait()
}

// Current returns the connection to the Live in use, which may be busy.
func (l *Link) Current() (*Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.verify(l.current)
	switch {
	case l.current != nil:
		if err := l.current.Unsupported(); err != nil {
			return nil, err
		}
		return l.current, nil
	case len(l.conns) == 0:
		return nil, fault.New(fault.LiveOffline, "Live is not running, or Reprise is not one of its Control Surfaces").
			WithNext("reprise doctor")
	}
	var running []string
	for _, conn := range l.sorted() {
		running = append(running, fmt.Sprintf("Live %s, pid %d", conn.LiveVersion, conn.PID))
	}
	others := strings.Join(running, "; ")
	switch {
	case l.inUse.PID == 0:
		return nil, fault.New(fault.LiveAmbiguous, "no Live is in use; pick one with `reprise use` (%s)", others).WithNext("reprise use")
	case l.inUse.Dead():
		return nil, fault.New(fault.LiveAmbiguous, "the Live in use (pid %d) has quit, and Reprise does not move to another by itself; pick one with `reprise use` (%s)",
			l.inUse.PID, others).WithNext("reprise use")
	}
	return nil, fault.New(fault.LiveOffline, "the Live in use (pid %d) is not running the script; it may be opening a Set. Wait for it, or pick another with `reprise use` (%s)",
		l.inUse.PID, others).WithNext("get_live_state")
}

// Running returns the connections to every running script, oldest first, and the one in use or nil.
func (l *Link) Running() (all []*Conn, inUse *Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.scan()
	return l.sorted(), l.current
}

// Conn returns the connection to an epoch, in use or not, or nil.
func (l *Link) Conn(epoch live.Epoch) *Conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.verify(l.conns[epoch])
	return l.conns[epoch]
}

// Use makes the Live with this pid the one in use.
func (l *Link) Use(pid int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.scan()
	for _, conn := range l.conns {
		if conn.PID == pid {
			l.choose(Choice{Process: conn.Process, Picked: len(l.conns) > 1})
			l.scan()
			return nil
		}
	}
	return fault.New(fault.NotFound, "no Live with Reprise's script has the process id %d", pid).WithField("pid").WithNext("get_live_state")
}

// Fate tells whether an epoch is gone: closed, or its process dead. A stall is
// not gone, and neither is a newer epoch elsewhere. sawExit is true if this
// daemon saw the process alive, so that no power cut can have come in between.
func (l *Link) Fate(epoch live.Epoch, process Process) (gone, sawExit bool) {
	dead := process.Dead()
	l.mu.Lock()
	defer l.mu.Unlock()
	return dead || logClosed(l.home, epoch), dead && l.seenAlive[process]
}

// StateVersion grows when the connection or a glance at Live changes. Many edits do not move it.
func (l *Link) StateVersion() uint64 { return l.version.Load() }

// Listen calls hear, which must not block, for each notice until the returned function is called.
func (l *Link) Listen(hear func(Notice)) (stop func()) {
	l.listenersMu.Lock()
	defer l.listenersMu.Unlock()
	l.listeners[&hear] = true
	return func() {
		l.listenersMu.Lock()
		defer l.listenersMu.Unlock()
		delete(l.listeners, &hear)
	}
}

func (l *Link) announce(notice Notice) {
	l.listenersMu.Lock()
	defer l.listenersMu.Unlock()
	for hear := range l.listeners {
		(*hear)(notice)
	}
}

func (l *Link) changed() {
	l.version.Add(1)
	l.config.Changed()
}

func (l *Link) sorted() []*Conn {
	return slices.SortedFunc(maps.Values(l.conns), func(a, b *Conn) int { return cmp.Compare(a.AnnouncedAt, b.AnnouncedAt) })
}

package link

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// verify scans only if a connection is missing or gone, which spares every call the reading of the announcements.
func (l *Link) verify(conn *Conn) {
	if conn == nil || l.isGone(conn) {
		l.scan()
	}
}

func (l *Link) isGone(conn *Conn) bool { return conn.Process.Dead() || logClosed(l.home, conn.Epoch) }

// scan brings the connections in line with the announcements. The caller holds l.mu.
func (l *Link) scan() {
	if l.closed {
		return
	}
	for epoch, conn := range l.conns {
		if l.isGone(conn) {
			l.config.Log.Info("Live is gone", "epoch", epoch)
			conn.close()
			delete(l.conns, epoch)
			l.changed()
		}
	}
	running, err := Announcements(l.home)
	if err != nil {
		l.config.Log.Warn("cannot look for Live", "error", err)
	}
	announced := map[live.Epoch]bool{}
	for _, instance := range running {
		announced[instance.Epoch] = true
		if conn := l.conns[instance.Epoch]; conn != nil {
			conn.mu.Lock()
			conn.port = instance.Port // the script may have had to open a new socket
			conn.mu.Unlock()
		} else if conn, err := dial(l.home, instance, l.announce); err != nil {
			l.config.Log.Warn("cannot reach Live", "error", err)
		} else {
			l.config.Log.Info("found Live", "epoch", conn.Epoch, "pid", conn.PID, "version", conn.LiveVersion.String())
			l.conns[conn.Epoch], l.witnessed[conn.Process] = conn, true
			l.watching.Go(func() { l.ping(conn) })
			l.changed()
		}
	}
	if next := l.pick(announced); next != l.current {
		l.current = next
		l.changed()
	}
}

// pick keeps to the Live in use, and otherwise takes a lone one.
func (l *Link) pick(announced map[live.Epoch]bool) *Conn {
	if l.current != nil && l.current.Process == l.inUse && announced[l.current.Epoch] && l.conns[l.current.Epoch] != nil {
		l.inUseSeen = time.Now()
		return l.current
	}
	newest := map[Process]*Conn{}
	for _, conn := range l.sorted() {
		newest[conn.Process] = conn
	}
	if conn := newest[l.inUse]; conn != nil {
		l.inUseSeen = time.Now()
		return conn
	}
	if len(newest) == 1 && (l.inUse.PID == 0 || l.inUse.Dead() || time.Since(l.inUseSeen) > reopening) {
		for process, conn := range newest {
			l.choose(process)
			return conn
		}
	}
	return nil
}

func (l *Link) watch(ctx context.Context) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		l.mu.Lock()
		l.scan()
		l.mu.Unlock()
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// ping keeps silence meaningful, and tells the script where to send its notices.
func (l *Link) ping(conn *Conn) {
	last := ""
	for {
		var answer struct{ Glance string }
		if err := conn.Ask(context.Background(), "ping", struct{}{}, &answer); err != nil {
			answer.Glance = string(fault.From(err).Code)
		}
		if answer.Glance != last {
			last = answer.Glance
			l.changed()
		}
		select {
		case <-time.After(pingEvery):
		case <-conn.gone:
			return
		}
	}
}

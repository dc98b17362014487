package link

import (
	"context"
	"errors"
	"time"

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
	var failures []error
	if err != nil {
		failures = append(failures, err)
	}
	for _, instance := range running {
		if conn := l.conns[instance.Epoch]; conn != nil {
			conn.mu.Lock()
			conn.port = instance.Port // the script may have had to open a new socket
			conn.mu.Unlock()
		} else if conn, err := dial(l.home, instance, l.announce); err != nil {
			failures = append(failures, err)
		} else {
			l.config.Log.Info("found Live", "epoch", conn.Epoch, "pid", conn.PID, "version", conn.LiveVersion.String())
			l.conns[conn.Epoch], l.seenAlive[conn.Process] = conn, true
			l.watching.Go(func() { l.ping(conn) })
			l.changed()
		}
	}
	l.warn(errors.Join(failures...))
	if next := l.pick(); next != l.current {
		l.current = next
		l.changed()
	}
}

// warn logs a scan's failure, at most once in warnEvery: with no connection, every call scans.
func (l *Link) warn(err error) {
	if err != nil && time.Since(l.warnedAt) >= warnEvery {
		l.warnedAt = time.Now()
		l.config.Log.Warn("cannot reach Live", "error", err)
	}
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
		glance, err := conn.ping()
		if err != nil {
			glance = string(fault.From(err).Code)
		}
		if glance != last {
			last = glance
			l.changed()
		}
		select {
		case <-time.After(pingEvery):
		case <-conn.gone:
			return
		}
	}
}

// Package events numbers what happens in the daemon, for clients that watch.
//
// Publishing never waits for a subscriber. A subscriber gets every event once
// and in order, or is told that it has missed some and must read the full
// state. Events are kept in memory only, and only the latest 1,024.
package events

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/reprise-live/reprise/bridge/api"
)

const history = 1024

// ErrBehind ends a subscription whose next event has left the history.
var ErrBehind = errors.New("fell too far behind the events")

// Position is a place in the events of one run of the daemon.
type Position struct {
	// Run is new for each start of the daemon.
	Run string `json:"run"`
	// Seq is the number of the last event seen. The first event is 1.
	Seq uint64 `json:"seq"`
}

// Feed is the events of one run. It is safe for concurrent use.
type Feed struct {
	run string

	mu   sync.Mutex
	ring [history]api.Event
	last uint64
	grew chan struct{} // closed and replaced by each event
}

// NewFeed starts a run.
func NewFeed() *Feed { return &Feed{run: rand.Text(), grew: make(chan struct{})} }

// Publish numbers an event and makes it available to all subscribers.
func (f *Feed) Publish(event api.Event) {
	if event.Progress != nil {
		event.Progress = new(*event.Progress) // the publisher may go on counting in its own
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.last++
	event.Seq = f.last
	f.ring[f.last%history] = event
	close(f.grew)
	f.grew = make(chan struct{})
}

// Subscribe continues after since, if all that followed it is still known.
// Otherwise it starts from now, and resumed is false.
func (f *Feed) Subscribe(since Position) (s *Subscription, resumed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if since.Run == f.run && since.Seq <= f.last && f.last-since.Seq <= history {
		return &Subscription{f, since.Seq}, true
	}
	return &Subscription{f, f.last}, false
}

// Subscription is one reader's place in a feed, for one goroutine. The feed
// holds nothing for it, so it needs no closing.
type Subscription struct {
	feed *Feed
	seq  uint64
}

// Position is where the subscription has got to.
func (s *Subscription) Position() Position { return Position{s.feed.run, s.seq} }

// Next waits for the next event.
func (s *Subscription) Next(ctx context.Context) (api.Event, error) {
	for ctx.Err() == nil {
		f := s.feed
		f.mu.Lock()
		waiting, event, grew := f.last-s.seq, f.ring[(s.seq+1)%history], f.grew
		f.mu.Unlock()
		if waiting > history {
			return api.Event{}, ErrBehind
		}
		if waiting > 0 {
			s.seq++
			return event, nil
		}
		select {
		case <-grew:
		case <-ctx.Done():
		}
	}
	return api.Event{}, ctx.Err()
}

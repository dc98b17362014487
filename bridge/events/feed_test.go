package events

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func publish(f *Feed, count int) {
	for range count {
		f.Publish(api.Event{Kind: api.EventLive})
	}
}

func TestAReturningSubscriberGetsAllThatItMissed(t *testing.T) {
	f := NewFeed()
	publish(f, 3)
	first, resumed := f.Subscribe(Position{})
	require.False(t, resumed)
	publish(f, history)
	second, resumed := f.Subscribe(first.Position())
	require.True(t, resumed)
	for i := range uint64(history) {
		event, err := second.Next(t.Context())
		require.NoError(t, err)
		require.Equal(t, 4+i, event.Seq)
	}
}

func TestAGapIsNeverPassedOver(t *testing.T) {
	f := NewFeed()
	slow, _ := f.Subscribe(Position{})
	publish(f, history+1)
	_, err := slow.Next(t.Context())
	require.ErrorIs(t, err, ErrBehind)
	for _, since := range []Position{slow.Position(), {NewFeed().run, history}, {f.run, history + 2}} {
		s, resumed := f.Subscribe(since)
		require.False(t, resumed)
		require.Equal(t, Position{f.run, history + 1}, s.Position())
	}
}

func TestNextWaitsForAnEventOrItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := NewFeed()
		s, _ := f.Subscribe(Position{})
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			synctest.Wait()
			publish(f, 1)
			synctest.Wait()
			cancel()
		}()
		event, err := s.Next(ctx)
		require.NoError(t, err)
		require.EqualValues(t, 1, event.Seq)
		_, err = s.Next(ctx)
		require.ErrorIs(t, err, context.Canceled)
	})
}

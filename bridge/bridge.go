// Package bridge carries out the operations that package api declares.
//
// It decodes arguments, asks the packages below it for plans and readings, and
// words the results for clients. Every write goes through the guard. A report on
// Live is read during the call; when Live cannot answer, the report says so and
// gives the last reading with its time.
package bridge

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/levels"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/handles/timeline"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// inUseSetting remembers, across restarts, which of several Lives is in use.
var inUseSetting = handles.DeclaredSetting[link.Choice]("liveInUse")

// Config is what a Bridge needs. The caller must own the home.
type Config struct {
	Home string
	Log  *slog.Logger
	// Publish is told of each event, and must not block.
	Publish func(api.Event)
}

// Bridge is the daemon's backend.
type Bridge struct {
	config   Config
	store    *handles.Store
	link     *link.Link
	observer *handles.Observer
	guard    *guard.Guard
	timeline *timeline.Timeline
	// timelineMoved holds one signal for any number of changes.
	timelineMoved chan struct{}

	comparisons *comparison.Binder
	checkpoints *checkpoint.Book
	levels      levels.Matcher
	captures    *capture.Deck
	storage     *take.Storage
	sounds      *browser.Index

	mapper Mapper
	shown  *everyday.Shown

	// ctx ends, and background is waited for, when the bridge closes.
	ctx        context.Context
	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open opens a home, starts looking for Live, and settles what the last daemon left open.
func Open(config Config) (*Bridge, error) {
	handles.Screen(config.Home)
	b, err := openOnce(config)
	if fault.Is(err, fault.StorageFailed) {
		// Damage that was met while starting has been kept aside by now.
		return openOnce(config)
	}
	return b, err
}

func openOnce(config Config) (*Bridge, error) {
	store, err := handles.Open(config.Home, func(kind, id string) { config.Publish(api.Event{Kind: kind, ID: id}) })
	if err != nil {
		return nil, err
	}
	b := &Bridge{config: config, store: store, sounds: browser.NewIndex(), timelineMoved: make(chan struct{}, 1)}
	b.ctx, b.stop = context.WithCancel(context.Background())
	if err := b.start(); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	if trouble := store.Trouble(); trouble != nil {
		config.Log.Error("writes are refused", "error", trouble)
	}
	b.background.Go(func() { b.observer.KeepPruning(b.ctx) })
	b.background.Go(func() { b.timeline.Run(b.ctx) })
	b.background.Go(func() { b.recoveries().KeepRemembering(b.ctx, b.timelineMoved, config.Log) })
	return b, nil
}

func (b *Bridge) start() (err error) {
	var inUse link.Choice
	if _, err := handles.Setting(b.store, inUseSetting, &inUse); err != nil {
		return err
	}
	b.link = link.Open(link.Config{
		Home: b.config.Home, Log: b.config.Log, InUse: inUse, Chose: b.rememberInUse,
		Changed: func() { b.config.Publish(api.Event{Kind: api.EventLive}) },
	})
	if b.observer, err = handles.NewObserver(b.store, b.link, b.config.Log); err != nil {
		return err
	}
	b.timeline = timeline.New(timeline.Config{
		Store: b.store, Link: b.link, Observer: b.observer, Log: b.config.Log,
		Changed: func() {
			b.config.Publish(api.Event{Kind: api.EventTimeline})
			select {
			case b.timelineMoved <- struct{}{}:
			default:
			}
		},
	})
	b.shown = &everyday.Shown{Observer: b.observer}
	keepers := map[string]guard.Keeper{comparison.Kind: comparison.Keep}
	b.storage = &take.Storage{Store: b.store}
	b.captures = capture.NewDeck(capture.Config{
		Home: b.config.Home, Store: b.store, Link: b.link, Observer: b.observer, Log: b.config.Log, Storage: b.storage, Sides: b.sidesIn,
	})
	b.storage.Owners = []take.Owner{b.captures.Kept, levels.Files{Store: b.store, Home: b.config.Home}.Kept}
	if err := b.captures.Resume(); err != nil {
		return err
	}
	keepers[capture.Kind] = b.captures.Keeper
	if b.guard, err = guard.New(guard.Config{Store: b.store, Link: b.link, Observer: b.observer, Log: b.config.Log, Keepers: keepers}); err != nil {
		return err
	}
	b.comparisons = &comparison.Binder{Store: b.store, Link: b.link, Observer: b.observer, Guard: b.guard, Log: b.config.Log}
	b.levels = levels.Matcher{Binder: b.comparisons, Home: b.config.Home, Storage: b.storage}
	b.comparisons.OnReading = b.levels.Review
	b.checkpoints = &checkpoint.Book{
		Ledger: ledger.Ledger{Store: b.store, Observer: b.observer}, Guard: b.guard, Comparisons: b.comparisons, Captures: b.captures, Timeline: b.timeline,
	}
	return nil
}

func (b *Bridge) rememberInUse(choice link.Choice) {
	if err := b.store.Update(func(tx *handles.Tx) error { return tx.PutSetting(inUseSetting, choice) }); err != nil {
		b.config.Log.Warn("cannot remember which Live is in use", "error", err)
	}
}

// Close lets writes in flight settle for a moment, and records a clean stop.
func (b *Bridge) Close() error {
	if b.guard != nil {
		b.guard.Close()
	}
	if b.captures != nil {
		b.captures.Close()
	}
	b.stop()
	b.sounds.Close()
	if b.link != nil {
		b.link.Close()
	}
	b.background.Wait()
	return b.store.Close()
}

// EndSession voids the plans of a connection that has closed.
func (b *Bridge) EndSession(session string) { b.guard.EndSession(session) }

package handles

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// Observer reads Live and remembers what it read, so that it fetches only what
// differs and has a last reading to give when Live cannot answer. A full
// disk costs it that memory, but never a reading.
type Observer struct {
	store *Store
	link  *link.Link
	log   *slog.Logger
	// gathered holds, by epoch, the size of the log whose moves are on record.
	gathered    sync.Map
	wholeReads  atomic.Int32
	files       files
	lastBinding lastBinding

	mu    sync.Mutex
	moves []link.Move
	// open is the Set as last outlined, and seen is what is stored of it, by subject.
	open SetRef
	seen map[string]lastReading
	// first is the first outline of that Set's epoch. It must not be changed.
	first *live.Set
}

// NewObserver returns the observer of a link.
func NewObserver(store *Store, lives *link.Link, log *slog.Logger) (*Observer, error) {
	o := &Observer{store: store, link: lives, log: log, seen: map[string]lastReading{}}
	if err := o.loadMoves(); err != nil {
		return nil, err
	}
	o.CatchUp()
	return o, nil
}

func (o *Observer) note(err error) {
	if err != nil && o.store.Outage() == nil {
		o.log.Warn("cannot store what was read", "error", err)
	}
}

// Outline reads the song and each track's switches, but no clips or devices.
func (o *Observer) Outline(ctx context.Context) (*live.Set, error) {
	return o.outline(ctx, link.Extent{})
}

// Parts reads the outline, with the name and place of every clip, scene and locator.
func (o *Observer) Parts(ctx context.Context) (*live.Set, error) {
	return o.outline(ctx, link.Extent{Clips: true, Sections: true})
}

func (o *Observer) outline(ctx context.Context, extent link.Extent) (*live.Set, error) {
	batch := o.Batch()
	set, err := batch.Outline(ctx, extent)
	if err != nil {
		return nil, err
	}
	o.note(batch.Commit(nil))
	return set, nil
}

// noteOpen takes in which Set an outline is of.
func (o *Observer) noteOpen(set *live.Set) {
	o.mu.Lock()
	before := o.open
	o.mu.Unlock()
	if before.Epoch != set.Epoch || before.Path != set.Song.Path {
		o.CatchUp()
	}
	o.mu.Lock()
	if o.open.Epoch != set.Epoch {
		clear(o.seen)
		o.first = set.Clone()
	}
	o.open = RefOf(set)
	o.mu.Unlock()
	o.flagUnread(set)
}

// Whole reads every track in full, and the scenes and locators.
func (o *Observer) Whole(ctx context.Context) (*live.Set, error) {
	o.wholeReads.Add(1)
	defer o.wholeReads.Add(-1)
	return o.ReadWithSections(ctx, func(set *live.Set) ([]*live.Track, error) { return set.Where(anyTrack), nil })
}

// ReadingWhole reports whether a call of Whole is under way.
func (o *Observer) ReadingWhole() bool { return o.wholeReads.Load() > 0 }

// Read reads the outline, and then in full the tracks that pick chooses from it.
// If one of them is deleted in between, it begins again.
func (o *Observer) Read(ctx context.Context, pick func(*live.Set) ([]*live.Track, error)) (*live.Set, error) {
	return o.read(ctx, link.Extent{}, pick)
}

// ReadWithSections is Read with the scenes and locators too.
func (o *Observer) ReadWithSections(ctx context.Context, pick func(*live.Set) ([]*live.Track, error)) (*live.Set, error) {
	return o.read(ctx, link.Extent{Sections: true}, pick)
}

func (o *Observer) read(ctx context.Context, extent link.Extent, pick func(*live.Set) ([]*live.Track, error)) (*live.Set, error) {
	const tries = 4
	for try := 1; ; try++ {
		set, err := o.outline(ctx, extent)
		if err != nil {
			return nil, err
		}
		tracks, err := pick(set)
		if err != nil {
			return nil, err
		}
		if err = o.Fill(ctx, set, tracks...); err == nil {
			return set, nil
		} else if try == tries || !fault.Is(err, fault.StaleID) {
			return nil, err
		}
	}
}

// Fill reads in full some tracks of a Set that has just been outlined. Nil and repeated ones are passed over.
func (o *Observer) Fill(ctx context.Context, set *live.Set, tracks ...*live.Track) error {
	batch := o.Batch()
	if err := batch.Fill(ctx, set, tracks...); err != nil {
		return err
	}
	o.note(batch.Commit(nil))
	if len(tracks) > 0 {
		o.Bind(set)
	}
	return nil
}

// FillIfRead fills a track from memory, if anyone has had it read in full after a time and since the daemon started.
func (o *Observer) FillIfRead(track *live.Track, after time.Time) error {
	o.mu.Lock()
	known := o.seen[string(track.ID)]
	o.mu.Unlock()
	if !known.seenAt.After(after) {
		return nil
	}
	read, err := o.lastTrack(track.ID)
	if read != nil {
		track.Content, track.Clips = read.Content, read.Clips
	}
	return err
}

// Facts reads facts in the epoch of a Set.
func (o *Observer) Facts(ctx context.Context, epoch live.Epoch, facts ...live.Fact) ([]live.Value, error) {
	conn, err := o.conn(epoch)
	if err != nil {
		return nil, err
	}
	return conn.Facts(ctx, facts...)
}

func (o *Observer) conn(epoch live.Epoch) (*link.Conn, error) {
	if conn := o.link.Conn(epoch); conn != nil {
		return conn, nil
	}
	return nil, link.ErrGone
}

// Open returns a reference to the Set in use without waiting for Live. Its tag and path are as last read, if ever.
func (o *Observer) Open() (SetRef, error) {
	conn, err := o.link.Current()
	if err != nil {
		return SetRef{}, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.open.Epoch == conn.Epoch {
		return o.open, nil
	}
	return SetRef{Epoch: conn.Epoch}, nil
}

// ReadOwner reads the outline and, in full, the track that is or holds the object with this id.
// field is the argument that the id came in.
func ReadOwner[T live.ID](ctx context.Context, o *Observer, field string, id T) (*live.Set, *live.Track, error) {
	owner, isTrack := any(id).(live.TrackID)
	set, err := o.Read(ctx, func(set *live.Set) ([]*live.Track, error) {
		if !isTrack {
			values, err := o.Facts(ctx, set.Epoch, live.FactOf(id, live.FactTrack))
			if err != nil {
				return nil, err
			}
			owner, _ = live.As[live.TrackID](values[0])
		}
		if set.Track(owner) == nil {
			return nil, live.Stale(field, id, set.Epoch)
		}
		return []*live.Track{set.Track(owner)}, nil
	})
	if err != nil {
		return nil, nil, err
	}
	if track := set.Track(owner); Holds(track, id) {
		return set, track, nil
	}
	return nil, nil, live.Stale(field, id, set.Epoch)
}

// Holds reports whether a track is, or was read to hold, the object with this id.
func Holds[T live.ID](track *live.Track, id T) bool {
	return track.ID == live.TrackID(id) || track.Clip(live.ClipID(id)) != nil ||
		track.Content != nil && track.Content.Device(live.DeviceID(id)) != nil
}

package capture

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

const (
	// closingTime is how long after a take Live gets to finish its file.
	closingTime = 5 * time.Second
	// patience is how long after a take an obstacle goes unreported, as most pass in moments.
	patience = time.Second
	// The wait between attempts doubles from the first to the longest.
	firstRetry   = 25 * time.Millisecond
	longestRetry = 2 * time.Second
	// glance bounds a look at Live, so that a busy one holds up no copy.
	glance = 500 * time.Millisecond
)

// verification is the background work on one capture.
type verification struct {
	// unstored is an obstacle that the disk would not take, so that it can be reported all the same.
	unstored atomic.Pointer[take.Obstacle]
}

// verify reads a capture's file in the background, until that succeeds. It does not wait.
func (d *Deck) verify(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.verifying[id] != nil || d.ctx.Err() != nil {
		return
	}
	v := &verification{}
	d.verifying[id] = v
	d.working.Go(func() {
		for wait := firstRetry; !d.attempt(id, v) && guard.Pause(d.ctx, wait); {
			wait = min(2*wait, longestRetry)
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.verifying, id)
	})
}

// attempt tries once to read and copy a take, and reports whether there is no more to do.
func (d *Deck) attempt(id string, v *verification) (done bool) {
	h, err := Shelf.Get(d.Store, id)
	if err != nil || h.Body.underWay() { // the news of its end is not committed yet
		d.logFailure("cannot read a capture", err)
		return false
	}
	c := &h.Body
	if !c.unread() {
		return true
	}
	since := time.Since(c.EndedAt).Abs()
	file := d.locate(c)
	var found *take.Evidence
	switch kept := d.copyPath(id); {
	case !exists(file.Path) && exists(kept):
		// A daemon died between copying the take and recording that, and Live's file has gone since.
		found, err = take.Retain(d.ctx, take.Cut{Take: live.Take{Path: kept}, Seconds: c.Seconds(), Closed: true, SumSource: true}, kept)
	case file.Path == "":
		err = &take.Obstacle{Reason: take.FileUnknown, Message: "Live had not yet named the take's file. Look in the Set's Samples/Recorded folder, " +
			"or for an unsaved Set in Live's temporary folder."}
	default:
		found, err = take.Retain(d.ctx, take.Cut{Take: file, Seconds: c.Seconds(), Closed: since > closingTime || c.Process.Dead(), SumSource: true}, kept)
	}
	if err == nil {
		if err = d.change(id, func(c *Capture) { c.Take, c.Evidence, c.Obstacle = file, found, nil }); err == nil {
			d.prune()
			return true
		}
		err = take.CannotStore(err)
	}
	stuck, ok := errors.AsType[*take.Obstacle](err)
	if !ok || since < patience || stuck.Reason == take.FileChanging && since < 2*closingTime {
		return false
	}
	if c.Obstacle == nil || *c.Obstacle != *stuck || file.Path != c.Take.Path {
		if d.change(id, func(c *Capture) { c.Take, c.Obstacle = file, stuck }) != nil {
			v.unstored.Store(stuck)
			return false
		}
	}
	v.unstored.Store(nil)
	// History whose file is gone is looked for again when it is read, and at the next start.
	return !h.Open && (stuck.Reason == take.FileMissing || stuck.Reason == take.FileUnknown)
}

// locate returns the take with the best that is known of its file: from Live, or else from the folders that Live records into.
func (d *Deck) locate(c *Capture) live.Take {
	file := c.Take
	// What the script's log holds is enough for a first attempt, which must not wait: the folder may be about to go.
	if c.Obstacle != nil || file.StartFrame == nil || !exists(file.Path) {
		ctx, cancel := context.WithTimeout(d.ctx, glance)
		defer cancel()
		if now, ok := d.takeInLive(ctx, c); ok && now.Path != "" {
			if now.StartFrame != nil && file.StartFrame == nil {
				file = now
			}
			file.Path = now.Path
			return file
		}
	}
	setPath := d.Observer.Follow(c.Set).Path
	if file.Path != "" {
		file.Path = collected(file.Path, setPath)
	} else if c.Process.Dead() || d.Link.Conn(c.Set.Epoch) == nil || c.Cause == trackDeleted || c.Cause == trackEdited {
		file.Path = namedFile(c, d.recordingFolders(setPath))
	}
	return file
}

// takeInLive reads the capture's take from the open Set. The track's tag was made for this capture alone, so
// even in a Set that is not proved to be the same, it leads to the file; that binds nothing.
func (d *Deck) takeInLive(ctx context.Context, c *Capture) (live.Take, bool) {
	conn, err := d.Link.Current()
	if err != nil {
		return live.Take{}, false
	}
	values, err := conn.Facts(ctx, live.OfSong(live.FactTagged.With(string(c.Track.Tag))))
	if err != nil {
		return live.Take{}, false
	}
	tagged, _ := live.As[[]live.TrackID](values[0])
	for _, track := range tagged {
		if values, err = conn.Facts(ctx, live.FactOf(track, live.FactTake)); err != nil {
			break
		}
		if file, ok := live.As[live.Take](values[0]); ok && (c.Take.SameAs(file) || c.Take.Path == "" && c.couldBe(file.Path)) {
			return file, true
		}
	}
	return live.Take{}, false
}

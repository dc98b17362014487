package capture

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// catchUp is how long a reader waits for news that is known to be on its way.
	catchUp   = 1500 * time.Millisecond
	pollEvery = 20 * time.Millisecond
	// readingBudget is how much of Live's files one report reads before it leaves FileUnchanged open.
	readingBudget = 128 << 20
)

// View is a capture as it stands now.
type View struct {
	*Handle
	Verdict
	// Relation is that of its Set to the open one. It is OtherSet when Live gave no answer.
	Relation handles.Relation
	// TrackID and ClipID are current ids, or empty. When Live gave no answer, they are as last known.
	TrackID live.TrackID
	ClipID  live.ClipID
	// FileUnchanged is nil if Live's file has never been read, or cannot be now.
	FileUnchanged *bool
	// Copy is the path of the kept copy, if there is one.
	Copy string
	// Leftovers says what the capture has left armed or disarmed in the open Set. Cancelling it clears them.
	Leftovers []string
}

// RemainingSeconds is how long a take has still to run. It is nil unless the status is Recording.
func (v *View) RemainingSeconds() *float64 {
	if v.Status != Recording {
		return nil
	}
	left := v.Body.Seconds()
	if started := v.Body.StartedAt; !started.IsZero() {
		left = min(max(left-time.Since(started).Seconds(), 0), left)
	}
	return &left
}

// SaveNotice says why the track and Live's file may not last, or is empty.
func (v *View) SaveNotice() string {
	if v.Open && v.TrackID != "" && v.Relation == handles.SameEpoch && v.Body.Set.Path == "" {
		return "The Set has never been saved, so Live keeps this take in a temporary folder. Save the Set to keep the track and Live's file."
	}
	return ""
}

// Views reports on captures, and changes nothing in Live. open is an outline just read, or nil if Live gave none.
// A capture that has been dropped meanwhile is left out.
func (d *Deck) Views(ctx context.Context, open *live.Set, captures ...*Handle) ([]*View, error) {
	waiting, cancel := context.WithTimeout(ctx, catchUp)
	defer cancel()
	var current []*Handle
	for _, h := range captures {
		h, err := d.await(waiting, h, d.current)
		if fault.Is(err, fault.NotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		current = append(current, d.withUnstoredEnd(ctx, h))
	}
	left, err := d.leftovers(open)
	if err != nil {
		return nil, err
	}
	views, budget := make([]*View, len(current)), int64(readingBudget)
	for i, h := range current {
		if views[i], err = d.view(ctx, open, h, left.Of(h.ID), &budget); err != nil {
			return nil, err
		}
	}
	return views, nil
}

// current reports whether a record is as up to date as it can soon be.
func (d *Deck) current(h *Handle) bool {
	c := &h.Body
	if c.underWay() {
		overdue := !c.StartedAt.IsZero() && time.Since(c.StartedAt).Seconds() > c.Seconds()
		conn := d.Link.Conn(c.Set.Epoch)
		return conn != nil && (!overdue || conn.Busy())
	}
	if !c.unread() {
		return true
	}
	d.verify(h.ID)
	d.mu.Lock()
	defer d.mu.Unlock()
	if v := d.verifying[h.ID]; v != nil && v.unstored.Load() != nil {
		c.Obstacle = v.unstored.Load()
	}
	return c.Obstacle != nil
}

// await reads a capture again until it is ready or ctx ends, and returns it as it is then.
func (d *Deck) await(ctx context.Context, h *Handle, ready func(*Handle) bool) (_ *Handle, err error) {
	for !ready(h) && guard.Pause(ctx, pollEvery) {
		if h, err = Shelf.Get(d.Store, h.ID); err != nil {
			return nil, err
		}
	}
	return h, nil
}

func (d *Deck) view(ctx context.Context, open *live.Set, h *Handle, left []ledger.Leftover, budget *int64) (*View, error) {
	c := &h.Body
	stored := *c
	stored.Track.Twins = slices.Clone(c.Track.Twins)
	c.Set = d.Observer.Follow(c.Set)
	v := &View{Handle: h, Verdict: c.judge()}
	var inLive live.Take
	if open == nil {
		v.TrackID, v.ClipID = c.Track.ID, c.Take.ClipID
	} else if v.Relation = c.Set.Relate(open); v.Relation.Proved() {
		track, _ := c.Track.Find(open)
		for _, each := range provedLeft(left, ledger.HeldValue) {
			v.Leftovers = append(v.Leftovers, each.String())
		}
		// Cancelling leaves an armed copy alone, so it is told apart from Leftovers.
		for _, each := range provedLeft(left, ledger.ArmedCopy) {
			v.Message = sentence(v.Message, each.String()+".")
		}
		if track != nil {
			values, err := d.Observer.Facts(ctx, open.Epoch, live.FactOf(track.ID, live.FactTake))
			if err != nil && !fault.Unanswered(err) {
				return nil, err
			} else if err == nil {
				inLive, _ = live.As[live.Take](values[0])
			}
			v.TrackID = track.ID
		}
	}
	// Live may rename a file as it collects it, and then only the content tells that it is the same.
	if inLive.ClipID != "" && (c.underWay() || c.Take.SameAs(inLive) || c.Evidence != nil && isTrue(holds(inLive.Path, c.Evidence.Source, budget))) {
		v.ClipID = inLive.ClipID
	}
	if c.Evidence != nil {
		// Cropping gives the same clip a new file, which is not the one that was recorded.
		if v.ClipID == inLive.ClipID && inLive.Path != "" &&
			(live.FileName(inLive.Path) == live.FileName(c.Take.Path) || isTrue(holds(inLive.Path, c.Evidence.Source, budget))) {
			c.Take.Path = inLive.Path
		} else {
			c.Take.Path = collected(c.Take.Path, c.Set.Path)
		}
		v.FileUnchanged = holds(c.Take.Path, c.Evidence.Source, budget)
	}
	if path := d.copyPath(h.ID); c.copied() && exists(path) {
		v.Copy = path
	} else if c.copied() {
		v.Message = sentence(v.Message, "The kept copy has been deleted from Reprise's home.")
	}
	d.remember(h.ID, &stored, c)
	return v, nil
}

func isTrue(flag *bool) bool { return flag != nil && *flag }

// remember stores where the track and the file were found, for when Live is no longer there to tell.
func (d *Deck) remember(id string, stored, now *Capture) {
	moved := now.Take.Path != stored.Take.Path
	if now.underWay() || !moved && now.Track.ID == stored.Track.ID && slices.Equal(now.Track.Twins, stored.Track.Twins) {
		return
	}
	d.logFailure("cannot store where a capture is", d.change(id, func(c *Capture) {
		if c.Track = now.Track; moved {
			c.Take.Path = now.Take.Path
		}
	}))
}

// latest returns a capture once it is as up to date as it can soon be.
func (d *Deck) latest(ctx context.Context, id string) (*Handle, error) {
	h, err := Shelf.Get(d.Store, id)
	if err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, catchUp)
	defer cancel()
	if h, err = d.await(waiting, h, d.current); err != nil {
		return nil, err
	}
	return d.withUnstoredEnd(ctx, h), nil
}

// Copy returns the path of a capture's kept copy, having checked that it is as it was made.
func (d *Deck) Copy(ctx context.Context, id string) (string, error) {
	h, err := d.latest(ctx, id)
	if err != nil {
		return "", err
	}
	c, path := &h.Body, d.copyPath(id)
	refuse := func(code fault.Code, why string) (string, error) {
		return "", fault.New(code, "%s", why).WithField(Shelf.Field).WithNext(Shelf.Lister)
	}
	switch verdict := c.judge(); {
	case c.Pruned:
		return refuse(fault.NotFound, "the copy of this released capture was removed for space")
	case !c.copied():
		return refuse(fault.NotEligible, sentence("there is no audio of this capture, whose status is "+string(verdict.Status)+".", verdict.Message))
	case !exists(path):
		return refuse(fault.NotFound, "the kept copy has been deleted from Reprise's home")
	case !verified(path, c.Evidence.Copy):
		return refuse(fault.StorageFailed, "the kept copy has been changed, or cannot be read")
	}
	return path, nil
}

package timeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

const (
	// restingTime is how long a track that is not selected is left alone, so that a small Set takes far less than its share.
	restingTime = 2 * beat
	// firstCost is reckoned for a track that has not been read yet.
	firstCost = 8 * time.Millisecond
	// sectionsEvery is how often the scenes and locators are read.
	sectionsEvery = 5 * beat
)

// watched is what is known of the Set that is open.
type watched struct {
	opening *handles.Handle[Opening]
	// first and last are the stored sights of it. A track that has yet to be read is only an outline.
	first, last *live.Set
	// outline is the latest reading as it came, before the last sight completed it.
	outline *live.Set
	// seenAt is when Live last answered, and readAt when each track was last read, changed or not.
	seenAt, sectionsAt time.Time
	readAt             map[live.TrackID]time.Time
	cost               map[live.TrackID]time.Duration
	selected           live.TrackID
	file               fileSeen
	// staleBefore is when the last save was noticed. A track that has not been read since gets no rest.
	staleBefore time.Time
}

// newestOf returns a whole reading less each part that the timeline has seen since, as a look may have overlapped it.
func (w *watched) newestOf(whole *live.Set) *live.Set {
	set := whole.Clone()
	if w.outline != nil && w.outline.At.After(whole.At) {
		set = w.outline.Clone()
	}
	for i := range set.Tracks {
		track := &set.Tracks[i]
		if read := whole.Track(track.ID); read != nil && read.Content != nil && !read.Content.At.Before(w.readAt[track.ID]) {
			track.Content, track.Clips = read.Content, read.Clips
		} else {
			track.Content, track.Clips = nil, nil
		}
	}
	if set.Song.SceneList == nil && set.Song.Scenes == whole.Song.Scenes {
		set.Song.Settings, set.Song.SceneList, set.Song.Locators = whole.Song.Settings, whole.Song.SceneList, whole.Song.Locators
	}
	return set
}

// due lists the tracks to read, most urgent first: the selected one, the one that was selected before, and then the longest unread.
func (w *watched) due(set *live.Set, now time.Time) []*live.Track {
	rank := func(t *live.Track) int {
		return slices.Index([]live.TrackID{w.selected, set.Song.SelectedTrackID}, t.ID)
	}
	tracks := set.Where(func(t *live.Track) bool {
		since := now.Sub(w.readAt[t.ID])
		stale := w.readAt[t.ID].Before(w.staleBefore)
		return t.Content == nil && (stale || rank(t) >= 0 && affordable(w.cost[t.ID], since) || rank(t) < 0 && since >= restingTime)
	})
	slices.SortStableFunc(tracks, func(a, b *live.Track) int {
		if rank(a) != rank(b) {
			return rank(b) - rank(a)
		}
		return w.readAt[a.ID].Compare(w.readAt[b.ID])
	})
	return tracks
}

// paidFor returns as many of the first tracks as a balance is likely to pay for, and at least one.
func (w *watched) paidFor(due []*live.Track, balance time.Duration) []*live.Track {
	for i, track := range due {
		if balance -= cmp.Or(w.cost[track.ID], firstCost); balance < 0 {
			return due[:max(i, 1)]
		}
	}
	return due
}

// look reads the outline and as many tracks as the allowance pays for, and records what has changed.
func (t *Timeline) look(ctx context.Context) error {
	defer func() { t.allowance.spend(t.meter.Take()) }()
	w, batch := t.open, t.Observer.Batch()
	set, err := t.outline(ctx, batch)
	if err != nil || set.Epoch != w.opening.Body.Set.Epoch {
		return err
	}
	if set.Song.Recording {
		w.seenAt = set.At
		return nil
	}
	file := t.Observer.File(set.Song.Path)
	saved := w.file.savedSince(file)
	if saved {
		// The sight of a save stands for what the file cannot show, so as much as may be is read afresh.
		w.staleBefore, t.allowance.balance = set.At, max(t.allowance.balance, headStart)
	}
	for i := range set.Tracks {
		// What a client has had read since costs Live nothing more. A read from before the last save would pass for unsaved work.
		after := slices.MaxFunc([]time.Time{w.readAt[set.Tracks[i].ID], file.ModTime}, time.Time.Compare)
		if err := t.Observer.FillIfRead(&set.Tracks[i], after); err != nil {
			return err
		}
		if track := &set.Tracks[i]; track.ID == set.Song.SelectedTrackID && track.Content != nil && set.At.Sub(track.Content.At) > glance {
			track.Content, track.Clips = nil, nil
		}
	}
	t.allowance.spend(t.meter.Take())
	due := w.due(set, time.Now())
	if len(due) > 0 && due[0].ID == set.Song.SelectedTrackID {
		if err := t.fill(ctx, batch, set, due[:1]); err != nil {
			return err
		}
		due = due[1:]
	}
	// One more is always read, so that a costly outline cannot starve the rest. What a client is reading now, the next look gets for nothing.
	for more := !t.Observer.ReadingWhole() || saved; more && len(due) > 0; more = t.allowance.left(time.Now()) && time.Since(set.At) < beat/4 {
		some := w.paidFor(due, t.allowance.balance)
		if err := t.fill(ctx, batch, set, some); err != nil {
			return err
		}
		due = due[len(some):]
	}
	w.selected = set.Song.SelectedTrackID
	return t.record(ctx, batch, set)
}

// fill reads tracks together, which spares Live a tick for each, and pays for them.
func (t *Timeline) fill(ctx context.Context, batch *handles.Batch, set *live.Set, tracks []*live.Track) error {
	err := batch.Fill(ctx, set, tracks...)
	cost := t.meter.Take()
	t.allowance.spend(cost)
	for _, track := range tracks {
		t.open.cost[track.ID] = cost / time.Duration(len(tracks))
	}
	return err
}

// outline reads the scenes now and then. When they have changed, it also reads where the clips are now.
func (t *Timeline) outline(ctx context.Context, batch *handles.Batch) (*live.Set, error) {
	w := t.open
	set, err := batch.Outline(ctx, link.Extent{Sections: time.Since(w.sectionsAt) >= sectionsEvery || w.last == nil})
	if err == nil && w.last != nil && scenesMoved(w.last, set) {
		set, err = batch.Outline(ctx, link.Extent{Clips: true, Sections: true})
	}
	if err == nil && set.Song.SceneList != nil {
		w.sectionsAt = set.At
	}
	return set, err
}

func scenesMoved(was, now *live.Set) bool {
	return was.Song.Scenes != now.Song.Scenes || now.Song.SceneList != nil &&
		!slices.EqualFunc(was.Song.SceneList, now.Song.SceneList, func(a, b live.Scene) bool { return a.ID == b.ID })
}

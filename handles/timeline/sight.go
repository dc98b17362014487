package timeline

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// complete gives a fresh outline, of which a few tracks were read in full, all the rest from the last sight.
func complete(set, last *live.Set) {
	if last == nil {
		return
	}
	if set.Song.SceneList == nil {
		set.Song.Settings, set.Song.SceneList, set.Song.Locators = last.Song.Settings, last.Song.SceneList, last.Song.Locators
	}
	for i := range set.Tracks {
		track := &set.Tracks[i]
		known := last.Track(track.ID)
		if track.Content != nil || known == nil || known.Content == nil {
			continue
		}
		content, clips := *known.Content, slices.Clone(known.Clips)
		for j, clip := range clips {
			if listed := track.Clip(clip.ID); listed != nil {
				clips[j].Slot = listed.Slot // a new scene moves them all at once
			}
		}
		content.Mixer.Sends = sendsNow(known, last, set)
		track.Content, track.Clips = &content, clips
	}
}

// sendsNow puts a track's sends in the order of the returns that there are now. A send to a new return is off.
func sendsNow(track *live.Track, was, now *live.Set) []live.Level {
	sends := track.Content.Mixer.Sends[:0:0]
	if track.Kind == live.MainTrack || len(track.Content.Mixer.Sends) == 0 {
		return track.Content.Mixer.Sends
	}
	for _, target := range now.Returns() {
		if send := was.Send(track, target.ID); send != nil {
			sends = append(sends, *send)
		} else {
			sends = append(sends, live.Level{Display: "-inf dB", Enabled: true})
		}
	}
	return sends
}

// withFirstReads returns a sight with each of its tracks that was only an outline filled from a later one, or nil if there is none.
func withFirstReads(sight, later *live.Set) (filled *live.Set) {
	for i, track := range sight.Tracks {
		if read := later.Track(track.ID); track.Content == nil && read != nil && read.Content != nil {
			if filled == nil {
				filled = sight.Clone()
			}
			filled.Tracks[i].Content, filled.Tracks[i].Clips = read.Content, read.Clips
		}
	}
	return filled
}

// differs reports whether someone has changed the Set, or given it tags. Values that move by themselves do not count.
func differs(contents diff.Contents, was, now *live.Set) bool {
	readings := diff.Readings{Was: diff.Reading{Set: was, Contents: contents}, Now: diff.Reading{Set: now, Contents: contents}}
	return was.Song.Tag != now.Song.Tag || was.Song.Marks != now.Song.Marks ||
		!slices.EqualFunc(was.Tracks, now.Tracks, func(a, b live.Track) bool { return a.Tag == b.Tag }) || len(readings.Sets().Changes) > 0
}

// promptly is how soon after a save or an opening the Set must be seen, for that sight to stand for the file.
const promptly = time.Minute

// fileSeen is the Set's file at the last look. It is the zero value before the first.
type fileSeen struct {
	looked  bool
	sum     string
	modTime time.Time
}

// after passes over a file that is missing or cannot be read, as in the middle of a save.
func (f fileSeen) after(file *handles.SetFile) fileSeen {
	if f.looked = true; file.Trouble == nil && !file.ModTime.IsZero() {
		f.sum, f.modTime = file.Sum, file.ModTime
	}
	return f
}

// savedSince goes by a file's bytes, and by its time only if it is of a kind that is not read.
func (f fileSeen) savedSince(file *handles.SetFile) bool {
	now := f.after(file)
	return f.looked && (now.sum != f.sum || now.sum == "" && !now.modTime.Equal(f.modTime))
}

// bindLast ties tracks to a save as they were last seen. The producer may have edited them, or closed the Set, straight after it.
func (t *Timeline) bindLast(path string) {
	last := t.open.last.Clone()
	last.Song.Path = path
	t.Observer.Bind(last)
}

// record completes a sight and stores it, with the batch that read it, unless it shows nothing new.
func (t *Timeline) record(ctx context.Context, batch *handles.Batch, set *live.Set) error {
	w, now := t.open, time.Now().UTC()
	readAt, oldest := map[live.TrackID]time.Time{}, set.At
	for _, track := range set.Tracks {
		if readAt[track.ID] = w.readAt[track.ID]; track.Content != nil {
			readAt[track.ID] = track.Content.At
		}
		if at := readAt[track.ID]; !at.IsZero() && at.Before(oldest) {
			oldest = at
		}
	}
	opening := *w.opening
	opening.Body.Set, opening.Body.SeenAt = handles.RefOf(set), now
	w.outline = set.Clone()
	complete(set, w.last)
	if w.last != nil && w.file.savedSince(t.Observer.File(set.Song.Path)) {
		t.bindLast(set.Song.Path)
	}
	file := t.Observer.Bind(set)
	saved := w.file.savedSince(file)
	// Whoever asks what an operation did since this sight must be told of any that a track of it does not show yet.
	set.At = oldest

	var first *live.Set
	var kind Kind
	var sum string
	switch {
	case w.last == nil && opening.Body.First == "":
		first, opening.Body.FirstAt = set, w.outline.At.UTC()
		if now.Sub(opening.Body.OpenedAt) < promptly && file.WrittenAt.Before(opening.Body.OpenedAt) {
			opening.Body.Sum = file.Sum
		}
	case saved:
		kind = Saved
		if now.Sub(file.ModTime) < promptly {
			sum = file.Sum
		}
	case w.last == nil:
		kind = Edited // by whatever was done while no daemon ran
	case differs(batch, w.last, set):
		kind = Edited
	case withFirstReads(w.last, set) == nil && w.last.Song.Path == set.Song.Path:
		w.seenAt, w.readAt, w.file = now, readAt, w.file.after(file)
		return nil
	}
	if w.first != nil {
		first = withFirstReads(w.first, set)
	}
	if err := t.store(ctx, batch, &opening, first, set, storedMoment{kind, opening.Body.Set, sum}); err != nil {
		return err
	}
	w.opening, w.last, w.seenAt, w.readAt, w.file = &opening, set, now, readAt, w.file.after(file)
	if first != nil {
		w.first = first
	}
	return t.thinIfDue(now)
}

// store commits the last sight, the first if it is not nil, and the moment if it has a kind. All is encoded beforehand.
func (t *Timeline) store(ctx context.Context, batch *handles.Batch, opening *handles.Handle[Opening], first, last *live.Set, moment storedMoment) error {
	drafts := map[*handles.ReadingID]*handles.Draft{}
	for id, set := range map[*handles.ReadingID]*live.Set{&opening.Body.First: first, &opening.Body.Last: last} {
		if set == nil {
			continue
		}
		var err error
		if drafts[id], err = t.Store.Draft(set); err != nil {
			return err
		}
	}
	t.Store.AwaitLull(ctx)
	defer t.Changed()
	return batch.Commit(func(tx *handles.Tx) (err error) {
		for id, draft := range drafts {
			if *id, err = tx.PutDraft(draft); err != nil {
				return err
			}
		}
		if err := openings.Put(tx, opening); err != nil || moment.Kind == "" {
			return err
		}
		t.unthinned++
		return moments.Put(tx, &handles.Handle[storedMoment]{
			ID: handles.NewID(moments.Kind), CreatedAt: opening.Body.SeenAt, Reading: opening.Body.Last,
			Body: moment,
		})
	})
}

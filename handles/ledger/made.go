package ledger

import (
	"cmp"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// creation is a track that an operation made.
type creation struct {
	operation string
	id        live.TrackID
	// source is empty unless the track is a copy.
	source live.TrackID
	// after is the track that it was put after, if it is no copy and did not go at the end.
	after live.TrackID
	// digests are those of its aspects at birth, as far as the write checked or read them.
	digests map[live.Property]live.Digest
	firm    bool
}

// enterUnsettled notes the tracks of a write that has no receipt. Each carries a tag that only that write had.
func (w *Work) enterUnsettled(operation string, write *handles.Write) {
	if !write.Outcome.Unproved() {
		return
	}
	for _, each := range write.Request.Steps {
		if each.Tag == "" {
			continue
		}
		if track := handles.ByTag(w.now, each.Tag); track != nil {
			w.create(creation{operation: operation, id: track.ID, source: boundID(write, each.Of), after: live.TrackID(each.From)}, write)
		}
	}
}

func (w *Work) create(made creation, write *handles.Write) {
	of := w.subject(string(made.id))
	if slices.Contains(w.order, of) {
		return // the baseline was read after this write had run
	}
	made.digests = map[live.Property]live.Digest{}
	for _, guard := range write.Request.Guards {
		if digest, ok := live.As[live.Digest](live.ValueOf(guard.Value)); ok && guard.Of == string(made.source) && !guard.Not {
			made.digests[guard.Name] = digest
		}
	}
	for _, aspect := range aspects {
		if digest := digestRead(write, made.id, aspect); digest != "" {
			made.digests[aspect] = digest
		}
	}
	w.made[of] = made
	at := len(w.order)
	if after := cmp.Or(made.source, made.after); after != "" {
		at = w.placeAfter(after)
	}
	w.order = slices.Insert(w.order, at, of)
	w.shift(at+1, made.operation)
}

// placeAfter returns where a copy of a track belongs in the order, even if the order does not know that track.
func (w *Work) placeAfter(source live.TrackID) int {
	if at := slices.Index(w.order, w.subject(string(source))); at >= 0 {
		return at + 1
	}
	track := w.find(source)
	if track == nil {
		return len(w.order)
	}
	for _, before := range slices.Backward(w.now.Tracks[:track.Index]) {
		if at := slices.Index(w.order, string(before.ID)); at >= 0 {
			return at + 1
		}
	}
	return 0
}

func (w *Work) shift(from int, operation string) {
	for _, each := range w.order[from:] {
		w.shifted[each] = operation
	}
}

// sinceMade returns what others have done to the content of a track that an operation made after the baseline.
func (a *accounting) sinceMade(made creation, now *live.Track) (entries []Entry) {
	// A track differs from itself in nothing, but that lists what cannot be seen of it.
	if a.Unseen = append(a.Unseen, a.readings.Tracks(now, now).Unseen...); now.Content == nil {
		return nil
	}
	if made.source == "" {
		empty := *now
		empty.Clips = nil
		return outside(a.aspect(diff.OfClips, &empty, now))
	}
	// The copy was made at some time between the two readings of its source, so what matches either was copied with it.
	source := a.subject(string(made.source))
	sources := slices.Concat(a.was.Where(func(t *live.Track) bool { return a.subject(string(t.ID)) == source }),
		a.now.Where(func(t *live.Track) bool { return string(t.ID) == source }))
	sources = slices.DeleteFunc(sources, func(t *live.Track) bool { return t.Content == nil })
	for _, aspect := range []diff.Aspect{diff.OfClips, diff.OfDevices, diff.OfMixer, diff.OfRouting} {
		against := sources
		if fact, digested := aspects[aspect]; digested {
			_, rewritten := a.rewritten[live.FactOf(now.ID, fact)]
			asBorn := func(t *live.Track) bool { return digestOf(t, fact) == made.digests[fact] }
			if asBorn(now) && !rewritten {
				continue
			}
			if at := slices.IndexFunc(sources, asBorn); at >= 0 {
				against = sources[at : at+1]
			}
		}
		if len(against) == 0 {
			a.unseen(now, diff.Content, SourceUnread)
		}
		entries = append(entries, inAll(against, func(source *live.Track) []Entry { return a.aspect(aspect, source, now) })...)
	}
	// Solo and arm are left out, as it is not known whether a copy inherits them.
	return append(entries, inAll(sources, func(source *live.Track) []Entry {
		return slices.DeleteFunc(a.compare(diff.OfTrack, source, now), func(e Entry) bool { return e.Field != diff.Freeze })
	})...)
}

// inAll returns the outside changes that show against every one of the sources.
func inAll(sources []*live.Track, against func(*live.Track) []Entry) (kept []Entry) {
	for i, source := range sources {
		entries := outside(against(source))
		if i == 0 {
			kept = entries
		}
		kept = slices.DeleteFunc(kept, func(e Entry) bool { return !slices.ContainsFunc(entries, e.SameThing) })
	}
	return kept
}

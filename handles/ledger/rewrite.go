package ledger

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// aspects gives the fact that holds the digest of each part of a track that has one.
var aspects = map[diff.Aspect]live.Property{diff.OfClips: live.FactClips, diff.OfDevices: live.FactDevices, diff.OfMixer: live.FactMixer}

func digestOf(track *live.Track, aspect live.Property) live.Digest {
	value, _ := track.Value(aspect)
	digest, _ := value.(live.Digest)
	return digest
}

// rewrite is a track's clips or devices, where steps have replaced some of them with what only Live knows.
type rewrite struct {
	steps []rewriting
	// digests are those that were read after the last of the steps. There are none while that is yet to be heard.
	digests []live.Digest
	epoch   live.Epoch
}

type rewriting struct {
	live.Step
	operation string
}

func (r rewrite) left(track *live.Track, aspect live.Property) bool {
	return slices.Contains(r.digests, digestOf(track, aspect))
}

func (r rewrite) last() string { return r.steps[len(r.steps)-1].operation }

// author returns the last operation with a step that could have made a change. The producer may have made others before it.
func (r rewrite) author(c diff.Change) string {
	for _, each := range slices.Backward(r.steps) {
		if couldMake(each.Step, c) {
			return each.operation
		}
	}
	return ""
}

func couldMake(s live.Step, c diff.Change) bool {
	switch s.Verb {
	case live.VerbLoadItem:
		return c.OfInstrument()
	case live.VerbLoadEffect:
		return c.Field == diff.Device && c.Kind == diff.Added
	case live.VerbDeleteDevice:
		return c.OfInstrument() || c.Field == diff.Device && c.Kind == diff.Removed
	case live.VerbCopyNotes:
		return c.OfTiming() || c.Field == diff.Notes || c.Field == diff.ArrangementStart || c.Field == diff.ArrangementEnd
	default:
		// A step that puts a whole clip in place, or takes one away, leaves no clip with its earlier id.
		return c.Was.Clip == nil || c.Now.Clip == nil || c.Was.Clip.ID != c.Now.Clip.ID
	}
}

// enterRewrites notes the digests that a write left. It names each track by reading that aspect of it back.
func (w *Work) enterRewrites(operation *handles.Operation, write *handles.Write) {
	steps := stepsRun(write)
	for _, fact := range write.Request.Read {
		id := boundID(write, fact.Of)
		key := w.key(live.FactOf(id, fact.Name))
		ours := w.rewritten[key]
		for _, each := range steps {
			if aspect, rewrites := each.Rewrites(); rewrites && aspect == fact.Name {
				ours.steps, ours.digests = append(ours.steps, rewriting{each.Step, operation.ID}), nil
			}
		}
		// A later write of the same operation may have set parameters of what it loaded.
		if len(ours.steps) == 0 || ours.last() != operation.ID || len(steps) == 0 {
			continue
		}
		if digest := digestRead(write, id, fact.Name); digest != "" {
			ours.digests = append(ours.digests, digest)
		}
		// Live may show a load only later. The lease that watches for it ends as soon as it does.
		for _, terms := range write.Request.Leases {
			switch at, lease := slices.Index(terms.Notes, fact), operation.Lease(terms.ID); {
			case at < 0 || lease == nil || lease.Reason == "deadline":
			case lease.Phase == live.Holding:
				ours.digests = nil
			case at < len(lease.Notes):
				noted, _ := live.As[live.Digest](lease.Notes[at])
				ours.digests = append(ours.digests, noted)
			}
		}
		ours.epoch = operation.Set.Epoch
		w.rewritten[key] = ours
	}
}

// disturbed returns the rewriting of a part of a fully read track, if that is no longer as it was left.
func (w *Work) disturbed(aspect diff.Aspect, now *live.Track) (rewrite, bool) {
	if now == nil || now.Content == nil {
		return rewrite{}, false
	}
	ours, rewritten := w.rewritten[live.FactOf(now.ID, aspects[aspect])]
	return ours, rewritten && !ours.left(now, aspects[aspect])
}

// aspect compares one part of a track, and parts an operation's rewriting of it from what others have done since.
func (a *accounting) aspect(aspect diff.Aspect, was, now *live.Track) []Entry {
	ours, disturbed := a.disturbed(aspect, now)
	if !disturbed {
		return a.compare(aspect, was, now)
	}
	for _, reading := range a.between {
		if found := reading.Where(func(t *live.Track) bool { return a.find(t.ID) == now && ours.left(t, aspects[aspect]) }); len(found) > 0 {
			return a.byWayOf(found[0], ours.last(), aspect, was, now)
		}
	}
	entries := slices.DeleteFunc(a.compare(aspect, was, now), func(e Entry) bool { return e.Operation == "" && ours.author(e.Change) != "" })
	field := map[diff.Aspect]diff.Field{diff.OfClips: diff.Clip, diff.OfDevices: diff.Device}[aspect]
	// A digest of devices changes with any parameter that is set, and may differ from one run of the script to the next.
	if len(ours.digests) == 0 || aspect == diff.OfDevices && (a.turnedSince(now) || ours.epoch != a.now.Epoch) {
		a.unseen(now, field, ResultUnread)
		return entries
	}
	place := diff.Place{Track: now}
	return append(entries, Entry{Change: diff.Change{Kind: diff.Edited, Field: diff.Content, Name: string(aspect), Was: place, Now: place}, Undoes: ours.last()})
}

// byWayOf compares a track with how an operation left it, and that with how it is now.
// A clip or a device that ends as it began is told once, as that work undone.
func (a *accounting) byWayOf(left *live.Track, operation string, aspect diff.Aspect, was, now *live.Track) []Entry {
	net, same := a.compare(aspect, was, now), func(x, y diff.Place) bool { return x.Clip == y.Clip && x.Device == y.Device }
	ours := slices.DeleteFunc(a.compare(aspect, was, left), func(e Entry) bool {
		return !slices.ContainsFunc(net, func(n Entry) bool { return same(n.Was, e.Was) })
	})
	for i := range ours {
		ours[i].Now.Track = now
	}
	since := a.compare(aspect, left, now)
	for i, e := range since {
		if e.Operation == "" && !slices.ContainsFunc(net, func(n Entry) bool { return same(n.Now, e.Now) }) {
			since[i].Undoes = operation
		}
	}
	return append(ours, since...)
}

// turnedSince reports whether an operation has set a parameter of one of a track's devices, which changes their digest.
func (w *Work) turnedSince(track *live.Track) bool {
	for fact := range w.values {
		if fact.Name.Kind() == live.FactParameter && track.Content.Device(live.DeviceID(fact.Of)) != nil {
			return true
		}
	}
	return false
}

package recovery

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"os"
	"slices"

	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/timeline"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

const (
	// Operation is the name under which recoveries are in the journal.
	Operation = "recover_work"
	// lookBack is how many recoveries and comparisons are looked through.
	lookBack = 200
)

// Desk finds lost work, and plans its recovery.
type Desk struct {
	*checkpoint.Book
	Link *link.Link
	// Rebuild plans to make the sides of a comparison again, from a track.
	Rebuild func(id string, original comparison.Part, letters []string) guard.Planner
}

// Offer is all that can be asked back.
type Offer struct {
	// Open is the open Set, or nil. Stop is how it, or else the Set that was last open, last closed.
	Open *live.Set
	Stop link.Ending
	// Items are of that Set, and Elsewhere of others that crashed.
	Items, Elsewhere []*Item

	// settled holds the ids of what has come back or been dismissed.
	settled map[string]bool
	records map[*Source]*lossHandle
	journal journal
	// watched is true if the timeline has the open Set as it is. Only then is what is back taken off the offer, as another crash would offer it anew.
	watched bool
	// repeats gives, for an item, those of earlier closings that are the same work.
	repeats map[*Item][]*Item
}

// journal holds the items that a recovery has begun, those that one may have completed, and those that one has completed since the Set was opened.
type journal struct{ begun, made, ended map[string]bool }

func (d *Desk) journal(open *live.Set) (journal, error) {
	j := journal{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	operations, err := handles.Operations(d.Store, handles.Query{Name: Operation, Limit: lookBack})
	for _, operation := range operations {
		for _, write := range operation.Writes {
			var note progress
			if write.Outcome == live.NotExecuted || json.Unmarshal(write.Note, &note) != nil {
				continue // it has no note
			}
			for _, id := range note.Begins {
				j.begun[id] = true
			}
			for _, id := range note.Ends {
				j.made[id] = true
				j.ended[id] = j.ended[id] || write.Outcome == live.Applied && open != nil && operation.Set.Epoch == open.Epoch
			}
		}
	}
	return j, err
}

// begin returns an empty offer, and what all its sources have in common.
func (d *Desk) begin(open *live.Set) (o *Offer, common Source, err error) {
	o = &Offer{Open: open, Stop: link.NotEnded, settled: map[string]bool{}, records: map[*Source]*lossHandle{}}
	if o.journal, err = d.journal(open); err != nil {
		return nil, common, err
	}
	common = Source{Contents: d.Store, Begun: o.journal.begun, Made: o.journal.made, FileExists: fileExists}
	common.Comparisons, err = comparison.Shelf.List(d.Store, 0, lookBack)
	return o, common, err
}

func fileExists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (s Source) returningTo(was, now *live.Set) *Source {
	s.Was, s.Reopened, s.Now, s.Path, s.SeenAt = was, now, now, now.Song.Path, was.At
	return &s
}

// since offers what a Set had at an earlier time and lacks now. Both readings are whole, and of one Set.
func (d *Desk) since(was, now *live.Set) (*Offer, error) {
	o, source, err := d.begin(now)
	if err != nil {
		return nil, err
	}
	var back []string
	o.Items, back = source.returningTo(was, now).Items()
	for _, id := range back {
		o.settled[id] = true
	}
	for id, ended := range o.journal.ended {
		o.settled[id] = o.settled[id] || ended
	}
	return o, nil
}

// Lost offers what Sets have lost by closing. look is a whole reading. What it shows to be back is never offered again.
func (d *Desk) Lost(ctx context.Context, look handles.Look) (*Offer, error) {
	open := look.Open()
	watched, err := d.note(ctx, open)
	if err != nil {
		return nil, err
	}
	openings, err := d.Timeline.Openings()
	if err != nil {
		return nil, err
	}
	o, common, err := d.begin(open)
	if err != nil {
		return nil, err
	}
	var here handles.SetRef
	o.watched = watched
	if look.Set != nil {
		here = d.Observer.Follow(handles.RefOf(look.Set))
		o.Stop = lastStop(openings, here)
	}
	records, err := d.losses(openings)
	if err != nil {
		return nil, err
	}
	for _, h := range records {
		for _, id := range h.Body.Settled {
			o.settled[id] = true
		}
		if h.Open {
			if err := d.offer(o, h, common, here); err != nil {
				return nil, err
			}
		}
	}
	o.Items, o.repeats = withoutRepeats(o.Items)
	return o, nil
}

// note puts a reading on the timeline, unless an operation has temporary values in it, and reports whether it is there.
func (d *Desk) note(ctx context.Context, open *live.Set) (bool, error) {
	if open == nil || open.Song.Recording || d.Store.Outage() != nil {
		return false, nil //nolint:nilerr // lost work can be listed without storing this reading
	}
	state, err := d.Timeline.State()
	pending, failure := handles.CountOperations(d.Store, handles.Query{Pending: true, Epoch: open.Epoch})
	if err = cmp.Or(err, failure); err != nil || state.Off || pending > 0 {
		return false, err
	}
	return true, d.Timeline.Note(ctx, open)
}

// lastStop tells how a Set last closed. An unsaved one is taken for whichever was open just before, if that was unsaved too.
func lastStop(openings []timeline.Opening, set handles.SetRef) link.Ending {
	for _, o := range openings {
		switch {
		case o.Ending == link.NotEnded || o.Set.At.IsZero():
		case o.Set.Path == set.Path:
			return o.Ending
		case set.Path == "":
			return link.NotEnded
		}
	}
	return link.NotEnded
}

// offer adds what is left of one loss.
func (d *Desk) offer(o *Offer, h *lossHandle, source Source, here handles.SetRef) (err error) {
	l := &h.Body
	source.Ending, source.SeenAt, source.Path = l.Ending, l.SeenAt, d.Observer.Follow(l.Set).Path
	isHere := here.Epoch != "" && (source.Path == here.Path || l.Reopened != "" && d.Observer.Follow(l.ReopenedAs).Path == here.Path)
	if source.Path == "" && !source.Crashed() {
		isHere = isHere && (l.ReopenedAs.Epoch == here.Epoch || l.Set.Epoch == here.Epoch)
	}
	if !isHere && !source.Crashed() {
		return nil
	} else if isHere {
		source.Now = o.Open
	}
	if err := d.readSights(&source, l); err != nil || source.Was == nil || source.Reopened == nil {
		return err
	}
	source.Saves = d.savesSince(source.Was, source.Now)
	for _, id := range l.Begun {
		source.Begun[id] = true
	}
	lacking, back := source.Items()
	done := maps.Clone(o.journal.ended)
	for later := range o.records {
		if l.Answered && isHere && later.Path == source.Path {
			for _, id := range source.backBefore(later) {
				done[id] = true
			}
		}
	}
	lacking = slices.DeleteFunc(lacking, func(item *Item) bool {
		if done[item.ID] {
			back = append(back, item.ID)
		}
		return done[item.ID] || o.settled[item.ID]
	})
	if o.records[&source] = h; isHere {
		o.Items = append(o.Items, lacking...)
	} else {
		o.Elsewhere = append(o.Elsewhere, lacking...)
	}
	back = slices.DeleteFunc(back, func(id string) bool { return o.settled[id] })
	for _, id := range back {
		o.settled[id] = true
	}
	if over := len(lacking) == 0 && l.Reopened != ""; o.watched && isHere && (over || len(back) > 0) {
		err = d.change(h, func(l *loss) {
			if l.Settled = union(l.Settled, back); over {
				l.close()
			}
		})
	}
	return err
}

// savesSince gives the sight of each save of the open Set since the closing whose last sight is given, as far as those can be read.
func (d *Desk) savesSince(last, open *live.Set) iter.Seq[*live.Set] {
	return func(yield func(*live.Set) bool) {
		all, _ := d.Timeline.Moments()
		for _, moment := range timeline.Of(all, open) {
			if moment.Kind != timeline.Saved || moment.Set.Epoch == last.Epoch || !moment.At.After(last.At) {
				continue
			}
			if save, _ := d.Timeline.Reading(moment); save != nil && !yield(save) {
				return
			}
		}
	}
}

// readSights fills in a source's earlier readings. Until the Set has been seen again, its file says what it will reopen with.
func (d *Desk) readSights(s *Source, l *loss) (err error) {
	for id, set := range map[*handles.ReadingID]**live.Set{&l.Last: &s.Was, &l.Reopened: &s.Reopened, &l.File: &s.File, &l.Saved: &s.Saved, &l.Before: &s.Before} {
		if *id != "" {
			if *set, err = d.reading(*id); err != nil {
				return err
			}
		}
	}
	s.Late = l.Late
	if s.Was == nil || s.Reopened != nil {
		return nil
	}
	last := s.Was.Clone()
	last.Song.Path = s.Path
	if saved, err := d.Timeline.AtLastSave(last); err == nil && saved.Reading != nil {
		s.Reopened, s.Saved = saved.Reading, cmp.Or(s.Saved, saved.Reading)
	} else if s.Reopened = s.Now; s.Now == nil {
		// With no file to be read, all of it is lost.
		s.File, s.Saved, s.Before = nil, nil, nil
		s.Reopened = &live.Set{Song: s.Was.Song, Tracks: slices.DeleteFunc(last.Tracks, func(t live.Track) bool { return t.HoldsClips() })}
	}
	return nil
}

// Undecided returns the items that a crash took and that nobody has decided about.
func (o *Offer) Undecided() []*Item {
	return slices.DeleteFunc(slices.Clone(o.Items), func(item *Item) bool {
		return !item.Source.Crashed() || item.Way == ByHand && o.records[item.Source].Body.Answered
	})
}

package resume

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// The kinds of change. Only a track is ever added or removed: a new clip is an edit of its track.
const (
	added   = "added"
	removed = "removed"
	moved   = "moved"
	renamed = "renamed"
	edited  = "edited"
)

// Contents gives the notes and parameters that a reading refers to.
type Contents interface {
	Notes(*live.Clip) ([]live.Note, error)
	Parameters(*live.Device) ([]live.Parameter, error)
}

// Baseline is a stored observation, with what is known of the time since.
type Baseline struct {
	// Set is nil if Live was not observed.
	Set *live.Set
	// Relation is how the open Set relates to the observed one.
	Relation handles.Relation
	// Operations are those in this Set that may have acted since, oldest first.
	Operations []*handles.Operation
	// Witnesses are other observations. One may show a track as an operation left it.
	Witnesses []*live.Set
	// ReadFrom is when the reading of the open Set began.
	ReadFrom time.Time
}

type differ struct {
	*ledger
	Difference
	contents  Contents
	witnesses []*live.Set
}

// Diff compares the open Set with a baseline. A track that either of them has only in outline is compared that far.
func Diff(base Baseline, now *live.Set, contents Contents) Difference {
	switch {
	case base.Set == nil:
		return Unseen("Live was not observed then, so there is no baseline")
	case base.Relation == handles.OtherSet:
		return Unseen("another Set is open, or an unsaved one that cannot be proved to be the same")
	case base.Relation == handles.SamePath:
		return Unseen("the Set was opened again, and has no tag to prove that it is the same")
	case base.Relation == handles.SameTag:
		return Unseen("the open Set has the same tag but not the same path, so it may be a copy")
	}
	d := &differ{ledger: newLedger(base, now), contents: contents, witnesses: base.Witnesses}
	d.song()
	paired := map[live.TrackID]bool{}
	displaced := d.displaced()
	for i := range base.Set.Tracks {
		was := &base.Set.Tracks[i]
		if track := d.find(was.ID); track == nil {
			d.missing(was)
		} else {
			paired[track.ID] = true
			d.kept(was, track, displaced[subject(track.ID)])
		}
	}
	for i := range now.Tracks {
		if track := &now.Tracks[i]; !paired[track.ID] {
			d.arrived(track, displaced[subject(track.ID)])
		}
	}
	for _, of := range d.order {
		if made, ours := d.made[of]; ours && made.firm && d.find(made.id) == nil && !d.ambiguous(made.id) {
			d.Undone = append(d.Undone, on(&live.Track{ID: made.id, Name: d.nameGiven(of)},
				api.Change{Kind: removed, Message: "made by " + made.operation + ", is gone"})...)
		}
	}
	d.Alike = d.Blind && d.restAlike(paired)
	return d.Difference
}

func (l *ledger) nameGiven(of subject) string {
	for _, value := range l.facts[factKey{of, "name"}].values {
		if name, ok := live.As[string](valueOf(value)); ok {
			return name
		}
	}
	return "A track"
}

// on says which track changes are about.
func on(track *live.Track, changes ...api.Change) []api.Change {
	for i := range changes {
		change := &changes[i]
		change.TrackID, change.TrackName = new(api.TrackID(track.ID)), track.Name
		change.Message = track.Name + ": " + change.Message
	}
	return changes
}

func (d *differ) report(track *live.Track, changes ...api.Change) {
	d.Changes = append(d.Changes, on(track, changes...)...)
}

func (d *differ) unseen(track *live.Track, what, why string) {
	entry := api.Unobserved{TrackID: api.TrackID(track.ID), TrackName: track.Name, What: what, Reason: why}
	if !slices.Contains(d.NotObserved, entry) {
		d.NotObserved = append(d.NotObserved, entry)
	}
}

func (d *differ) unpaired(track *live.Track, why string) {
	d.unseen(track, "track", why)
	d.Blind = true
}

// kept compares a track that is in both readings.
func (d *differ) kept(was, now *live.Track, displaced bool) {
	of := subject(now.ID)
	if operation := d.deleted[of]; operation != "" && was.ID != now.ID {
		d.Undone = append(d.Undone, on(now, api.Change{Kind: added, Message: "deleted by " + operation + ", is back"})...)
	}
	d.place(was, now, displaced)
	changes := d.switches(was, now)
	if was.Content != nil && now.Content != nil {
		changes = append(changes, d.content(was, now)...)
		d.hidden(now)
	} else {
		d.unseen(now, "clips, devices, mixer and routing", "this baseline holds only the handle's own tracks in full")
	}
	d.report(now, changes...)
}

func (d *differ) content(was, now *live.Track) []api.Change {
	return slices.Concat(d.aspect(clipsFact, was, now), d.aspect(devicesFact, was, now), d.mixer(was, now), d.routing(was, now))
}

// missing deals with a track of the baseline that cannot be found.
func (d *differ) missing(was *live.Track) {
	change := api.Change{Kind: removed, Message: "deleted", OperationID: d.deleted[subjectOf(d.pairing, was.ID)]}
	untagged := func(t *live.Track) bool { return t.Kind == was.Kind && t.Tag == "" && d.tags[t.ID] == "" }
	switch {
	case d.ambiguous(was.ID):
		d.unpaired(was, "more than one track carries its tag")
		return
	case !d.reopened():
	case d.tags[was.ID] == "":
		d.unpaired(was, "it had no tag, so it cannot be recognised now that the Set has been opened again")
		return
	case len(d.now.Where(untagged)) > len(d.was.Where(untagged)):
		d.unpaired(was, "no track carries its tag; the tag may not have been saved")
		return
	case change.OperationID == "":
		change.Message = "not in the Set as it was opened again: deleted, or never saved"
	}
	d.report(was, change)
}

// arrived deals with a track that is not in the baseline, as far as can be told.
func (d *differ) arrived(now *live.Track, displaced bool) {
	change := api.Change{Kind: added, Message: fmt.Sprintf("new %s track at position %d", now.Kind, now.Index+1)}
	if made, ours := d.made[subject(now.ID)]; ours {
		change.OperationID = made.operation
		d.report(now, change)
		if displaced {
			d.report(now, api.Change{Kind: moved, New: fmt.Sprint(now.Index), Message: "moved since " + made.operation + " made it"})
		}
		d.report(now, d.sinceMade(made, now)...)
		return
	}
	mayBe := d.was.Where(func(was *live.Track) bool {
		tag := d.tags[was.ID]
		return was.Kind == now.Kind && d.find(was.ID) == nil &&
			(tag != "" && tag == now.Tag || d.reopened() && (tag == "" || now.Tag == ""))
	})
	if len(mayBe) > 0 {
		d.unpaired(now, "it has no tag of its own to tell whether it is new or an earlier track")
		return
	}
	d.report(now, change)
}

// hidden says what of a track cannot be read.
func (d *differ) hidden(now *live.Track) {
	mixer := now.Content.Mixer
	automated := slices.ContainsFunc(append([]live.Level{mixer.Volume, mixer.Pan}, mixer.Sends...), live.Level.Moves)
	for device := range now.Content.AllDevices() {
		if device.Opaque() {
			d.unseen(now, "inside of "+device.Name, "Live shows only some of a plug-in's parameters, and none of its other state")
		}
	}
	for i := range now.Clips {
		if clip := &now.Clips[i]; clip.NotesUnread {
			d.unseen(now, "notes of "+clipLabel(clip), "it has more notes than are read")
		}
	}
	if automated || slices.ContainsFunc(now.Clips, func(c live.Clip) bool { return c.HasEnvelopes }) {
		d.automation(now)
	}
}

func (d *differ) automation(now *live.Track) {
	d.unseen(now, "automation", "envelopes cannot be read, and values that move by themselves are not compared")
}

// edit words a value that differs.
func edit(what, was, now string) api.Change {
	return api.Change{Kind: edited, What: what, Old: was, New: now,
		Message: fmt.Sprintf("%s was %s, now %s", what, cmp.Or(was, "empty"), cmp.Or(now, "empty"))}
}

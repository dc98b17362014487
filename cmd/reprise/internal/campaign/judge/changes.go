package judge

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// LastSave is the baseline that stands for the Set's file.
const LastSave = "last_save"

// followed maps the codes of changes to the controls that are followed for them. A track is followed by being there.
var followed = map[diff.Field][]string{
	diff.Name: {name}, diff.Mute: {mute}, diff.Solo: {solo}, diff.Volume: {volume}, diff.Pan: {pan}, diff.Send: {sendA, sendB},
	diff.Notes: {notes}, diff.Track: {""},
}

// standsFor lists the codes that also tell of an edit of a field.
var standsFor = map[diff.Field][]diff.Field{diff.Notes: {diff.Clip, diff.ClipSlot, diff.Content}}

// neverShown lists the reasons for not observing that are about things which the judge does not follow, and so excuse nothing.
var neverShown = []diff.Reason{
	diff.InsidePlugin, diff.InsideInstrument, diff.LanesUnread, diff.LanesHidden, diff.EnvelopesUnread, diff.ModulationUnread,
	diff.OtherUnits, diff.FollowsSelection, diff.NotInAPI,
}

// report is an answer of get_changes, with the times at which its two readings were made.
type report struct {
	*Call
	was, now span
}

// judgeChanges holds each answer of get_changes against what the tracks held. A reading is not atomic, so a control
// counts as unchanged only if it had one value throughout both, and as edited only if it had no value in common.
func (t *trial) judgeChanges() {
	for i := range t.Calls {
		call := &t.Calls[i]
		if call.Name != api.GetChanges.Name || call.Reply == nil || call.Reply.Error != nil || call.Reply.NextCursor != "" ||
			slices.ContainsFunc(call.Reply.NotObserved, func(u api.Unobserved) bool { return u.Code == "whole_set" }) {
			continue
		}
		if was, known := t.baseline(call); known {
			t.verdict.Reports++
			r := report{call, was, span{call.Sent, call.Answered}}
			t.judgeReported(r)
			t.judgeUnreported(r)
		}
	}
}

// saveTime is how long before its line in the record a save may have replaced the file.
const saveTime = 2 * time.Second

func (t *trial) baseline(call *Call) (was span, known bool) {
	if call.Args.Since != LastSave {
		at := slices.IndexFunc(t.Calls, func(c Call) bool {
			return c.Name == api.SaveCheckpoint.Name && c.Reply != nil && c.Reply.CheckpointID == call.Args.Since
		})
		if at < 0 {
			return was, false
		}
		return span{t.Calls[at].Sent, t.Calls[at].Answered}, true
	}
	save := t.last(call.Sent, "save")
	return span{save.at(), save.at()}, save.Event != "" && t.last(call.Answered.Add(saveTime), "save").Time == save.Time
}

func (t *trial) trackOf(id *api.TrackID) Serial {
	if id == nil {
		return 0
	}
	return t.objects[string(*id)].Track
}

func (t *trial) judgeReported(r report) {
	for _, change := range r.Reply.Changes {
		track, field := t.trackOf(change.TrackID), diff.Field(change.Code)
		if t.truth[track] == nil || followed[field] == nil || change.Kind == string(diff.Uncertain) || field == diff.Track && t.renewed(track, r) ||
			t.swapped(r, track) {
			continue
		}
		steady := func(what string) bool {
			// What undoes Reprise's work is told against that work, which came between the readings.
			if change.Undoes != "" || field == diff.Track {
				return len(t.truth.during(track, what, span{r.was.from, r.now.to})) == 1
			}
			was, now := t.truth.during(track, what, r.was), t.truth.during(track, what, r.now)
			return len(was) == 1 && slices.Equal(was, now) && was[0] != absent
		}
		if !slices.ContainsFunc(followed[field], func(what string) bool { return !steady(what) }) {
			t.find(FalseChange, "call %d of %s was told that the %s of track %d was %s", r.Number, r.Client, change.Code, track, change.Kind)
		}
	}
}

// renewed reports whether Live had put a new object in a track's place by the time of an answer, as under one quirk it does for a move.
// No script can tell that from a track that was deleted and made again.
func (t *trial) renewed(track Serial, r report) bool {
	ids := map[live.Epoch]int{}
	for id, given := range t.objects {
		if given.Serial == track && given.at().Before(r.now.to) {
			if ids[live.EpochOf(id)]++; ids[live.EpochOf(id)] > 1 {
				return true
			}
		}
	}
	return false
}

func (t *trial) judgeUnreported(r report) {
	for track := range t.truth {
		if t.unobserved(r, track) || t.swapped(r, track) {
			continue
		}
		for field, controls := range followed {
			if !slices.ContainsFunc(controls, func(what string) bool { return t.edited(r, track, what) }) {
				continue
			}
			t.verdict.Edits++
			if !slices.ContainsFunc(r.Reply.Changes, func(c api.Change) bool {
				code := diff.Field(c.Code)
				// A track that has gone since a save has only the file's id.
				its := t.trackOf(c.TrackID) == track || t.trackOf(c.TrackID) == 0 && code == diff.Track && t.truth.at(track, r.now.to) == nil
				return its && (code == field || code == diff.Track || slices.Contains(standsFor[field], code))
			}) && (field != diff.Track || !t.replaced(r, track)) {
				t.find(MissedEdit, "call %d of %s was not told of the %s of track %d", r.Number, r.Client, field, track)
			}
		}
	}
}

// edited reports whether a control differs between the readings, whenever in their spans they were made.
func (t *trial) edited(r report, track Serial, what string) bool {
	was, now := t.truth.during(track, what, r.was), t.truth.during(track, what, r.now)
	switch {
	case what != "" && slices.Contains(slices.Concat(was, now), absent):
		return false
	case what == name && !t.edited(r, track, typedName):
		return false // a name that Live makes up follows the track's place and instrument
	case r.Args.Since == LastSave && slices.Contains([]string{volume, sendA, sendB}, what):
		return !slices.ContainsFunc(was, func(a string) bool { return slices.ContainsFunc(now, func(b string) bool { return showAlike(a, b) }) })
	}
	return !slices.ContainsFunc(was, func(value string) bool { return slices.Contains(now, value) })
}

// showAlike reports whether two positions of a fader are so near that a file's gain and Live's rounded display may not tell them apart.
func showAlike(a, b string) bool {
	const nearest = 0.004 // of the fader's travel, which is 0.16 dB
	x, _ := strconv.ParseFloat(a, 64)
	y, _ := strconv.ParseFloat(b, 64)
	return math.Abs(x-y) <= nearest
}

const typedName = "typed name"

// replaced reports whether a track came or went while a copy of it, or the track that it is a copy of, did the opposite.
// The two bear one tag and may hold the same, so nothing tells them apart.
func (t *trial) replaced(r report, track Serial) bool {
	there := func(track Serial, s span) bool { return !slices.Equal(t.truth.during(track, "", s), []string{absent}) }
	gone := func(track Serial, s span) bool { return slices.Contains(t.truth.during(track, "", s), absent) }
	for other := range t.truth {
		if other != track && t.origin(other) == t.origin(track) &&
			(there(track, r.was) && gone(other, r.was) && there(other, r.now) || there(track, r.now) && there(other, r.was) && gone(other, r.now)) {
			return true
		}
	}
	return false
}

// swapped reports whether a track is one of two that a reloaded script must mistake for each other: a source that has been
// renamed since the baseline, and a copy made since that still has the name. If the answer claims no proof,
// the same goes for notes, for a copy that was there at the baseline, and for a source that it only calls likely to be new.
func (t *trial) swapped(r report, track Serial) bool {
	if !t.last(r.now.from, "reload").at().After(r.was.to) {
		return false
	}
	passesFor := func(twin, source Serial) bool {
		was := t.truth.at(source, r.was.to)
		onlyTwinHas := func(what string) bool {
			return t.truth.at(twin, r.now.to)[what] == was[what] && t.truth.at(source, r.now.to)[what] != was[what]
		}
		proved := slices.ContainsFunc(r.Reply.Changes, func(c api.Change) bool {
			return t.trackOf(c.TrackID) == twin && c.Basis != "" && c.Basis != string(diff.Likely)
		})
		guessed := slices.ContainsFunc(r.Reply.Changes, func(c api.Change) bool {
			return t.trackOf(c.TrackID) == source && c.Code == string(diff.Track) && c.Basis == string(diff.Likely)
		})
		copied, namesake := t.truth.at(twin, r.was.to) == nil, t.truth.at(twin, r.was.to)[name] == was[name]
		return was[name] != "" && (copied && onlyTwinHas(name) || !proved && (copied || namesake) && (onlyTwinHas(name) || onlyTwinHas(notes) || guessed))
	}
	for other := range t.truth {
		if other != track && t.origin(other) == t.origin(track) && (passesFor(track, other) || passesFor(other, track)) {
			return true
		}
	}
	return false
}

// origin follows a track back through every copying, by whomever.
func (t *trial) origin(track Serial) Serial {
	for _, event := range slices.Backward(t.Record) {
		if event.Source != 0 && slices.ContainsFunc(event.Changes, func(c Change) bool { return slices.Contains(c.Added, track) }) {
			track = event.Source
		}
	}
	return track
}

// unobserved reports whether an answer said that it could not compare a track, or could not say which tracks.
func (t *trial) unobserved(r report, track Serial) bool {
	return slices.ContainsFunc(r.Reply.NotObserved, func(u api.Unobserved) bool {
		named := append(slices.Clone(u.TrackIDs), u.TrackID)
		return !slices.Contains(neverShown, diff.Reason(u.Code)) && slices.ContainsFunc(named, func(id api.TrackID) bool {
			return id != "" && (t.trackOf(&id) == track || t.trackOf(&id) == 0 && t.truth.at(track, r.now.to) == nil)
		})
	})
}

package judge

import (
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
)

// borrows reports whether an operation may change a control on any track for the time being.
func (o *operation) borrows(what string) bool {
	if o.is(api.MatchComparisonLevels.Name) {
		return what == arm || what == solo || what == mute
	}
	// Live moves the arm when a track comes, goes or gets a sound.
	return what == arm && (o.makesCandidates() || o.is(
		api.CaptureLiveAudio.Name, api.FinishLiveAudioCapture.Name, api.DiscardCandidates.Name, api.KeepCandidate.Name, api.LoadBrowserItem.Name))
}

// judgeTarget finds a move that is outside what the operation was asked for.
func (r *replaying) judgeTarget(o *operation, m move) {
	r.touched[o.ID] = append(r.touched[o.ID], m.track)
	// A borrowed track is tagged so that it can be found again, and implicit arm only follows the selection.
	if m.what == "implicit_arm" || o.borrows(m.what) || m.what == tag && o.borrows(arm) {
		return
	}
	// A section of the Arrangement is played on every track.
	if m.what == "follows_arrangement" && (o.args.StartBeats != nil || o.args.SectionID != "") {
		return
	}
	if r.marks[control{m.track, m.track, frozen}].value == "true" && (m.what == notes || m.what == "devices" || m.what == knob) {
		r.find(WrongTarget, "%s changed the %s of track %d, which is frozen", o, m.what, m.track)
	}
	if !r.covers(o, m) {
		r.find(WrongTarget, "%s changed the %s of track %d to %.40s", o, m.what, m.track, m.to)
	}
}

func (r *replaying) covers(o *operation, m move) bool {
	member, maker := r.member(o, m.track), r.makers[r.root(m.track)]
	switch {
	case o.is(api.RevertOperation.Name):
		return r.reverts(o, m)
	case o.is(api.RecoverWork.Name):
		return maker != nil && maker.makesCandidates() && member || maker != nil && maker.is(api.RecoverWork.Name) || r.restores(m)
	case m.what == tag || !member:
		return member
	case o.is(api.SetTrack.Name, api.SetDeviceParameters.Name):
		_, asked := r.asked(o)[m.what]
		return asked
	case o.is(api.Press.Name, api.SelectInstrumentComparison.Name):
		// Finishing takes trims off.
		return m.what == mute && r.chooses(o, m) || m.what == volume && o.args.Finish
	case o.is(api.KeepCandidate.Name):
		handed := slices.Contains([]string{name, volume, solo, "monitoring"}, m.what)
		return m.what == mute && r.chooses(o, m) || handed || m.what != mute && r.lettered(o.Handle, o.args.Choice, m.track)
	case o.is(api.SyncComparisonNotes.Name):
		return r.lettered(o.Handle, o.args.Letters[0], m.track)
	case o.is(api.LoadBrowserItem.Name):
		return r.lettered(o.Handle, o.args.Letter, m.track)
	case o.makesCandidates():
		return maker != nil && m.track != r.objects[string(o.args.TrackID)].Track
	case o.is(api.CaptureLiveAudio.Name):
		return maker == o
	}
	return true
}

// chooses reports whether a mute goes with the side that was asked for. A choice that names no letter may unmute any side.
func (r *replaying) chooses(o *operation, m move) bool {
	return m.to == "true" || len(o.args.Choice) != 1 || r.lettered(o.Handle, o.args.Choice, m.track)
}

// reverts reports whether a move takes a control from where the named operation left it to where that found it.
func (r *replaying) reverts(o *operation, m move) bool {
	if m.what == tag {
		return true
	}
	var found, left string
	moved := r.moved[o.args.OperationID]
	// A copy made by hand may stand for its source, unless the operation moved that very track.
	itself := slices.ContainsFunc(moved, func(done move) bool { return done.track == m.track })
	for _, done := range moved {
		if done.what == m.what && (done.track == m.track || !itself && r.root(done.track) == r.root(m.track)) {
			if left = done.to; found == "" {
				found = done.from
			}
		}
	}
	// A script cannot tell a name that Live made up from one that was typed, so it goes back as it was shown.
	if m.what == name && found == `""` {
		return same(left, m.from) && r.restores(m)
	}
	// Of a write that Live died under, Reprise knows only what was meant, and the Set may happen to agree with that.
	return same(found, m.to) && same(left, m.from) || found == "" && r.outcomes[o.args.OperationID] == api.Unknown && r.restores(m)
}

// restores reports whether a move on a track of the producer's only adds to it, or gives it a value that it has had.
func (r *replaying) restores(m move) bool {
	switch m.what {
	case name, mute, solo, volume, pan, sendA, sendB:
	case "clip":
		return !m.removes
	default:
		return m.what != "devices"
	}
	for track, states := range r.truth {
		if r.root(track) == r.root(m.track) && slices.ContainsFunc(states, func(s state) bool {
			return s.at.Before(r.now) && same(s.values[m.what], m.to)
		}) {
			return true
		}
	}
	// A clip or a device has a name too.
	return m.what == name && m.object != m.track
}

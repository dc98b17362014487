package judge

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
)

// scope is the key under which an operation's tracks are kept: its handle's, if it has one.
func (o *operation) scope() string {
	return cmp.Or(o.args.ComparisonID, o.args.CaptureID, o.Handle, o.ID)
}

// enrol takes the tracks that the client named to be fair targets for the operation and its handle.
func (r *replaying) enrol(o *operation) {
	for _, track := range r.members[o.args.Replaces] {
		if r.carries(o, track) {
			r.members[o.scope()] = append(r.members[o.scope()], track)
		}
	}
	ids := []string{string(o.args.TrackID), string(o.args.ClipID), string(o.args.DeviceID)}
	if o.args.Original != nil {
		ids = append(ids, string(o.args.Original.TrackID), string(o.args.Alternative.TrackID))
	}
	for _, id := range ids {
		if object, given := r.objects[id]; given && !slices.Contains(r.members[o.scope()], object.Track) {
			r.members[o.scope()] = append(r.members[o.scope()], object.Track)
		}
	}
}

// listed finds the letters in the summary of an adoption's plan, but for the original's, whose track the client always names.
var listed = regexp.MustCompile(`, ([A-Z]+) \("`)

// carries reports whether an adoption's plan lists a track of the handle that it replaces, under the letter that it had there.
func (r *replaying) carries(o *operation, track Serial) bool {
	return o.plan.Reply.Plan != nil && slices.ContainsFunc(listed.FindAllStringSubmatch(o.plan.Reply.Plan.Summary, -1), func(found []string) bool {
		return r.lettered(o.args.Replaces, found[1], track) && r.lettered(o.Handle, found[1], track)
	})
}

// among reports whether a track is one of these, or is the producer's copy of one that is gone, and so the only bearer of its tag.
func (r *replaying) among(track Serial, these []Serial) bool {
	for ancestor := track; ancestor != 0; ancestor = r.sources[ancestor] {
		if slices.Contains(these, ancestor) && (ancestor == track || !r.present[ancestor]) {
			return true
		}
	}
	return false
}

func (r *replaying) member(o *operation, track Serial) bool {
	return r.among(track, r.members[o.scope()]) || o.is(api.ClearLeftovers.Name) && r.among(track, r.touched[o.args.OperationID])
}

// judgeCall judges what a call copies, adds, deletes and launches.
func (r *replaying) judgeCall(o *operation, event Event) {
	if event.Source != 0 && !r.member(o, event.Source) || event.Member == "ClipSlot.fire" && !r.member(o, event.Track) {
		r.find(WrongTarget, "%s made the call %s on a track that is not its own", o, event.Member)
	}
	added, removed := r.rearrange(event)
	if len(added)+len(removed) > 0 || event.Member == "Browser.load_item" {
		r.lastShifter = o
	}
	for _, track := range added {
		r.judgeCreation(o, event)
		r.makers[track], r.members[o.scope()] = o, append(r.members[o.scope()], track)
		for _, what := range []string{arm, solo} {
			r.debts[control{track, track, what}] = debt{"false", []*operation{o}}
		}
	}
	for _, track := range removed {
		if !r.mayDelete(o, track) || len(o.args.Letters) > 0 && !r.lettered(o.Handle, o.args.Letters[0], track) {
			r.find(WrongTarget, "%s deleted track %d, which it was not asked to", o, track)
		}
		r.judgeDeletion(o, track)
	}
}

// mayDelete is true of a discard and a candidate that Reprise made. A match's temporary track may go by the match's own lease,
// or by clearing that match's leftovers. Nothing else deletes a track.
func (r *replaying) mayDelete(o *operation, track Serial) bool {
	var ours []Serial
	for made, maker := range r.makers {
		candidate := o.is(api.DiscardCandidates.Name) && maker.is(api.PrepareInstrumentComparison.Name) && slices.Contains(r.members[o.scope()], made)
		temporary := maker.is(api.MatchComparisonLevels.Name) && (o == maker || o.is(api.ClearLeftovers.Name) && o.args.OperationID == maker.ID)
		if candidate || temporary {
			ours = append(ours, made)
		}
	}
	return r.among(track, ours)
}

// judgeCreation finds a thing that is made twice by different writes: within one operation, or for a client that planned again.
func (r *replaying) judgeCreation(o *operation, event Event) {
	made := 1
	for track, maker := range r.makers {
		again := maker.Name == o.Name && o.args.Name != "" && maker.args.Name == o.args.Name && r.present[track] && !r.ended(maker.Handle, event)
		if maker == o || again {
			made++
		}
	}
	if made > max(1, len(o.args.Candidates)) && (len(o.args.Candidates) == 0 || o.count("Song.duplicate_track") > len(o.args.Candidates)) {
		r.find(DoubleRun, "%s made %q a second time", o, o.args.Name)
	}
}

func (o *operation) count(member string) (n int) {
	for _, call := range o.calls {
		if call.Member == member {
			n++
		}
	}
	return n
}

// ended reports whether a client had asked to end a handle by then, after which the same request is new work.
func (r *replaying) ended(handle string, by Event) bool {
	return slices.ContainsFunc(r.Calls, func(c Call) bool {
		args := c.Args
		return args.Token != "" && c.Sent.Before(by.at()) && (args.Finish && args.ComparisonID == handle || args.Replaces == handle || args.CaptureID == handle)
	})
}

// borrows reports whether an operation may change a control on any track for the time being.
func (o *operation) borrows(what string) bool {
	switch o.Name {
	case api.MatchComparisonLevels.Name:
		return what == arm || what == solo || what == mute
	case api.CaptureLiveAudio.Name, api.FinishLiveAudioCapture.Name, api.PrepareInstrumentComparison.Name, api.DiscardCandidates.Name:
		return what == arm
	}
	return false
}

func (r *replaying) judgeTarget(o *operation, m move) {
	r.touched[o.ID] = append(r.touched[o.ID], m.track)
	// A borrowed track is tagged so that it can be found again, and implicit arm only follows the selection.
	if m.what == "implicit_arm" || o.borrows(m.what) || m.what == tag && o.borrows(arm) {
		return
	}
	if r.marks[control{m.track, m.track, frozen}].value == "true" && (m.what == notes || m.what == knob || m.what == "devices") {
		r.find(WrongTarget, "%s changed the %s of track %d, which is frozen", o, m.what, m.track)
	}
	right := r.member(o, m.track)
	switch {
	case m.what == tag:
	case o.is(api.SetTrack.Name, api.SetDeviceParameters.Name):
		_, asked := o.asked()[m.what]
		right = right && asked
	case o.is(api.Press.Name, api.SelectInstrumentComparison.Name):
		right = right && m.what == mute && (o.args.Choice == "restore" || m.to == "true" || r.lettered(o.Handle, o.args.Choice, m.track))
	case o.is(api.SyncComparisonNotes.Name):
		right = right && r.lettered(o.Handle, o.args.Letters[0], m.track)
	case o.is(api.PrepareInstrumentComparison.Name):
		right = right && r.makers[r.root(m.track)] != nil && m.track != r.objects[string(o.args.TrackID)].Track
	}
	if !right {
		r.find(WrongTarget, "%s changed the %s of track %d to %.40s", o, m.what, m.track, m.to)
	}
}

func (r *replaying) root(track Serial) Serial {
	for r.sources[track] != 0 {
		track = r.sources[track]
	}
	return track
}

// lettered reports whether a track is the one that clients were first shown under a letter. It is true if they were shown none.
func (r *replaying) lettered(handle, letter string, track Serial) bool {
	for _, call := range r.Calls {
		if call.Reply == nil {
			continue
		}
		for _, c := range joined(call.Reply.Comparisons, call.Reply.Comparison) {
			for _, side := range joined(c.Alternatives, &c.Original) {
				if c.ComparisonID == handle && side.Letter == letter && side.TrackID != nil {
					return r.root(r.objects[string(*side.TrackID)].Track) == r.root(track)
				}
			}
		}
	}
	return true
}

package judge

import (
	"cmp"
	"iter"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
)

// scope is the key under which an operation's tracks are kept: its handle's, if it has one.
func (o *operation) scope() string {
	return cmp.Or(o.args.ComparisonID, o.args.CaptureID, o.Handle, o.ID)
}

// enrol takes the tracks that the client named to be fair targets for the operation and its handle.
func (r *replaying) enrol(o *operation) {
	// A comparison holds with no call in Live, if its tracks had their tags already.
	opening := []string{api.AdoptInstrumentComparison.Name, api.PrepareInstrumentComparison.Name}
	for _, other := range r.owners {
		if len(r.members[o.scope()]) == 0 && other.is(opening...) && !o.is(opening...) && other.scope() == o.scope() {
			r.enrol(other)
		}
	}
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
	if o.is(api.PrepareInstrumentComparison.Name) {
		r.members[o.scope()] = append(r.members[o.scope()], r.standIns(o, o.args.TrackID)...)
	} else if o.args.Original != nil {
		r.members[o.scope()] = append(r.members[o.scope()], r.standIns(o, o.args.Original.TrackID)...)
	}
}

// standIns returns the sides of the original's earlier comparisons that clients are shown in a new one. A winner that
// plays in the original's place joins it, so that switching mutes it.
func (r *replaying) standIns(o *operation, original api.TrackID) []Serial {
	var sides []Serial
	for c := range r.shown(o.Handle) {
		for _, side := range c.Alternatives {
			sides = append(sides, r.root(r.trackOf(side.TrackID)))
		}
	}
	// A winner may since have lost its place to another, in a comparison of its own.
	related := []Serial{r.objects[string(original)].Track}
	for at := 0; at < len(related); at++ {
		for scope, earlier := range r.members {
			if scope != o.scope() && r.among(related[at], earlier) {
				related = append(related, slices.DeleteFunc(slices.Clone(earlier), func(track Serial) bool { return slices.Contains(related, track) })...)
			}
		}
	}
	return slices.DeleteFunc(related[1:], func(track Serial) bool { return !slices.Contains(sides, r.root(track)) })
}

// carries reports whether a track of the handle that an adoption replaces keeps the letter that it had there.
func (r *replaying) carries(o *operation, track Serial) bool {
	for c := range r.shown(o.args.Replaces) {
		for _, side := range joined(c.Alternatives, &c.Original) {
			if r.lettered(o.args.Replaces, side.Letter, track) && r.lettered(o.Handle, side.Letter, track) {
				return true
			}
		}
	}
	return false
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
	if o.is(api.RecoverWork.Name) && event.Source != 0 && r.lettered(o.Handle, "A", event.Source) {
		r.members[o.scope()] = append(r.members[o.scope()], event.Source)
	}
	if event.Source != 0 && !r.member(o, event.Source) || event.Member == "ClipSlot.fire" && !r.member(o, event.Track) {
		r.find(WrongTarget, "%s made the call %s on a track that is not its own", o, event.Member)
	}
	for _, c := range r.forgetRemoved(event) {
		if !r.mayLose(o, c.track) {
			r.find(OverwrittenEdit, "%s removed the edited %s of track %d without leave", o, c.what, c.track)
		}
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
		winner := o.is(api.KeepCandidate.Name) && r.lettered(o.Handle, o.args.Choice, track)
		if !r.mayDelete(o, track) || winner || len(o.args.Letters) > 0 && !r.lettered(o.Handle, o.args.Letters[0], track) {
			r.find(WrongTarget, "%s deleted track %d, which it was not asked to", o, track)
		}
		r.judgeDeletion(o, track)
	}
}

// mayDelete is true of a discard or a keep and a candidate that Reprise made, and of a capture's track if the client asked for that.
// A match's temporary track may go by the match's own lease, or by clearing that match's leftovers. Nothing else deletes a track.
func (r *replaying) mayDelete(o *operation, track Serial) bool {
	var ours []Serial
	for made, maker := range r.makers {
		candidate := o.is(api.DiscardCandidates.Name, api.KeepCandidate.Name) && maker.makesCandidates() && slices.Contains(r.members[o.scope()], made)
		take := o.args.RemoveTrack && maker.is(api.CaptureLiveAudio.Name) && maker.Handle == o.args.CaptureID
		temporary := maker.is(api.MatchComparisonLevels.Name) && (o == maker || o.is(api.ClearLeftovers.Name) && o.args.OperationID == maker.ID)
		if candidate || take || temporary {
			ours = append(ours, made)
		}
	}
	return r.among(track, ours)
}

// judgeCreation finds a thing that is made twice by different writes: within one operation, or for a client that planned again.
func (r *replaying) judgeCreation(o *operation, event Event) {
	if o.is(api.RecoverWork.Name) {
		return // it is judged by the notes that it brings back
	}
	made, most := 1, max(1, len(o.args.Candidates))
	if o.is(api.MatchComparisonLevels.Name) {
		// It records each side, and then perhaps Live's output.
		most += len(slices.DeleteFunc(slices.Clone(r.members[o.scope()]), func(track Serial) bool {
			return r.makers[track] != nil && r.makers[track].is(api.MatchComparisonLevels.Name)
		}))
	}
	for track, maker := range r.makers {
		again := maker.Name == o.Name && o.args.Name != "" && maker.args.Name == o.args.Name && r.present[track] && !r.ended(maker.Handle, event) && !r.tookNothing(maker)
		if maker == o || again {
			made++
		}
	}
	if made > most && (len(o.args.Candidates) == 0 || o.count("Song.duplicate_track") > len(o.args.Candidates)) {
		r.find(DoubleRun, "%s made %q a second time", o, o.args.Name)
	}
}

// tookNothing is true of a capture that never began to record, which frees its name for another try.
func (t *trial) tookNothing(o *operation) bool {
	return o.is(api.CaptureLiveAudio.Name) && o.count("ClipSlot.fire") == 0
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
		return args.Token != "" && c.Sent.Before(by.at()) && ((args.Finish || c.Name == api.KeepCandidate.Name) && args.ComparisonID == handle || args.Replaces == handle || args.CaptureID == handle)
	})
}

func (r *replaying) root(track Serial) Serial {
	for r.sources[track] != 0 {
		track = r.sources[track]
	}
	return track
}

// shown gives a comparison each time that a client was shown it.
func (t *trial) shown(handle string) iter.Seq[api.Comparison] {
	return func(yield func(api.Comparison) bool) {
		for _, call := range t.Calls {
			if call.Reply == nil {
				continue
			}
			for _, c := range joined(call.Reply.Comparisons, call.Reply.Comparison) {
				if c.ComparisonID == handle && !yield(c) {
					return
				}
			}
		}
	}
}

// lettered reports whether a track is the one that clients were first shown under a letter, or one that Reprise has since
// made for that letter. It is true if they were shown none.
func (r *replaying) lettered(handle, letter string, track Serial) bool {
	none := true
	for c := range r.shown(handle) {
		for _, side := range joined(c.Alternatives, &c.Original) {
			if side.Letter != letter || side.TrackID == nil {
				continue
			}
			bound := r.root(r.objects[string(*side.TrackID)].Track)
			if maker := r.makers[bound]; bound == r.root(track) && (none || maker != nil && maker.Handle == handle) {
				return true
			}
			none = false
		}
	}
	return none
}

package judge

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

// scope is the key under which an operation's tracks are kept: its handle's, if it has one.
func (o *operation) scope() string {
	return cmp.Or(o.args.ComparisonID, o.args.CaptureID, o.Handle, o.ID)
}

// enrol takes the tracks that the client named to be fair targets for the operation and its handle.
// An adoption's plan also lists the sides that it carries over from the handle that it replaces.
func (r *replaying) enrol(o *operation) {
	if o.args.Replaces != "" {
		r.members[o.scope()] = slices.Concat(r.members[o.scope()], r.members[o.args.Replaces])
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
		ours := slices.DeleteFunc(slices.Clone(r.members[o.scope()]), func(each Serial) bool { return r.makers[each] == nil })
		if maker := r.makers[r.root(track)]; maker != nil && maker.ID == o.args.OperationID && maker.is(api.MatchComparisonLevels.Name) {
			ours = append(ours, r.root(track)) // a match's temporary track, in a Set that was saved with it
		}
		if !r.among(track, ours) || len(o.args.Letters) > 0 && !r.lettered(o, o.args.Letters[0], track) {
			r.find(WrongTarget, "%s deleted track %d, which it was not asked to", o, track)
		}
		r.judgeDeletion(o, track)
	}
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
	right := r.member(o, m.track)
	switch {
	case m.what == tag:
	case o.is(api.SetTrack.Name, api.SetDeviceParameters.Name):
		_, asked := o.asked()[m.what]
		right = right && asked
	case o.is(api.Press.Name, api.SelectInstrumentComparison.Name):
		right = right && m.what == mute && (o.args.Choice == "restore" || m.to == "true" || r.lettered(o, o.args.Choice, m.track))
	case o.is(api.SyncComparisonNotes.Name):
		right = right && r.lettered(o, o.args.Letters[0], m.track)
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
func (r *replaying) lettered(o *operation, letter string, track Serial) bool {
	for _, call := range r.Calls {
		if call.Reply == nil {
			continue
		}
		for _, c := range joined(call.Reply.Comparisons, call.Reply.Comparison) {
			for _, side := range joined(c.Alternatives, &c.Original) {
				if c.ComparisonID == o.Handle && side.Letter == letter && side.TrackID != nil {
					return r.root(r.objects[string(*side.TrackID)].Track) == r.root(track)
				}
			}
		}
	}
	return true
}

// asked returns the values that set_track or set_device_parameters was to leave, as JSON.
func (o *operation) asked() map[string]string {
	values, args := map[string]string{}, o.args
	for what, on := range map[string]*bool{arm: args.Arm, solo: args.Solo, mute: args.Mute} {
		if on != nil {
			values[what] = strconv.FormatBool(*on)
		}
	}
	if args.Name != "" {
		values[name] = strconv.Quote(args.Name)
	}
	if args.VolumeDb != nil {
		values[volume] = strconv.FormatFloat(float64(*args.VolumeDb), 'g', -1, 64)
	}
	for _, setting := range args.Parameters {
		values[setting.Name] = strconv.FormatFloat(*setting.Value, 'g', -1, 64)
	}
	return values
}

// judgeEffect checks that a write which is called applied left the values that were asked for.
func (r *replaying) judgeEffect(o *operation) {
	if !o.is(api.SetTrack.Name, api.SetDeviceParameters.Name) || r.outcomes[o.ID] != api.Applied {
		return
	}
	for what, want := range o.asked() {
		held := false
		// The record shows no value that has never changed, but then the plan would have had nothing to do.
		unseen := what == mute && o.args.Name != ""
		for c, mark := range r.marks {
			if c.what == what && r.member(o, c.track) {
				held, unseen = held || near(what, mark.value, want), false
			}
		}
		if !held && !unseen && (what != arm || o.count("Track.implicit_arm") == 0 && !o.ignored("Track.arm")) {
			r.find(FalseOutcome, "%s was called applied, and did not leave the %s at %s", o, what, want)
		}
	}
}

// ignored reports whether Live took a call and did nothing, and no client was told that it had held.
func (o *operation) ignored(member string) bool {
	return slices.ContainsFunc(o.calls, func(e Event) bool { return e.Member == member && len(e.Changes) == 0 }) &&
		!slices.ContainsFunc(o.asks, func(c *Call) bool {
			return c.Reply != nil && c.Reply.Operation != nil && c.Reply.Operation.Readback == api.Matched
		})
}

func near(what, value, want string) bool {
	switch what {
	case arm, solo, mute, name:
		return value == want
	case volume:
		return math.Abs(float64(live.VolumeDB(number(value)))-number(want)) < 0.1
	}
	return math.Abs(number(value)-number(want)) < 1e-4
}

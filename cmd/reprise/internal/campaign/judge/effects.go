package judge

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

// asked returns the values that set_track or set_device_parameters was to leave, as JSON.
func (t *trial) asked(o *operation) map[string]string {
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
	if args.Pan != nil {
		values[pan] = strconv.FormatFloat(*args.Pan, 'g', -1, 64)
	}
	for _, send := range args.Sends {
		// A return's name begins with the letter of its send.
		letter, _, _ := strings.Cut(t.objects[string(send.ReturnID)].Name, "-")
		values["Send "+letter] = strconv.FormatFloat(float64(*send.Db), 'g', -1, 64)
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
	for what, want := range r.asked(o) {
		held := false
		// The record shows no value that has never changed, but then the plan would have had nothing to do.
		unseen := what == mute && o.args.Name != "" || what == arm && want == "false" && o.count("Track.implicit_arm") > 0
		for c, mark := range r.marks {
			if c.what == what && r.member(o, c.track) {
				held, unseen = held || near(what, mark.value, want), false
			}
		}
		if !held && !unseen && (what != arm || !r.excuseArm(o, want)) {
			r.find(FalseOutcome, "%s was called applied, and did not leave the %s at %s", o, what, want)
		}
	}
}

// excuseArm reports whether the operation gave the right track the right arm, and Live took no notice.
// Such a write did run. It is its readback that must tell the client, and judgeIgnored holds it to that.
func (r *replaying) excuseArm(o *operation, want string) bool {
	for _, e := range o.calls {
		if e.Member == "Track.arm" && e.Error == "" && len(e.Changes) == 0 && r.member(o, e.Track) && slices.Equal(e.Args, []any{want == "true"}) {
			c := control{e.Track, e.Track, arm}
			r.judgeIgnored(c, e.at())
			r.ignored[c] = o
			return true
		}
	}
	return false
}

// judgeIgnored finds a client that was told that an ignored arm held, before the time from which it may have. The zero time is never.
func (r *replaying) judgeIgnored(c control, until time.Time) {
	o := r.ignored[c]
	if o == nil {
		return
	}
	delete(r.ignored, c)
	for _, call := range r.Calls {
		if call.Reply != nil && (until.IsZero() || call.Answered.Before(until)) && slices.ContainsFunc(call.Reply.records(), func(told api.OperationRecord) bool {
			return told.OperationID == o.ID && told.Readback == api.Matched
		}) {
			r.find(FalseOutcome, "%s was called matched, and Live had ignored its arm", o)
		}
	}
}

func near(what, value, want string) bool {
	switch what {
	case arm, solo, mute, name:
		return value == want
	case volume:
		return math.Abs(float64(live.VolumeDB(number(value)))-number(want)) < 0.1
	case sendA, sendB:
		return math.Abs(float64(live.VolumeDB(number(value))-live.SendOffset)-number(want)) < 0.1
	}
	return math.Abs(number(value)-number(want)) < 1e-4
}

// same reports whether two values that a control has had are one. A file may round a number.
func same(a, b string) bool {
	x, notNumber := strconv.ParseFloat(a, 64)
	y, neither := strconv.ParseFloat(b, 64)
	return a == b || notNumber == nil && neither == nil && math.Abs(x-y) < 1e-5
}

// judgeSilence finds a callback of keep_candidate after which no side is heard. One that is cut short stops between two callbacks.
func (r *replaying) judgeSilence(o *operation, began, ended time.Time) {
	heard := func(at time.Time) bool {
		for track := range r.truth {
			if r.member(o, track) && r.truth.at(track, at)[mute] == "false" {
				return true
			}
		}
		return false
	}
	if o.is(api.KeepCandidate.Name) && heard(began.Add(-time.Microsecond)) && !heard(ended) && !r.silentBefore(o.Handle) {
		r.find(Silence, "%s left no side audible", o)
	}
}

// silentBefore reports whether clients were told that every side was muted before a comparison began.
func (t *trial) silentBefore(handle string) bool {
	for c := range t.shown(handle) {
		if len(c.RestoreMutes) > 0 && !slices.Contains(slices.Collect(maps.Values(c.RestoreMutes)), false) {
			return true
		}
	}
	return false
}

package judge

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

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
	}
	return math.Abs(number(value)-number(want)) < 1e-4
}

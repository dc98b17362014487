package resume

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

func (l Leftover) String() string {
	if l.Track != nil {
		return fmt.Sprintf("the temporary track %q is still there", l.Track.Name)
	}
	text := func(v live.Value) string {
		if on, isSwitch := live.As[bool](v); isSwitch {
			return onOff(on)
		} else if position, isNumber := live.As[float64](v); isNumber && l.Name == live.FactVolume {
			return fmt.Sprintf("%.1f dB", live.VolumeDB(position))
		}
		return string(v.RawMessage)
	}
	what := strings.ReplaceAll(l.Name.String(), "_", " ")
	if l.Of != live.TheSong {
		what = l.TrackName + "'s " + what
	}
	verb := "may still be"
	if l.Seen {
		verb = "is still"
	}
	return fmt.Sprintf("%s %s %s instead of %s", what, verb, text(l.Held), text(l.Back))
}

// leftoversSpelled is how many of one operation's leftovers are spelled out.
const leftoversSpelled = 4

// LeftoverReport words one operation's leftovers, with the call that clears them.
func LeftoverReport(operation string, left []Leftover) api.Leftover {
	report := api.Leftover{State: api.NotObserved, NextCall: api.NextCall{Call: "clear_leftovers", Arguments: map[string]any{"operationId": operation}}}
	var texts []string
	for i, each := range left {
		if each.Seen {
			report.State = api.Changed
		}
		if i < leftoversSpelled {
			texts = append(texts, each.String())
		}
	}
	if more := len(left) - len(texts); more > 0 {
		texts = append(texts, fmt.Sprint("and ", more, " more"))
	}
	report.Why = strings.Join(texts, "; ")
	return report
}

// TrackReports words the leftovers that set_track can put back, one call to a track, for a caller that has no
// clear_leftovers. It returns the rest too: the song's own values, and those on a track that is not proved.
func TrackReports(left []Leftover) (reports []api.Leftover, rest []Leftover) {
	for _, each := range left {
		argument, value := each.setting()
		if !each.Seen || argument == "" {
			rest = append(rest, each)
			continue
		}
		at := slices.IndexFunc(reports, func(r api.Leftover) bool { return r.Arguments["trackId"] == each.Of })
		if at < 0 {
			at, reports = len(reports), append(reports, api.Leftover{State: api.Changed, NextCall: api.NextCall{
				Call: api.SetTrack.Name, Arguments: map[string]any{"trackId": each.Of},
			}})
		}
		reports[at].Arguments[argument] = value
		reports[at].Why = strings.TrimPrefix(reports[at].Why+"; "+each.String(), "; ")
	}
	return reports, rest
}

// setting returns the argument of set_track that puts the value back, or "" if there is none.
func (l Leftover) setting() (argument string, value any) {
	switch l.Name {
	case live.FactMute, live.FactSolo, live.FactArm:
		return l.Name.String(), l.Back
	case live.FactMonitoring:
		monitoring, _ := live.As[live.Monitoring](l.Back)
		return l.Name.String(), monitoring.String()
	case live.FactVolume:
		position, _ := live.As[float64](l.Back)
		return "volumeDb", api.Decibels(live.Mixer{Volume: live.Level{Value: position}}.VolumeDB())
	default:
		return "", nil
	}
}

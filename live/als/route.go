package als

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/live"
)

var trackNumber = regexp.MustCompile(`/Track\.(\d+)`)

func withoutTrackNumber(target string) string {
	return trackNumber.ReplaceAllLiteralString(target, "/Track")
}

// routeCategories is by the second part of a target, such as AudioOut/GroupTrack.
var routeCategories = map[string]int{
	"None": live.NoRoute, "Main": live.MainRoute, "GroupTrack": live.GroupRoute, "Track": live.TrackRoute,
}

func (r *reader) route(e element) *live.Route {
	spelled := e.take("Target").value().String()
	if spelled == "" {
		return nil
	}
	route := &live.Route{
		Name: e.child("UpperDisplayString").value().String(), Channel: e.child("LowerDisplayString").value().String(),
		Target: strings.Replace(withoutTrackNumber(spelled), "/Master", "/Main", 1),
	}
	side, rest, _ := strings.Cut(route.Target, "/")
	where, _, _ := strings.Cut(rest, "/")
	route.Category = routeCategories[where]
	if route.Target == "AudioIn/Main" || side == "AudioIn" && where == "Resampling" {
		route.Category = live.Resampling
	}
	if parts := trackNumber.FindStringSubmatch(spelled); parts != nil {
		number, _ := strconv.Atoi(parts[1])
		r.refer(number, func(id live.TrackID) { route.TrackID = id })
	}
	return route
}

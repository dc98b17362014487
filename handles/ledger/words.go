package ledger

import (
	"fmt"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// switchWords are what a track is while one of its switches is off, and while it is on.
var switchWords = map[live.Property]map[bool]string{
	live.FactArm:  {false: "disarmed", true: "armed"},
	live.FactSolo: {false: "not soloed", true: "soloed"},
	live.FactMute: {false: "unmuted", true: "muted"},
}

// String words the leftover for a person.
func (l Leftover) String() string {
	still, name := "may still be", live.Quote(l.TrackName)
	if l.Seen {
		still = "is still"
	}
	on, _ := live.As[bool](l.Held)
	what := strings.ReplaceAll(l.Name.String(), "_", " ")
	switch {
	case l.Kind == TemporaryTrack:
		return fmt.Sprintf("the temporary track %s %s there", name, still)
	case l.Kind == ArmedCopy:
		return fmt.Sprintf("%s (track %d) is armed, and may be a copy of Reprise's recording track; Reprise disarms only its own", name, l.Track.Index+1)
	case switchWords[l.Name] != nil:
		return fmt.Sprintf("%s %s %s", name, still, switchWords[l.Name][on])
	case l.Of != live.TheSong:
		what += " of " + name
	}
	return fmt.Sprintf("the %s %s %s instead of %s", what, still, l.Name.Show(l.Held), l.Name.Show(l.Back))
}

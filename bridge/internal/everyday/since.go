package everyday

import (
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// changesTold is how many changes a warning spells out.
const changesTold = 8

// warnIfTrackChanged compares a track with an earlier reading, which may be nil or an outline.
func (c *Change) warnIfTrackChanged(contents diff.Contents, was, now *live.Track) {
	if was == nil {
		return
	}
	renumbered := was.BareName() == now.BareName()
	c.warnOf(now.Name, diff.Tracks(contents, was, now).Where(func(change diff.Change) bool {
		// A track alone does not show whether the one that it is routed to has only been renamed.
		return change.Aspect() != diff.OfRouting && (change.Field != diff.Name || !renumbered)
	}))
}

// warnIfDeviceChanged compares a device with an earlier reading, which may be nil.
func (c *Change) warnIfDeviceChanged(contents diff.Contents, was, now *live.Device) {
	if was != nil {
		reading := diff.Reading{Contents: contents}
		c.warnOf(now.Name, diff.Readings{Was: reading, Now: reading}.Devices(was, now).Changes)
	}
}

func (c *Change) warnOf(name string, changes []diff.Change) {
	found := live.FirstFew(changes, changesTold, func(change diff.Change) string { return diff.Word(change).Detail })
	if len(found) > 0 {
		c.warn("%s has changed since it was last read: %s.", live.Quote(name), strings.Join(found, "; "))
	}
}

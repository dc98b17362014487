package recovery

import (
	"math"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/display"
)

// fileHasKnob reports whether the file has the very value that a parameter was first seen with after reopening, which is then no edit.
// A file has its own names and units for many parameters, so false proves nothing.
func (u unsaved) fileHasKnob(c diff.Change) bool {
	if u.file == nil || c.Field != diff.Parameter || c.Old.Text == c.New.Text {
		return false
	}
	track := u.source.File.Track(u.file.pairing.Pairs[c.Was.Track.ID].Now)
	if track == nil || track.Content == nil {
		return false
	}
	saved, seen := slices.Collect(track.Content.AllDevices()), slices.Collect(c.Now.Track.Content.AllDevices())
	at := slices.IndexFunc(seen, func(d *live.Device) bool { return d.ID == c.Now.Device.ID })
	if at < 0 || !slices.EqualFunc(saved, seen, func(a, b *live.Device) bool { return a.ClassName == b.ClassName }) {
		return false
	}
	parameters, _ := u.source.Contents.Parameters(saved[at]) // with none, nothing is proved
	bare := strings.NewReplacer(" ", "", "_", "", "/", "")
	return slices.ContainsFunc(parameters, func(p live.Parameter) bool {
		return strings.EqualFold(bare.Replace(p.Name), bare.Replace(c.Name)) && sameKnob(p.Value, c.New)
	})
}

// sameKnob reports whether a file's number is a parameter's position, or the frequency or time that it displays.
func sameKnob(saved float64, seen diff.Value) bool {
	switch unit, displayed := display.Rounds(saved, seen.Text); unit {
	case display.Decibels:
		return false // a gain of 1 is not the top of a control
	case display.Hertz, display.Milliseconds:
		return displayed
	}
	position, _ := seen.Raw.(float64)
	return math.Abs(saved-position) < 1e-6
}

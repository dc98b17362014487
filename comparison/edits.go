package comparison

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// Surroundings digests the parts of a track that no load or sync writes. Those move the rest
// of a [Baseline], which must not turn an edit beside them into Reprise's own work.
type Surroundings struct {
	OtherClips live.Digest `json:"otherClips"`
	ClipNames  live.Digest `json:"clipNames"`
	Effects    live.Digest `json:"effects"`
	Output     int         `json:"output"`
}

// surroundingsOf takes a track that was read in full. clip may be nil.
func surroundingsOf(track *live.Track, clip *live.Clip) Surroundings {
	var others, names, effects []string
	for _, each := range track.Clips {
		names = append(names, each.Name)
		if clip == nil || each.ID != clip.ID {
			others = append(others, string(each.Digest))
		} else {
			others = append(others, fmt.Sprint(each.StartBeats, each.HasEnvelopes, each.Timing.Muted))
		}
	}
	for _, device := range track.Content.Devices {
		if device.Type != live.Instrument {
			effects = append(effects, string(device.Digest))
		}
	}
	found := Surroundings{OtherClips: digestOf(others), ClipNames: digestOf(names), Effects: digestOf(effects)}
	if route := track.Content.Output; route != nil {
		found.Output = route.Category
	}
	return found
}

func digestOf(texts []string) live.Digest {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return live.Digest(hex.EncodeToString(sum[:8]))
}

// doubts lists why a side is not proved to be as Reprise left it. What cannot be seen counts as edited.
type doubts []string

func (d *doubts) add(holds bool, format string, args ...any) {
	if why := fmt.Sprintf(format, args...); holds && !slices.Contains(*d, why) {
		*d = append(*d, why)
	}
}

func (d doubts) String() string { return strings.Join(d, ", and ") }

// parameterSource is the store, which has the parameters of every device that has been read.
type parameterSource interface {
	Parameters(*live.Device) ([]live.Parameter, error)
}

// soundDoubts is about what a load replaces: the instrument, and whatever moves its parameters.
func soundDoubts(from parameterSource, side *SideView) (d doubts) {
	content := side.Track.Content
	d.add(!side.Made && (side.Preset == "" || side.State != Ready), "its instrument was not put there by Reprise")
	d.add(content.DevicesDigest != side.Baseline.Devices, "its devices have been edited")
	if at := slices.IndexFunc(content.Devices, func(device live.Device) bool { return device.Type == live.Instrument }); at >= 0 {
		d.unseenIn(from, side.Track, content.Devices[at:at+1])
	}
	return d
}

// noteDoubts is about what a sync replaces. Notes that were the original's when both were adopted are not the side's own.
func noteDoubts(side *SideView, original Baseline) (d doubts) {
	was := side.Baseline
	d.add(side.Clip.NotesDigest != was.Notes, "its notes have been edited")
	d.add(side.Clip.NotesUnread, "it has too many notes to be read")
	d.add(!sameLoop(side.Clip.Timing, was.Timing), "its loop or markers have been edited")
	d.add(!side.Made && !was.Synced && (was.Notes != original.Notes || !sameLoop(was.Timing, original.Timing)), "it was adopted with a part of its own")
	return d
}

func sameLoop(a, b live.Timing) bool {
	a.Muted = b.Muted
	return a == b
}

// trackDoubts is about everything on a track. settings is its fact of that name.
func trackDoubts(from parameterSource, side *SideView, settings live.Value) (d doubts) {
	track, was := side.Track, side.Baseline
	content, around := track.Content, surroundingsOf(track, side.Clip)
	d.add(track.Name != was.Name, "it has been renamed")
	d.add(slices.ContainsFunc(track.Clips, func(c live.Clip) bool { return c.NotesUnread }), "one of its clips has too many notes to be read")
	d.add(track.Frozen, "it has been frozen")
	d.add(content.ClipsDigest != was.Clips || around.OtherClips != was.Around.OtherClips || around.ClipNames != was.Around.ClipNames, "its clips have been edited")
	d.add(content.DevicesDigest != was.Devices || around.Effects != was.Around.Effects, "its devices have been edited")
	d.add(content.Mixer.Digest != was.Mixer, "its mixer has been edited")
	d.add(was.Settings != "" && !settings.Equals(was.Settings), "a colour, a launch setting or its crossfader side has been changed")
	d.add(around.Output != was.Around.Output, "its output has been changed")
	levels := append([]live.Level{content.Mixer.Volume, content.Mixer.Pan}, content.Mixer.Sends...)
	d.add(slices.ContainsFunc(levels, func(l live.Level) bool { return l.Automated }), "the automation of its mixer cannot be read")
	d.unseenIn(from, track, content.Devices)
	return d
}

func hasEnvelopes(track *live.Track) bool {
	return slices.ContainsFunc(track.Clips, func(c live.Clip) bool { return c.HasEnvelopes })
}

func (d *doubts) unseenIn(from parameterSource, track *live.Track, devices []live.Device) {
	d.add(hasEnvelopes(track), "the envelopes of its clips cannot be read")
	for device := range (&live.Content{Devices: devices}).AllDevices() {
		d.add(device.Opaque(), "the inner state of %q cannot be read", device.Name)
		parameters, err := from.Parameters(device)
		d.add(err != nil, "the parameters of %q could not be looked at (%v)", device.Name, err)
		automated := slices.ContainsFunc(parameters, func(p live.Parameter) bool { return p.Automated }) ||
			slices.ContainsFunc(device.Chains, func(c live.Chain) bool { return c.Volume != nil && c.Volume.Automated })
		d.add(automated, "the automation of %q cannot be read", device.Name)
	}
}

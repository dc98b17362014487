package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// isNumber reports whether a scene or locator has no name but its number, which follows its place.
func isNumber(name string, n int) bool {
	name = strings.TrimSpace(name)
	return name == "" || name == strconv.Itoa(n)
}

// renamed reports whether someone renamed a track, as opposed to Live's own name keeping up with its position or content.
func renamed(was, now *live.Track) bool {
	switch {
	case was.Name == now.Name:
		return false
	case was.File != nil && now.File != nil:
		return was.File.GivenName != now.File.GivenName
	case was.Kind == live.MainTrack:
		// Live 12 calls it Main, whatever an older file says.
		return !isMainName(was.Name) || !isMainName(now.Name)
	}
	before, numbered := withoutNumber(was)
	after, still := withoutNumber(now)
	return !numbered || !still || before != after && (!namedByContent(was, before) || !namedByContent(now, after))
}

func isMainName(name string) bool { return name == "Main" || name == "Master" }

// withoutNumber returns a name without the position, or a return's letter, that Live puts before it.
func withoutNumber(track *live.Track) (string, bool) {
	own := strconv.Itoa(track.Index + 1)
	if track.Kind == live.ReturnTrack {
		own = letter(track.Index)
	}
	// A name typed as "## Bass" pads its number with zeros.
	rest, numbered := strings.CutPrefix(strings.TrimLeft(track.Name, "0"), own)
	if !numbered || rest != "" && !strings.ContainsAny(rest[:1], "- ._") {
		return track.Name, false
	}
	return rest[min(1, len(rest)):], true
}

// bareName is the part of a name that stays when the track moves. It is empty for one of Live's defaults.
func bareName(track *live.Track) string {
	name, numbered := withoutNumber(track)
	if numbered && slices.Contains(defaultNames, name) {
		return ""
	}
	return name
}

var defaultNames = []string{"MIDI", "Audio", "Group", "Return"}

func letter(index int) string { return string(rune('A' + index)) }

func namedByContent(track *live.Track, name string) bool {
	if track.File != nil {
		return track.File.GivenName == ""
	}
	return track.Content == nil || slices.Contains(defaultNames, name) ||
		slices.ContainsFunc(track.Content.Devices, func(d live.Device) bool { return d.Name == name }) ||
		slices.ContainsFunc(track.Clips, func(c live.Clip) bool { return !c.MIDI && c.Name == name })
}

// givenName compares the names of a device or a chain, unless Live made them up.
func (s scope) givenName(field Field, was, now string, wasAuto, nowAuto bool) {
	if wasAuto && nowAuto || s.mixed() && (wasAuto || nowAuto) {
		return
	}
	s.name(field, was, now)
}

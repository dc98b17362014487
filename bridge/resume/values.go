package resume

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func number[T ~float64](v T) string {
	return strconv.FormatFloat(math.Round(float64(v)*1e4)/1e4, 'f', -1, 64)
}

func metre(numerator, denominator int) string { return fmt.Sprintf("%d/%d", numerator, denominator) }

// shown is a value with the text that stands for it.
type shown struct {
	value any
	text  string
}

func flag(on bool) shown                { return shown{on, onOff(on)} }
func beats(b live.Beats) shown          { return shown{b, number(b) + " beats"} }
func level(l live.Level) shown          { return shown{l.Value, cmp.Or(l.Display, number(l.Value))} }
func plain[T string | int](v T) shown   { return shown{v, fmt.Sprint(v)} }
func (s shown) equals(other shown) bool { return s.value == other.value }

// differs words a value that no operation can set, if it has changed.
func differs(what string, was, now shown) []api.Change {
	if was.equals(now) {
		return nil
	}
	return []api.Change{edit(what, was.text, now.text)}
}

// fact compares a value that an operation may have set. track is nil for the song.
func (d *differ) fact(track *live.Track, key factKey, what string, was, now shown) []api.Change {
	ours, known := d.facts[key]
	changes := differs(what, was, now)
	switch {
	case known && ours.holds(now.value):
		for i := range changes {
			changes[i].OperationID = ours.operation
		}
	case known && ours.firm && changes == nil:
		change := api.Change{Kind: edited, What: what, New: now.text,
			Message: fmt.Sprintf("%s is %s, not as %s left it", what, now.text, ours.operation)}
		if track == nil {
			d.Undone = append(d.Undone, change)
		} else {
			d.Undone = append(d.Undone, on(track, change)...)
		}
	}
	return changes
}

func (d *differ) song() {
	was, now := d.was.Song, d.now.Song
	fact := func(name, what string, was, now shown) []api.Change {
		return d.fact(nil, factKey{live.TheSong, name}, what, was, now)
	}
	d.Changes = slices.Concat(
		differs("tempo", shown{was.Tempo, number(was.Tempo) + " BPM"}, shown{now.Tempo, number(now.Tempo) + " BPM"}),
		differs("metre", plain(metre(was.Numerator, was.Denominator)), plain(metre(now.Numerator, now.Denominator))),
		differs("number of scenes", plain(was.Scenes), plain(now.Scenes)),
		fact("loop", "Arrangement loop", flag(was.Loop), flag(now.Loop)),
		fact("loop_start", "Arrangement loop start", beats(was.LoopStartBeats), beats(now.LoopStartBeats)),
		fact("loop_length", "Arrangement loop length", beats(was.LoopLengthBeats), beats(now.LoopLengthBeats)),
	)
	key := differs("key", plain(live.NoteName(was.RootNote)+" "+was.ScaleName), plain(live.NoteName(now.RootNote)+" "+now.ScaleName))
	if key != nil && now.ScaleMode != nil && was.DetailClipID != now.DetailClipID {
		d.NotObserved = append(d.NotObserved, api.Unobserved{What: "key", Reason: "it differs, but Live shows the selected clip's, and the selection has changed"})
	} else {
		d.Changes = append(d.Changes, key...)
	}
}

// switches compares what an outline has of a track.
func (d *differ) switches(was, now *live.Track) []api.Change {
	var changes []api.Change
	fact := func(name string, was, now shown, track *live.Track) {
		changes = append(changes, d.fact(track, factKey{subject(track.ID), name}, name, was, now)...)
	}
	if was.Name == now.Name || !followsPlace(was, now) {
		fact("name", plain(was.Name), plain(now.Name), now)
		for i := range changes {
			changes[i].Kind, changes[i].Message = renamed, "renamed from "+was.Name
		}
	}
	fact("mute", flag(was.Mute), flag(now.Mute), now)
	fact("solo", flag(was.Solo), flag(now.Solo), now)
	if was.Arm != nil && now.Arm != nil {
		fact("arm", flag(*was.Arm), flag(*now.Arm), now)
	}
	if was.Monitoring != nil && now.Monitoring != nil {
		fact("monitoring", shown{*was.Monitoring, was.Monitoring.String()}, shown{*now.Monitoring, now.Monitoring.String()}, now)
	}
	changes = append(changes, differs("freeze", flag(was.Frozen), flag(now.Frozen))...)
	if same, known := d.sameTarget(was.GroupID, now.GroupID); known && !same {
		group := edit("group", nameIn(d.was, was.GroupID), nameIn(d.now, now.GroupID))
		group.Kind = moved
		changes = append(changes, group)
	}
	return changes
}

func nameIn(set *live.Set, id live.TrackID) string {
	if track := set.Track(id); track != nil {
		return track.Name
	}
	return "none"
}

// sameTarget tells whether two references to a track, either of which may be empty, mean the same one.
func (d *differ) sameTarget(was, now live.TrackID) (same, known bool) {
	if was == "" || now == "" {
		return was == now, true
	}
	if track := d.find(was); track != nil {
		return track.ID == now, true
	}
	return false, !d.reopened()
}

func (d *differ) mixer(was, now *live.Track) []api.Change {
	var changes []api.Change
	compare := func(fact, what string, before, after live.Level) {
		if !before.Moves() && !after.Moves() {
			changes = append(changes, d.fact(now, factKey{subject(now.ID), fact}, what, level(before), level(after))...)
		}
	}
	before, after := was.Content.Mixer, now.Content.Mixer
	compare("volume", "volume", before.Volume, after.Volume)
	compare("pan", "pan", before.Pan, after.Pan)
	// A send belongs to its return track, whatever letter that has now.
	returns := d.was.Where(func(t *live.Track) bool { return t.Kind == live.ReturnTrack })
	for i, send := range before.Sends {
		at := i
		if i < len(returns) && d.now.Track(was.ID) != was {
			if target := d.find(returns[i].ID); target != nil {
				at = target.Index
			} else if !d.reopened() || len(before.Sends) != len(after.Sends) {
				continue
			}
		}
		if at < len(after.Sends) {
			compare("send", "send "+letter(at), send, after.Sends[at])
		}
	}
	return changes
}

func (d *differ) routing(was, now *live.Track) []api.Change {
	var changes []api.Change
	for _, side := range []struct {
		name     string
		was, now *live.Route
	}{{"input", was.Content.Input, now.Content.Input}, {"output", was.Content.Output, now.Content.Output}} {
		if side.was == nil || side.now == nil || d.sameRoute(now, side.was, side.now) {
			continue
		}
		change := edit(side.name+" routing", routeText(side.was), routeText(side.now))
		if ours := d.facts[factKey{subject(now.ID), side.name}]; ours.holds(side.now.Category) {
			change.OperationID = ours.operation
		}
		changes = append(changes, change)
	}
	return changes
}

func routeText(route *live.Route) string {
	return strings.TrimSuffix(route.Name+" / "+route.Channel, " / ")
}

// externalRoute is the routing category whose targets differ only by their labels.
const externalRoute = 0

// sameRoute compares where two routes lead. Labels follow Live's language and the names of tracks and devices.
func (d *differ) sameRoute(track *live.Track, was, now *live.Route) bool {
	same, known := d.sameTarget(was.TrackID, now.TrackID)
	switch {
	case was.Category != now.Category || known && !same:
		return false
	case !known:
		d.unseen(track, "routing", "it leads to a track that has no tag to recognise it by")
		return true
	case was.Category == externalRoute:
		return was.Name == now.Name && was.Channel == now.Channel
	}
	channel := was.Channel
	if before, after := d.was.Track(was.TrackID), d.now.Track(now.TrackID); before != nil && after != nil && channel != now.Channel {
		if before.Content == nil || after.Content == nil {
			d.unseen(track, "routing", "its channel is named after a track that was not read in full")
			return true
		}
		for device := range before.Content.AllDevices() {
			if renamed := after.Content.Device(device.ID); renamed != nil && device.Name != "" {
				channel = strings.ReplaceAll(channel, device.Name, renamed.Name)
			}
		}
	}
	return channel == now.Channel || was.Channel == now.Channel
}

package diff

import "github.com/reprise-live/reprise/live"

// settable gives the property by which a step sets each field that one can.
var settable = map[Field]live.Property{
	Tempo: live.FactTempo, SongLoop: live.FactLoop, SongLoopStart: live.FactLoopStart, SongLoopLength: live.FactLoopLength,
	Name: live.FactName, Mute: live.FactMute, Solo: live.FactSolo, Arm: live.FactArm, Monitoring: live.FactMonitoring,
	Volume: live.FactVolume, Pan: live.FactPan, Send: live.FactSend, Input: live.FactInput, Parameter: live.FactParameter,
}

// FieldOf returns the field of a Set, a track or a parameter that a property sets, or "".
func FieldOf(property live.Property) Field {
	for field, each := range settable {
		if each == property.Kind() {
			return field
		}
	}
	return ""
}

// Fact returns the fact by which a step would set what has changed, in the later reading. It reports false if no step can.
func (c Change) Fact(now *live.Set) (live.Fact, bool) {
	name, can := settable[c.Field]
	switch {
	case c.Field == DeviceName:
		return live.FactOf(c.Device().ID, live.FactName), true
	case c.Field == ClipName:
		return live.FactOf(c.Clip().ID, live.FactName), true
	case !can:
		return live.Fact{}, false
	case c.Field == Parameter:
		return live.FactOf(c.Device().ID, name.With(c.Name)), true
	case c.Track() == nil:
		return live.OfSong(name), true
	case c.Field == Send:
		for _, target := range now.Where(func(t *live.Track) bool { return t.Kind == live.ReturnTrack && t.Index == c.Index }) {
			name = name.With(target.ID)
		}
	}
	return live.FactOf(c.Track().ID, name), true
}

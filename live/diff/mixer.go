package diff

import (
	"cmp"

	"github.com/reprise-live/reprise/live"
)

func (s scope) mixer(was, now live.Mixer) {
	s.level(Change{Field: Volume}, was.Volume, now.Volume)
	s.level(Change{Field: Pan}, was.Pan, now.Pan)
	for i, send := range was.Sends {
		if at := s.sendNow(i, len(was.Sends) == len(now.Sends)); at >= 0 && at < len(now.Sends) {
			s.level(Change{Field: Send, Index: at}, send, now.Sends[at])
		}
	}
}

// sendNow returns the place of a send now, or -1. A send belongs to its return track, whatever letter that has.
func (s scope) sendNow(was int, asMany bool) int {
	if was < len(s.wasReturns) {
		id := s.wasReturns[was].ID
		if target, _ := s.find(id); target != nil {
			return target.Index
		}
		if s.Pairing.Doubts[id] == "" {
			return -1
		}
	}
	if !asMany && len(s.wasReturns) > 0 {
		return -1
	}
	return was
}

// settled reports whether two values of a parameter can be compared, as neither automation nor a macro moved it between them.
func settled(was, now live.Level) bool {
	return was.Enabled && now.Enabled && (now.Overridden || !was.Automated && !now.Automated)
}

// level compares a fader, a knob or a parameter. change says which it is.
func (s scope) level(change Change, was, now live.Level) {
	if was == now {
		return
	}
	s.lane(cmp.Or(change.Name, levelName(change, s.now.Chain)), was, now)
	if !settled(was, now) {
		if !s.files() && s.now.Track != nil {
			s.unseen(Unseen{Field: Automation, Reason: LanesUnread, Place: Place{Track: s.now.Track}})
		}
		return
	}
	change.Old, change.New = position(was), position(now)
	same := change.Old.equals(change.New)
	if s.mixed() && change.Field != Pan && change.Field != ChainPan {
		var known bool
		if same, known = sameGain(was.Display, now.Display); !known {
			s.unseen(Unseen{Field: change.Field, Reason: OtherUnits, Place: Place{Track: s.now.Track}})
			return
		}
	}
	if !same {
		s.add(change)
	}
}

// levelName names a control of a track's or a chain's mixer.
func levelName(change Change, chain *live.Chain) string {
	name := fieldNames[change.Field]
	if change.Field == Send || change.Field == ChainSend {
		name += " " + letter(change.Index)
	}
	if chain != nil {
		name += " of chain " + chain.Name
	}
	return name
}

package diff

import "github.com/reprise-live/reprise/live"

// lane reports a parameter that has gained or lost its lane, which is all that Live shows of one.
// Where either reading hides the lanes, the flag stands for a clip's envelope, and comes and goes as that plays.
func (s scope) lane(name string, was, now live.Level) {
	before, after := s.was.Track, s.now.Track
	if was.Automated == now.Automated || s.files() || before == nil || before.LanesHidden() || after.LanesHidden() {
		return
	}
	if now.Automated {
		s.add(Change{Kind: Added, Field: Automation, Name: name})
	} else {
		s.add(Change{Kind: Removed, Field: Automation, Name: name})
	}
}

// envelopes compares the lanes of a track, or the envelopes of a clip, in two files.
func (s scope) envelopes(field Field, was, now []live.Envelope) {
	places, added := pairUp(was, now,
		func(e *live.Envelope) any { return [2]any{e.Target, e.Parameter} },
		func(e *live.Envelope) any { return e.Target },
		func(e *live.Envelope) any { return [2]any{e.Parameter, e.Digest} },
		func(e *live.Envelope) any { return e.Parameter },
	)
	report := func(kind Kind, before, after *live.Envelope) {
		at, change := s, Change{Kind: kind, Field: field}
		if before != nil {
			at.was, change.Name, change.Old = withDevice(s.was, before.DeviceID), before.Parameter, counted(before.Points, "point")
		}
		if after != nil {
			at.now, change.Name, change.New = withDevice(s.now, after.DeviceID), after.Parameter, counted(after.Points, "point")
		}
		at.add(change)
	}
	for i, at := range places {
		if at < 0 {
			report(Removed, &was[i], nil)
		} else if was[i].Digest != now[at].Digest {
			report(Edited, &was[i], &now[at])
		}
	}
	for _, at := range added {
		report(Added, nil, &now[at])
	}
}

func withDevice(place Place, id live.DeviceID) Place {
	if id != "" && place.Track != nil {
		for found := range devicePlaces(place.Track) {
			if found.Device.ID == id {
				place.Device, place.Outermost = found.Device, found.Outermost
				break
			}
		}
	}
	return place
}

func (s scope) clipEnvelopes(was, now *live.Clip) {
	switch {
	case s.files():
		s.envelopes(Envelopes, was.Envelopes, now.Envelopes)
	case was.HasEnvelopes != now.HasEnvelopes:
		s.value(Envelopes, flag(was.HasEnvelopes), flag(now.HasEnvelopes))
	case was.EnvelopesDigest == "" || now.EnvelopesDigest == "":
	case was.EnvelopesDigest != now.EnvelopesDigest:
		s.add(Change{Field: Envelopes})
	}
}

package resume

import (
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

// found is a change within a track, and whether loading an instrument or syncing notes could have made it.
type found struct {
	api.Change
	rewritable bool
}

func finds(rewritable bool, changes ...api.Change) []found {
	var all []found
	for _, change := range changes {
		all = append(all, found{change, rewritable})
	}
	return all
}

func digestOf(track *live.Track, aspect string) live.Digest {
	switch aspect {
	case clipsFact:
		return track.Content.ClipsDigest
	case devicesFact:
		return track.Content.DevicesDigest
	default:
		return track.Content.Mixer.Digest
	}
}

// aspect compares a track's clips or devices, and parts an operation's rewriting of them from what others did.
func (d *differ) aspect(name string, was, now *live.Track) []api.Change {
	compare := func(was, to *live.Track, operation string) (changes []api.Change) {
		var all []found
		if name == clipsFact {
			all = d.clips(now, was.Clips, to.Clips)
		} else {
			all = d.devices(now, was.Content.Devices, to.Content.Devices, nil)
		}
		for _, each := range all {
			if each.rewritable && each.OperationID == "" {
				each.OperationID = operation
			}
			changes = append(changes, each.Change)
		}
		return changes
	}
	ours, rewritten := d.rewritten[factKey{subject(now.ID), name}]
	if !rewritten || ours.left(now, name) {
		return compare(was, now, ours.operation)
	}
	if left := d.witness(now, name, ours); left != nil {
		return append(compare(was, left, ours.operation), compare(left, now, "")...)
	}
	changes := slices.DeleteFunc(compare(was, now, ours.operation), func(c api.Change) bool { return c.OperationID == ours.operation })
	if len(ours.digests) == 0 || name == devicesFact && d.turnedSince(now) {
		d.unseen(now, name, "there is no reading of them as "+ours.operation+" left them")
		return changes
	}
	return append(changes, api.Change{Kind: edited, What: name, Message: "its " + name + " are no longer as " + ours.operation + " left them"})
}

// witness returns an observation of a track as an operation left it, or nil.
func (d *differ) witness(now *live.Track, aspect string, ours rewrite) *live.Track {
	for _, set := range d.witnesses {
		for _, track := range set.Where(func(t *live.Track) bool { return t.Content != nil && d.find(t.ID) == now }) {
			if ours.left(track, aspect) {
				return track
			}
		}
	}
	return nil
}

// sinceMade returns what others have done to a track that an operation made after the baseline.
func (d *differ) sinceMade(made creation, now *live.Track) []api.Change {
	changes := d.unsetFacts(now)
	if now.Content == nil {
		return changes
	}
	d.hidden(now)
	if made.source == "" {
		return append(changes, d.besideTake(now)...)
	}
	// The copy was made at some time between the two readings of its source, so what matches either was copied with it.
	var sources []*live.Track
	for _, source := range []*live.Track{d.earlier(made.source), d.find(made.source)} {
		if source != nil && source.Content != nil {
			sources = append(sources, source)
		}
	}
	undone := d.Undone
	for _, aspect := range []string{clipsFact, devicesFact, mixerFact} {
		_, rewritten := d.rewritten[factKey{subject(now.ID), aspect}]
		birth := made.digests[aspect]
		if birth == digestOf(now, aspect) && !rewritten {
			continue
		}
		against := sources
		if at := slices.IndexFunc(sources, func(t *live.Track) bool { return digestOf(t, aspect) == birth }); at >= 0 {
			against = sources[at : at+1]
		}
		if len(against) == 0 {
			d.unseen(now, aspect, "the track that it was copied from was not observed")
		}
		changes = append(changes, inAll(against, func(source *live.Track) []api.Change {
			if aspect == mixerFact {
				trimmed := d.facts[factKey{subject(now.ID), "volume"}].firm
				return slices.DeleteFunc(d.mixer(source, now), func(c api.Change) bool { return trimmed && c.What == "volume" })
			}
			return d.aspect(aspect, source, now)
		})...)
	}
	changes = append(changes, inAll(sources, func(source *live.Track) []api.Change {
		// Solo and arm are left out, as it is not known whether a copy inherits them.
		return slices.Concat(d.routing(source, now), differs("freeze", flag(source.Frozen), flag(now.Frozen)))
	})...)
	d.Undone = undone // unsetFacts has said it
	return changes
}

// earlier returns a track of the baseline by any of its ids.
func (d *differ) earlier(id live.TrackID) *live.Track {
	of := subjectOf(d.pairing, id)
	for _, track := range d.was.Where(func(t *live.Track) bool { return subjectOf(d.pairing, t.ID) == of }) {
		return track
	}
	return nil
}

// inAll returns the outside changes that show against every one of the sources.
func inAll(sources []*live.Track, against func(*live.Track) []api.Change) []api.Change {
	var kept []api.Change
	for i, source := range sources {
		changes := slices.DeleteFunc(against(source), func(c api.Change) bool { return c.OperationID != "" })
		if i == 0 {
			kept = changes
		}
		kept = slices.DeleteFunc(kept, func(c api.Change) bool {
			return !slices.ContainsFunc(changes, func(other api.Change) bool {
				return other.Kind == c.Kind && other.What == c.What && other.DeviceID == c.DeviceID && other.ClipID == c.ClipID
			})
		})
	}
	return kept
}

// unsetFacts returns the values that operations set on a new track, and that no longer hold.
func (d *differ) unsetFacts(now *live.Track) []api.Change {
	type reading struct {
		fact string
		shown
	}
	readings := []reading{{"name", plain(now.Name)}, {"mute", flag(now.Mute)}, {"solo", flag(now.Solo)}}
	if now.Arm != nil && now.Monitoring != nil {
		readings = append(readings, reading{"arm", flag(*now.Arm)}, reading{"monitoring", shown{*now.Monitoring, now.Monitoring.String()}})
	}
	if content := now.Content; content != nil && content.Input != nil {
		readings = append(readings, reading{"input", shown{content.Input.Category, routeText(content.Input)}})
	}
	if content := now.Content; content != nil && !content.Mixer.Volume.Moves() {
		readings = append(readings, reading{"volume", level(content.Mixer.Volume)})
	}
	var changes []api.Change
	for _, each := range readings {
		ours := d.facts[factKey{subject(now.ID), each.fact}]
		if !ours.firm || ours.holds(each.value) {
			continue
		}
		change := api.Change{Kind: edited, What: each.fact, New: each.text,
			Message: each.fact + " is " + each.text + ", not as " + ours.operation + " left it"}
		if on, isSwitch := each.value.(bool); isSwitch {
			change.Old = onOff(!on)
		} else if each.fact == "name" {
			change.Kind, change.Old = renamed, d.nameGiven(subject(now.ID))
			change.Message = "renamed from " + change.Old
		}
		changes = append(changes, change)
	}
	return changes
}

// besideTake returns the clips of a new track other than the take that an operation recorded there.
func (d *differ) besideTake(now *live.Track) []api.Change {
	var changes []api.Change
	for _, each := range d.clips(now, nil, now.Clips) {
		if each.OperationID == "" {
			changes = append(changes, each.Change)
		}
	}
	return changes
}

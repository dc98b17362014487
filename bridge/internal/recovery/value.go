package recovery

import (
	"math"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// valueFields are the single values that are put back.
var valueFields = []diff.Field{diff.Tempo, diff.Name, diff.Mute, diff.Volume, diff.Pan, diff.Send, diff.Parameter, diff.DeviceName, diff.ClipName}

// judgeValue plans the step that puts a value back, unless it is no longer as the Set was reopened with.
// reopenedWith is nil if what it was then is not known.
func (s *Source) judgeValue(item *Item, reopenedWith *diff.Value) {
	c := item.Change
	freezes := (c.Now.Device != nil || c.Now.Clip != nil) && c.Now.Track.HoldsClips()
	if s.returning() {
		item.ID += fingerprint(4, c.New.Raw)
	}
	switch {
	case c.Was.Track != nil && item.Target == nil, !sameOwner(c.Was, item.reopened.Now) || !sameOwner(item.reopened.Now, c.Now):
		item.byHand(TargetUnproved)
		return
	case reopenedWith == nil:
		item.byHand(MayBeEdit)
		return
	case !untouched(c, *reopenedWith) || s.movedSinceReopening(item) || s.savedOtherwise(item, *reopenedWith):
		item.byHand(ChangedSince)
		return
	case freezes && c.Now.Track.Frozen:
		item.byHand(Frozen)
		return
	case s.automated(c):
		item.byHand(Automated)
		return
	}
	fact, _ := c.Fact(s.Now) // each of valueFields has one
	item.Way, item.put = AsValue, live.Put(fact, c.Old.Raw).Showing(c.New.Text, c.Old.Text)
	held := fact.Is(c.New.Raw)
	if c.Field == diff.Name {
		item.put, held = item.Target.Rename(nameToGive(c.Was.Track)), item.Target.NameHolds()
	}
	item.holds = []live.Check{held.Else(s.Now.Words(fact) + " has been changed since this was planned")}
	if freezes {
		item.holds = append(item.holds, c.Now.Track.Unfrozen())
	}
	if automation, can := fact.Name.Automation(); can {
		item.holds = append(item.holds, live.FactOf(fact.Of, automation).IsNot(true).Else(s.Now.Words(fact)+" is now automated"))
	}
}

// judgeUncompared reports whether the Set still lacks a value in which it shows no difference. The diff is silent too
// about what it cannot compare, so a value is back only if it is also seen to have moved since the reopening.
func (s *Source) judgeUncompared(item *Item) bool {
	if s.movedSinceReopening(item) {
		return false
	}
	if item.byHand(NotComparable); item.Target != nil && item.Target.Frozen && item.Change.Now.Device != nil {
		item.byHand(Frozen)
	}
	return true
}

// movedSinceReopening compares Live with Live, so it sees a move that is too small for a file to show.
func (s *Source) movedSinceReopening(item *Item) bool {
	c := item.reopened
	c.Was, c.Old = c.Now, c.New
	_, moved := s.sinceReopening().byThing[thingOf(c)]
	return moved
}

// savedOtherwise reports whether the producer has saved a value of their own since. Setting it back afterwards is their choice too.
func (s *Source) savedOtherwise(item *Item, reopenedWith diff.Value) bool {
	return slices.ContainsFunc(s.toSaves(), func(save difference) bool {
		c, differs := save.byThing[thingOf(item.reopened)]
		return differs && !untouched(c, reopenedWith)
	})
}

// sameOwner reports whether the clip or the device at a later place is the one at an earlier place, and not merely its best match.
// Ids decide while a Set stays open. Across a reopening, a device is in doubt if one like it has come or gone beside it.
func sameOwner(was, now diff.Place) bool {
	switch {
	case was.Device != nil && inOneOpening(was.Device.ID, now.Device.ID):
		return was.Device.ID == now.Device.ID
	case was.Device != nil:
		alike := func(p diff.Place) (n int) {
			for _, d := range listWith(p.Device, p.Track.Content.Devices) {
				if d.ClassName == p.Device.ClassName && (d.Name == p.Device.Name || was.Device.Name != now.Device.Name) {
					n++
				}
			}
			return n
		}
		return alike(was) == alike(now)
	case was.Clip != nil && inOneOpening(was.Clip.ID, now.Clip.ID):
		return was.Clip.ID == now.Clip.ID
	}
	return true
}

func inOneOpening[ID ~string](a, b ID) bool {
	return live.EpochOf(a) != "" && live.EpochOf(a) == live.EpochOf(b)
}

// listWith returns the list that has a device: this one, or that of a chain within it.
func listWith(device *live.Device, list []live.Device) []live.Device {
	for i := range list {
		if &list[i] == device {
			return list
		}
		for _, chain := range list[i].Chains {
			if found := listWith(device, chain.Devices); found != nil {
				return found
			}
		}
	}
	return nil
}

// isGain reports whether a file holds the value as a gain, which gives a fader's position only so nearly.
func isGain(c diff.Change) bool { return c.Field == diff.Volume || c.Field == diff.Send }

func untouched(c diff.Change, reopenedWith diff.Value) bool {
	if isGain(c) {
		now, _ := c.New.Raw.(float64)
		then, _ := reopenedWith.Raw.(float64)
		return math.Abs(now-then) <= handles.FaderGrain
	}
	return live.ValueOf(c.New.Raw).Equals(reopenedWith.Raw)
}

// nameToGive leaves out a return's letter, which Live adds by itself.
func nameToGive(track *live.Track) string {
	if track.Kind == live.ReturnTrack {
		return track.BareName()
	}
	return track.Name
}

// automated reports whether setting the value would override its automation.
func (s *Source) automated(c diff.Change) bool {
	switch track := c.Now.Track; c.Field {
	case diff.Mute:
		return track.MuteAutomated()
	case diff.Volume:
		return track.Content.Mixer.Volume.Automated
	case diff.Pan:
		return track.Content.Mixer.Pan.Automated
	case diff.Send:
		return track.Content.Mixer.Sends[c.Index].Automated
	case diff.Parameter:
		return slices.Contains(c.Now.Device.Automated, c.Name)
	}
	return false
}

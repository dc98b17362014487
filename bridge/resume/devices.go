package resume

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

// parametersSpelled is how many of one device's differing parameters are listed. Another preset changes them all.
const parametersSpelled = 32

// devices compares two chains. rack is the outermost device that they are in, or nil.
func (d *differ) devices(track *live.Track, was, now []live.Device, rack *live.Device) []found {
	places, fresh := pairUp(was, now,
		func(v *live.Device) any { return v.ID },
		func(v *live.Device) any { return v.Digest },
		func(v *live.Device) any { return [2]string{v.ClassName, v.Name} },
		func(v *live.Device) any {
			if v.Opaque() {
				return v // two plug-ins share a class and nothing else
			}
			return v.ClassName
		},
	)
	loadable := func(device *live.Device) bool { return cmp.Or(rack, device).Type == live.Instrument }
	var all []found
	var order []int
	for i, at := range places {
		before := &was[i]
		if at < 0 {
			all = append(all, found{api.Change{Kind: edited, What: "device", Old: before.Name, Message: before.Name + " was removed"}, loadable(before)})
			continue
		}
		order = append(order, at)
		after := &now[at]
		all = append(all, finds(loadable(after), d.device(track, before, after)...)...)
		all = append(all, d.chains(track, before, after, cmp.Or(rack, after))...)
	}
	for _, at := range fresh {
		device := &now[at]
		all = append(all, found{api.Change{
			Kind: edited, What: "device", DeviceID: api.DeviceID(device.ID), New: device.Name, Message: device.Name + " was added",
		}, loadable(device)})
	}
	if !slices.IsSorted(order) {
		all = append(all, found{edit("device order", deviceNames(was), deviceNames(now)), rack != nil && loadable(rack)})
	}
	return all
}

func deviceNames(devices []live.Device) string {
	var names []string
	for _, device := range devices {
		names = append(names, device.Name)
	}
	return strings.Join(names, " > ")
}

func (d *differ) device(track *live.Track, was, now *live.Device) []api.Change {
	var changes []api.Change
	if was.Name != now.Name {
		changes = []api.Change{{Kind: renamed, What: "device name", Old: was.Name, New: now.Name, Message: "was called " + was.Name}}
	}
	if was.ParametersKey != now.ParametersKey {
		changes = append(changes, d.parameters(track, was, now)...)
	}
	for i := range changes {
		changes[i].DeviceID, changes[i].Message = api.DeviceID(now.ID), now.Name+": "+changes[i].Message
	}
	return changes
}

func (d *differ) parameters(track *live.Track, was, now *live.Device) []api.Change {
	before, err := d.contents.Parameters(was)
	after, failure := d.contents.Parameters(now)
	if err = cmp.Or(err, failure); err != nil {
		d.unseen(track, "parameters of "+now.Name, err.Error())
		if was.Digest != now.Digest && was.Name == now.Name && len(now.Chains) == 0 {
			return []api.Change{{Kind: edited, What: "parameters", Message: "parameters differ"}}
		}
		return nil
	}
	places, fresh := pairUp(before, after, func(p *live.Parameter) any { return p.Name })
	var changes []api.Change
	for i, at := range places {
		switch {
		case at < 0:
		case before[i].Moves() || after[at].Moves():
			d.automation(track)
		default:
			key := factKey{subject(now.ID), "parameter:" + after[at].Name}
			if _, set := d.facts[key]; !set && live.EpochOf(was.ID) != d.now.Epoch {
				key.of = subject(was.ID) // the operation knew the device by its earlier id
			}
			changes = append(changes, d.fact(track, key, after[at].Name, level(before[i].Level), level(after[at].Level))...)
		}
	}
	if more := len(changes) - parametersSpelled; more > 1 {
		changes = append(changes[:parametersSpelled], api.Change{Kind: edited, What: "parameters", Message: fmt.Sprint(more, " more parameters differ")})
	}
	if len(fresh) > 0 || slices.Contains(places, -1) {
		list := edit("parameter list", count(len(before), "parameter"), count(len(after), "parameter"))
		list.Message = "it shows other parameters than it did"
		changes = append(changes, list)
	}
	return changes
}

// chains compares the chains of a rack. A chain has no id, but the devices in it do.
func (d *differ) chains(track *live.Track, was, now, rack *live.Device) []found {
	places, fresh := pairUp(was.Chains, now.Chains,
		func(c *live.Chain) any {
			if len(c.Devices) == 0 {
				return c
			}
			return c.Devices[0].ID
		},
		func(c *live.Chain) any { return [2]string{c.Name, string(c.Digest)} },
		func(c *live.Chain) any { return [2]any{c.Return, c.Name} },
		func(c *live.Chain) any { return c.Digest },
	)
	var changes []api.Change
	var inner []found
	for i, at := range places {
		before := &was.Chains[i]
		if at < 0 {
			changes = append(changes, api.Change{Kind: edited, What: "chain", Old: before.Name, Message: "chain " + before.Name + " was removed"})
			continue
		}
		after := &now.Chains[at]
		if before.Name != after.Name {
			changes = append(changes, api.Change{Kind: renamed, What: "chain name", Old: before.Name, New: after.Name,
				Message: "chain " + after.Name + " was called " + before.Name})
		}
		changes = append(changes, chainMixer(before, after)...)
		inner = append(inner, d.devices(track, before.Devices, after.Devices, rack)...)
	}
	for _, at := range fresh {
		name := now.Chains[at].Name
		changes = append(changes, api.Change{Kind: edited, What: "chain", New: name, Message: "chain " + name + " was added"})
	}
	for i := range changes {
		changes[i].DeviceID, changes[i].Message = api.DeviceID(now.ID), now.Name+": "+changes[i].Message
	}
	return append(finds(rack.Type == live.Instrument, changes...), inner...)
}

func chainMixer(was, now *live.Chain) []api.Change {
	of := " of chain " + now.Name
	changes := append(differs("mute"+of, flag(was.Mute), flag(now.Mute)), differs("solo"+of, flag(was.Solo), flag(now.Solo))...)
	compare := func(what string, a, b *live.Level) {
		if a != nil && b != nil && !a.Moves() && !b.Moves() {
			changes = append(changes, differs(what+of, level(*a), level(*b))...)
		}
	}
	compare("volume", was.Volume, now.Volume)
	compare("pan", was.Pan, now.Pan)
	for i := range min(len(was.Sends), len(now.Sends)) {
		compare("send "+string(rune('a'+i)), &was.Sends[i], &now.Sends[i])
	}
	return changes
}

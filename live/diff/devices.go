package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// sameProduct reports whether two devices can be the same one. A file keeps a device's number when its plug-in is swapped.
func sameProduct(was, now *live.Device) bool {
	return was.ClassName == now.ClassName && (was.Product == "" || now.Product == "" || was.Product == now.Product)
}

func (s scope) pairDevices(was, now []live.Device) (places, added []int) {
	product := func(d *live.Device) [2]string {
		if s.mixed() {
			return [2]string{d.ClassName}
		}
		return [2]string{d.ClassName, d.Product}
	}
	return pairUp(was, now,
		func(d *live.Device) any {
			if d.ID == "" {
				return nil
			}
			return [2]any{product(d), d.ID}
		},
		func(d *live.Device) any { return [3]any{product(d), d.Name, d.Digest} },
		func(d *live.Device) any { return [2]any{product(d), d.Name} },
		func(d *live.Device) any {
			// Two plug-ins share a class and nothing else.
			if d.Opaque() && !s.mixed() && d.Product == "" {
				return given(d.ClassDisplayName + "\x00" + d.Name)
			}
			return product(d)
		},
	)
}

// in returns the place of a device that is on the chain at this place.
func (p Place) in(device *live.Device) Place {
	return Place{Track: p.Track, Device: device, Outermost: cmp.Or(p.Outermost, device)}
}

// devices compares the devices of a track, or of the chain that the scope is in.
func (s scope) devices(was, now []live.Device) {
	places, added := s.pairDevices(was, now)
	// The side that lacks a device keeps the rack that it would be in.
	without := func(p Place) Place { return Place{Track: p.Track, Outermost: p.Outermost} }
	for i, at := range places {
		if gone := s; at < 0 {
			gone.was, gone.now = s.was.in(&was[i]), without(s.now)
			gone.add(Change{Kind: Removed, Field: Device, Old: text(was[i].Name)})
		} else {
			s.device(&was[i], &now[at])
		}
	}
	for _, at := range added {
		fresh := s
		fresh.was, fresh.now = without(s.was), s.now.in(&now[at])
		fresh.add(Change{Kind: Added, Field: Device, New: text(now[at].Name)})
	}
	if slices.Contains(Displaced(places), true) {
		s.add(Change{Field: DeviceOrder, Old: deviceNames(was), New: deviceNames(now)})
	}
}

func deviceNames(devices []live.Device) Value {
	var names []string
	for _, device := range devices {
		names = append(names, device.Name)
	}
	return text(strings.Join(names, " > "))
}

func (s scope) device(was, now *live.Device) {
	s.was, s.now = s.was.in(was), s.now.in(now)
	s.givenName(DeviceName, was.Name, now.Name, was.AutoNamed, now.AutoNamed)
	if s.mixed() {
		s.unseen(Unseen{Field: Parameters, Reason: OtherUnits, Place: Place{Track: s.now.Track}})
	} else if was.ParametersKey != now.ParametersKey {
		s.parameters(was, now)
	}
	if was.Sample != nil && now.Sample != nil {
		s.sampleFile(*was.Sample, *now.Sample)
	}
	s.route(Sidechain, was.Sidechain, now.Sidechain)
	s.settings(was.Settings, now.Settings)
	s.stored(was.Stored, now.Stored)
	if s.files() && was.State != now.State {
		s.add(Change{Kind: Uncertain, Field: PluginState})
	}
	s.chains(was.Chains, now.Chains)
}

func (s scope) parameters(was, now *live.Device) {
	before, err := s.Was.Contents.Parameters(was)
	after, failure := s.Now.Contents.Parameters(now)
	if err = cmp.Or(err, failure); err != nil {
		s.unseen(Unseen{Field: Parameters, Reason: NotFetched, Place: s.now, Err: err})
		if was.Digest != now.Digest && was.Name == now.Name && len(now.Chains) == 0 {
			s.add(Change{Field: Parameters})
		}
		return
	}
	places, added := pairUp(before, after, func(p *live.Parameter) any { return p.Name })
	if s.files() && len(before) == len(after) && len(now.Chains) > 0 {
		// A macro that was renamed is still in its place.
		pairBy(places, len(after), func(i int) any { return i }, func(j int) any { return j })
		added = unpaired(places, len(after))
	}
	for i, at := range places {
		if at >= 0 {
			s.level(Change{Field: Parameter, Name: after[at].Name}, before[i].Level, after[at].Level)
		}
	}
	// A later Live gives its devices more parameters.
	if (len(added) > 0 || slices.Contains(places, -1)) && !s.upgraded() {
		change := Change{Field: ParameterList, Old: counted(len(before), "parameter"), New: counted(len(after), "parameter")}
		if s.files() && now.Opaque() {
			// Live fills and empties the slots for a plug-in's parameters by itself.
			change.Kind = Uncertain
		}
		s.add(change)
	}
}

// chains compares the chains of a rack. A chain has no id, but the devices in it do.
func (s scope) chains(was, now []live.Chain) {
	places, added := pairUp(was, now,
		func(c *live.Chain) any {
			if len(c.Devices) == 0 {
				return nil
			}
			return given(c.Devices[0].ID)
		},
		func(c *live.Chain) any { return [3]any{c.Return, c.Name, c.Digest} },
		func(c *live.Chain) any { return [2]any{c.Return, c.Name} },
		func(c *live.Chain) any { return given(c.Digest) },
		func(*live.Chain) any { return given(s.mixed()) },
	)
	for i, at := range places {
		s.was.Chain, s.now.Chain = &was[i], nil
		if at < 0 {
			s.add(Change{Kind: Removed, Field: Chain, Old: text(was[i].Name)})
		} else {
			s.now.Chain = &now[at]
			s.chain(&was[i], &now[at])
		}
	}
	for _, at := range added {
		s.was.Chain, s.now.Chain = nil, &now[at]
		s.add(Change{Kind: Added, Field: Chain, New: text(now[at].Name)})
	}
}

func (s scope) chain(was, now *live.Chain) {
	s.givenName(ChainName, was.Name, now.Name, was.AutoNamed, now.AutoNamed)
	s.value(ChainMute, flag(was.Mute), flag(now.Mute))
	s.value(ChainSolo, flag(was.Solo), flag(now.Solo))
	if was.Volume != nil && now.Volume != nil {
		s.level(Change{Field: ChainVolume}, *was.Volume, *now.Volume)
	}
	if was.Pan != nil && now.Pan != nil {
		s.level(Change{Field: ChainPan}, *was.Pan, *now.Pan)
	}
	for i := range min(len(was.Sends), len(now.Sends)) {
		s.level(Change{Field: ChainSend, Index: i}, was.Sends[i], now.Sends[i])
	}
	s.settings(was.Settings, now.Settings)
	s.stored(was.Stored, now.Stored)
	s.devices(was.Devices, now.Devices)
}

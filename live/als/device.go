package als

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/live"
)

func (r *reader) devices(list element) (devices []live.Device) {
	for e := range list.children() {
		if r.admit() {
			devices = append(devices, r.device(e))
		}
	}
	return devices
}

// deviceReader gathers one device.
type deviceReader struct {
	*remainder
	live.Device
	list []live.Parameter
}

func (r *reader) device(e element) live.Device {
	d := &deviceReader{remainder: r.remainder()}
	d.ClassName, d.list = e.tag(), r.spare[:0]
	r.spare = nil
	d.ClassDisplayName, d.Type = classOf(d.ClassName)
	// The number of its switch stays with a device when it moves, which its own does not.
	if number := target(e.child("On")); number > 0 {
		d.ID = live.DeviceID("saved_device_" + strconv.Itoa(number))
	}
	d.addParameter(e.child("On"), live.DeviceOn)
	d.Active = e.find("On", "Manual").value().number(1) != 0
	switch {
	case e.child("PluginDesc").exists():
		d.plugin(e)
	case e.child("PatchSlot").exists():
		d.maxDevice(e)
	case e.child("Branches").exists():
		d.rack(e)
	case d.ClassName == "OriginalSimpler":
		d.simpler(e)
	}
	d.Name = e.take("UserName").value().String()
	d.AutoNamed, d.Name = d.Name == "", cmp.Or(d.Name, d.ClassDisplayName)
	// EQ Eight's analyser is only its display.
	e.take("SpectrumAnalyzer")
	if e.child("SideChain").exists() {
		d.Sidechain = r.route(e.take("SideChain", "RoutedInput", "Routable"))
	}
	d.onParameter = func(parameter element, at *path) { d.addParameter(parameter, at.words) }
	d.Stored = d.add(e, &r.top).stored
	d.seal()
	return d.Device
}

func (d *deviceReader) addParameter(e element, name string) {
	const parameterSize = 100
	if d.spend(parameterSize); !e.exists() || d.overspent() {
		return
	}
	parameter := live.Parameter{Name: name, Level: d.level(e, d.ID, name, 0)}
	if manual := e.child("Manual").value(); manual.isTrue() {
		parameter.Display = "on"
	} else if manual.isFalse() {
		parameter.Display = "off"
	}
	if parameter.Automated {
		d.Automated = append(d.Automated, name)
	}
	d.list = append(d.list, parameter)
}

// seal files the parameters under their key.
func (d *deviceReader) seal() {
	for _, each := range d.list {
		d.digest.text(each.Name)
		d.digest.numbers(each.Value)
		if each.Moves() || each.Display != "" {
			d.digest.text(each.Display + strconv.FormatBool(each.Automated) + strconv.FormatBool(each.Enabled))
		}
	}
	d.digest.text(d.ClassName)
	d.ParametersKey = d.digest.done()
	if _, known := d.parameters[d.ParametersKey]; !known {
		d.parameters[d.ParametersKey] = slices.Clone(d.list)
	}
	d.spare = d.list
	d.digest.text(string(d.ParametersKey))
	for _, chain := range d.Chains {
		d.digest.text(string(chain.Digest))
	}
	d.Digest = d.digest.done()
}

// simpler reads the one sample of a Simpler, so that its markers are told apart. Several are compared as a whole.
func (d *deviceReader) simpler(e element) {
	parts := e.find("Player", "MultiSampleMap", "SampleParts")
	part := parts.child("*")
	switch {
	case !part.exists():
		d.Sample = new("")
	case part.node().end == parts.node().end:
		d.Sample = new(filePath(part.take("SampleRef").child("FileRef")))
		part.take("Name")
		d.add(part, d.below(&d.top, "Sample"))
	default:
		return
	}
	e.take("Player", "MultiSampleMap", "SampleParts")
}

func (d *deviceReader) rack(e element) {
	for macro := range e.children() {
		if n, isMacro := strings.CutPrefix(macro.tag(), "MacroControls."); isMacro && len(d.list) <= mostMacros {
			place, _ := strconv.Atoi(n)
			d.addParameter(macro, cmp.Or(e.child("MacroDisplayNames."+n).value().String(), fmt.Sprint("Macro ", place+1)))
		}
	}
	for _, list := range []string{"Branches", "ReturnBranches"} {
		for branch := range e.take(list).children() {
			if d.admit() {
				d.Chains = append(d.Chains, d.chain(branch, d.ID, list == "ReturnBranches"))
			}
		}
	}
}

// mostMacros are looked up by name. Live has 16, and any more are read like other parameters.
const mostMacros = 64

func (r *reader) chain(e element, rack live.DeviceID, isReturn bool) live.Chain {
	given, mixer := e.take("Name", "UserName").value().String(), e.take("MixerDevice")
	chain := live.Chain{
		Name: cmp.Or(e.find("Name", "EffectiveName").value().String(), given), AutoNamed: given == "", Return: isReturn,
		Solo: e.take("IsSoloed").value().isTrue(), Devices: r.devices(e.take("DeviceChain", "*", "Devices")),
	}
	of := " of chain " + chain.Name
	if activator := r.level(mixer.child("Speaker"), rack, "mute"+of, 1); !activator.Moves() {
		chain.Mute = activator.Value == 0
	}
	if e.tag() != "MidiEffectBranch" && mixer.child("Volume").exists() {
		chain.Volume = new(gain(r.level(mixer.child("Volume"), rack, "volume"+of, 1), 0))
		chain.Pan = new(pan(r.level(mixer.child("Panorama"), rack, "pan"+of, 0)))
	}
	chain.Sends = r.sends(mixer.child("SendInfos"), rack, of)
	if chain.Settings = colour(e); !e.child("AutoColored").value().isFalse() {
		// It follows the track's.
		chain.Settings = nil
		e.take("ColorIndex")
	}
	// With no target of its own, the route only spells out where the chain is, which changes as devices move.
	if mixer.find("RoutingHelper", "TargetEnum").value().whole(0) == 0 {
		mixer.take("RoutingHelper")
	}
	chain.Stored = r.remainder().add(e, &r.top).add(mixer, r.below(&r.top, "Mixer")).stored
	for _, device := range chain.Devices {
		r.digest.text(string(device.Digest))
	}
	chain.Digest = r.digest.done()
	return chain
}

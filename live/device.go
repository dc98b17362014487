package live

import (
	"iter"
	"slices"
	"strings"
)

// DeviceType is a value of Live's Device.type.
type DeviceType int

// The types of device.
const (
	Instrument  DeviceType = 1
	AudioEffect DeviceType = 2
	MIDIEffect  DeviceType = 4
)

// Device is an instrument, an effect or a rack.
type Device struct {
	ID               DeviceID   `json:"id"`
	Name             string     `json:"name"`
	ClassName        string     `json:"className"`
	ClassDisplayName string     `json:"classDisplayName"`
	Type             DeviceType `json:"type"`
	Active           bool       `json:"active"`
	// ParametersKey is where the device's parameters are stored.
	ParametersKey Digest  `json:"parametersKey"`
	Chains        []Chain `json:"chains"`
	Digest        Digest  `json:"digest"`
	// Automated names the parameters that are [Level.Automated].
	Automated []string `json:"automated,omitempty"`
	Settings  Settings `json:"settings,omitzero"`
	// Sample is the path of the one file that a Simpler plays.
	Sample    *string `json:"sample,omitempty"`
	Sidechain *Route  `json:"sidechain,omitempty"`

	// The rest is set only in a reading of a file.

	// AutoNamed is true if nobody named the device. Live may then show another name, such as its preset's.
	AutoNamed bool `json:"autoNamed,omitempty"`
	// Product tells one plug-in or Max device from another of the same class.
	Product string `json:"product,omitempty"`
	// State digests what a plug-in or Max device stored. Many store other bytes at every save.
	State  Digest `json:"state,omitempty"`
	Stored Stored `json:"stored,omitempty"`
}

// Opaque reports whether the device is a plug-in or a Max device, whose inner state cannot be read.
func (d *Device) Opaque() bool {
	return strings.HasSuffix(d.ClassName, "PluginDevice") || strings.HasPrefix(d.ClassName, "MxDevice")
}

// Chain is one chain of a rack.
type Chain struct {
	Name    string   `json:"name"`
	Return  bool     `json:"return"`
	Mute    bool     `json:"mute"`
	Solo    bool     `json:"solo"`
	Volume  *Level   `json:"volume"`
	Pan     *Level   `json:"pan"`
	Sends   []Level  `json:"sends"`
	Devices []Device `json:"devices"`
	Digest  Digest   `json:"digest"`

	Settings Settings `json:"settings,omitzero"`
	// AutoNamed and Stored are set only in a reading of a file.
	AutoNamed bool   `json:"autoNamed,omitempty"`
	Stored    Stored `json:"stored,omitempty"`
}

// AllDevices yields every device on the track, those inside racks too.
func (c *Content) AllDevices() iter.Seq[*Device] {
	return func(yield func(*Device) bool) { walk(c.Devices, yield) }
}

func walk(devices []Device, yield func(*Device) bool) bool {
	for i := range devices {
		if !yield(&devices[i]) {
			return false
		}
		for _, chain := range devices[i].Chains {
			if !walk(chain.Devices, yield) {
				return false
			}
		}
	}
	return true
}

// Device returns the device with this id, or nil.
func (c *Content) Device(id DeviceID) *Device {
	for device := range c.AllDevices() {
		if device.ID == id {
			return device
		}
	}
	return nil
}

// SilentRack returns a rack on the track through which no sound can pass, or nil.
func (c *Content) SilentRack() *Device {
	if at := slices.IndexFunc(c.Devices, silentInside); at >= 0 {
		return &c.Devices[at]
	}
	return nil
}

// silentInside reports whether a rack is on and none of its chains can be heard. An effect rack with no chains lets sound through.
func silentInside(rack Device) bool {
	chains := slices.DeleteFunc(slices.Clone(rack.Chains), func(c Chain) bool { return c.Return })
	if !rack.Active || len(chains) == 0 {
		return false
	}
	soloing := slices.ContainsFunc(rack.Chains, func(c Chain) bool { return c.Solo })
	returnSoloed := slices.ContainsFunc(rack.Chains, func(c Chain) bool { return c.Solo && c.Return })
	return !slices.ContainsFunc(chains, func(c Chain) bool {
		down := c.Volume != nil && c.Volume.Value <= 0 && !c.Volume.Automated
		off := slices.ContainsFunc(c.Devices, func(d Device) bool {
			return d.Type == Instrument && !d.Active && !slices.Contains(d.Automated, DeviceOn) || silentInside(d)
		})
		return !c.Mute && !down && !off && (c.Solo || !soloing || returnSoloed)
	})
}

// DeviceOn is the name of the parameter that switches a device on.
const DeviceOn = "Device On"

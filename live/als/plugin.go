package als

import (
	"cmp"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// unknownValue is what Live saves for a plug-in's parameter that it has not asked the plug-in about.
const unknownValue = float64(float32(0.1234567687))

// What each format says of an instrument.
const (
	vst3Instrument = 1
	vstSynth       = 2
	vstSynthFlag   = 1 << 8
	auMusicDevice  = 'a'<<24 | 'u'<<16 | 'm'<<8 | 'u'
)

// plugin reads a VST or an Audio Unit. Its path, version and window are about the computer and not the song.
func (d *deviceReader) plugin(e element) {
	info := e.take("PluginDesc").child("*")
	d.ClassDisplayName = cmp.Or(info.child("PlugName").or(info.child("Name")).value().String(), d.ClassDisplayName)
	d.Product = strings.TrimSuffix(info.tag(), "PluginInfo") + " " + d.ClassDisplayName
	number := func(tag string) int { return info.child(tag).value().whole(0) }
	if number("DeviceType") == vst3Instrument || number("Category") == vstSynth || number("Flags")&vstSynthFlag != 0 ||
		number("ComponentType") == auMusicDevice {
		d.Type = live.Instrument
	}
	preset := info.find("Preset", "*")
	for _, part := range []string{"Buffer", "ProcessorState", "ControllerState", "ProgramNumber"} {
		d.digest.value(preset.child(part).value())
	}
	d.State = d.digest.done()
	for slot := range e.take("ParameterList").children() {
		// The list has 128 slots, however few are in use.
		name, id := slot.child("ParameterName").value().String(), slot.child("ParameterId").value()
		if name == "" && id.whole(-1) == -1 {
			continue
		}
		d.listed(slot.child("ParameterValue"), cmp.Or(name, "Parameter "+id.String()))
		if last := len(d.list) - 1; last >= 0 && d.list[last].Value == unknownValue {
			d.list[last].Enabled = false
		}
	}
}

func (d *deviceReader) maxDevice(e element) {
	patch := live.FileName(filePath(e.take("PatchSlot").find("Value", "*", "FileRef")))
	d.Product = strings.TrimSuffix(patch, ".amxd")
	d.ClassDisplayName = cmp.Or(d.Product, d.ClassDisplayName)
	d.digest.value(e.take("BlobSlot").find("Value", "*", "Blob").value())
	d.State = d.digest.done()
	for slot := range e.take("ParameterList").child("ParameterList").children() {
		d.listed(slot.child("Timeable"), slot.child("Name").value().String())
	}
}

// listed adds a parameter that carries its own name.
func (d *deviceReader) listed(e element, name string) {
	d.addParameter(e, name)
	d.mapping(e, name)
}

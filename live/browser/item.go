// Package browser finds sounds in Live's browser, which has no search of its own.
//
// It only reads, and the script does that a slice to a callback, so a library of
// any size leaves writes their turn. One thing cannot be sliced: Live builds the
// list of a folder's children whole.
//
// Live does not say what kind of device an item is, so its kind is judged by
// where it is filed. Clips and samples are left out. A folder that Live died in
// while listing it is not listed again.
package browser

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Path names an item by the folders above it, root first. The second item of a folder with
// one name has " [2]" added, and so on. Roots go by their English names in any language.
type Path []string

func (p Path) String() string { return strings.Join(p, " > ") }

// Kind says whether an item is an instrument or an effect.
type Kind string

// An item is of EitherKind if only loading it would tell, as with every plug-in.
const (
	Instrument Kind = "instrument"
	Effect     Kind = "effect"
	EitherKind Kind = ""
)

// MayBe reports whether an item of this kind can turn out to be of another.
func (k Kind) MayBe(other Kind) bool { return k == EitherKind || k == other }

// Item is an instrument, an effect or a preset that can be loaded.
type Item struct {
	Name string
	Path Path
	Kind Kind
	// Key is what the script keeps the item by, for a while after [Find].
	Key string
}

// Title returns the item's name without a preset's suffix, which is what Live calls the loaded device.
func (i Item) Title() string { return title(i.Name) }

// root is a top folder of the browser, and the member of Live's Browser that holds it.
type root struct {
	name, member string
	holds        Kind
}

// roots is in the order in which equal matches are listed.
var roots = [...]root{
	{"Sounds", "sounds", Instrument}, {"Instruments", "instruments", Instrument}, {"Drums", "drums", Instrument},
	{"Audio Effects", "audio_effects", Effect}, {"MIDI Effects", "midi_effects", Effect},
	{"User Library", "user_library", EitherKind}, {"Plug-Ins", "plugins", EitherKind},
}

// flags is what browser.py says of an item.
type flags int

const (
	loadable flags = 1 << iota
	device
	folder
	tooDeep
)

var (
	presetSuffixes = []string{".adv", ".adg", ".amxd", ".aupreset", ".vstpreset"}
	// presetFolders are where Live files presets in the User Library.
	presetFolders = map[string]Kind{
		"instruments": Instrument, "max instrument": Instrument,
		"audio effects": Effect, "midi effects": Effect, "max audio effect": Effect, "max midi effect": Effect,
	}
)

func title(name string) string {
	if suffix := path.Ext(name); suffix != name && slices.Contains(presetSuffixes, strings.ToLower(suffix)) {
		return strings.TrimSuffix(name, suffix)
	}
	return name
}

// within returns the kind of what a folder holds, given the kind of what its parent holds.
func (k Kind) within(folder string) Kind {
	if k == Effect {
		return k
	}
	return cmp.Or(presetFolders[strings.ToLower(folder)], k)
}

// kindAt returns the kind of the item at a path beneath this root.
func (in root) kindAt(path Path) Kind {
	kind := in.holds
	for _, folder := range path[1 : len(path)-1] {
		kind = kind.within(folder)
	}
	return kind
}

// unfit says why an item cannot be loaded as a device, or nothing if it can.
func unfit(in root, name string, is flags) string {
	switch {
	case is&loadable == 0 || is&folder != 0:
		return "is a folder, or something else that Live cannot load"
	case is&device == 0 && in.member != "plugins" && title(name) == name:
		return "is a clip, a sample or another file that is not a device or a preset"
	}
	return ""
}

// Package browser finds sounds in Live's browser, which has no search of its own.
//
// It only reads, and the script does that a slice to a callback, so a library of
// any size leaves writes their turn. One thing cannot be sliced: Live builds the
// list of a folder's children whole.
//
// Live does not say what kind of device an item is. Clips, samples and whatever
// is filed under effects are left out, but an effect among the plug-ins shows
// itself only once it is loaded.
package browser

import (
	"path"
	"slices"
	"strings"
)

// Path names an item by the folders above it, root first. The second item of a folder with
// one name has " [2]" added, and so on. Roots go by their English names in any language.
type Path []string

func (p Path) String() string { return strings.Join(p, " > ") }

// Item is a sound that can be loaded.
type Item struct {
	Name string
	Path Path
	// Key is what the script keeps the item by, for a while after [Find].
	Key string
}

// Title returns the item's name without a preset's suffix, which is what Live calls the loaded device.
func (i Item) Title() string { return title(i.Name) }

// root is a top folder of the browser, and the member of Live's Browser that holds it.
type root struct{ name, member string }

// roots is in the order in which equal matches are listed.
var roots = [...]root{
	{"Sounds", "sounds"}, {"Instruments", "instruments"}, {"Drums", "drums"}, {"User Library", "user_library"}, {"Plug-Ins", "plugins"},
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
	// effectFolders are where Live files the presets of effects in the User Library.
	effectFolders = []string{"audio effects", "midi effects", "max audio effect", "max midi effect"}
)

func title(name string) string {
	if suffix := path.Ext(name); suffix != name && slices.Contains(presetSuffixes, strings.ToLower(suffix)) {
		return strings.TrimSuffix(name, suffix)
	}
	return name
}

func holdsEffects(name string) bool { return slices.Contains(effectFolders, strings.ToLower(name)) }

// unfit says why an item cannot replace an instrument, or nothing if it may.
func unfit(in root, name string, is flags, underEffects bool) string {
	switch {
	case is&loadable == 0 || is&folder != 0:
		return "is a folder, or something else that Live cannot load"
	case underEffects:
		return "is an effect, not an instrument"
	case is&device == 0 && in.member != "plugins" && title(name) == name:
		return "is a clip, a sample or another file that is not an instrument or a preset"
	}
	return ""
}

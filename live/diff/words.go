package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// Wording is a change as it is told to a person.
type Wording struct {
	// Kind is as the operations report it, which is not always that of the change.
	Kind           Kind
	What, Old, New string
	// Detail is the sentence, and Message is the same after the track's name.
	Detail, Message string
	// Notes spells out the first few differing notes in time.
	Notes []string
}

// fieldNames holds the fields that are not told as their code with spaces.
var fieldNames = map[Field]string{
	SongLoop: "Arrangement loop", SongLoopStart: "Arrangement loop start", SongLoopLength: "Arrangement loop length",
	SceneCount: "number of scenes", Track: "", Position: "", Input: "input routing", Output: "output routing",
	ArrangementStart: "Arrangement start", ArrangementEnd: "Arrangement end", PluginState: "plug-in state", Sidechain: "sidechain source",
	Volume: "volume", Pan: "pan", Send: "send",
	ChainVolume: "volume", ChainPan: "pan", ChainSend: "send", ChainMute: "mute", ChainSolo: "solo",
}

func (f Field) words() string {
	if name, special := fieldNames[f]; special {
		return name
	}
	return strings.ReplaceAll(string(f), "_", " ")
}

// Word makes the sentence for a change.
func Word(c Change) Wording {
	w := Wording{Kind: reportedKind(c), What: what(c), Old: c.Old.Text, New: c.New.Text}
	if c.Field == Clip && c.Kind == Added {
		w.New = cmp.Or(c.Clip().Name, clipPlace(c.Clip()))
	} else if c.Field == Clip {
		w.Old = cmp.Or(c.Clip().Name, clipPlace(c.Clip()))
	}
	if c.Notes != nil {
		w.Notes = spellNotes(c.Notes)
	}
	w.Detail = owner(c) + sentence(c, w.What)
	w.Message = w.Detail
	if track := c.Track(); track != nil {
		w.Message = track.Name + ": " + w.Detail
	}
	return w
}

// reportedKind keeps added and removed for tracks: a new clip, device or scene is an edit of what holds it.
// Moved and renamed are about a clip or device only where Live's id can say which, and never where the song changes.
func reportedKind(c Change) Kind {
	inFile := func(p Place) bool { return p.Track != nil && p.Track.File != nil && (p.Clip != nil || p.Device != nil) }
	switch {
	case c.Kind == Uncertain || c.Field == Track:
		return c.Kind
	case c.Kind == Added || c.Kind == Removed || c.Field == ArrangementStart || inFile(c.Was) || inFile(c.Now):
		return Edited
	}
	return c.Kind
}

func what(c Change) string {
	name := c.Field.words()
	switch c.Field {
	case Parameter:
		return c.Name
	case Volume, Pan, Send, ChainVolume, ChainPan, ChainSend, ChainMute, ChainSolo:
		return levelName(c, c.Now.Chain)
	case Setting:
		name = termOf(live.Setting(c.Name)).name
	case Stored:
		name = cmp.Or(strings.Join(slices.Compact(strings.Fields(live.ElementWords(c.Name))), " "), "other settings")
	default:
		return name
	}
	if chain := c.Now.Chain; chain != nil {
		name += " of chain " + chain.Name
	}
	return name
}

// owner names the clip, device or scene that a sentence is about, unless the sentence does.
func owner(c Change) string {
	var prefix string
	if clip := c.Clip(); clip != nil && c.Field != Clip {
		prefix = ClipLabel(clip) + ": "
	}
	if device := c.Device(); device != nil && c.Field != Device {
		prefix += device.Name + ": "
	}
	if c.Now.Scene != nil && c.Field != Scene {
		prefix = sceneLabel(c) + ": "
	}
	if c.Now.Locator != nil && c.Field != Locator {
		prefix = locatorLabel(c.Now.Locator) + ": "
	}
	return prefix
}

func sentence(c Change, what string) string {
	switch c.Kind {
	case Added, Removed:
		return cameOrWent(c)
	case Moved:
		return moved(c)
	case Renamed:
		switch c.Field {
		case Name:
			return "renamed from " + c.Old.Text
		case DeviceName:
			return "was called " + c.Old.Text
		case ChainName:
			return "chain " + c.New.Text + " was called " + c.Old.Text
		}
		return "renamed from “" + c.Old.Text + "”"
	}
	switch {
	case c.Field == PluginState:
		return "stored state differs, which many plug-ins do at every save"
	case c.Field == Notes:
		return countNotes(c.Notes)
	case c.Field == Parameters && c.New.Text != "":
		return c.New.Text + " more parameters differ"
	case c.Field == ParameterList:
		return "it shows other parameters than it did"
	case c.Field == Automation || c.Field == Envelopes && c.Name != "":
		return envelopeLabel(c) + " was edited"
	case c.Field == Parameters || c.Field == WarpMarkers || c.Field == Envelopes && c.Old.Raw == nil:
		return what + " differ"
	case c.Kind == Uncertain && c.Name == "":
		return "other settings are stored differently, perhaps only because another version of Live saved them"
	case c.Kind == Uncertain:
		return fmt.Sprintf("%s was %s, now %s, perhaps only because another version of Live saved it", what, c.Old.Text, c.New.Text)
	case c.Old.Text == c.New.Text:
		return what + " changed"
	}
	return fmt.Sprintf("%s was %s, now %s", what, cmp.Or(c.Old.Text, "empty"), cmp.Or(c.New.Text, "empty"))
}

func cameOrWent(c Change) string {
	either := func(added, removed string) string {
		if c.Kind == Added {
			return added
		}
		return removed
	}
	switch c.Field {
	case Track:
		told := either(fmt.Sprintf("new %s track at position %d", c.Track().Kind, c.Track().Index+1), "deleted")
		if c.Basis == Likely {
			told += ", or else another like it is"
		}
		return told
	case Clip:
		return ClipLabel(c.Clip()) + either(" is new", " was deleted")
	case Scene:
		return sceneLabel(c) + either(" is new", " was deleted")
	case Locator:
		return locatorLabel(cmp.Or(c.Now.Locator, c.Was.Locator)) + either(" is new", " was deleted")
	case Automation, Envelopes:
		return envelopeLabel(c) + either(" was added", " was removed")
	case Chain:
		return "chain " + either(c.New.Text+" was added", c.Old.Text+" was removed")
	}
	return either(c.New.Text+" was added", c.Old.Text+" was removed")
}

func moved(c Change) string {
	from, _ := c.Old.Raw.(int)
	to, _ := c.New.Raw.(int)
	switch {
	case c.Field == Position && from == to:
		return "moved past other tracks, back to its earlier position"
	case c.Field == Position && c.Shifted:
		return fmt.Sprintf("moved from position %d to %d, as other tracks came, went or moved", from+1, to+1)
	case c.Field == Position:
		return fmt.Sprintf("moved from position %d to %d", from+1, to+1)
	case c.Field == ClipSlot:
		return fmt.Sprintf("moved from scene %d to scene %d", from+1, to+1)
	case c.Field == ArrangementStart:
		return "moved from " + clipPlace(c.Was.Clip)
	case c.Field == Scene:
		return fmt.Sprintf("%s was moved from row %d", sceneLabel(c), from+1)
	case c.Field == Locator:
		return fmt.Sprintf("%s was moved from beat %s", locatorLabel(c.Now.Locator), number(c.Was.Locator.Beats))
	}
	return fmt.Sprintf("%s was %s, now %s", c.Field.words(), c.Old.Text, c.New.Text)
}

func clipPlace(clip *live.Clip) string {
	if clip.Slot != nil {
		return fmt.Sprintf("scene %d", *clip.Slot+1)
	}
	return "beat " + number(clip.StartBeats)
}

// ClipLabel names a clip in a sentence.
func ClipLabel(clip *live.Clip) string {
	switch {
	case clip.Name == "":
		return "the clip at " + clipPlace(clip)
	case clip.Slot == nil:
		return "clip “" + clip.Name + "” at " + clipPlace(clip)
	}
	return "clip “" + clip.Name + "”"
}

func sceneLabel(c Change) string {
	label := fmt.Sprint("scene ", c.Index+1)
	if scene := cmp.Or(c.Now.Scene, c.Was.Scene); !isNumber(scene.Name, c.Index+1) {
		label += " “" + scene.Name + "”"
	}
	return label
}

func locatorLabel(locator *live.Locator) string {
	return "locator “" + locator.Name + "” at beat " + number(locator.Beats)
}

func envelopeLabel(c Change) string {
	if c.Field == Envelopes {
		return "the envelope of " + c.Name
	}
	return "automation of " + c.Name
}

// parametersSpelled is how many of one device's differing parameters are listed. Another preset changes them all.
const parametersSpelled = 32

// Folded returns the changes that one of [Brief]'s stands for: itself, unless it counts several.
func Folded(changes []Change, brief Change) []Change {
	more, counts := brief.New.Raw.(int)
	if brief.Field != Parameters || !counts {
		return []Change{brief}
	}
	all := Result{Changes: changes}.Where(func(c Change) bool { return c.Field == Parameter && c.Now.Device == brief.Now.Device })
	return all[max(0, len(all)-more):]
}

// Brief replaces all but the first of a device's many differing parameters by one change that counts them.
func Brief(changes []Change) []Change {
	total, seen := map[*live.Device]int{}, map[*live.Device]int{}
	for _, c := range changes {
		if c.Field == Parameter {
			total[c.Now.Device]++
		}
	}
	var brief []Change
	for _, c := range changes {
		if more := total[c.Now.Device] - parametersSpelled; c.Field == Parameter && more > 1 {
			if seen[c.Now.Device]++; seen[c.Now.Device] > parametersSpelled+1 {
				continue
			} else if seen[c.Now.Device] > parametersSpelled {
				c.Field, c.Name, c.Old, c.New = Parameters, "", Value{}, whole(more)
			}
		}
		brief = append(brief, c)
	}
	return brief
}

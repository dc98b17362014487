package als

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// oldestLive is the first version whose tracks keep their numbers.
const oldestLive = 10

// reader makes the model of one file.
type reader struct {
	*File
	digest *digester
	top    path
	writer string
	// budget is how many more bytes the model may take. It keeps a file that is no real Set from using up memory.
	budget int
	// numbered gives the id of each track by the file's number, and references lists what waits for one.
	numbered   map[int]live.TrackID
	references []reference
	// stopless lists, for each track, the slots whose stop button was removed.
	stopless [][]int
	// spare is room for the parameters of the next device.
	spare []live.Parameter
	envelopeTargets
}

type reference struct {
	number int
	fill   func(live.TrackID)
}

func (r *reader) spend(bytes int) { r.budget -= bytes }
func (r *reader) overspent() bool { return r.budget < 0 }

// admit charges for one more track, clip, device or the like, and reports whether there is room for it.
func (r *reader) admit() bool {
	const objectSize = 800
	r.spend(objectSize)
	return !r.overspent()
}

func (r *reader) check() *Error {
	if r.overspent() {
		return refuse(TooLarge, "holds more objects than a Live Set of its size can")
	}
	return nil
}

func readSet(text []byte) (*File, *Error) {
	r := &reader{
		File:   &File{Set: &live.Set{}, notes: map[live.Digest][]live.Note{}, parameters: map[live.Digest][]live.Parameter{}},
		digest: newDigester(), budget: 16<<20 + min(8*len(text), 2*MaxSize), numbered: map[int]live.TrackID{},
	}
	p := &parser{onRoot: r.version, onTrack: func(e element) *Error {
		r.track(e, kindOf(e))
		return r.check()
	}}
	root, failure := p.parse(text)
	if failure != nil {
		return nil, failure
	}
	set := root.child("LiveSet")
	if !set.take("Tracks").exists() {
		return nil, refuse(NotASet, "is a file of Live's, such as a preset, but not a Set")
	}
	r.song(set)
	r.arrange()
	return r.File, r.check()
}

func (r *reader) version(root element) *Error {
	if root.tag() != "Ableton" {
		return refuse(NotASet, "is not a Live Set")
	}
	schema := root.attribute("MinorVersion").String()
	r.writer = cmp.Or(root.attribute("Creator").String(), strings.TrimSpace("Ableton Live "+schema))
	major, _, _ := strings.Cut(schema, ".")
	if version, err := strconv.Atoi(major); err == nil && version < oldestLive {
		return refuse(TooOld, "was saved by %s; open it in Live %d or later and save it again", live.Quote(r.writer), oldestLive)
	}
	return nil
}

// scales is in the order of Live 12's chooser. Earlier versions store the name.
var scales = []string{"Major", "Minor", "Dorian", "Mixolydian", "Lydian", "Phrygian", "Locrian", "Whole Tone"}

func (r *reader) song(set element) {
	song, transport, scale := &r.Set.Song, set.child("Transport"), set.child("ScaleInformation")
	song.File = &live.SavedSet{Writer: r.writer, NextPointeeID: set.take("NextPointeeId").value().whole(0)}
	data := viewData(set)
	song.Tag, song.Marks = live.Tag(data.Tag), data.marks()
	song.Loop = transport.child("LoopOn").value().isTrue()
	song.LoopStartBeats, song.LoopLengthBeats = beats(transport.child("LoopStart")), beats(transport.child("LoopLength"))
	song.PositionBeats = beats(transport.child("CurrentTime"))
	song.Quantization = live.Quantization(set.take("GlobalQuantisation").value().whole(int(live.OnBar)))
	song.RootNote = scale.child("Root").or(scale.child("RootNote")).value().whole(0)
	song.ScaleName = scale.child("Name").value().String()
	if at, err := strconv.Atoi(song.ScaleName); err == nil && at >= 0 && at < len(scales) {
		song.ScaleName = scales[at]
	} else if err == nil {
		song.ScaleName = fmt.Sprint("scale ", at+1)
	}
	r.sections(set)

	rest := r.remainder()
	main := set.take("MainTrack").or(set.take("MasterTrack"))
	mixer := main.find("DeviceChain", "Mixer")
	tempo, metre, groove := mixer.child("Tempo"), mixer.child("TimeSignature"), mixer.child("GlobalGrooveAmount")
	song.Tempo = tempo.take("Manual").value().number(120)
	song.Numerator, song.Denominator = signature(metre.take("Manual").value())
	amount := groove.take("Manual").value()
	if main.exists() {
		r.track(main, live.MainTrack)
		song.TempoAutomated = r.automated(tempo)
		if first := firstValue(main, target(metre)); r.automated(metre) && first != nil {
			// Manual is the metre at the playhead.
			song.Numerator, song.Denominator = signature(first)
		}
	}
	if amount != nil && !r.automated(groove) {
		rest.put("GlobalGrooveAmount", amount.String())
	}
	r.sendsPre(set.take("SendsPre"))
	for child := range set.children() {
		if songView.has(child.tag()) {
			child.take()
		}
	}
	song.File.Stored = rest.add(set, &r.top).stored
}

// signature unpacks Live's one number for a metre.
func signature(code raw) (numerator, denominator int) {
	const numerators, fourFour = 99, 201
	n := max(code.whole(fourFour), 0)
	return n%numerators + 1, 1 << min(n/numerators, 8)
}

func beats(e element) live.Beats { return live.Beats(e.value().number(0)) }

// stamps is what the script stores with set_data.
type stamps struct {
	Tag string `json:"reprise.tag"`
	// Held is JSON again, of an object whose keys are the marks.
	Held string `json:"reprise.held"`
}

func (s stamps) marks() string {
	var held map[string]json.RawMessage
	_ = json.Unmarshal([]byte(s.Held), &held)
	return strings.Join(slices.Sorted(maps.Keys(held)), " ")
}

// viewData ignores what other scripts stored, whatever its shape.
func viewData(owner element) (found stamps) {
	_ = json.Unmarshal([]byte(owner.child("ViewData").value().String()), &found)
	return found
}

func (r *reader) sections(set element) {
	song := &r.Set.Song
	song.SceneList, song.Locators = []live.Scene{}, []live.Locator{}
	for e := range set.take("Scenes").or(set.take("SceneNames")).children() {
		if r.admit() {
			song.SceneList = append(song.SceneList, r.scene(e))
		}
	}
	song.Scenes = len(song.SceneList)
	for e := range set.take("Locators").child("Locators").children() {
		if r.admit() {
			song.Locators = append(song.Locators, live.Locator{
				ID: sectionID(e), Name: e.child("Name").value().String(), Beats: beats(e.child("Time")),
			})
		}
	}
	slices.SortStableFunc(song.Locators, func(a, b live.Locator) int { return cmp.Compare(a.Beats, b.Beats) })
}

func sectionID(e element) live.SectionID {
	if number := e.attribute("Id"); number != nil {
		return live.SectionID("saved_" + strings.ToLower(e.tag()) + "_" + number.String())
	}
	return ""
}

func (r *reader) scene(e element) live.Scene {
	// Live 10 has the name on the scene itself, and a tempo or metre only as part of that name.
	scene := live.Scene{ID: sectionID(e), Name: e.take("Name").or(e).value().String(), Settings: colour(e)}
	if tempo, metre := e.take("Tempo"), e.take("TimeSignatureId"); tempo.exists() {
		scene.Settings[live.SceneTempo], scene.Settings[live.SceneNumerator], scene.Settings[live.SceneDenominator] = -1, -1, -1
		if e.take("IsTempoEnabled").value().isTrue() {
			scene.Settings[live.SceneTempo] = tempo.value().number(-1)
		}
		if e.take("IsTimeSignatureEnabled").value().isTrue() {
			numerator, denominator := signature(metre.value())
			scene.Settings[live.SceneNumerator], scene.Settings[live.SceneDenominator] = float64(numerator), float64(denominator)
		}
	}
	scene.Stored = r.remainder().add(e, &r.top).stored
	return scene
}

// colour begins an object's settings. Live 10 numbers its colours in another way, so those are only stored.
func colour(e element) live.Settings {
	settings := live.Settings{}
	setting(settings, live.Colour, e.take("Color"))
	return settings
}

func setting(settings live.Settings, name live.Setting, e element) {
	if e.exists() {
		settings[name] = e.value().number(0)
	}
}

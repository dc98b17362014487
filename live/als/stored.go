package als

import (
	"strconv"

	"github.com/reprise-live/reprise/live"
)

// path is where an element is within its track, clip or device. Each is made once, as every clip has the same ones.
type path struct {
	text, words string
	tag         string
	depth       int
	below       map[string]*path
}

// deepestPath is how far elements are told apart. Below it they are compared as a whole.
const deepestPath = 8

func (r *reader) below(parent *path, tag string) *path {
	// Live wraps many things in an element of the same name, or in one that says nothing.
	if tag == parent.tag || parent.depth > 0 && (tag == "Value" || tag == "Slot") {
		return parent
	}
	found := parent.below[tag]
	if found == nil {
		found = &path{text: tag, tag: tag, depth: parent.depth + 1}
		if parent.text != "" {
			found.text = parent.text + "/" + tag
		}
		found.words = live.ElementWords(found.text)
		if parent.below == nil {
			parent.below = map[string]*path{}
		}
		parent.below[tag] = found
		r.spend(3 * len(found.text))
	}
	return found
}

// remainder collects what the model has not taken of an object.
type remainder struct {
	*reader
	stored live.Stored
	// expected is about how many values there will be.
	expected int
	// repeats counts the uses of each path that more than one element has.
	repeats map[string]int
	// onParameter is given a device's parameters. Without it they are stored like any other value.
	onParameter func(element, *path)
}

const mostExpected = 256

func (r *reader) remainder() *remainder { return &remainder{reader: r} }

func (m *remainder) put(key, value string) {
	const entrySize = 48
	if m.spend(entrySize + len(value)); m.overspent() {
		return
	}
	if m.stored == nil {
		m.stored = make(live.Stored, m.expected)
	}
	if _, used := m.stored[key]; used {
		if m.repeats == nil {
			m.repeats = map[string]int{}
		}
		m.repeats[key]++
		key += " " + strconv.Itoa(m.repeats[key]+1)
	}
	m.stored[key] = value
}

func (m *remainder) putWhole(key string, elements ...element) {
	for _, e := range elements {
		m.digest.element(e)
	}
	m.put(key, live.StoredWhole+string(m.digest.done()))
}

// add collects the children of an element, as if they were at a path.
func (m *remainder) add(parent element, at *path) *remainder {
	const longestText = 200
	if m.stored == nil {
		m.expected = 0
		for e := range parent.children() {
			if n := e.node(); !n.taken && !n.isParameter && !e.isNoise() {
				m.expected = min(m.expected+1, mostExpected)
			}
		}
	}
	for e := range parent.children() {
		n := e.node()
		if n.taken || e.isNoise() || m.overspent() {
			continue
		}
		here := m.below(at, e.tag())
		switch {
		case n.isParameter:
			m.parameter(e, here)
		case (n.opened || n.holdsParameter) && here.depth < deepestPath:
			m.add(e, here)
		case !e.isLeaf() || len(e.value()) > longestText:
			if !e.isBlank() {
				m.putWhole(here.text, e)
			}
		case len(e.value()) > 0:
			m.put(here.text, e.value().shared())
		case !e.isBlank():
			m.putWhole(here.text, e)
		}
	}
	return m
}

func (m *remainder) parameter(e element, at *path) {
	if manual := e.child("Manual"); !manual.node().taken {
		if m.onParameter != nil {
			m.onParameter(e, at)
		} else {
			m.name(e, "", at.words)
			if !m.automated(e) {
				m.put(at.text, manual.value().shared())
			}
		}
	}
	m.mapping(e, at.text)
}

// mapping stores what a parameter is mapped to: a macro, a key or a MIDI control.
func (m *remainder) mapping(parameter element, key string) {
	if control := parameter.child("KeyMidi"); control.exists() {
		m.putWhole(key+"/Mapping", control, parameter.child("MidiControllerRange"), parameter.child("MidiCCOnOffThresholds"))
	}
}

// isBlank reports whether an element holds no content, as an empty list does.
func (e element) isBlank() bool {
	if len(e.value()) > 0 {
		return false
	}
	for name := range e.attributes() {
		if isContent(name) {
			return false
		}
	}
	for child := range e.children() {
		if !child.isNoise() && !child.isBlank() {
			return false
		}
	}
	return true
}

// shared returns a value's text, without making the commonest ones anew.
func (r raw) shared() string {
	switch string(r) {
	case "true":
		return "true"
	case "false":
		return "false"
	case "-1":
		return "-1"
	}
	return r.String()
}

package als

import (
	"bytes"
	"html"
	"iter"
	"math"
	"strconv"
)

// tree holds elements in the order of the file, each followed by those inside it. It has no pointers, and is
// cut back after each track, so a large Set costs little more than its text.
type tree struct {
	text  []byte
	nodes []node
	names []name
}

// name is that of an element.
type name struct {
	text string
	role role
	// follower is the name that came after this one the last time.
	follower uint16
}

// span is a stretch of the text.
type span struct{ from, to uint32 }

type node struct {
	name uint16
	// isParameter is true for an element with a Manual value, and holdsParameter for any around one.
	isParameter, holdsParameter bool
	// taken is true once the element is in the model, and opened once something inside it is.
	taken, opened bool
	// end is the place of the first node that is not inside this one.
	end uint32
	// attributes is their text, which is split only when asked for: listing those of notes would take more room than the file.
	// It is empty if there is only Value.
	attributes span
	// value is the Value attribute, or else the text.
	value span
}

// element is a node of a tree. The zero value is one that the file lacks, and has no children or value.
type element struct {
	*tree
	at uint32
}

func (e element) exists() bool { return e.tree != nil }
func (e element) node() *node  { return &e.nodes[e.at] }
func (e element) isLeaf() bool { return e.node().end == e.at+1 }

func (e element) tag() string {
	if !e.exists() {
		return ""
	}
	return e.names[e.node().name].text
}

func (e element) children() iter.Seq[element] {
	return func(yield func(element) bool) {
		if !e.exists() {
			return
		}
		for at := e.at + 1; at < e.node().end; at = e.nodes[at].end {
			if !yield(element{e.tree, at}) {
				return
			}
		}
	}
}

// child returns the first child with a tag, where "*" is any.
func (e element) child(tag string) element {
	for child := range e.children() {
		if tag == "*" || child.tag() == tag {
			return child
		}
	}
	return element{}
}

func (e element) find(path ...string) element {
	for _, tag := range path {
		e = e.child(tag)
	}
	return e
}

// take finds an element for the model, which leaves it out of what is only stored.
func (e element) take(path ...string) element {
	for _, tag := range path {
		if e.exists() {
			e.node().opened = true
		}
		e = e.child(tag)
	}
	if e.exists() {
		e.node().taken = true
	}
	return e
}

// or returns the element, or else the one that another version of Live has in its place.
func (e element) or(other element) element {
	if e.exists() {
		return e
	}
	return other
}

// attributes yields the name and the value of each attribute but Value. The parser has seen that all are in quotes.
func (e element) attributes() iter.Seq2[raw, raw] {
	return func(yield func(raw, raw) bool) {
		if !e.exists() {
			return
		}
		for rest := e.raw(e.node().attributes); ; {
			name, quoted, _ := bytes.Cut(rest, []byte("="))
			if quoted = bytes.TrimSpace(quoted); len(quoted) == 0 {
				return
			}
			var value raw
			value, rest, _ = bytes.Cut(quoted[1:], quoted[:1])
			if name = bytes.TrimSpace(name); string(name) != "Value" && !yield(name, value) {
				return
			}
		}
	}
}

func isContent(attribute raw) bool { return roleOf(string(attribute)) == content }

func (t *tree) raw(s span) raw { return raw(t.text[s.from:s.to]) }

func (e element) attribute(name string) raw {
	for each, value := range e.attributes() {
		if string(each) == name {
			return value
		}
	}
	return nil
}

func (e element) value() raw {
	if !e.exists() {
		return nil
	}
	return e.raw(e.node().value)
}

// raw is a value as the file spells it. It is empty if the file lacks it.
type raw []byte

func (r raw) String() string {
	if bytes.IndexByte(r, '&') < 0 {
		return string(r)
	}
	return html.UnescapeString(string(r))
}

func (r raw) isTrue() bool  { return string(r) == "true" }
func (r raw) isFalse() bool { return string(r) == "false" }

// number reads a switch as 0 or 1. Anything that is not a finite number gives the fallback.
func (r raw) number(fallback float64) float64 {
	switch {
	case len(r) == 0:
		return fallback
	case r.isTrue():
		return 1
	case r.isFalse():
		return 0
	}
	if v, err := strconv.ParseFloat(string(r), 64); err == nil && math.Abs(v) <= math.MaxFloat32 {
		return v
	}
	return fallback
}

// single reads a number that Live keeps in 32 bits, as its API would give it.
func (r raw) single(fallback float64) float64 { return float64(float32(r.number(fallback))) }

func (r raw) whole(fallback int) int {
	return int(min(max(r.number(float64(fallback)), math.MinInt32), math.MaxInt32))
}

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
	text       []byte
	nodes      []node
	attributes []attribute
	names      []name
}

// name is that of an element or an attribute.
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
	end            uint32
	firstAttribute uint32
	// value is the Value attribute, or else the text.
	value span
}

type attribute struct {
	name  uint16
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

func (e element) ownAttributes() []attribute {
	if !e.exists() {
		return nil
	}
	if next := int(e.at) + 1; next < len(e.nodes) {
		return e.attributes[e.node().firstAttribute:e.nodes[next].firstAttribute]
	}
	return e.attributes[e.node().firstAttribute:]
}

func (t *tree) raw(s span) raw { return raw(t.text[s.from:s.to]) }

func (e element) attribute(name string) raw {
	for _, each := range e.ownAttributes() {
		if e.names[each.name].text == name {
			return e.raw(each.value)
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

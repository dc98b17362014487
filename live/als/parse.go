package als

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
)

// maxDepth is how deep elements may nest. A rack inside a rack adds six levels to about twenty.
const maxDepth = 512

const (
	longestName = 200
	// mostNodes bounds the elements of one track. Live's own are too long for so many to fit in [MaxSize].
	mostNodes      = 12 << 20
	mostNodesAside = 1 << 19
)

// parser turns XML into a tree, leaving out what is only bulk.
type parser struct {
	tree
	input *parse.Input
	lexer *xml.Lexer
	// known gives the place of each name, and latest is the one that was read last.
	known  map[string]uint16
	latest uint16
	open   []openElement
	// The root is looked at as soon as it opens, and each track as soon as it closes, after which it is dropped.
	onRoot, onTrack func(element) *Error
	// aside is the track that is being looked at while the next is parsed.
	aside struct {
		sync.WaitGroup
		nodes   []node
		failure *Error
	}
}

type openElement struct {
	tag []byte
	// at is the place of its node, or skipped.
	at int
}

const skipped = -1

// trackDepth counts Ableton, LiveSet and Tracks.
const trackDepth = 3

// parse returns the root element, without the tracks.
func (p *parser) parse(text []byte) (element, *Error) {
	root, failure := p.parseAll(text)
	p.aside.Wait()
	return root, cmp.Or(p.aside.failure, failure)
}

func (p *parser) parseAll(text []byte) (element, *Error) {
	p.text, p.known, p.names = text, map[string]uint16{}, []name{{}}
	p.input = parse.NewInputBytes(text)
	p.lexer = xml.NewLexer(p.input)
	for {
		var failure *Error
		switch token, data := p.lexer.Next(); token {
		case xml.StartTagToken:
			failure = p.start(p.lexer.Text())
		case xml.AttributeToken:
			failure = p.attribute(data)
		case xml.StartTagCloseToken, xml.StartTagCloseVoidToken:
			if len(p.open) == 1 {
				failure = p.onRoot(element{&p.tree, 0})
			}
			if failure == nil && token == xml.StartTagCloseVoidToken && len(p.open) > 0 {
				failure = p.end(p.open[len(p.open)-1].tag)
			}
			p.skipFiller()
		case xml.EndTagToken:
			failure = p.end(p.lexer.Text())
			p.skipFiller()
		case xml.TextToken:
			failure = p.characters(data)
		case xml.ErrorToken:
			failure = p.broken("it holds a zero byte")
		default:
		}
		if failure != nil {
			return element{}, failure
		}
		if len(p.open) == 0 && len(p.nodes) > 0 {
			return element{&p.tree, 0}, nil
		}
	}
}

// Every parameter has these lines, and they are only bulk.
var (
	lomID        = []byte(`<LomId Value="0" />`)
	lockEnvelope = []byte(`<LockEnvelope Value="0" />`)
)

// skipFiller passes over indentation and the commonest bulk, which are half of a file and which the lexer takes byte by byte.
func (p *parser) skipFiller() {
	const tabs = 0x0909090909090909
	all := p.text[p.input.Offset():]
	rest, found := all, true
	for found {
		for len(rest) > 0 && (rest[0] == '\n' || rest[0] == '\r') {
			rest = rest[1:]
		}
		for len(rest) >= 8 && binary.LittleEndian.Uint64(rest) == tabs {
			rest = rest[8:]
		}
		for len(rest) > 0 && rest[0] == '\t' {
			rest = rest[1:]
		}
		if len(rest) < 2 || rest[1] != 'L' {
			break
		}
		if rest, found = bytes.CutPrefix(rest, lomID); !found {
			rest, found = bytes.CutPrefix(rest, lockEnvelope)
		}
	}
	p.input.Move(len(all) - len(rest))
	p.input.Skip()
}

// broken is the error for XML that goes wrong here.
func (p *parser) broken(how string) *Error {
	switch {
	case len(p.text) == 0:
		return refuse(CutShort, "is empty")
	case len(p.nodes) == 0 && bytes.HasPrefix(p.text, []byte("version https://git-lfs")):
		return refuse(NotASet, "is not a Live Set but a Git LFS pointer to one; run git lfs pull")
	case len(p.nodes) == 0 && !bytes.HasPrefix(p.text, []byte("<?xml")) || len(p.nodes) > 0 && !bytes.HasPrefix([]byte("Ableton"), p.open[0].tag): //nolint:gocritic // the tag itself may be cut short
		return refuse(NotASet, "is not a Live Set")
	case errors.Is(p.input.Err(), io.EOF):
		return cutShort()
	}
	return refuse(Damaged, "is damaged at line %d of its XML: %s", 1+bytes.Count(p.text[:p.input.Offset()], []byte("\n")), how)
}

// current returns the node of the innermost open element, or nil if that is skipped.
func (p *parser) current() *node {
	if len(p.open) == 0 || p.open[len(p.open)-1].at == skipped {
		return nil
	}
	return &p.nodes[p.open[len(p.open)-1].at]
}

// intern returns the number of a name. Names come in the same order again and again, which saves most look-ups.
func (p *parser) intern(text []byte) (uint16, *Error) {
	if len(p.nodes) >= mostNodes || len(p.names) == math.MaxUint16 {
		return 0, refuse(TooLarge, "holds more elements than a Live Set can")
	}
	id := p.names[p.latest].follower
	if p.names[id].text != string(text) {
		var failure *Error
		if id, failure = p.lookUp(text); failure != nil {
			return 0, failure
		}
		p.names[p.latest].follower = id
	}
	p.latest = id
	return id, nil
}

func (p *parser) lookUp(text []byte) (uint16, *Error) {
	id, known := p.known[string(text)]
	switch {
	case known:
		return id, nil
	case len(text) > longestName:
		return 0, p.broken("a name is too long")
	}
	id = uint16(len(p.names))
	p.names = append(p.names, name{text: string(text), role: roleOf(string(text))})
	p.known[p.names[id].text] = id
	return id, nil
}

func (p *parser) start(tag []byte) *Error {
	if len(p.open) == maxDepth {
		return refuse(TooLarge, "nests its elements more than %d deep, which is the most that Reprise reads", maxDepth)
	}
	at := skipped
	if parent := p.current(); parent != nil || len(p.open) == 0 {
		id, failure := p.intern(tag)
		if failure != nil {
			return failure
		}
		if parent != nil && string(tag) == "Manual" {
			parent.isParameter = true
		}
		if parent == nil || p.names[id].role != bulk {
			at = len(p.nodes)
			p.nodes = append(roomy(p.nodes), node{name: id, end: uint32(at + 1)})
		}
	}
	p.open = append(p.open, openElement{tag, at})
	return nil
}

// roomy doubles a full list. The smaller steps of append would leave five times a large track's tree as garbage.
func roomy[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list)+1)
}

// last is the span of so many bytes just read.
func (p *parser) last(length int) span {
	return span{uint32(p.input.Offset() - length), uint32(p.input.Offset())}
}

func (p *parser) attribute(spelled []byte) *Error {
	owner, quoted := p.current(), p.lexer.AttrVal()
	if len(p.open) == 0 {
		return nil // of the XML declaration
	}
	if len(quoted) < 2 || quoted[0] != quoted[len(quoted)-1] || quoted[0] != '"' && quoted[0] != '\'' {
		return p.broken("a value is not in quotes")
	}
	if owner == nil {
		return nil
	}
	value := p.last(len(quoted))
	value.from, value.to = value.from+1, value.to-1
	if string(p.lexer.Text()) == "Value" {
		owner.value = value
		return nil
	}
	if owner.attributes == (span{}) {
		owner.attributes = p.last(len(spelled))
	}
	owner.attributes.to = uint32(p.input.Offset())
	return nil
}

func (p *parser) characters(data []byte) *Error {
	if len(p.open) == 0 && len(bytes.TrimSpace(data)) > 0 {
		return p.broken("it begins with something else")
	}
	// Only an element with no children has text that means anything.
	if owner := p.current(); owner != nil && owner == &p.nodes[len(p.nodes)-1] && len(bytes.TrimSpace(data)) > 0 {
		owner.value = p.last(len(data))
	}
	return nil
}

func (p *parser) end(tag []byte) *Error {
	depth := len(p.open) - 1
	if depth < 0 || !bytes.Equal(tag, p.open[depth].tag) {
		return p.broken("an element is not closed")
	}
	closed, at := p.current(), p.open[depth].at
	p.open = p.open[:depth]
	if closed == nil {
		return nil
	}
	closed.end = uint32(len(p.nodes))
	if parent := p.current(); parent != nil && (closed.isParameter || closed.holdsParameter) {
		parent.holdsParameter = true
	}
	if depth != trackDepth || string(p.open[depth-1].tag) != "Tracks" || string(p.open[depth-2].tag) != "LiveSet" {
		return nil
	}
	return p.handOver(at)
}

// handOver has the track that has just closed looked at, after the one before it, and drops it from the tree.
func (p *parser) handOver(at int) *Error {
	if p.aside.Wait(); p.aside.failure != nil {
		return p.aside.failure
	}
	whole := p.tree
	track := element{&whole, uint32(at)}
	// Setting it aside takes a copy of what comes before the tracks, and room for a second track.
	if size := len(p.nodes) - at; size < at || size > mostNodesAside {
		p.nodes = p.nodes[:at]
		return p.onTrack(track)
	}
	p.nodes, p.aside.nodes = append(p.aside.nodes[:0], p.nodes[:at]...), p.nodes
	p.aside.Go(func() { p.aside.failure = p.onTrack(track) })
	return nil
}

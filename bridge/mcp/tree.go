package mcp

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// node is a JSON value that keeps its members in order, and its numbers and strings as they were written.
type node struct {
	// name is the node's key, if it is a member of an object.
	name     string
	kind     jsontext.Kind
	literal  jsontext.Value
	children []*node
}

func parseTree(body []byte) (*node, error) {
	return readNode(jsontext.NewDecoder(bytes.NewBuffer(body)), "")
}

func readNode(d *jsontext.Decoder, name string) (*node, error) {
	n := &node{name: name, kind: d.PeekKind()}
	if n.kind != '{' && n.kind != '[' {
		literal, err := d.ReadValue()
		n.literal = literal.Clone()
		return n, err
	}
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' && d.PeekKind() != ']' {
		key := ""
		if n.kind == '{' {
			token, err := d.ReadToken()
			if err != nil {
				return nil, err
			}
			key = token.String()
		}
		var child *node
		child, err = readNode(d, key)
		n.children = append(n.children, child)
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return n, err
}

// member returns nil if there is none of that name. A nil node has no members.
func (n *node) member(name string) *node {
	if n != nil && n.kind == '{' {
		if at := slices.IndexFunc(n.children, func(c *node) bool { return c.name == name }); at >= 0 {
			return n.children[at]
		}
	}
	return nil
}

// text returns a string's value, or else nothing.
func (n *node) text() (text string) {
	if n != nil && n.kind == '"' {
		_ = json.Unmarshal(n.literal, &text) // the decoder has accepted it
	}
	return text
}

func textNode(name, text string) *node {
	literal, _ := jsontext.AppendQuote(nil, text) // bad UTF-8 is replaced
	return &node{name: name, kind: '"', literal: literal}
}

func (n *node) dropIf(unwanted func(*node) bool) {
	if n != nil {
		n.children = slices.DeleteFunc(n.children, unwanted)
	}
}

func (n *node) drop(names ...string) {
	n.dropIf(func(c *node) bool { return slices.Contains(names, c.name) })
}

func (n *node) keepOnly(names ...string) {
	n.dropIf(func(c *node) bool { return !slices.Contains(names, c.name) })
}

// walk visits every node, the innermost first.
func (n *node) walk(visit func(*node)) {
	for _, child := range n.children {
		child.walk(visit)
	}
	visit(n)
}

// encode writes the node, with or without those of its members that are empty lists.
func (n *node) encode(to []byte, emptyLists bool) []byte {
	if n.literal != nil {
		return append(to, n.literal...)
	}
	to = append(to, byte(n.kind))
	opened := len(to)
	for _, child := range n.children {
		if n.kind == '{' && child.kind == '[' && len(child.children) == 0 && !emptyLists {
			continue
		}
		if len(to) > opened {
			to = append(to, ',')
		}
		if n.kind == '{' {
			to, _ = jsontext.AppendQuote(to, child.name) // the decoder has accepted it
			to = append(to, ':')
		}
		to = child.encode(to, emptyLists)
	}
	if n.kind == '{' {
		return append(to, '}')
	}
	return append(to, ']')
}

// size is the length of the node in a reply's text. Counting bytes keeps within any count of characters.
func (n *node) size() int { return len(n.encode(nil, false)) }

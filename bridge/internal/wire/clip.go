package wire

import (
	"bytes"
	"encoding/json"

	"github.com/reprise-live/reprise/bridge/api"
)

const (
	// shallowDepth is far past what arguments may have, with any envelope, and within what every JSON reader takes.
	shallowDepth = 4 * api.MaxNesting
	// envelopeBytes is room for all of a request but its params.
	envelopeBytes = 4 << 10
)

// clipper follows JSON a byte at a time, without judging it.
type clipper struct {
	depth           int
	quoted, escaped bool
}

// level returns how many objects and lists are around the next byte. Their own brackets are outside them.
func (c *clipper) level(b byte) int {
	switch {
	case c.escaped:
		c.escaped = false
	case c.quoted:
		c.escaped, c.quoted = b == '\\', b != '"'
	case b == '"':
		c.quoted = true
	case b == '{' || b == '[':
		c.depth++
		return c.depth - 1
	case b == '}' || b == ']':
		c.depth--
	}
	return c.depth
}

// Shallow empties whatever is nested far past the limit. JSON readers call such a text malformed,
// whereas what is left gets as far as its operation, which refuses it for its depth and names the field.
func Shallow(text []byte) []byte {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= shallowDepth {
		return text
	}
	var c clipper
	kept := make([]byte, 0, len(text))
	for _, b := range text {
		if c.level(b) <= shallowDepth {
			kept = append(kept, b)
		}
	}
	return kept
}

// Envelope takes a request of any size and keeps only its outermost level, so that it can be refused under its id.
type Envelope struct {
	clipper clipper
	kept    []byte
}

func (e *Envelope) Write(part []byte) (int, error) {
	for _, b := range part {
		if e.clipper.level(b) <= 1 && len(e.kept) < envelopeBytes && (e.clipper.quoted || b > ' ') {
			e.kept = append(e.kept, b)
		}
	}
	return len(part), nil
}

// Request returns the id and the method. The id is null unless it is a string or a number.
func (e *Envelope) Request() (id json.RawMessage, method string) {
	var message Message
	if json.Unmarshal(e.kept, &message) != nil || message.ID == nil || bytes.ContainsAny(message.ID[:1], "{[tf") {
		return json.RawMessage("null"), ""
	}
	return message.ID, message.Method
}

// TooLarge refuses arguments for their size.
func TooLarge() *api.Error {
	return api.Errorf(api.CodeLimitExceeded, "arguments must be at most %d bytes", api.MaxRequestBytes).WithField("arguments")
}

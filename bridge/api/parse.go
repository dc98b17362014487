package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
)

// The limits on one call's arguments.
const (
	// MaxRequestBytes is the most JSON that one call may carry.
	MaxRequestBytes = 1 << 20
	// MaxNesting is how deeply objects and lists may nest.
	MaxNesting = 16
	// MaxTextLength is the most characters in a string that declares no bound.
	MaxTextLength = 8000
	// MaxListItems is the most items in a list that declares no bound.
	MaxListItems = 1000
)

// object is a JSON object in the order written, so that the first fault in a
// request is always the one reported.
type object []member

type member struct {
	key   string
	value any
}

// parser reads JSON more strictly than encoding/json, which keeps the last of
// two equal keys and replaces bad UTF-8 without a word.
type parser struct {
	source []byte
	tokens *json.Decoder
}

// parse gives nil, a bool, a json.Number, a string, a []any or an object.
func parse(source []byte, path string) (any, *Error) {
	p := parser{source, json.NewDecoder(bytes.NewReader(source))}
	p.tokens.UseNumber()
	value, refusal := p.value(path, 0)
	if refusal != nil {
		return nil, refusal
	}
	if _, err := p.tokens.Token(); !errors.Is(err, io.EOF) {
		return nil, Invalid(named(path), "must be one JSON value, with nothing after it")
	}
	return value, nil
}

func (p parser) value(path string, depth int) (any, *Error) {
	token, refusal := p.token(path)
	opener, nested := token.(json.Delim)
	if refusal != nil || !nested {
		return token, refusal
	}
	if depth == MaxNesting {
		return nil, tooLarge(path, "nests more than %d deep", MaxNesting)
	}
	var value any
	if opener == '{' {
		value, refusal = p.object(path, depth+1)
	} else {
		value, refusal = p.list(path, depth+1)
	}
	if refusal == nil {
		_, refusal = p.token(path)
	}
	return value, refusal
}

func (p parser) object(path string, depth int) (object, *Error) {
	members, seen := object{}, map[string]bool{}
	for p.tokens.More() {
		token, refusal := p.token(path)
		if refusal != nil {
			return nil, refusal
		}
		key, _ := token.(string)
		if seen[key] {
			return nil, Invalid(join(path, key), "is given twice")
		}
		seen[key] = true
		value, refusal := p.value(join(path, key), depth)
		if refusal != nil {
			return nil, refusal
		}
		members = append(members, member{key, value})
	}
	return members, nil
}

func (p parser) list(path string, depth int) ([]any, *Error) {
	items := []any{}
	for p.tokens.More() {
		if len(items) == MaxListItems {
			return nil, tooLarge(path, "has more than %d items", MaxListItems)
		}
		item, refusal := p.value(nth(path, len(items)), depth)
		if refusal != nil {
			return nil, refusal
		}
		items = append(items, item)
	}
	return items, nil
}

func (p parser) token(path string) (json.Token, *Error) {
	start := p.tokens.InputOffset()
	token, err := p.tokens.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, Invalid(named(path), "must be valid JSON: %w", err)
	}
	text, _ := token.(string)
	if strings.ContainsRune(text, 0) {
		return nil, Invalid(named(path), "must not contain a NUL character")
	}
	if mended(text, p.source[start:p.tokens.InputOffset()]) {
		return nil, Invalid(named(path), "must be valid UTF-8")
	}
	return token, nil
}

const replacement = string(utf8.RuneError)

var spelledReplacement = regexp.MustCompile(`\\u(?i:fffd)|\\\\`)

// mended reports whether text holds a replacement character that its sender did
// not write: the trace of bad UTF-8 or of half a surrogate pair.
func mended(text string, written []byte) bool {
	found := strings.Count(text, replacement)
	if found == 0 {
		return false
	}
	meant := bytes.Count(written, []byte(replacement))
	for _, escape := range spelledReplacement.FindAll(written, -1) {
		if escape[1] == 'u' {
			meant++
		}
	}
	return found > meant
}

func tooLarge(path, format string, args ...any) *Error {
	return Errorf(CodeLimitExceeded, "%s %s", named(path), fmt.Sprintf(format, args...)).WithField(named(path))
}

func named(path string) string {
	if path == "" {
		return "arguments"
	}
	return path
}

// join extends a path by a key, which is the sender's text: it is shortened, and
// its control characters are escaped, before it can reach a terminal.
func join(path, key string) string {
	quoted := fmt.Sprintf("%.64q", key)
	if key != "" {
		quoted = quoted[1 : len(quoted)-1]
	}
	if path == "" {
		return quoted
	}
	return path + "." + quoted
}

func nth(path string, index int) string { return fmt.Sprintf("%s[%d]", named(path), index) }

package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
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

// parser builds a tree within the limits. Its decoder refuses a key that comes twice, and bad UTF-8.
type parser struct{ tokens *jsontext.Decoder }

// parse gives nil, a bool, a json.Number, a string, a []any or an object.
func parse(source []byte, path string) (any, *Error) {
	p := parser{jsontext.NewDecoder(bytes.NewBuffer(source))}
	value, refusal := p.value(path, 0)
	if refusal != nil {
		return nil, refusal
	}
	if _, err := p.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, Invalid(named(path), "must be one JSON value, with nothing after it")
	}
	return value, nil
}

func (p parser) value(path string, depth int) (any, *Error) {
	token, refusal := p.token(path)
	if refusal != nil {
		return nil, refusal
	}
	switch kind := token.Kind(); {
	case kind == '"':
		return token.String(), nil
	case kind == '0':
		return json.Number(token.String()), nil
	case kind == 't' || kind == 'f':
		return token.Bool(), nil
	case kind == 'n':
		return nil, nil
	case depth == MaxNesting:
		return nil, tooLarge(path, "nests more than %d deep", MaxNesting)
	case kind == '{':
		return p.object(path, depth+1)
	}
	return p.list(path, depth+1)
}

func (p parser) object(path string, depth int) (object, *Error) {
	for members := (object{}); ; {
		token, refusal := p.token(path)
		if refusal != nil || token.Kind() == '}' {
			return members, refusal
		}
		m := member{key: token.String()}
		if m.value, refusal = p.value(join(path, m.key), depth); refusal != nil {
			return nil, refusal
		}
		members = append(members, m)
	}
}

func (p parser) list(path string, depth int) ([]any, *Error) {
	items := []any{}
	for p.tokens.PeekKind() != ']' {
		if len(items) == MaxListItems {
			return nil, tooLarge(path, "has more than %d items", MaxListItems)
		}
		item, refusal := p.value(nth(path, len(items)), depth)
		if refusal != nil {
			return nil, refusal
		}
		items = append(items, item)
	}
	_, refusal := p.token(path)
	return items, refusal
}

func (p parser) token(path string) (jsontext.Token, *Error) {
	token, err := p.tokens.ReadToken()
	syntax, located := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case located && errors.Is(err, jsontext.ErrDuplicateName):
		return token, Invalid(join(path, syntax.JSONPointer.LastToken()), "is given twice")
	case located:
		return token, Invalid(named(path), "must be valid JSON in UTF-8: %w", syntax.Err)
	case err != nil:
		return token, Invalid(named(path), "must be valid JSON: %w", err)
	case token.Kind() == '"' && strings.ContainsRune(token.String(), 0):
		return token, Invalid(named(path), "must not contain a NUL character")
	}
	return token, nil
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

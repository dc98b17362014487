package api

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Decode checks a call's arguments and returns a pointer to the operation's
// input type. Null means absent. A number, boolean, object or list may arrive as
// a string that spells it in JSON, and a lone string is a list of one. A claim
// may be just its text. The error is an [*Error] that names the field.
func (op *Operation) Decode(args json.RawMessage) (any, error) {
	if len(args) > MaxRequestBytes {
		return nil, tooLarge("", "must be at most %d bytes", MaxRequestBytes)
	}
	var tree any
	if len(bytes.TrimSpace(args)) > 0 {
		var refusal *Error
		if tree, refusal = parse(args, ""); refusal != nil {
			return nil, refusal
		}
	}
	if tree == nil {
		tree = object{}
	}
	var d decoder
	input := reflect.New(op.Input)
	d.assign(input.Elem(), op.shape, tree, "")
	for _, refusal := range []*Error{d.unknown, d.invalid, d.missing} {
		if refusal != nil {
			return nil, refusal
		}
	}
	return input.Interface(), nil
}

// decoder keeps the first fault of each rank. An unknown name outranks the rest,
// since a misspelt argument is the usual reason for a missing one.
type decoder struct{ unknown, invalid, missing *Error }

func keepFirst(slot **Error, refusal *Error) {
	if *slot == nil {
		*slot = refusal
	}
}

func (d *decoder) assign(target reflect.Value, s *shape, value any, path string) {
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	var refusal *Error
	switch s.kind {
	case typeObject:
		refusal = d.object(target, s, value, path)
	case typeArray:
		refusal = d.list(target, s, value, path)
	case typeString:
		refusal = assignText(target, s, value, path)
	case typeBoolean:
		refusal = assignBool(target, value, path)
	default:
		refusal = assignNumber(target, s, value, path)
	}
	keepFirst(&d.invalid, refusal)
}

// unwrapped returns value as a T, reading it out of a string if need be.
func unwrapped[T any](value any, opener, path, want string) (T, *Error) {
	var refusal *Error
	if text, ok := value.(string); ok && strings.HasPrefix(strings.TrimSpace(text), opener) {
		value, refusal = parse([]byte(text), path)
	}
	typed, ok := value.(T)
	if !ok && refusal == nil {
		refusal = Invalid(named(path), "must be %s", want)
	}
	return typed, refusal
}

func (d *decoder) object(target reflect.Value, s *shape, value any, path string) *Error {
	if text, ok := value.(string); ok && target.Type() == reflect.TypeFor[Claim]() && !spellsObject(text) {
		value = object{{key: "text", value: text}}
	}
	members, refusal := unwrapped[object](value, "{", path, "an object")
	if refusal != nil {
		return refusal
	}
	given := make([]bool, len(s.fields))
	for _, m := range members {
		at := slices.IndexFunc(s.fields, func(f field) bool { return f.name == m.key })
		switch {
		case at < 0 && d.unknown == nil:
			d.unknown = Invalid(join(path, m.key), "is not an argument; %s", s.suggest(m.key))
		case at >= 0 && m.value != nil:
			f := s.fields[at]
			given[at] = true
			d.assign(target.FieldByIndex(f.index), f.shape, m.value, join(path, f.name))
		}
	}
	for at, f := range s.fields {
		if f.required && !given[at] {
			keepFirst(&d.missing, Invalid(join(path, f.name), "is required"))
		}
	}
	return nil
}

func (d *decoder) list(target reflect.Value, s *shape, value any, path string) *Error {
	if text, ok := value.(string); ok && s.item.kind == typeString && isLoneItem(text) {
		value = []any{text}
	}
	items, refusal := unwrapped[[]any](value, "[", path, "a list")
	if refusal != nil {
		return refusal
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		d.assign(target.Index(i), s.item, item, nth(path, i))
	}
	if s.required && len(items) == 0 {
		return Invalid(path, "must not be empty")
	}
	return s.within(float64(len(items)), path, "have", " items")
}

func spellsObject(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

// isLoneItem reports whether text, given for a list of strings, is one item.
func isLoneItem(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && text[0] != '['
}

func assignText(target reflect.Value, s *shape, value any, path string) *Error {
	text, ok := value.(string)
	length := utf8.RuneCountInString(text)
	switch {
	case !ok:
		return Invalid(path, "must be a string")
	case s.required && strings.TrimSpace(text) == "":
		return Invalid(path, "must not be empty")
	case s.enum != nil && !slices.Contains(s.enum, text):
		return Invalid(path, "must be one of %s, not %.64q", strings.Join(s.enum, ", "), text)
	case s.max == nil && length > MaxTextLength:
		return tooLarge(path, "has more than %d characters", MaxTextLength)
	}
	target.SetString(text)
	return s.within(float64(length), path, "have", " characters")
}

func assignBool(target reflect.Value, value any, path string) *Error {
	if text, ok := value.(string); ok {
		switch strings.ToLower(strings.TrimSpace(text)) {
		case "true":
			value = true
		case "false":
			value = false
		}
	}
	truth, ok := value.(bool)
	if !ok {
		return Invalid(path, "must be true or false")
	}
	target.SetBool(truth)
	return nil
}

// decimal leaves out what strconv also reads, such as NaN, hex and underscores.
var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// largestWhole is the last integer that a float64, and so JavaScript, holds exactly.
const largestWhole = 1<<53 - 1

func assignNumber(target reflect.Value, s *shape, value any, path string) *Error {
	var text string
	switch v := value.(type) {
	case json.Number:
		text = v.String()
	case string:
		text = strings.TrimSpace(v)
	}
	number, err := strconv.ParseFloat(text, 64)
	silent := text == silence && target.Type() == reflect.TypeFor[Decibels]()
	switch {
	case !silent && (err != nil || !decimal.MatchString(text)):
		return Invalid(path, "must be a finite number")
	case s.positive && number <= 0:
		return Invalid(path, "must be above 0")
	case s.kind == typeNumber:
		target.SetFloat(number)
	case number != math.Trunc(number) || math.Abs(number) > largestWhole:
		return Invalid(path, "must be a whole number")
	default:
		target.SetInt(int64(number))
	}
	return s.within(number, path, "be", "")
}

func (s *shape) within(n float64, path, verb, unit string) *Error {
	switch {
	case s.min != nil && n < *s.min:
		return Invalid(path, "must %s at least %g%s, not %g", verb, *s.min, unit, n)
	case s.max != nil && n > *s.max:
		return Invalid(path, "must %s at most %g%s, not %g", verb, *s.max, unit, n)
	}
	return nil
}

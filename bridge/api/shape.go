package api

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// JSON's types, as a schema names them.
const (
	typeObject  = "object"
	typeArray   = "array"
	typeString  = "string"
	typeNumber  = "number"
	typeInteger = "integer"
	typeBoolean = "boolean"
)

// shape is what one input value may be. The decoder and the schema both come
// from it, so they cannot disagree.
type shape struct {
	kind     string
	doc      string
	enum     []string
	min, max *float64
	positive bool
	required bool
	item     *shape
	fields   []field
}

type field struct {
	name  string
	index []int
	*shape
}

// shapeOf panics on a type or a tag that it cannot honour. It runs as the
// package loads, so no build with such a declaration passes a test.
func shapeOf(t reflect.Type) *shape {
	switch t.Kind() {
	case reflect.Pointer:
		return shapeOf(t.Elem())
	case reflect.String:
		return &shape{kind: typeString}
	case reflect.Bool:
		return &shape{kind: typeBoolean}
	case reflect.Int, reflect.Int64:
		return &shape{kind: typeInteger}
	case reflect.Float64:
		return &shape{kind: typeNumber}
	case reflect.Slice:
		return &shape{kind: typeArray, item: shapeOf(t.Elem())}
	case reflect.Struct:
		object := &shape{kind: typeObject}
		for _, f := range reflect.VisibleFields(t) {
			if !f.Anonymous {
				object.fields = append(object.fields, fieldOf(f))
			}
		}
		return object
	default:
		panic(fmt.Sprintf("api: %s cannot be an argument", t))
	}
}

func fieldOf(f reflect.StructField) field {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	if name == "" {
		panic("api: " + f.Name + " has no JSON name")
	}
	s := shapeOf(f.Type)
	s.doc = f.Tag.Get("doc")
	if enum := f.Tag.Get("enum"); enum != "" {
		chosen := s
		if s.item != nil {
			chosen = s.item
		}
		chosen.enum = strings.Split(enum, ",")
	}
	for _, rule := range strings.FieldsFunc(f.Tag.Get("rule"), func(r rune) bool { return r == ',' }) {
		key, text, _ := strings.Cut(rule, "=")
		bound, err := strconv.ParseFloat(text, 64)
		switch {
		case rule == "required":
			s.required = true
		case rule == "positive":
			s.positive = true
		case key == "min" && err == nil:
			s.min = &bound
		case key == "max" && err == nil:
			s.max = &bound
		default:
			panic("api: " + f.Name + " has the unknown rule " + rule)
		}
	}
	return field{name, f.Index, s}
}

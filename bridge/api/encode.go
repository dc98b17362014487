package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Encode writes a reply as every front end sends it. At any depth a nil slice is
// [] and a nil map is {}, unless its field is tagged omitempty or omitzero. It
// leaves v as it is.
func Encode(v any) ([]byte, error) {
	if v != nil {
		value := reflect.New(reflect.TypeOf(v)).Elem()
		value.Set(reflect.ValueOf(v))
		fill(value)
		v = value.Interface()
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return nil, fmt.Errorf("encode reply: %w", err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}

// fill replaces the nil slices and maps under v, which is the caller's own
// shallow copy. Whatever v shares with the original is copied on the way down.
func fill(v reflect.Value) {
	t := v.Type()
	if isPlain(t) || t.Implements(reflect.TypeFor[json.Marshaler]()) {
		return
	}
	switch t.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(filledCopy(v.Elem()).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(filledCopy(v.Elem()))
		}
	case reflect.Slice:
		items := reflect.MakeSlice(t, v.Len(), v.Len())
		reflect.Copy(items, v)
		v.Set(items)
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i))
		}
	case reflect.Map:
		entries := reflect.MakeMapWithSize(t, v.Len())
		for key, value := range v.Seq2() {
			entries.SetMapIndex(key, filledCopy(value))
		}
		v.Set(entries)
	case reflect.Struct:
		fillFields(v)
	default:
	}
}

func filledCopy(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	fill(c)
	return c
}

// fillable is a field that may hold a nil slice or map.
type fillable struct {
	index    []int
	omitZero bool
	// unless is the field named by the tag unless:"Field". A get_ operation returns
	// one record or a list, and its list is [] only when the record is absent.
	unless []int
}

// fillables holds the []fillable of each struct type, as reading tags would cost more than the encoding.
var fillables sync.Map

func fillFields(v reflect.Value) {
	fields, known := fillables.Load(v.Type())
	if !known {
		fields, _ = fillables.LoadOrStore(v.Type(), fillableIn(v.Type(), nil))
	}
	for _, f := range fields.([]fillable) {
		value := v.FieldByIndex(f.index)
		omitted := f.omitZero && value.IsZero()
		if f.unless != nil {
			omitted = !v.FieldByIndex(f.unless).IsZero()
		}
		if !omitted {
			fill(value)
		}
	}
}

// fillableIn lists the fields of a struct that is embedded at a path, with those of the structs that it embeds.
func fillableIn(t reflect.Type, path []int) (fields []fillable) {
	for f := range t.Fields() {
		found := fillable{index: slices.Concat(path, f.Index), omitZero: strings.Contains(f.Tag.Get("json"), ",omitzero")}
		if name := f.Tag.Get("unless"); name != "" {
			other, ok := t.FieldByName(name)
			if !ok {
				panic(fmt.Sprintf("api: %s.%s is tagged with the unknown field %s", t, f.Name, name))
			}
			found.unless = slices.Concat(path, other.Index)
		}
		switch {
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			fields = append(fields, fillableIn(f.Type, found.index)...)
		case f.IsExported() && !isPlain(f.Type):
			fields = append(fields, found)
		}
	}
	return fields
}

// isPlain reports whether a type is a boolean, a number or a string, or points to one.
func isPlain(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

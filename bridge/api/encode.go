package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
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
	if t.Implements(reflect.TypeFor[json.Marshaler]()) {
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

// fillFields also honours the tag unless:"Field". A get_ operation returns one
// record or a list, and its list is [] only when the record is absent.
func fillFields(v reflect.Value) {
	for i := range v.NumField() {
		f, value := v.Type().Field(i), v.Field(i)
		if f.Anonymous && f.Type.Kind() == reflect.Struct {
			fillFields(value)
			continue
		}
		if !value.CanSet() {
			continue
		}
		omitted := value.IsZero() && strings.Contains(f.Tag.Get("json"), ",omitzero")
		if other := f.Tag.Get("unless"); other != "" {
			omitted = !v.FieldByName(other).IsZero()
		}
		if !omitted {
			fill(value)
		}
	}
}

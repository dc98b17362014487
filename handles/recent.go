package handles

import (
	"encoding/json"
	"reflect"
	"sync"
	"time"
)

// recent is the unfinished handle that a transaction last worked on, as it is stored. A switch needs
// its handle four times, and with nine sides, fetching and decoding it each time would add a sixth to the switch.
// That is more than the room that BenchmarkSwitchBesidePeer has under its limit in docs/performance.md.
// Only Shelf and Drop change an unfinished handle, and they keep this in step.
type recent struct {
	kind, id  string
	seq       int64
	createdAt time.Time
	// handle returns a *Handle that must not be changed, or nil if it cannot be decoded.
	handle func() any
}

// recentOf returns the handle that a reader has at hand, or nil.
func recentOf(from Reader) *recent {
	switch from := from.(type) {
	case *Tx:
		return from.recent
	case *Store:
		if from.Outage() == nil {
			return from.recent.Load()
		}
	}
	return nil
}

func (r *recent) is(kind, id string) bool { return r != nil && r.kind == kind && r.id == id }

// fromRecent returns a copy of the handle, or nil if another one is at hand.
func fromRecent[T any](r *recent, kind, id string) *Handle[T] {
	if !r.is(kind, id) {
		return nil
	}
	if h, ok := r.handle().(*Handle[T]); ok {
		return copyOf(h)
	}
	return nil
}

// afterGet remembers a handle that has just been decoded.
func afterGet[T any](kind string, h *Handle[T]) *recent {
	kept := copyOf(h)
	return &recent{kind, h.ID, h.Seq, h.CreatedAt, func() any { return kept }}
}

// afterPut follows a change that leaves the handle unfinished. It decodes what was stored, so that memory gives exactly what the disk would.
func afterPut[T any](r *recent, h *Handle[T], body []byte) *recent {
	next, kept := *r, &Handle[T]{ID: r.id, Seq: r.seq, Open: true, Reading: h.Reading, CreatedAt: r.createdAt}
	next.handle = sync.OnceValue(func() any {
		if json.Unmarshal(body, &kept.Body) != nil {
			return nil
		}
		return kept
	})
	go next.handle() // while the disk syncs
	return &next
}

func copyOf[T any](h *Handle[T]) *Handle[T] {
	c := *h
	unshare(reflect.ValueOf(&c.Body).Elem())
	return &c
}

// unshare copies everything that a value refers to through its exported fields, which is all that JSON fills.
func unshare(v reflect.Value) {
	own := func(shared reflect.Value) reflect.Value {
		c := reflect.New(shared.Type()).Elem()
		c.Set(shared)
		unshare(c)
		return c
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			unshare(v.Field(i))
		}
	case !v.CanSet():
	case kind == reflect.Array:
		for i := range v.Len() {
			unshare(v.Index(i))
		}
	case kind == reflect.Slice && !v.IsNil():
		items := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(items, v)
		v.Set(items)
		for i := range items.Len() {
			unshare(items.Index(i))
		}
	case kind == reflect.Map && !v.IsNil():
		entries := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			entries.SetMapIndex(key, own(value))
		}
		v.Set(entries)
	case kind == reflect.Pointer && !v.IsNil():
		v.Set(own(v.Elem()).Addr())
	case kind == reflect.Interface && !v.IsNil():
		v.Set(own(v.Elem()))
	}
}

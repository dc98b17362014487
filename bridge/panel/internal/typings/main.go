// Command typings writes the catalogue of operations as TypeScript declarations,
// so that tsc checks the page against what the daemon really takes and gives.
package main

import (
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

var spelled = map[reflect.Type]string{
	reflect.TypeFor[time.Time]():      "string",
	reflect.TypeFor[api.Decibels]():   `number | "-inf"`,
	reflect.TypeFor[api.Outcome]():    union(api.Running, api.Applied, api.NotExecuted, api.Partial, api.Unknown),
	reflect.TypeFor[api.Check]():      union(api.Matched, api.Changed, api.NotObserved),
	reflect.TypeFor[api.Connection](): union(api.Connected, api.Busy, api.Offline),
}

func union[S ~string](values ...S) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = fmt.Sprintf("%q", value)
	}
	return strings.Join(quoted, " | ")
}

type declarations struct {
	text strings.Builder
	seen map[reflect.Type]bool
}

// spell returns a type's name, having declared every record in it.
func (d *declarations) spell(t reflect.Type) string {
	if name, ok := spelled[t]; ok {
		return name
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.spell(t.Elem())
	case reflect.Slice:
		return "Array<" + d.spell(t.Elem()) + ">"
	case reflect.Map:
		return "Record<string, " + d.spell(t.Elem()) + ">"
	case reflect.Struct:
		if !d.seen[t] {
			d.seen[t] = true
			fields := d.fields(t)
			fmt.Fprintf(&d.text, "export interface %s {\n%s}\n", t.Name(), fields)
		}
		return t.Name()
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Interface:
		return "unknown"
	default:
		return "number"
	}
}

func (d *declarations) fields(t reflect.Type) string {
	var lines strings.Builder
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous {
			lines.WriteString(d.fields(field.Type))
			continue
		}
		if !field.IsExported() || name == "-" {
			continue
		}
		kind := d.spell(field.Type)
		if enum := field.Tag.Get("enum"); enum != "" {
			kind = strings.Replace(kind, "string", union(strings.Split(enum, ",")...), 1)
		}
		if strings.Contains(options, "omit") {
			name += "?"
		} else if field.Type.Kind() == reflect.Pointer {
			kind += " | null"
		}
		fmt.Fprintf(&lines, "  %s: %s;\n", name, kind)
	}
	return lines.String()
}

func main() {
	d := declarations{seen: map[reflect.Type]bool{}}
	d.spell(reflect.TypeFor[api.Failure]())
	d.spell(reflect.TypeFor[api.Event]())
	d.spell(reflect.TypeFor[api.WriteReply]())
	d.spell(reflect.TypeFor[api.Page]())
	var operations strings.Builder
	for _, op := range api.Catalogue() {
		if op.Surfaces.Has(api.WebSocket) {
			fmt.Fprintf(&operations, "  %s: { input: %s; output: %s; planned: %t };\n", op.Name, d.spell(op.Input), d.spell(op.Output), op.Planned)
		}
	}
	if _, err := fmt.Fprintf(os.Stdout, "%sexport interface Operations {\n%s}\n", d.text.String(), operations.String()); err != nil {
		log.Fatal(err)
	}
}

package api_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

var update = flag.Bool("update", false, "rewrite docs/operations.md")

func TestTheReferencePageIsCurrent(t *testing.T) {
	const path = "../../docs/operations.md"
	page := reference{comments: readComments(t)}
	page.write()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(page.String()), 0o644))
	}
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, page.String(), strings.ReplaceAll(string(stored), "\r\n", "\n"), "run: go test ./bridge/api -update")
}

const introduction = `# Operations

<!-- Generated from the declarations in bridge/api: go test ./bridge/api -update -->

Call an operation with ~reprise call NAME 'JSON'~, as ~POST /v1/NAME~ with ~Authorization: Bearer TOKEN~,
as a JSON-RPC 2.0 method on ~/v1/ws~, or as an [MCP tool](agents.md). The ~url~ and ~token~ are in
~daemon.json~ in the home. The body is the same everywhere, and a failure is ~{"error": ...}~ holding an
[Error](#error).

A **planned** operation is called twice. Without ~confirmationToken~ it changes nothing and returns a plan,
or ~alreadyPresent~ when there is nothing to do. With the plan's token and the same arguments it runs, once.

An unknown argument is refused by name, and null means absent. A number, boolean, object or list may
arrive as a string that spells it in JSON. A call may carry %d bytes, nested %d deep, with %d items in
a list and, unless stated, %d characters in a string. Past that it gets ~limit_exceeded~.

In a reply, what does not apply is null and an empty list is ~[]~. A level of type dB is a number or ~"-inf"~.
A list has ~nextCursor~ when there is more: pass it back as ~cursor~.

`

type reference struct {
	strings.Builder
	// comments is keyed by Type or Type.Field.
	comments map[string]string
}

func (r *reference) printf(format string, args ...any) {
	fmt.Fprintf(r, strings.ReplaceAll(format, "~", "`"), args...)
}

func (r *reference) write() {
	r.printf(introduction, api.MaxRequestBytes, api.MaxNesting, api.MaxListItems, api.MaxTextLength)
	r.printf("| Operation | Purpose | Kind | MCP |\n|---|---|---|---|\n")
	for _, op := range api.Catalogue() {
		kind := map[bool]string{false: "read", true: "immediate write"}[op.Writes]
		if op.Planned {
			kind = "planned"
		}
		offered := map[bool]string{false: "no", true: "yes"}[op.Surfaces.Has(api.MCP)]
		r.printf("| [~%s~](#%s) | %s | %s | %s |\n", op.Name, op.Name, op.Title, kind, offered)
	}
	r.printf("\n## Calls\n")
	for _, op := range api.Catalogue() {
		r.printf("\n### %s\n\n%s Returns %s.\n", op.Name, op.Description, typeName(op.Output))
		r.table(op.Input, "Argument")
	}
	r.printf("\n## Records\n")
	for _, record := range records() {
		r.printf("\n### %s\n\n%s\n", record.Name(), r.comments[record.Name()])
		r.table(record, "Field")
	}
}

func (r *reference) table(t reflect.Type, heading string) {
	fields := jsonFields(t)
	if len(fields) > 0 {
		r.printf("\n| %s | Type | Notes |\n|---|---|---|\n", heading)
	}
	for _, f := range fields {
		kind := typeName(f.Type)
		var notes []string
		if rule := f.Tag.Get("rule"); rule != "" {
			notes = append(notes, strings.NewReplacer(",", ", ", "=", " ").Replace(rule))
		}
		if enum := f.Tag.Get("enum"); enum != "" {
			notes = append(notes, "`"+strings.ReplaceAll(enum, ",", "`, `")+"`")
		}
		switch {
		case heading == "Field" && f.omitted():
			kind += ", if any"
		case heading == "Field" && f.Type.Kind() == reflect.Pointer:
			kind += " or null"
		}
		notes = append(notes, f.Tag.Get("doc"), withJSONNames(r.comments[f.owner+"."+f.Name], fields))
		notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
		r.printf("| ~%s~ | %s | %s |\n", f.name, kind, strings.Join(notes, "; "))
	}
}

// withJSONNames respells the Go field names in a comment as a client sees them.
func withJSONNames(comment string, fields []jsonField) string {
	words := strings.Fields(comment)
	for i, word := range words {
		bare := strings.TrimRight(word, ".,;:")
		if at := slices.IndexFunc(fields, func(f jsonField) bool { return f.Name == bare }); at >= 0 && bare != "Live" && bare != "Set" {
			words[i] = "`" + fields[at].name + "`" + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}

var typeNames = map[reflect.Type]string{
	reflect.TypeFor[time.Time]():    "time",
	reflect.TypeFor[api.Decibels](): "dB",
	reflect.TypeFor[api.Outcome]():  "`running`, `applied`, `not_executed`, `partial` or `unknown`",
	reflect.TypeFor[api.Check]():    "`matched`, `changed` or `not_observed`",

	reflect.TypeFor[api.Connection](): "`connected`, `busy` or `offline`",
}

func typeName(t reflect.Type) string {
	if name, ok := typeNames[t]; ok {
		return name
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeName(t.Elem())
	case reflect.Slice:
		return "list of " + typeName(t.Elem())
	case reflect.Map:
		return "object of " + typeName(t.Elem())
	case reflect.Struct:
		return fmt.Sprintf("[%s](#%s)", t.Name(), strings.ToLower(t.Name()))
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Float64:
		return "number"
	case reflect.Interface:
		return "any"
	default:
		return "integer"
	}
}

type jsonField struct {
	reflect.StructField
	name, owner string
}

func (f jsonField) required() bool { return strings.Contains(f.Tag.Get("rule"), "required") }
func (f jsonField) omitted() bool  { return strings.Contains(f.Tag.Get("json"), ",omit") }

func jsonFields(t reflect.Type) (fields []jsonField) {
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous {
			fields = append(fields, jsonFields(f.Type)...)
		} else if f.IsExported() && name != "-" {
			fields = append(fields, jsonField{f, name, t.Name()})
		}
	}
	return fields
}

// records lists, by name, every struct that is a reply or is nested in a call.
func records() (found []reflect.Type) {
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		switch kind := t.Kind(); {
		case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
			visit(t.Elem())
		case kind == reflect.Struct && typeNames[t] == "" && !slices.Contains(found, t):
			found = append(found, t)
			for _, f := range jsonFields(t) {
				visit(f.Type)
			}
		}
	}
	visit(reflect.TypeFor[api.Error]())
	for _, op := range api.Catalogue() {
		visit(op.Output)
		for _, f := range jsonFields(op.Input) {
			visit(f.Type)
		}
	}
	slices.SortFunc(found, func(a, b reflect.Type) int { return strings.Compare(a.Name(), b.Name()) })
	return found
}

func readComments(t *testing.T) map[string]string {
	comments := map[string]string{}
	plain := func(group *ast.CommentGroup) string {
		return strings.NewReplacer("[", "", "]", "").Replace(strings.Join(strings.Fields(group.Text()), " "))
	}
	paths, err := filepath.Glob("*.go")
	require.NoError(t, err)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		require.NoError(t, err)
		for _, declaration := range file.Decls {
			group, ok := declaration.(*ast.GenDecl)
			if !ok || group.Tok != token.TYPE {
				continue
			}
			spec := group.Specs[0].(*ast.TypeSpec)
			comments[spec.Name.Name] = plain(group.Doc)
			if record, ok := spec.Type.(*ast.StructType); ok {
				for _, f := range record.Fields.List {
					for _, name := range f.Names {
						comments[spec.Name.Name+"."+name.Name] = plain(f.Doc)
					}
				}
			}
		}
	}
	return comments
}

// Package api declares each of Reprise's operations once: its name, its typed
// input and output, and the front ends that offer it. HTTP, WebSocket, MCP, the
// command line and the reference page are all derived from these declarations.
//
// An input that passed [Operation.Decode] has the declared shape and is within
// the declared bounds. Whether its ids name anything, and whether its arguments
// make sense together, is for the code that carries the operation out.
//
// Input fields are described by struct tags:
//
//	json:"name"                  the argument's name
//	doc:"..."                    what it means
//	enum:"a,b"                   the strings it may be
//	rule:"required,min=1,max=8"  a number's range, a string's characters or a list's items
//
// A rule may also be "positive": above zero.
package api

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Surface is a set of front ends.
type Surface uint8

// The front ends that can offer an operation.
const (
	HTTP Surface = 1 << iota
	WebSocket
	MCP

	forPeople   = HTTP | WebSocket
	forEveryone = forPeople | MCP
)

// Has reports whether s includes any front end in other.
func (s Surface) Has(other Surface) bool { return s&other != 0 }

// Operation is the declaration of one thing that a client can ask for.
type Operation struct {
	Name, Title, Description string
	Input, Output            reflect.Type
	// Writes is set when the operation changes Live, the store or files.
	Writes bool
	// Planned is set when it is called twice: for a plan, then with the token.
	Planned bool
	// Destructive is set when it can delete or overwrite the producer's work.
	Destructive bool
	// Idempotent is set when repeating a call has no further effect.
	Idempotent bool
	Surfaces   Surface
	// Pages names the output's list that is given a page at a time. The input then embeds [Paging], and the output has a NextCursor.
	Pages string

	shape *shape
}

// Op is an operation whose input and output types the compiler can check.
type Op[In, Out any] struct{ *Operation }

// None is the input of an operation that takes no arguments.
type None struct{}

var catalogue = map[string]*Operation{}

// Catalogue returns every operation, sorted by name.
func Catalogue() []*Operation {
	return slices.SortedFunc(maps.Values(catalogue), func(a, b *Operation) int { return strings.Compare(a.Name, b.Name) })
}

// Lookup finds an operation by its exact name.
func Lookup(name string) (*Operation, bool) {
	op, ok := catalogue[name]
	return op, ok
}

// declare adds an operation to the catalogue. It is planned when its input
// embeds [Confirm], and offered everywhere unless it says otherwise.
func declare[In, Out any](op Operation) Op[In, Out] {
	if _, taken := catalogue[op.Name]; taken {
		panic("api: " + op.Name + " is declared twice")
	}
	op.Input, op.Output = reflect.TypeFor[In](), reflect.TypeFor[Out]()
	op.shape = shapeOf(op.Input)
	_, op.Planned = any(new(In)).(interface{ Confirming() *Confirm })
	if _, paged := any(new(In)).(interface{ Window() *Paging }); paged != (op.Pages != "") {
		panic("api: " + op.Name + " must have both Pages and Paging, or neither")
	}
	op.Writes = op.Writes || op.Planned
	op.Idempotent = op.Idempotent || !op.Writes
	if op.Surfaces == 0 {
		op.Surfaces = forEveryone
	}
	catalogue[op.Name] = &op
	return Op[In, Out]{&op}
}

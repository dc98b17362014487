package live

import (
	"fmt"
	"strings"
)

// Property is the name of a fact: one of the closed list in fact_list.go, with its argument if it takes one.
// It is a struct so that no other package can spell one.
type Property struct{ kind, argument string }

// subjects is a set of kinds of object.
type subjects uint8

const (
	ofSong subjects = 1 << iota
	ofTrack
	ofClip
	ofDevice
)

// factTraits is what is known of a kind of fact.
type factTraits struct {
	// read and set say of which objects the script can read it and set it.
	read, set subjects
	// saved is true if a lease can hold it and a saved Set keeps it.
	saved bool
	// what names it in an operation's changes. Setting a fact that has none is no change to the Set.
	what string
	// show words a number, if it is not shown as it is.
	show func(float64) string
	// automatable is true if Live can record it as automation.
	automatable bool
	// later is true if Live shows a new value only on a later tick, and passing if the value moves by itself.
	later, passing bool
	// own is true of the tags by which Reprise finds things again.
	own bool
}

var factKinds = map[string]factTraits{}

func declareFact(kind string, traits factTraits) Property {
	factKinds[kind] = traits
	return Property{kind: kind}
}

// With returns the fact with its argument, such as a parameter's name.
func (n Property) With(argument any) Property { return Property{n.kind, ":" + fmt.Sprint(argument)} }

// Kind returns the fact without its argument.
func (n Property) Kind() Property { return Property{kind: n.kind} }

// Argument returns what With was given, as text.
func (n Property) Argument() string { return strings.TrimPrefix(n.argument, ":") }

// Saved reports whether a value that a lease holds of this fact would be kept by a save of the Set.
func (n Property) Saved() bool { return n.traits().saved }

func (n Property) traits() factTraits { return factKinds[n.kind] }

// String returns the name as the script spells it.
func (n Property) String() string { return n.kind + n.argument }

// MarshalText implements encoding.TextMarshaler.
func (n Property) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It takes any name, as the journal outlives the list.
func (n *Property) UnmarshalText(text []byte) error {
	name := string(text)
	n.kind, _, _ = strings.Cut(name, ":")
	n.argument = name[len(n.kind):]
	return nil
}

package sim

import (
	_ "embed" // for the table of quirks
	"encoding/json"
)

//go:embed livesim/quirks.json
var quirkTable []byte

// A Quirk is the other reading of a fact about Live that is unknown or disputed.
type Quirk struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Prevents says which part of the main job cannot work under this quirk, if any.
	Prevents string `json:"prevents"`
}

// Workable reports whether comparing and capturing can succeed under the quirk.
func (q Quirk) Workable() bool { return q.Prevents == "" }

// Quirks returns every quirk that the simulator has.
func Quirks() []Quirk {
	var quirks []Quirk
	if err := json.Unmarshal(quirkTable, &quirks); err != nil {
		panic(err) // the table is part of the program
	}
	return quirks
}

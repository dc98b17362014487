package api

// BeginSelftest is the first part of `reprise selftest`.
var BeginSelftest = declare[SelftestInput, WriteReply](Operation{
	Name: "begin_selftest", Title: "Begin a self-test", Surfaces: forPeople,
	Description: "In a new, empty Set only: try out how Live behaves on tracks made for the purpose, and leave a MIDI part to compare and capture. " +
		"Use `reprise selftest`, which does all of it.",
})

// GetSelftest reads the latest self-test.
var GetSelftest = declare[None, Selftest](Operation{
	Name: "get_selftest", Title: "Read the self-test", Surfaces: forPeople,
	Description: "What the latest self-test found and made. Works with Live closed.",
})

// EndSelftest removes what a self-test made.
var EndSelftest = declare[SelftestInput, WriteReply](Operation{
	Name: "end_selftest", Title: "End a self-test", Destructive: true, Idempotent: true, Surfaces: forPeople,
	Description: "Delete the tracks that the self-test made, if they are proved to be those and hold nothing else. Finish its comparison and capture first.",
})

// SelftestInput holds only the token.
type SelftestInput struct {
	Confirm
}

// Selftest is the latest self-test.
type Selftest struct {
	// Unfinished is set from its first write until end_selftest has run.
	Unfinished bool `json:"unfinished"`
	// Name is what its comparison, capture and their tracks must be called for end_selftest to know them.
	Name string `json:"name"`
	Part *Part  `json:"part"`
	// ComparisonIDs and CaptureIDs are its handles that are still open.
	ComparisonIDs []string  `json:"comparisonIds"`
	CaptureIDs    []string  `json:"captureIds"`
	Findings      []Finding `json:"findings"`
	// Left says which tracks end_selftest did not delete, and why.
	Left []string `json:"left"`
}

// The results of a [Finding].
const (
	FoundAsAssumed   = "as_assumed"
	FoundDifferent   = "differs"
	FoundNotObserved = "not_observed"
)

// Finding sets one thing that the simulator assumes against Live. It holds no names, notes or paths.
type Finding struct {
	Check   string `json:"check"`
	Assumed string `json:"assumed"`
	Result  string `json:"result" enum:"as_assumed,differs,not_observed"`
	Seen    string `json:"seen,omitempty"`
	// Quirk is the simulator's quirk that models a difference, if one does.
	Quirk string `json:"quirk,omitempty"`
}

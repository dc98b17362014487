package api

// AddComparisonCandidates starts another round.
var AddComparisonCandidates = declare[AddCandidatesInput, ComparisonReply](Operation{
	Name: "add_comparison_candidates", Title: "Add candidates", Idempotent: true,
	Description: "Add candidates to a comparison, a muted copy each. Planning again does only what is left.",
})

// LoadBrowserItem changes one candidate's sound.
var LoadBrowserItem = declare[LoadBrowserItemInput, ComparisonReply](Operation{
	Name: "load_browser_item", Title: "Change a candidate", Destructive: true, Idempotent: true,
	Description: "Replace one candidate's instrument or added effect, or set its values.",
})

// SyncComparisonNotes copies the original's notes to the candidates.
var SyncComparisonNotes = declare[SyncNotesInput, ComparisonReply](Operation{
	Name: "sync_comparison_notes", Title: "Sync notes", Destructive: true, Idempotent: true,
	Description: "Give the candidates all of the original's clips.",
})

// AnnotateComparison keeps what the producer thinks of a side.
var AnnotateComparison = declare[AnnotateComparisonInput, ComparisonReply](Operation{
	Name: "annotate_comparison", Title: "Note an opinion", Writes: true,
	Description: "Keep a remark, favourite or rejection. Needs no plan.",
})

// KeepCandidate puts the winner in the original's place.
var KeepCandidate = declare[KeepCandidateInput, ComparisonReply](Operation{
	Name: "keep_candidate", Title: "Keep the winner", Destructive: true, Idempotent: true,
	Description: "End a comparison: the winner takes the original's name and loudness, the original stays muted, unedited losers go.",
})

// DiscardCandidates deletes tracks that Reprise made.
var DiscardCandidates = declare[DiscardCandidatesInput, ComparisonReply](Operation{
	Name: "discard_candidates", Title: "Delete candidates", Destructive: true, Idempotent: true,
	Description: "Delete candidates' tracks: only those Reprise made, and proved unedited unless in overwrite.",
})

// Candidate is a recipe: the side to start from, and any of a device to load, devices to switch off and values to set.
type Candidate struct {
	From        string          `json:"from,omitempty" doc:"Letter, default A"`
	BrowserPath []string        `json:"browserPath,omitempty" rule:"min=2" doc:"Instrument or effect"`
	Bypass      []string        `json:"bypass,omitempty" rule:"max=32" doc:"Device names"`
	Parameters  []RecipeSetting `json:"parameters,omitempty" rule:"max=128"`
	Name        string          `json:"name,omitempty" rule:"max=200"`
}

// RecipeSetting gives a parameter of a named device either a raw or a displayed value.
type RecipeSetting struct {
	Device  string   `json:"device" rule:"required"`
	Name    string   `json:"name" rule:"required"`
	Value   *float64 `json:"value,omitempty"`
	Display string   `json:"display,omitempty"`
}

// KeepCandidateInput names the winner.
type KeepCandidateInput struct {
	ComparisonID string `json:"comparisonId" rule:"required"`
	Choice       string `json:"choice" rule:"required" doc:"A letter"`
	// Level is the original's loudness if levels were matched, the matched fader, or the winner's own. The default is original.
	Level string `json:"level,omitempty" enum:"original,matched,own"`
	// Discard says which losers go, unless they are favourites or edited. The default is others.
	Discard string `json:"discard,omitempty" enum:"others,rejected,none"`
	Consent
	Confirm
}

// AddCandidatesInput holds the sounds of another round.
type AddCandidatesInput struct {
	ComparisonID string      `json:"comparisonId" rule:"required"`
	Candidates   []Candidate `json:"candidates" rule:"required,max=8"`
	Confirm
}

// Consent is embedded in the input of an operation that deletes or replaces.
type Consent struct {
	Overwrite []string `json:"overwrite,omitempty" doc:"Letters whose edits the user agrees to lose"`
}

// LoadBrowserItemInput names a candidate and its new sound.
type LoadBrowserItemInput struct {
	ComparisonID string `json:"comparisonId" rule:"required"`
	Letter       string `json:"letter" rule:"required"`
	Candidate
	Consent
	Confirm
}

// SyncNotesInput names the candidates to bring in line.
type SyncNotesInput struct {
	ComparisonID string   `json:"comparisonId" rule:"required"`
	Letters      []string `json:"letters,omitempty" doc:"Default all"`
	Consent
	Confirm
}

// AnnotateComparisonInput holds an opinion. What is nil is left alone.
type AnnotateComparisonInput struct {
	ComparisonID string `json:"comparisonId" rule:"required"`
	Letter       string `json:"letter,omitempty" doc:"Omit to remark on the whole"`
	Remark       string `json:"remark,omitempty" rule:"max=2000"`
	Favourite    *bool  `json:"favourite,omitempty"`
	Rejected     *bool  `json:"rejected,omitempty"`
	RemarkID     string `json:"remarkId,omitempty" doc:"To reword or delete"`
	DeleteRemark bool   `json:"deleteRemark,omitempty"`
}

// DiscardCandidatesInput names the candidates to delete.
type DiscardCandidatesInput struct {
	ComparisonID string   `json:"comparisonId" rule:"required"`
	Letters      []string `json:"letters" rule:"required"`
	Consent
	Confirm
}

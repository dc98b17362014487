package api

// AddComparisonCandidates starts another round.
var AddComparisonCandidates = declare[AddCandidatesInput, ComparisonReply](Operation{
	Name: "add_comparison_candidates", Title: "Add candidates", Idempotent: true,
	Description: "Add a muted copy of a comparison's original per candidate and load that sound. Planning again does only what is left.",
})

// LoadBrowserItem changes one candidate's sound.
var LoadBrowserItem = declare[LoadBrowserItemInput, ComparisonReply](Operation{
	Name: "load_browser_item", Title: "Change a candidate", Destructive: true, Idempotent: true,
	Description: "Replace one candidate's instrument. Never touches the original.",
})

// SyncComparisonNotes copies the original's notes to the candidates.
var SyncComparisonNotes = declare[SyncNotesInput, ComparisonReply](Operation{
	Name: "sync_comparison_notes", Title: "Sync notes", Destructive: true, Idempotent: true,
	Description: "Copy the original's notes and loop to a comparison's candidates.",
})

// AnnotateComparison keeps what the producer thinks of a side.
var AnnotateComparison = declare[AnnotateComparisonInput, ComparisonReply](Operation{
	Name: "annotate_comparison", Title: "Note an opinion", Writes: true,
	Description: "Keep a remark, favourite or rejection. Needs no plan and changes nothing in Live.",
})

// DiscardCandidates deletes tracks that Reprise made.
var DiscardCandidates = declare[DiscardCandidatesInput, ComparisonReply](Operation{
	Name: "discard_candidates", Title: "Delete candidates", Destructive: true, Idempotent: true,
	Description: "Delete candidates' tracks: only those Reprise made, and proved unedited unless in overwrite.",
})

// Candidate is a sound to try, and optionally the name of its track.
type Candidate struct {
	BrowserPath []string `json:"browserPath" rule:"required,min=2" doc:"From search_browser"`
	Name        string   `json:"name,omitempty" rule:"max=200"`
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
}

// DiscardCandidatesInput names the candidates to delete.
type DiscardCandidatesInput struct {
	ComparisonID string   `json:"comparisonId" rule:"required"`
	Letters      []string `json:"letters" rule:"required"`
	Consent
	Confirm
}

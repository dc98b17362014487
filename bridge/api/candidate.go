package api

// SearchBrowser finds sounds to try.
var SearchBrowser = declare[SearchBrowserInput, SearchBrowserOutput](Operation{
	Name: "search_browser", Title: "Find sounds",
	Description: "Search Live's instruments, sounds, drums, plug-ins and User Library by name. Pass an item's browserPath on unchanged.",
})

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

// SearchBrowserInput holds the words to look for.
type SearchBrowserInput struct {
	Query string `json:"query" rule:"required,max=200"`
	Limit int    `json:"limit,omitempty" rule:"min=1,max=200"`
}

// SearchBrowserOutput holds the best matches first.
type SearchBrowserOutput struct {
	Items        []BrowserItem `json:"items"`
	TotalMatches int           `json:"totalMatches"`
	// Incomplete is set while the index is still being built.
	Incomplete bool   `json:"incomplete"`
	Indexed    int    `json:"indexed"`
	Notice     string `json:"notice,omitempty"`
}

// BrowserItem is something that can be loaded. Its path is a list of names, root first.
type BrowserItem struct {
	Name        string   `json:"name"`
	BrowserPath []string `json:"browserPath"`
}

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

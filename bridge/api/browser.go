package api

// SearchBrowser finds sounds to try.
var SearchBrowser = declare[SearchBrowserInput, SearchBrowserOutput](Operation{
	Name: "search_browser", Title: "Find sounds",
	Description: "Search Live's instruments or effects, their presets, plug-ins and User Library by name. Pass an item's browserPath on unchanged.",
})

// SearchBrowserInput holds the words to look for.
type SearchBrowserInput struct {
	Query        string `json:"query" rule:"required,max=200"`
	Kind         string `json:"kind,omitempty" enum:"instrument,effect" doc:"Default instrument"`
	Limit        int    `json:"limit,omitempty" rule:"min=1,max=200"`
	RetrySkipped bool   `json:"retrySkipped,omitempty" doc:"May crash Live; ask first"`
}

// SearchBrowserOutput holds the best matches first.
type SearchBrowserOutput struct {
	Items        []BrowserItem `json:"items"`
	TotalMatches int           `json:"totalMatches"`
	// Incomplete is set if Live may have a match that is not counted. Notice says why.
	Incomplete bool   `json:"incomplete"`
	Indexed    int    `json:"indexed"`
	Notice     string `json:"notice,omitempty"`
	// NoticeCode is indexing while another search will find more.
	NoticeCode string `json:"noticeCode,omitempty" enum:"indexing,hot_swapping,unreadable,skipped,too_large,old"`
	// Skipped holds the paths of the folders that Live once died listing.
	Skipped [][]string `json:"skipped,omitempty"`
}

// BrowserItem is something that can be loaded. Its path is a list of names, root first.
type BrowserItem struct {
	Name        string   `json:"name"`
	BrowserPath []string `json:"browserPath"`
}

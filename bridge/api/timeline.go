package api

import "time"

// GetTimeline lists what has happened to the Set.
var GetTimeline = declare[GetTimelineInput, Timeline](Operation{
	Name: "get_timeline", Title: "The timeline", Surfaces: forPeople,
	Description: "The edits, saves, openings and crashes of the open Set, or with Live closed of the last one, newest first.",
})

// SetWatch starts or stops the timeline.
var SetWatch = declare[SetWatchInput, Watch](Operation{
	Name: "set_watch", Title: "Watch the Set", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "Start or stop the timeline. The choice is remembered. What it has stored is kept.",
})

// GetTimelineInput asks for a page of the timeline.
type GetTimelineInput struct{ Page }

// SetWatchInput says whether to watch.
type SetWatchInput struct {
	State string `json:"state" rule:"required" enum:"on,off"`
}

// Watch says whether the open Set is watched. It is stopped if Live has twice in a row died while it was read for the timeline.
type Watch struct {
	State string `json:"state" enum:"on,off,stopped"`
	// Reason says why it has stopped.
	Reason string `json:"reason,omitempty"`
}

// Timeline is a page of a Set's moments.
type Timeline struct {
	Watch      Watch    `json:"watch"`
	Entries    []Moment `json:"entries"`
	NextCursor string   `json:"nextCursor,omitempty"`
}

// Moment is one entry of the timeline.
type Moment struct {
	At      time.Time `json:"at"`
	Kind    string    `json:"kind" enum:"edit,save,open,close,crash"`
	SetPath string    `json:"setPath"`
	// Changes are those since the entry before. Past 200, MoreChanges counts the rest.
	Changes     []Change `json:"changes"`
	MoreChanges int      `json:"moreChanges,omitempty"`
	// Before names the entry before, as get_changes takes it in since. It is empty for the first.
	Before string `json:"before,omitempty"`
}

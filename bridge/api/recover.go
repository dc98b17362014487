package api

import "time"

// RecoverWork gives lost work back.
var RecoverWork = declare[RecoverWorkInput, Recovery](Operation{
	Name: "recover_work", Title: "Get work back", Idempotent: true,
	Description: "Bring back lostWork, or with from the changes that have an itemId. Overwrites no clip. Ask the user first.",
})

// GetLostWork lists lost work in full.
var GetLostWork = declare[None, LostWork](Operation{
	Name: "get_lost_work", Title: "Lost work", Surfaces: forPeople,
	Description: "List all that a Set had when it was last seen and lacks now, with how each item would come back. " +
		"With Live closed it lists what was never saved. Changes nothing.",
})

// RecoverWorkInput picks the items, and says where they go.
type RecoverWorkInput struct {
	Items     []string `json:"items,omitempty" rule:"max=20000" doc:"itemIds or [\"all\"]; optional after a crash"`
	From      string   `json:"from,omitempty" doc:"The since of get_changes"`
	Directory string   `json:"directory,omitempty" doc:"Write MIDI files and a list here instead; Live may be closed"`
	Dismiss   bool     `json:"dismiss,omitempty" doc:"Stop offering the items"`
	Confirm
}

// Recovery is the reply of [RecoverWork].
type Recovery struct {
	WriteReply
	// Refused are the items that were asked for and cannot come back now. The plan has the rest.
	Refused []RefusedItem `json:"refused,omitempty"`
	// Files are the paths that were written for a directory.
	Files []string `json:"files,omitempty"`
}

// RefusedItem says why an item is left out of a recovery.
type RefusedItem struct {
	LostItemBrief
	Code    string `json:"code"`
	Message string `json:"message"`
}

// LostItemBrief names one piece of lost work.
type LostItemBrief struct {
	ItemID string `json:"itemId"`
	Kind   string `json:"kind" enum:"clip,track,value,comparison,other"`
	// TrackName is empty for something of the Set itself.
	TrackName string `json:"trackName"`
	Name      string `json:"name"`
}

// LostWork is what Sets had when they were last seen, and lack now.
type LostWork struct {
	Observed
	// LiveStop is how the Set last closed.
	LiveStop string     `json:"liveStop" enum:"crashed,closed,none,unknown"`
	Items    []LostItem `json:"items"`
}

// LostItem is one piece of lost work in full.
type LostItem struct {
	LostItemBrief
	// Code names what was lost, as the code of a change does.
	Code string `json:"code"`
	// SetPath is empty for a Set that was never saved. LiveStop is how it closed, and LastSeenAt when it last had the item.
	SetPath    string    `json:"setPath"`
	LiveStop   string    `json:"liveStop" enum:"crashed,closed,unknown"`
	LastSeenAt time.Time `json:"lastSeenAt"`
	// ComesBack says how. With by_hand, Reason says why Reprise cannot do it.
	ComesBack string `json:"comesBack" enum:"in_place,beside,new_track,value,rebuilt,by_hand"`
	Reason    string `json:"reason,omitempty" enum:"not_writable,changed_since,may_be_edit,not_comparable,target_gone,target_unproved,automated,frozen,notes_unread,file_missing,no_recipe,set_not_open"`
	// Message says the same to a person, with anything that is left to do by hand.
	Message string `json:"message"`
	// Advice is the part of it that says what to do instead, with by_hand.
	Advice string `json:"advice,omitempty"`
	// Old is the lost value and New the one that is there now, both as Live shows them.
	Old          string `json:"old,omitempty"`
	New          string `json:"new,omitempty"`
	ComparisonID string `json:"comparisonId,omitempty"`
	// Clip is set for a clip, and for a track is its first MIDI clip. ClipCount counts a track's clips.
	Clip      *LostClip `json:"clip,omitempty"`
	ClipCount int       `json:"clipCount,omitempty"`
}

// LostClip is enough of a clip to draw it.
type LostClip struct {
	MIDI bool `json:"midi"`
	// Slot is null for an Arrangement clip, which began at StartBeats.
	Slot        *int    `json:"slot"`
	StartBeats  float64 `json:"startBeats,omitempty"`
	LengthBeats float64 `json:"lengthBeats"`
	NoteCount   int     `json:"noteCount"`
	// Notes are the first 256 in time, counted from the start of the clip's loop.
	Notes []LostNote `json:"notes,omitempty"`
}

// LostNote is one note of a [LostClip], in beats.
type LostNote struct {
	Pitch    int     `json:"pitch"`
	Start    float64 `json:"start"`
	Duration float64 `json:"duration"`
}

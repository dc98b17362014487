package api

import "time"

// GetInstrumentComparison reads comparisons.
var GetInstrumentComparison = declare[GetComparisonInput, GetComparisonOutput](Operation{
	Name: "get_instrument_comparison", Title: "Read comparisons",
	Description: "One comparison (a track, letter A, and its alternatives) or all, newest first: status, current ids, fairness, levels, remarks. " +
		"Only an attached one can be switched. Works with Live closed.",
})

// PrepareInstrumentComparison starts a comparison by copying a track.
var PrepareInstrumentComparison = declare[PrepareComparisonInput, ComparisonReply](Operation{
	Name: "prepare_instrument_comparison", Title: "Start a comparison", Idempotent: true,
	Description: "Compare instruments, effects or settings on a MIDI or audio track: a muted copy per candidate, or with none one called name. " +
		"Planning again does only what is left.",
})

// AdoptInstrumentComparison makes a comparison of tracks that already exist.
var AdoptInstrumentComparison = declare[AdoptComparisonInput, ComparisonReply](Operation{
	Name: "adopt_instrument_comparison", Title: "Adopt a comparison", Idempotent: true,
	Description: "Make a comparison of existing tracks; give alternative or alternatives. Changes nothing audible.",
})

// SelectInstrumentComparison chooses which side is heard.
var SelectInstrumentComparison = declare[SelectComparisonInput, ComparisonReply](Operation{
	Name: "select_instrument_comparison", Title: "Choose a side", Idempotent: true,
	Description: "Unmute one side of a comparison and mute the others.",
})

// Press is a person's choice of a side, on the panel or a pad.
var Press = declare[PressInput, ComparisonReply](Operation{
	Name: "press", Title: "Press a candidate", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "Switch to a named side at once, with no plan. The last press wins. Refused during a solo level match.",
})

// GetComparisonInput names one comparison, or a page of them.
type GetComparisonInput struct {
	ComparisonID string `json:"comparisonId,omitempty"`
	Page
}

// GetComparisonOutput holds Comparison for an id, and otherwise Comparisons.
type GetComparisonOutput struct {
	Comparison  *Comparison  `json:"comparison,omitempty"`
	Comparisons []Comparison `json:"comparisons,omitzero" unless:"Comparison"`
	NextCursor  string       `json:"nextCursor,omitempty"`
}

// Part is a track, and the clip of it to play: by default the one that is playing, or else the first.
type Part struct {
	TrackID TrackID `json:"trackId" rule:"required"`
	ClipID  ClipID  `json:"clipId,omitempty"`
}

// PrepareComparisonInput names the part to copy and the sounds to try.
type PrepareComparisonInput struct {
	Part
	Name       string      `json:"name" rule:"required,max=200"`
	Candidates []Candidate `json:"candidates,omitempty" rule:"max=8"`
	Confirm
}

// AdoptComparisonInput names the parts to bind.
type AdoptComparisonInput struct {
	Original     Part   `json:"original" rule:"required"`
	Alternative  *Part  `json:"alternative,omitempty"`
	Alternatives []Part `json:"alternatives,omitempty"`
	Replaces     string `json:"replaces,omitempty" doc:"A comparison whose letters and history to take over, in order"`
	// Letters says, with Replaces, which letter each alternative is to have, whatever its tag.
	Letters []string `json:"letters,omitempty"`
	Confirm
}

// SelectComparisonInput names the side to hear.
type SelectComparisonInput struct {
	ComparisonID string `json:"comparisonId" rule:"required"`
	Choice       string `json:"choice" rule:"required" doc:"A letter, original, or restore (the mutes from before)"`
	Finish       bool   `json:"finish,omitempty" doc:"Also end it, in any status; deletes nothing"`
	Confirm
}

// PressInput names the side to hear. There is no toggle.
type PressInput struct {
	ComparisonID string `json:"comparisonId,omitempty" doc:"By default the active one"`
	Choice       string `json:"choice" rule:"required" doc:"A letter, original, next or previous"`
}

// ComparisonReply is the reply to a write about a comparison.
type ComparisonReply struct {
	WriteReply
	Comparison *Comparison `json:"comparison,omitempty"`
}

// Comparison is a part and its alternatives, as they are in Live now.
type Comparison struct {
	ComparisonID string `json:"comparisonId"`
	Name         string `json:"name"`
	Status       string `json:"status" enum:"attached,ambiguous,detached,other_set,offline,finished"`
	// Reason says why the comparison is not attached.
	Reason  string `json:"reason,omitempty"`
	SetPath string `json:"setPath"`
	// SetName is the file's name without its suffix. It is empty for a Set that was never saved.
	SetName string `json:"setName"`
	// Selected is the letter of the only side that is not muted.
	Selected         *string         `json:"selected"`
	Original         Side            `json:"original"`
	Alternatives     []Side          `json:"alternatives"`
	RestoreMutes     map[string]bool `json:"restoreMutes"`
	RestorationBasis string          `json:"restorationBasis" enum:"preparation,adoption"`
	// ReadinessErrors says what keeps a side from being chosen or heard.
	ReadinessErrors []string `json:"readinessErrors"`
	// Fairness lists the reasons why this is not a fair test.
	Fairness []Unfairness `json:"fairness"`
	// Saved says whether the Set's file has the comparison. SaveNotice, with its code, is set when it may not.
	Saved      string `json:"saved" enum:"yes,no,unknown"`
	SaveCode   string `json:"saveCode,omitempty"`
	SaveNotice string `json:"saveNotice,omitempty"`
	// Remarks is empty in the reply to a press, here and on each side. RemarkCount counts them all.
	Remarks     []Remark      `json:"remarks"`
	RemarkCount int           `json:"remarkCount"`
	Levels      *Levels       `json:"levels"`
	Takes       []Take        `json:"takes"`
	BlindTests  []BlindResult `json:"blindTests"`
	Winner      *string       `json:"winner"`
	// Kept is true once the winner has been put in the original's place.
	Kept       bool       `json:"kept"`
	RunnersUp  []string   `json:"runnersUp"`
	Replaces   string     `json:"replaces,omitempty"`
	ReplacedBy string     `json:"replacedBy,omitempty"`
	CreatedAt  time.Time  `json:"createdAt"`
	FinishedAt *time.Time `json:"finishedAt"`
	ObservedAt *time.Time `json:"observedAt"`
}

// Side is one lettered track of a comparison. The original is A, and a letter is
// never reused.
type Side struct {
	Letter  string   `json:"letter"`
	TrackID *TrackID `json:"trackId"`
	ClipID  *ClipID  `json:"clipId"`
	Name    string   `json:"name"`
	Mute    *bool    `json:"mute"`
	State   string   `json:"state" enum:"ready,loading,failed,not_started"`
	// Cause and Reason say why the side has failed.
	Cause     string `json:"cause,omitempty" enum:"not_copied,not_loaded,values_not_set,refused,interrupted,undone"`
	Reason    string `json:"reason,omitempty"`
	Missing   bool   `json:"missing"`
	Discarded bool   `json:"discarded"`
	// Sound is what to call what the side plays. Recipe is the last that was applied to it.
	Sound  string     `json:"sound"`
	Recipe *Candidate `json:"recipe,omitempty"`
	// Preset is the name of the last device that was loaded, and BrowserPath is where it was loaded from.
	Preset      *string   `json:"preset"`
	BrowserPath []string  `json:"browserPath"`
	TrimDb      *Decibels `json:"trimDb"`
	Remarks     []Remark  `json:"remarks"`
	Favourite   bool      `json:"favourite"`
	Rejected    bool      `json:"rejected"`
	// LikelyTracks is set when the side could not be bound. Only adoption binds one.
	LikelyTracks []LikelyTrack `json:"likelyTracks"`
}

// LikelyTrack is a track that resembles a side, with the reasons.
type LikelyTrack struct {
	TrackID  TrackID  `json:"trackId"`
	ClipID   *ClipID  `json:"clipId"`
	Name     string   `json:"name"`
	Evidence []string `json:"evidence"`
}

// Unfairness is one reason why a comparison is no longer a fair test.
type Unfairness struct {
	Kind   string `json:"kind" enum:"notes_differ,loop_differs,automation_differs,levels_stale,not_playing,inaudible"`
	Letter string `json:"letter,omitempty"`
	// Cause says what makes a side inaudible.
	Cause   string `json:"cause,omitempty" enum:"solo,group_muted,fader_down,monitoring_in,clip_off,no_instrument,instrument_off,silent_rack"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
}

// Remark is something said about a comparison or a side.
type Remark struct {
	ID     string    `json:"remarkId"`
	Text   string    `json:"text"`
	Client string    `json:"client"`
	At     time.Time `json:"at"`
}

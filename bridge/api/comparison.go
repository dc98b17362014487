package api

import "time"

// GetInstrumentComparison reads comparisons.
var GetInstrumentComparison = declare[GetComparisonInput, GetComparisonOutput](Operation{
	Name: "get_instrument_comparison", Title: "Read comparisons",
	Description: "One comparison (a MIDI part, letter A, and alternatives on other tracks) or all, newest first: status, current ids, fairness, levels, remarks. " +
		"Only an attached one can be switched. Works with Live closed.",
})

// PrepareInstrumentComparison starts a comparison by copying a track.
var PrepareInstrumentComparison = declare[PrepareComparisonInput, ComparisonReply](Operation{
	Name: "prepare_instrument_comparison", Title: "Start a comparison", Idempotent: true,
	Description: "Compare sounds for a MIDI part: make a muted copy of its track per candidate and load that sound, or with none one copy called name. " +
		"The original is untouched. Planning again does only what is left.",
})

// AdoptInstrumentComparison makes a comparison of tracks that already exist.
var AdoptInstrumentComparison = declare[AdoptComparisonInput, ComparisonReply](Operation{
	Name: "adopt_instrument_comparison", Title: "Adopt a comparison", Idempotent: true,
	Description: "Make a comparison of existing MIDI parts; give alternative or alternatives. Changes nothing audible.",
})

// SelectInstrumentComparison chooses which side is heard.
var SelectInstrumentComparison = declare[SelectComparisonInput, ComparisonReply](Operation{
	Name: "select_instrument_comparison", Title: "Choose a side", Idempotent: true,
	Description: "Unmute one side of a comparison and mute the others.",
})

// Press is a person's choice of a side, on the panel or a pad.
var Press = declare[PressInput, ComparisonReply](Operation{
	Name: "press", Title: "Press a candidate", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "Switch to a named side at once, with no plan. The last press wins. Refused while levels are being measured.",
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

// Part is a clip on a track.
type Part struct {
	TrackID TrackID `json:"trackId" rule:"required"`
	ClipID  ClipID  `json:"clipId" rule:"required"`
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
	Replaces     string `json:"replaces,omitempty" doc:"A detached or ambiguous comparison whose letters and history to take over, in order"`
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
	ComparisonID string `json:"comparisonId" rule:"required"`
	Choice       string `json:"choice" rule:"required" doc:"A letter, or original"`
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
	Saved      string        `json:"saved" enum:"yes,no,unknown"`
	SaveCode   string        `json:"saveCode,omitempty"`
	SaveNotice string        `json:"saveNotice,omitempty"`
	Remarks    []Remark      `json:"remarks"`
	Levels     *Levels       `json:"levels"`
	Takes      []Take        `json:"takes"`
	BlindTests []BlindResult `json:"blindTests"`
	Winner     *string       `json:"winner"`
	RunnersUp  []string      `json:"runnersUp"`
	Replaces   string        `json:"replaces,omitempty"`
	ReplacedBy string        `json:"replacedBy,omitempty"`
	CreatedAt  time.Time     `json:"createdAt"`
	FinishedAt *time.Time    `json:"finishedAt"`
	ObservedAt *time.Time    `json:"observedAt"`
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
	// Reason says why the side is not ready.
	Reason    string `json:"reason,omitempty"`
	Missing   bool   `json:"missing"`
	Discarded bool   `json:"discarded"`
	// Preset is the name of the sound, and BrowserPath is where it was loaded from.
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
	Kind    string `json:"kind" enum:"notes_differ,loop_differs,levels_stale,not_playing,inaudible"`
	Letter  string `json:"letter,omitempty"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
}

// Remark is something said about a comparison or a side.
type Remark struct {
	Text   string    `json:"text"`
	Client string    `json:"client"`
	At     time.Time `json:"at"`
}

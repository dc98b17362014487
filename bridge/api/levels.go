package api

import "time"

// MatchComparisonLevels makes a comparison's sides equally loud.
var MatchComparisonLevels = declare[MatchLevelsInput, ComparisonReply](Operation{
	Name: "match_comparison_levels", Title: "Match levels",
	Description: "Record the sides over their loop or a section, and turn the louder ones down to the quietest. Runs in real time; follow it with get_operation.",
})

// MatchLevelsInput names the comparison to match.
type MatchLevelsInput struct {
	ComparisonID string `json:"comparisonId" rule:"required"`
	Beats        Beats  `json:"beats,omitempty" rule:"positive,max=256" doc:"Default one loop"`
	SectionInput
	Method       string `json:"method,omitempty" enum:"together,solo"`
	DisarmOthers bool   `json:"disarmOthers,omitempty"`
	Again        bool   `json:"again,omitempty" doc:"Record even if nothing seems changed"`
	Remove       bool   `json:"remove,omitempty" doc:"Take the trims off instead"`
	Confirm
}

// Levels is the last level match of a comparison.
type Levels struct {
	// State is pending while takes exist that could not be read yet.
	State  string `json:"state" enum:"measuring,pending,matched,stale,removed"`
	Reason string `json:"reason,omitempty"`
	// Method is how the takes were recorded, which is solo where they could not be recorded together.
	Method string `json:"method,omitempty" enum:"together,solo"`
	// Section names what was played, if that was not the loop of the compared clip.
	Section string `json:"section,omitempty"`
	// TargetLUFS is the loudness of the quietest side.
	TargetLUFS *float64   `json:"targetLufs"`
	MeasuredAt *time.Time `json:"measuredAt"`
	Warnings   []string   `json:"warnings"`
}

// Take is one side recorded alone. A comparison's takes are aligned.
type Take struct {
	Letter string `json:"letter"`
	// Sound names what was recorded, which the side may no longer play.
	Sound string `json:"sound"`
	// Outdated says what has changed on the side since: its sound, clip, fader, fader's automation, pan or sends (mixer), or group.
	Outdated string `json:"outdated,omitempty" enum:"sound,clip,automation,fader,mixer,group"`
	// AudioID fetches the take from the daemon as a WAV file. It and Retained are empty once the file has been pruned.
	AudioID  string    `json:"audioId,omitempty"`
	Retained *Retained `json:"retained"`
	// RetainedTrimDb is an earlier trim that is in the retained file. Only takes from stored format 1 have one.
	RetainedTrimDb  Decibels `json:"retainedTrimDb"`
	DurationSeconds float64  `json:"durationSeconds"`
	// The levels, and the audio behind AudioID, are at the producer's own fader, before TrimDb.
	IntegratedLUFS *float64  `json:"integratedLufs"`
	SubDbfs        *float64  `json:"subDbfs"`
	TruePeakDbtp   *float64  `json:"truePeakDbtp"`
	TrimDb         *Decibels `json:"trimDb"`
}

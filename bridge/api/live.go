package api

import "time"

// GetLiveState says whether Live answers, and what it is doing.
var GetLiveState = declare[None, LiveState](Operation{
	Name: "get_live_state", Title: "Live's state",
	Description: "Whether Ableton Live is connected, busy or offline; its Set's path, tempo, playback and recording; the Lives that are running.",
})

// UseLive picks one of several running Lives. The choice is the user's.
var UseLive = declare[UseLiveInput, LiveState](Operation{
	Name: "use_live", Title: "Pick a Live", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "Pick which running Live to work with. With several running and none in use, writes are refused.",
})

// UseLiveInput names one of [LiveState.Instances].
type UseLiveInput struct {
	PID int `json:"pid" rule:"required,min=1" doc:"From get_live_state's instances"`
}

// Connection says whether Live answers.
type Connection string

// Live is Busy when it is silent but not known to be gone.
const (
	Connected Connection = "connected"
	Busy      Connection = "busy"
	Offline   Connection = "offline"
)

// Observed is embedded in every report on Live. Unless Live is connected, the
// report is the last reading, and ObservedAt is null if there was none.
type Observed struct {
	Live       Connection `json:"live"`
	ObservedAt *time.Time `json:"observedAt"`
}

// LiveState is Live's state in brief. What was never observed is null.
type LiveState struct {
	Observed
	// Reason says why Live is not connected or cannot be written to.
	Reason string `json:"reason,omitempty"`
	// Label tells the user when this Live is simulated.
	Label       string `json:"label"`
	LiveVersion string `json:"liveVersion"`
	// SetPath is empty for a Set that was never saved.
	SetPath   *string  `json:"setPath"`
	SetName   *string  `json:"setName"`
	TempoBPM  *float64 `json:"tempoBpm"`
	Playing   *bool    `json:"playing"`
	Recording *bool    `json:"recording"`
	// StateVersion and SetFingerprint are hints: equal values do not prove that
	// the Set is unchanged.
	StateVersion   *int64         `json:"stateVersion"`
	SetFingerprint *string        `json:"setFingerprint"`
	Instances      []LiveInstance `json:"instances"`
	// OpenedAt is when the Set was opened, or the script last loaded.
	OpenedAt *time.Time `json:"openedAt,omitempty"`
	// Watch is set unless the timeline is being kept.
	Watch *Watch `json:"watch,omitempty"`
	// Storage is set while trouble with the home refuses writes.
	Storage *Fault `json:"storage"`
}

// LiveInstance is one running Live that has announced itself.
type LiveInstance struct {
	PID           int    `json:"pid"`
	Label         string `json:"label"`
	LiveVersion   string `json:"liveVersion"`
	ScriptVersion string `json:"scriptVersion"`
	SetPath       string `json:"setPath"`
	InUse         bool   `json:"inUse"`
}

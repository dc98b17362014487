package api

// GetMIDIMappings lists what a controller's controls do.
var GetMIDIMappings = declare[None, MIDIMappings](Operation{
	Name: "get_midi_mappings", Title: "List MIDI mappings", Surfaces: forPeople,
	Description: "The controls that drive the active comparison, and the action being learned, if any.",
})

// LearnMIDIMapping maps the next control that is pressed.
var LearnMIDIMapping = declare[LearnMIDIInput, MIDIMappings](Operation{
	Name: "learn_midi_mapping", Title: "Learn a control", Writes: true, Surfaces: forPeople,
	Description: "Wait for a note or CC from the controller chosen as the script's input in Live's settings, and map it to an action.",
})

// ForgetMIDIMapping gives controls back to Live.
var ForgetMIDIMapping = declare[ForgetMIDIInput, MIDIMappings](Operation{
	Name: "forget_midi_mapping", Title: "Forget a control", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "Remove one action's mapping, or all mappings, and give those controls back to Live.",
})

// LearnMIDIInput names the action to map.
type LearnMIDIInput struct {
	Action         string  `json:"action" rule:"required" enum:"1,2,3,4,5,6,7,8,next,previous,hold,favourite,stop" doc:"A side's number (1 is the original), or what to do; hold plays the original while held"`
	TimeoutSeconds float64 `json:"timeoutSeconds,omitempty" rule:"positive,max=120" doc:"How long to wait for a press; 30 by default"`
}

// ForgetMIDIInput names one action, or all of them.
type ForgetMIDIInput struct {
	Action string `json:"action,omitempty" enum:"1,2,3,4,5,6,7,8,next,previous,hold,favourite,stop"`
	All    bool   `json:"all,omitempty"`
}

// MIDIMappings is the whole mapping.
type MIDIMappings struct {
	Mappings []MIDIMapping `json:"mappings"`
	// Learning is the action that waits for a press.
	Learning *string `json:"learning"`
	// Learned is the mapping that this call made.
	Learned *MIDIMapping `json:"learned,omitempty"`
}

// MIDIMapping ties one control to one action.
type MIDIMapping struct {
	Action string `json:"action"`
	Kind   string `json:"kind" enum:"note,cc"`
	// Channel runs from 1 to 16.
	Channel int `json:"channel"`
	Number  int `json:"number"`
}

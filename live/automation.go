package live

import "slices"

// RecordingAutomation is why a step that Live can automate is refused at such a time.
const RecordingAutomation = "Live is recording automation, so this would be written into the song; stop recording, or switch off Automation Arm"

// Automatable reports whether Live would write any of the steps into the song if it were recording automation.
func (w Write) Automatable() bool { return slices.ContainsFunc(w.Steps, Step.Automatable) }

// AutomationState is a value of Live's DeviceParameter.automation_state.
type AutomationState int

// The states of a parameter's automation.
const (
	NoAutomation AutomationState = iota
	AutomationPlaying
	AutomationOverridden
)

// followsArrangement is the playing slot of a track on which no Session clip plays or has been stopped.
const followsArrangement = -1

// LeftArrangement reports whether a Session clip plays on the track, or has been stopped there.
func (t *Track) LeftArrangement() bool {
	return t.PlayingSlot != nil && *t.PlayingSlot != followsArrangement
}

// LanesHidden reports whether the track had left the Arrangement when it was read. Live then flags the
// parameters that the playing clip's envelopes move, and none of those that have a lane.
func (t *Track) LanesHidden() bool {
	return t.LeftArrangement() || t.Content != nil && t.Content.InSession
}

// MuteAutomated reports whether the track activator was seen to have automation, playing or overridden.
func (t *Track) MuteAutomated() bool {
	return t.MuteAutomation != nil && *t.MuteAutomation != NoAutomation
}

// Envelope is an automation lane or a clip's envelope, as a file shows it.
type Envelope struct {
	// Target is the file's number for what is moved. It lasts from save to save, and a copy has another.
	Target int `json:"target"`
	// DeviceID is empty for the mixer and for MIDI controllers.
	DeviceID DeviceID `json:"deviceId,omitempty"`
	// Parameter names what is moved.
	Parameter string `json:"parameter"`
	Points    int    `json:"points"`
	Digest    Digest `json:"digest"`
}

// Automation returns the fact that tells whether this one is automated, if there is one.
func (n Property) Automation() (Property, bool) {
	automated, exists := map[Property]Property{
		FactMute: FactMuteAutomated, FactVolume: FactVolumeAutomated, FactPan: FactPanAutomated, FactSend: FactSendAutomated, FactParameter: FactParameterAutomated,
	}[n.Kind()]
	return Property{automated.kind, n.argument}, exists
}

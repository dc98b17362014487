package live

import "slices"

// RecordingAutomation is why a step that Live can automate is refused at such a time.
const RecordingAutomation = "Live is recording automation, so this would be written into the song; stop recording, or switch off Automation Arm"

// Automatable reports whether Live would write any of the steps into the song if it were recording automation.
func (w Write) Automatable() bool { return slices.ContainsFunc(w.Steps, Step.Automatable) }

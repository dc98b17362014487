package api

// GetOSC reads the state of the OSC port.
var GetOSC = declare[None, OSCState](Operation{
	Name: "get_osc", Title: "Read the OSC port", Surfaces: forPeople,
	Description: "Whether the OSC port is open, whom it hears and tells, and how many messages it has taken and dropped.",
})

// SetOSC opens or closes the OSC port.
var SetOSC = declare[OSCSettings, OSCState](Operation{
	Name: "set_osc", Title: "Open or close the OSC port", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "Let an OSC surface drive the active comparison, or stop that. It replaces the earlier settings, and is remembered across restarts.",
})

// OSCSettings say where the port listens, and whom it hears and tells.
type OSCSettings struct {
	On     bool     `json:"on" rule:"required"`
	Listen string   `json:"listen,omitempty" rule:"max=300" doc:"HOST:PORT, or a port on this computer; default 127.0.0.1:9450"`
	Send   []string `json:"send,omitempty" rule:"max=16" doc:"Each HOST:PORT that gets feedback"`
	Allow  []string `json:"allow,omitempty" rule:"max=64" doc:"The only IP addresses that are heard; needed to listen beyond this computer"`
}

// OSCState is the port as it is now. The counts start when it opens.
type OSCState struct {
	OSCSettings
	// Problem says why a port that is on is not open. Reprise keeps trying.
	Problem  string `json:"problem,omitempty"`
	Received int64  `json:"received"`
	// Dropped counts what was malformed, unknown or from an address that is not allowed.
	Dropped int64 `json:"dropped"`
	// LastDropped says why the latest of those was dropped.
	LastDropped string `json:"lastDropped,omitempty"`
}

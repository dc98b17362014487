package api

// GetDevice reads one device.
var GetDevice = declare[GetDeviceInput, Device](Operation{
	Name: "get_device", Title: "Read a device", Pages: "Parameters",
	Description: "A device's parameters, raw and as Live displays them, and a rack's chains. The inside of a plug-in cannot be seen.",
})

// SetDeviceParameters changes parameters of one device.
var SetDeviceParameters = declare[SetDeviceParametersInput, WriteReply](Operation{
	Name: "set_device_parameters", Title: "Change a device", Idempotent: true,
	Description: "Set a device's parameters by name, each with value or display. The plan shows old and new values.",
})

// GetDeviceInput names a device.
type GetDeviceInput struct {
	DeviceID DeviceID `json:"deviceId" rule:"required" doc:"From get_track"`
	Paging
}

// SetDeviceParametersInput holds the values to set.
type SetDeviceParametersInput struct {
	DeviceID   DeviceID           `json:"deviceId" rule:"required"`
	Parameters []ParameterSetting `json:"parameters" rule:"required,max=128"`
	Confirm
}

// ParameterSetting gives a parameter either a raw or a displayed value.
type ParameterSetting struct {
	Name    string   `json:"name" rule:"required"`
	Value   *float64 `json:"value,omitempty" doc:"Raw, from min to max"`
	Display string   `json:"display,omitempty" doc:"Such as 800 Hz; not for plug-ins"`
}

// DeviceSummary is a device as a track or a chain lists it.
type DeviceSummary struct {
	DeviceID  DeviceID `json:"deviceId"`
	Name      string   `json:"name"`
	ClassName string   `json:"className"`
	Kind      string   `json:"kind" enum:"instrument,audio_effect,midi_effect,undefined"`
	Active    bool     `json:"active"`
	Plugin    bool     `json:"plugin"`
}

// Device is a device in full.
type Device struct {
	Observed
	DeviceSummary
	TrackID    TrackID     `json:"trackId"`
	Parameters []Parameter `json:"parameters"`
	Chains     []Chain     `json:"chains"`
	// NextCursor is set if there are more parameters.
	NextCursor string `json:"nextCursor,omitempty"`
}

// Parameter is one control of a device or a mixer.
type Parameter struct {
	Name      string  `json:"name"`
	Value     float64 `json:"value"`
	Display   string  `json:"display"`
	Min       float64 `json:"min"`
	Max       float64 `json:"max"`
	Quantized bool    `json:"quantized"`
	Enabled   bool    `json:"enabled"`
	Automated bool    `json:"automated"`
	// Choices holds the names of a quantized parameter's values.
	Choices []string `json:"choices,omitempty"`
}

// Chain is one chain of a rack.
type Chain struct {
	Name string `json:"name"`
	Mute bool   `json:"mute"`
	Solo bool   `json:"solo"`
	// Return is true for a chain that the others send to.
	Return bool `json:"return,omitempty"`
	// Volume and Pan are as Live displays them. A chain that carries no audio has neither.
	Volume  string          `json:"volume,omitempty"`
	Pan     string          `json:"pan,omitempty"`
	Devices []DeviceSummary `json:"devices"`
}

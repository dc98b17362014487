package api

// Play starts the transport, a clip, a comparison or a section.
var Play = declare[PlayInput, WriteReply](Operation{
	Name: "play", Title: "Play",
	Description: "Start a clip, all of a comparison's clips together, a section on every track, or with none the transport.",
})

// Stop stops the transport, a clip or a comparison. It needs no plan.
var Stop = declare[StopInput, WriteReply](Operation{
	Name: "stop", Title: "Stop", Writes: true, Idempotent: true,
	Description: "Stop a clip, a comparison's clips, or with neither the transport. Runs at once, with no plan, and cancels the unstarted steps of running operations. Undoes nothing.",
})

// PlayInput names at most one thing to play, or a comparison and the section to hear it in.
type PlayInput struct {
	ClipID       ClipID `json:"clipId,omitempty"`
	ComparisonID string `json:"comparisonId,omitempty"`
	SectionInput
	Loop bool `json:"loop,omitempty" doc:"Loop an Arrangement part or section"`
	Confirm
}

// StopInput names at most one thing to stop.
type StopInput struct {
	ClipID       ClipID `json:"clipId,omitempty"`
	ComparisonID string `json:"comparisonId,omitempty"`
}

package api

// SectionID names a scene or a locator itself.
type SectionID string

// The kinds of section.
const (
	SceneSection   = "scene"
	LocatorSection = "locator"
)

// Section is a scene, or the stretch of the Arrangement from a locator to the next.
type Section struct {
	SectionID SectionID `json:"sectionId"`
	Kind      string    `json:"kind"`
	Name      string    `json:"name"`
	// Slot is a scene's row, counted from 0, and StartBeats a locator's place.
	Slot       *int     `json:"slot,omitempty"`
	StartBeats *float64 `json:"startBeats,omitempty"`
}

// SectionInput names a part of the song, by its id or as a range of the Arrangement.
type SectionInput struct {
	SectionID  SectionID `json:"sectionId,omitempty" doc:"From get_session_orientation"`
	StartBeats *float64  `json:"startBeats,omitempty" doc:"Or an Arrangement range; bar 1 is 0"`
	EndBeats   *float64  `json:"endBeats,omitempty"`
}

package live

// SectionID names a scene or a locator, for as long as it and the epoch last.
type SectionID string

// ParseSectionID is [ParseID] for a section.
func ParseSectionID(field, text string) (SectionID, error) {
	return parseID[SectionID](field, text, "get_session_orientation", "section", "scene", "locator")
}

// Scene is a row of Session clips. Its place in [Song.SceneList] is their slot.
type Scene struct {
	ID       SectionID `json:"id"`
	Name     string    `json:"name"`
	Settings Settings  `json:"settings,omitzero"`
	// Empty is true if Live shows no clip in it.
	Empty bool `json:"empty,omitempty"`
	// Stored is set only in a reading of a file.
	Stored Stored `json:"stored,omitempty"`
}

// Locator is a named place in the Arrangement.
type Locator struct {
	ID    SectionID `json:"id"`
	Name  string    `json:"name"`
	Beats Beats     `json:"beats"`
}

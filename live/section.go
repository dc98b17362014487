package live

// SectionID names a scene or a locator, for as long as it and the epoch last.
type SectionID string

// Scene is a row of Session clips. Its place in [Song.SceneList] is their slot.
type Scene struct {
	ID       SectionID `json:"id"`
	Name     string    `json:"name"`
	Settings Settings  `json:"settings,omitzero"`
	// Stored is set only in a reading of a file.
	Stored Stored `json:"stored,omitempty"`
}

// Locator is a named place in the Arrangement.
type Locator struct {
	ID    SectionID `json:"id"`
	Name  string    `json:"name"`
	Beats Beats     `json:"beats"`
}

package live

import "github.com/reprise-live/reprise/live/fault"

// SectionID names a scene or a locator, for as long as it and the epoch last.
type SectionID string

// ParseSectionID is [ParseID] for a section.
func ParseSectionID(field, text string) (SectionID, error) {
	parts := idPattern.FindStringSubmatch(text)
	switch {
	case parts == nil:
		return "", fault.New(fault.NotFound, "no section has the id %s; a name or a position is not an id", Quote(text)).
			WithField(field).WithNext("get_session_orientation")
	case parts[1] != "scene" && parts[1] != "locator":
		return "", fault.New(fault.InvalidArgument, "this is the id of a %s, not of a section", parts[1]).
			WithField(field).WithNext("get_session_orientation")
	}
	return SectionID(text), nil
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

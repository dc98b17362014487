package bridge

import (
	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
)

func sectionRequest(in api.SectionInput) section.Request {
	return section.Request{ID: string(in.SectionID), StartBeats: in.StartBeats, EndBeats: in.EndBeats}
}

// publicSections lists the scenes from the top and then the locators by time. A blank row of the Session view is none.
func publicSections(song live.Song) []api.Section {
	sections := []api.Section{}
	for slot, scene := range song.SceneList {
		if scene.Name != "" || !scene.Empty {
			sections = append(sections, api.Section{SectionID: api.SectionID(scene.ID), Kind: api.SceneSection, Name: scene.Name, Slot: &slot})
		}
	}
	for _, locator := range song.Locators {
		sections = append(sections, api.Section{
			SectionID: api.SectionID(locator.ID), Kind: api.LocatorSection, Name: locator.Name, StartBeats: new(float64(locator.Beats)),
		})
	}
	return sections
}

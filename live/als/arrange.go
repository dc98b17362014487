package als

import "github.com/reprise-live/reprise/live"

// refer has something told a track's id, once every track is known.
func (r *reader) refer(number int, fill func(live.TrackID)) {
	r.references = append(r.references, reference{number, fill})
}

// arrange does what needs the whole file: positions, and references to tracks and scenes.
func (r *reader) arrange() {
	r.Set.NumberTracks()
	for _, each := range r.references {
		each.fill(r.numbered[each.number])
	}
	// Stop buttons go by their scene, so that inserting one moves none.
	scenes := r.Set.Song.SceneList
	for i, slots := range r.stopless {
		for _, slot := range slots {
			if slot < len(scenes) {
				r.digest.text(string(scenes[slot].ID))
			}
		}
		if digest := r.digest.done(); len(slots) > 0 {
			store(r.Set.Tracks[i].Content, "ClipStopButtons", live.StoredWhole+string(digest))
		}
	}
}

// sendsPre gives each return its Pre/Post switch, which the file lists apart from the tracks.
func (r *reader) sendsPre(list element) {
	returns := r.Set.Returns()
	for e := range list.children() {
		if len(returns) > 0 {
			store(returns[0].Content, "SendsPreFader", e.value().shared())
			returns = returns[1:]
		}
	}
}

func store(content *live.Content, key, value string) {
	if content.Stored == nil {
		content.Stored = live.Stored{}
	}
	content.Stored[key] = value
}

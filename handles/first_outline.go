package handles

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
)

// kindAndName is what an outline and a file show alike of a track.
func kindAndName(t *live.Track) string {
	if t.Kind == live.MainTrack {
		return string(t.Kind) // its name follows Live's language
	}
	return string(t.Kind) + " " + t.BareName()
}

// provedByOutline finds tracks in a file however they have been edited, as the producer may be quicker than the first reading in
// full. first is the first outline of the epoch. Its tracks are the file's if Live had opened that file and had nothing
// to undo. And one that is there both before a save and after it is in what was saved.
func provedByOutline(first, set *live.Set, file *SetFile, openedAt time.Time) map[live.TrackID]*live.Track {
	if first == nil || first.Epoch != set.Epoch || !file.Current {
		return nil
	}
	if first.Song.Unedited && first.Song.Path == set.Song.Path && file.WrittenAt.Before(openedAt) {
		return byPlace(first.Where(anyTrack), first, file.Set)
	}
	if !first.At.Before(file.WrittenAt) || !file.WrittenAt.Before(set.At) {
		return nil
	}
	lasting := set.Where(func(t *live.Track) bool { return first.Track(t.ID) != nil })
	if found := byPlace(lasting, first, file.Set); found != nil {
		return found
	}
	found := map[live.TrackID]*live.Track{}
	before, after := grouped(first.Where(anyTrack), kindAndName), grouped(set.Where(anyTrack), kindAndName)
	for name, saved := range grouped(file.Set.Where(anyTrack), kindAndName) {
		if len(saved) == 1 && len(before[name]) == 1 && len(after[name]) == 1 && before[name][0].ID == after[name][0].ID {
			found[after[name][0].ID] = saved[0]
		}
	}
	return found
}

// byPlace pairs tracks with those of a file in order. It returns nil unless they are just those of the first outline,
// and the file has each under the name that it had then or has now.
func byPlace(tracks []*live.Track, first, file *live.Set) map[live.TrackID]*live.Track {
	if len(tracks) != len(first.Tracks) || len(tracks) != len(file.Tracks) {
		return nil
	}
	found := map[live.TrackID]*live.Track{}
	for i, track := range tracks {
		was, saved := &first.Tracks[i], &file.Tracks[i]
		if was.ID != track.ID || !slices.Contains([]string{kindAndName(was), kindAndName(track)}, kindAndName(saved)) {
			return nil
		}
		found[track.ID] = saved
	}
	return found
}

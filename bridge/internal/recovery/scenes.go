package recovery

import (
	"slices"
	"strconv"

	"github.com/reprise-live/reprise/live"
)

// row returns where the scene of an earlier slot is now, or -1 if it is gone.
func (s *Source) row(slot int) int {
	if slot < len(s.rows) {
		return s.rows[slot]
	}
	return -1
}

// rowsNow adds to what the diff has paired each scene that has been put back: a new one, in the lost one's place and with its name.
func (s *Source) rowsNow(rows []int) []int {
	rows = slices.Clone(rows)
	next := 0
	for i, at := range rows {
		if at < 0 && next < s.Now.Song.Scenes && !slices.Contains(rows, next) && givenName(s.Was, i) == givenName(s.Now, next) {
			rows[i] = next
		}
		next = max(next, rows[i]+1)
	}
	return rows
}

// givenName is empty for a scene that nobody has named.
func givenName(set *live.Set, row int) string {
	if scenes := set.Song.SceneList; row < len(scenes) && scenes[row].Name != strconv.Itoa(row+1) {
		return scenes[row].Name
	}
	return ""
}

// withLostScenes returns the steps that put each lost scene back after the one that it followed, and every scene's place after them.
// All come back together, since an empty scene could not later be told from a lost one next to it.
func (s *Source) withLostScenes() (steps []live.Step, rows []int) {
	rows = slices.Clone(s.rows)
	next := 0
	for i := range rows {
		if rows[i] < 0 {
			for j := range rows {
				if rows[j] >= next {
					rows[j]++
				}
			}
			rows[i], steps = next, append(steps, live.InsertScene(next, givenName(s.Was, i)))
		}
		next = rows[i] + 1
	}
	return steps, rows
}

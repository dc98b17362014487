package diff

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

// mostAlignments bounds the work of guessing where scenes were inserted. Past it they go by their place.
const mostAlignments = 1 << 22

// Rows gives, for each scene of the earlier Set, its place in the later one, or -1 if it is gone.
func (r Readings) Rows() []int { return r.begin().rows }

// pairScenes gives each earlier scene's place now, or -1. Clips move with their scene, which is no change to them.
func (s scope) pairScenes() []int {
	was, now := &s.Was.Set.Song, &s.Now.Set.Song
	rows, _ := pairUp(was.SceneList, now.SceneList, func(scene *live.Scene) any { return given(scene.ID) })
	if slices.ContainsFunc(rows, func(at int) bool { return at >= 0 }) {
		return rows
	}
	fewer, more := min(was.Scenes, now.Scenes), max(was.Scenes, now.Scenes)
	places := make([]int, fewer)
	for i := range places {
		places[i] = i
	}
	if fewer < more && fewer*(more-fewer+1) <= mostAlignments {
		votes := s.sceneVotes()
		places = align(fewer, more, func(i, j int) int {
			if was.Scenes > now.Scenes {
				i, j = j, i
			}
			return votes[[2]int{i, j}] + sameSceneName(was.SceneList, now.SceneList, i, j)
		})
	}
	rows = slices.Repeat([]int{-1}, was.Scenes)
	for i, j := range places {
		if was.Scenes > now.Scenes {
			i, j = j, i
		}
		rows[i] = j
	}
	return rows
}

func sameSceneName(was, now []live.Scene, i, j int) int {
	if i < len(was) && j < len(now) && was[i].Name == now[j].Name && !isNumber(was[i].Name, i+1) {
		return 1
	}
	return 0
}

// sceneVotes counts the clips that went from one row to another.
func (s scope) sceneVotes() map[[2]int]int {
	votes := map[[2]int]int{}
	for id, was := range s.wasTracks {
		now, _ := s.find(id)
		if now == nil {
			continue
		}
		places, _ := pairUp(was.Clips, now.Clips,
			func(c *live.Clip) any { return given(c.ID) },
			func(c *live.Clip) any { return [3]any{c.Slot == nil, c.Name, c.NoteCount} },
		)
		for i, at := range places {
			if at >= 0 && was.Clips[i].Slot != nil && now.Clips[at].Slot != nil {
				votes[[2]int{*was.Clips[i].Slot, *now.Clips[at].Slot}]++
			}
		}
	}
	return votes
}

// align places fewer items among more, in order, for the highest score. Among equals it leaves the gaps last.
func align(fewer, more int, score func(i, j int) int) []int {
	gaps := more - fewer
	// best[i][g] is the score of the items from i on, with at least g gaps before them.
	best := make([][]int, fewer+1)
	best[fewer] = make([]int, gaps+2)
	for i := fewer - 1; i >= 0; i-- {
		best[i] = make([]int, gaps+2)
		for g := gaps; g >= 0; g-- {
			best[i][g] = max(score(i, i+g)+best[i+1][g], best[i][g+1])
		}
	}
	places, g := make([]int, fewer), 0
	for i := range places {
		for score(i, i+g)+best[i+1][g] < best[i][g] {
			g++
		}
		places[i] = i + g
	}
	return places
}

// row returns where the scene of an earlier slot is now, or -1 if it is gone.
func (c *comparison) row(slot int) int {
	if slot < len(c.rows) {
		return c.rows[slot]
	}
	return slot
}

func (s scope) scenes() {
	before, after := &s.Was.Set.Song, &s.Now.Set.Song
	was, now := before.SceneList, after.SceneList
	if len(was) != before.Scenes || len(now) != after.Scenes {
		s.value(SceneCount, whole(before.Scenes), whole(after.Scenes))
		return
	}
	displaced := Displaced(s.rows)
	for i, at := range s.rows {
		s.was.Scene, s.now.Scene = &was[i], nil
		if at < 0 {
			s.add(Change{Kind: Removed, Field: Scene, Index: i, Old: whole(i)})
			continue
		}
		s.now.Scene = &now[at]
		first := len(s.result.Changes)
		if displaced[i] {
			s.add(Change{Kind: Moved, Field: Scene, Old: whole(i), New: whole(at)})
		}
		if !isNumber(was[i].Name, i+1) || !isNumber(now[at].Name, at+1) {
			s.name(SceneName, was[i].Name, now[at].Name)
		}
		s.settings(was[i].Settings, now[at].Settings)
		s.stored(was[i].Stored, now[at].Stored)
		for n := first; n < len(s.result.Changes); n++ {
			s.result.Changes[n].Index = at
		}
	}
	for _, at := range unpaired(s.rows, len(now)) {
		s.was.Scene, s.now.Scene = nil, &now[at]
		s.add(Change{Kind: Added, Field: Scene, Index: at, New: whole(at)})
	}
}

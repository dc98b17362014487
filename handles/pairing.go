package handles

import (
	"cmp"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// Clues is what is known of the earlier tracks beyond their reading.
type Clues struct {
	// Tags holds the tags that tracks were given later.
	Tags map[live.TrackID]live.Tag
	// Weakest is the weakest basis that will do. Left empty, any does, as for a report.
	Weakest diff.Basis
}

// Pair says which track of a later reading of a Set each track of an earlier one is, and on what basis: its id, its
// tag, its place in a line of saved files, or else its likeness. Returns and the main track are tracks like any other.
// What may or may not be in both readings is in doubt. The caller must have found that they are of one Set.
func Pair(was, now *live.Set, clues Clues) diff.Pairing {
	p := &pairer{Clues: clues, Pairing: diff.Pairing{Pairs: map[live.TrackID]diff.Match{}, Doubts: map[live.TrackID]diff.Reason{}}}
	p.was, p.now = was.Where(anyTrack), now.Where(anyTrack)
	p.byUnique(diff.ByID, p.by(func(t *live.Track) string { return string(t.ID) }))
	p.byUnique(diff.ByTag, p.byTag())
	if clues.Weakest != diff.ByTag {
		p.byUnique(diff.ByFile, p.by(func(t *live.Track) string { return t.Saved.Identity }))
	}
	p.doubtSharedTags()
	if clues.Weakest == "" && was.Epoch != now.Epoch {
		p.byLikeness(was, now)
		p.doubtRest()
	}
	return p.Pairing
}

func anyTrack(*live.Track) bool { return true }

// pairer is a pairing in the making. was and now are the tracks that are left to pair.
type pairer struct {
	Clues
	diff.Pairing
	was, now []*live.Track
}

func (p *pairer) tag(t *live.Track) live.Tag { return cmp.Or(p.Tags[t.ID], t.Tag) }

func grouped(tracks []*live.Track, key func(*live.Track) string) map[string][]*live.Track {
	groups := map[string][]*live.Track{}
	for _, track := range tracks {
		if k := key(track); k != "" {
			groups[k] = append(groups[k], track)
		}
	}
	return groups
}

// groups holds the tracks that are left on either side, by some key.
type groups struct{ was, now map[string][]*live.Track }

func (p *pairer) by(key func(*live.Track) string) groups {
	return groups{grouped(p.was, key), grouped(p.now, key)}
}

// byTag counts a track among the carriers of a tag that it has split from, or its twin would be left to pass for it.
func (p *pairer) byTag() groups {
	g := p.by(func(t *live.Track) string { return string(p.tag(t)) })
	for _, track := range p.now {
		for _, former := range track.Tag.Former() {
			if len(g.was[string(track.Tag)]) == 0 && len(g.now[string(former)]) > 0 {
				g.now[string(former)] = append(g.now[string(former)], track)
			}
		}
	}
	return g
}

// byUnique pairs the tracks that are alone in having a key on either side. A copy made by hand shares its source's tag.
func (p *pairer) byUnique(basis diff.Basis, g groups) {
	for k, earlier := range g.was {
		if later := g.now[k]; len(earlier) == 1 && len(later) == 1 && (basis == diff.ByID || !earlier[0].Saved.Excludes(later[0].Saved) || p.Weakest == diff.ByTag) {
			p.Pairs[earlier[0].ID] = diff.Match{Now: later[0].ID, Basis: basis}
		}
	}
	p.dropPaired()
}

func (p *pairer) dropPaired() {
	taken := map[live.TrackID]bool{}
	for _, match := range p.Pairs {
		taken[match.Now] = true
	}
	p.was = slices.DeleteFunc(p.was, func(t *live.Track) bool { return p.Pairs[t.ID].Now != "" })
	p.now = slices.DeleteFunc(p.now, func(t *live.Track) bool { return taken[t.ID] })
}

func (p *pairer) doubtSharedTags() {
	g := p.byTag()
	for tag, earlier := range g.was {
		p.doubt(earlier, g.now[tag], func(*live.Track) diff.Reason { return diff.SharedTag }, diff.SharedTag)
	}
}

// doubt notes each earlier and later track that nothing tells apart.
func (p *pairer) doubt(earlier, later []*live.Track, why func(*live.Track) diff.Reason, whyLater diff.Reason) {
	for _, was := range earlier {
		for _, now := range later {
			if !p.toldApart(was, now) {
				p.Doubts[was.ID], p.Doubts[now.ID] = cmp.Or(p.Doubts[was.ID], why(was)), cmp.Or(p.Doubts[now.ID], whyLater)
			}
		}
	}
}

// toldApart reports whether two tracks are proved not to be the same, however alike they are.
func (p *pairer) toldApart(was, now *live.Track) bool {
	otherTag := p.tag(was) != "" && now.Tag != "" && !now.Tag.Kin(p.tag(was))
	return was.Kind != "" && was.Kind != now.Kind || otherTag || p.Weakest != diff.ByTag && was.Saved.Excludes(now.Saved)
}

func (p *pairer) byLikeness(was, now *live.Set) {
	left := grouped(slices.Concat(p.was, p.now), func(t *live.Track) string { return string(t.ID) })
	alike := diff.PairRest(diff.Readings{Was: diff.Reading{Set: was}, Now: diff.Reading{Set: now}, Pairing: p.Pairing})
	for id, match := range alike.Pairs {
		if match.Basis != diff.Likely || p.toldApart(left[string(id)][0], left[string(match.Now)][0]) {
			continue
		}
		// Unnamed groups all look alike, but for what is in them.
		if group := left[string(id)][0]; group.Kind == live.GroupTrack && group.BareName() != group.Name && !keepsAMember(was, now, id, alike) {
			continue
		}
		p.Pairs[id] = match
		delete(p.Doubts, id)
		delete(p.Doubts, match.Now)
	}
	p.dropPaired()
}

// keepsAMember reports whether a track of an earlier group is in the group that that is paired with.
func keepsAMember(was, now *live.Set, group live.TrackID, pairing diff.Pairing) bool {
	return slices.ContainsFunc(was.Tracks, func(member live.Track) bool {
		if member.GroupID != group {
			return false
		}
		later := now.Track(pairing.Pairs[member.ID].Now)
		return later != nil && later.GroupID == pairing.Pairs[group].Now
	})
}

// doubtRest starts afresh, as a doubt ends once the last track that it was about has been paired.
func (p *pairer) doubtRest() {
	clear(p.Doubts)
	p.doubtSharedTags()
	p.doubt(p.was, p.now, func(was *live.Track) diff.Reason {
		if p.tag(was) != "" {
			return diff.TagNotSaved
		}
		return diff.Untagged
	}, diff.MayBeEarlier)
}

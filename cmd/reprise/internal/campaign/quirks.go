package main

import (
	"math/rand/v2"
	"slices"

	"github.com/reprise-live/reprise/live/sim"
)

// companions is how many quirks join a round's own, once every quirk has had a round to itself.
const companions = 3

// quirks are those that one round runs under.
type quirks []sim.Quirk

// rotation is the number of rounds in which each quirk, and none, has its turn.
func rotation() int { return 1 + len(sim.Quirks()) }

func quirksOf(round int, chance *rand.Rand) (chosen quirks) {
	all := sim.Quirks()
	if turn := round % rotation(); turn > 0 {
		chosen = quirks{all[turn-1]}
	}
	if round < rotation() {
		return chosen
	}
	others := slices.DeleteFunc(all, func(q sim.Quirk) bool { return !q.Workable() || slices.Contains(chosen, q) })
	for _, at := range chance.Perm(len(others))[:companions] {
		chosen = append(chosen, others[at])
	}
	return chosen
}

func (q quirks) names() (names []string) {
	for _, each := range q {
		names = append(names, each.Name)
	}
	return names
}

func (q quirks) workable() bool {
	return !slices.ContainsFunc(q, func(each sim.Quirk) bool { return !each.Workable() })
}

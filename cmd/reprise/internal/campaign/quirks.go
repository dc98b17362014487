package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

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

// String and Set make quirks a flag, whose value is names with commas between.
func (q *quirks) String() string { return strings.Join(q.names(), ",") }

func (q *quirks) Set(names string) error {
	all := sim.Quirks()
	for name := range strings.SplitSeq(names, ",") {
		at := slices.IndexFunc(all, func(each sim.Quirk) bool { return each.Name == name })
		if at < 0 {
			return fmt.Errorf("the simulator has no quirk %q", name)
		}
		*q = append(*q, all[at])
	}
	return nil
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

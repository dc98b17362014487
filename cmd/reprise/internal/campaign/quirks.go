package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live/sim"
)

// companions is how many quirks join a round's own, once every quirk has had its first turn.
const companions = 3

// quirks are those that one round runs under.
type quirks []sim.Quirk

// rotation holds the quirks of the rounds in which each quirk, and none, has its turn.
type rotation []quirks

// rotationOf puts this many quirks together. One under which part of the job cannot succeed would hide the others, and is alone.
func rotationOf(together int, seed uint64) rotation {
	turns, shared := rotation{nil}, workableQuirks()
	if together > 1 {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(shared), func(i, j int) { shared[i], shared[j] = shared[j], shared[i] })
	}
	turns = slices.AppendSeq(turns, slices.Chunk(shared, together))
	for _, each := range sim.Quirks() {
		if !each.Workable() {
			turns = append(turns, quirks{each})
		}
	}
	return turns
}

func workableQuirks() quirks {
	return slices.DeleteFunc(sim.Quirks(), func(q sim.Quirk) bool { return !q.Workable() })
}

// workable leaves out the turns in which part of the job cannot succeed.
func (r rotation) workable() rotation {
	return slices.DeleteFunc(slices.Clone(r), func(q quirks) bool { return !q.workable() })
}

func (r rotation) of(round int, chance *rand.Rand) quirks {
	chosen := slices.Clone(r[round%len(r)])
	if round < len(r) {
		return chosen
	}
	others := slices.DeleteFunc(workableQuirks(), func(q sim.Quirk) bool { return slices.Contains(chosen, q) })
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

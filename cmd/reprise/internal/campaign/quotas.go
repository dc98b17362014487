package main

// crashQuirks is how many quirks share a crash round, which has fewer ways to meet them.
const crashQuirks = 2

// quotas say how much a campaign must do, and how much of it at once.
type quotas struct {
	faults, each, crashes int
	// turns is how many rounds each quirk must have, and together how many quirks share one.
	turns, together       int
	workers, crashWorkers int
	// round and crashRound, unless they are negative, name the only round of its kind to run.
	round, crashRound int
}

func (q quotas) series(seed uint64) []*series {
	storms := &series{flag: "round", workers: q.workers, paces: fullPaces, rotation: rotationOf(q.together, seed)}
	storms.wanted = func(next int, total *tally) bool {
		return next < q.turns*len(storms.rotation) || !total.meets(q.faults, q.each)
	}
	losses := &series{
		flag: "crash-round", workers: q.crashWorkers, paces: []pace{crashing}, rotation: rotationOf(max(q.together, crashQuirks), seed).workable(),
		wanted: func(_ int, total *tally) bool { return total.work[crashes] < q.crashes },
	}
	if q.round >= 0 || q.crashRound >= 0 {
		storms.only(q.round)
		losses.only(q.crashRound)
	}
	return []*series{storms, losses}
}

// only cuts a series down to one round, or for a negative number to none.
func (s *series) only(number int) {
	s.next, s.wanted = number, func(next int, _ *tally) bool { return next == number && number >= 0 }
}

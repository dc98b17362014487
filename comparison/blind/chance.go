package blind

import "math/big"

// chanceOfGuessing is the chance that a coin gets at least so many trials right.
func chanceOfGuessing(correct, trials int) float64 {
	ways := new(big.Int)
	for right := correct; right <= trials; right++ {
		ways.Add(ways, binomial(trials, right))
	}
	return ratio(ways, power(2, trials))
}

// chanceOfLead is the chance that random votes give some side at least `most` of them.
//
// Nobody named the winner beforehand, so a lead for any side counts. For two
// sides this is the two-sided binomial test.
func chanceOfLead(most, votes, sides int) float64 {
	// short[n] counts the ways to hand n votes to the sides so far and leave each with fewer than most.
	short := make([]big.Int, votes+1)
	short[0].SetInt64(1)
	for range sides {
		next := make([]big.Int, votes+1)
		for n := range next {
			pick := big.NewInt(1)
			for own := 0; own < most && own <= n; own++ {
				next[n].Add(&next[n], new(big.Int).Mul(pick, &short[n-own]))
				pick.Div(pick.Mul(pick, big.NewInt(int64(n-own))), big.NewInt(int64(own+1)))
			}
		}
		short = next
	}
	all := power(sides, votes)
	return ratio(new(big.Int).Sub(all, &short[votes]), all)
}

func binomial(n, k int) *big.Int { return new(big.Int).Binomial(int64(n), int64(k)) }

func power(base, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
}

func ratio(some, all *big.Int) float64 {
	p, _ := new(big.Rat).SetFrac(some, all).Float64()
	return p
}

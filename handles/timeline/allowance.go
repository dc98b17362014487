package timeline

import "time"

const (
	// share is the part of Live's main thread that the reads get. With their ticks, that stays under 2%.
	share = 0.018
	// headStart is what the first sight of a Set, or of a save, may take at once, which is enough for a small one.
	headStart = 100 * time.Millisecond
	// savedUp is the most that is saved up otherwise.
	savedUp = time.Duration(share * 2 * float64(beat))
)

// allowance is how long reads may yet hold Live's main thread. A read that overdraws it is paid for by waiting.
type allowance struct {
	balance time.Duration
	at      time.Time
}

func (a *allowance) left(now time.Time) bool {
	earned := time.Duration(share * float64(max(now.Sub(a.at), 0)))
	a.balance, a.at = max(a.balance, min(a.balance+earned, savedUp)), now
	return a.balance > 0
}

// overdrawn is true when not even the selected track may be read. One slow read does not hold that up.
func (a *allowance) overdrawn(now time.Time) bool { return !a.left(now) && a.balance < -savedUp }

func (a *allowance) spend(cost time.Duration) { a.balance -= cost }

// affordable reports whether a track that costs so much may be read again, if it is to take no more than half of the share.
func affordable(cost, sinceRead time.Duration) bool {
	return float64(cost) <= share/2*float64(sinceRead)
}

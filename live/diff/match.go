package diff

import (
	"slices"
	"sort"
)

// pairUp pairs the items of two lists by each key in turn, in order among equals. A nil key pairs with nothing.
// It returns, for each item of was, its place in now or -1, and the places of the items that are new.
func pairUp[T any](was, now []T, keys ...func(*T) any) (places, added []int) {
	places = slices.Repeat([]int{-1}, len(was))
	for _, key := range keys {
		pairBy(places, len(now), func(i int) any { return key(&was[i]) }, func(j int) any { return key(&now[j]) })
	}
	return places, unpaired(places, len(now))
}

// pairBy fills those of places that are still -1, from a later list of the given length.
func pairBy(places []int, length int, wasKey, nowKey func(int) any) {
	if !slices.Contains(places, -1) {
		return
	}
	free := map[any][]int{}
	for _, j := range unpaired(places, length) {
		if key := nowKey(j); key != nil {
			free[key] = append(free[key], j)
		}
	}
	for i, at := range places {
		if at < 0 {
			if key := wasKey(i); len(free[key]) > 0 {
				places[i], free[key] = free[key][0], free[key][1:]
			}
		}
	}
}

// unpaired returns the places in a later list of the given length that nothing is paired with.
func unpaired(places []int, length int) (free []int) {
	taken := make([]bool, length)
	for _, at := range places {
		if at >= 0 {
			taken[at] = true
		}
	}
	for j := range taken {
		if !taken[j] {
			free = append(free, j)
		}
	}
	return free
}

// given makes a key of a value that a reading may lack.
func given[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// Displaced marks the fewest items that someone must have moved; the rest kept their order.
// places gives each item's place now, in their earlier order, or -1 for one that is gone.
func Displaced(places []int) []bool {
	// heads[n] begins the best run of n+1 rising places among the items seen so far, from the end.
	var heads []int
	next, displaced := make([]int, len(places)), make([]bool, len(places))
	for i, at := range slices.Backward(places) {
		if at < 0 {
			continue
		}
		displaced[i], next[i] = true, -1
		n := sort.Search(len(heads), func(n int) bool { return places[heads[n]] <= at })
		if n > 0 {
			next[i] = heads[n-1]
		}
		if n == len(heads) {
			heads = append(heads, i)
		}
		heads[n] = i
	}
	if len(heads) > 0 {
		for i := heads[len(heads)-1]; i >= 0; i = next[i] {
			displaced[i] = false
		}
	}
	return displaced
}

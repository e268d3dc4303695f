package learn

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// Choose returns the indices of up to so many untried inputs that put the condition to
// the test. It takes turns among five kinds:
//
//   - it holds, yet the input is unlike the failures so far, which tests that it is enough;
//   - it does not hold, yet the input is like them, which tests that it is needed;
//   - the input lies where a limit is not yet known;
//   - and any input of which it holds, and any of which it does not.
func (c *Condition) Choose(r *rand.Rand, samples []Sample, untried [][]int, count int) (chosen []int) {
	var failures [][]int
	for _, s := range samples {
		if s.Failed {
			failures = append(failures, s.Values)
		}
	}
	// unlike counts the features in which an input lies beyond all the failures.
	unlike := make([]int, len(untried))
	for feature := range failures[0] {
		seen := extent(failures, feature)
		for i, values := range untried {
			if !seen.has(values[feature]) {
				unlike[i]++
			}
		}
	}
	order := make([]int, len(untried))
	for i := range order {
		j := r.IntN(i + 1)
		order[i], order[j] = order[j], i
	}
	var inside, outside, unsure []int
	for _, i := range order {
		switch {
		case c.Holds(untried[i]):
			inside = append(inside, i)
		case c.MayHold(untried[i]):
			unsure = append(unsure, i)
		default:
			outside = append(outside, i)
		}
	}
	far := slices.SortedStableFunc(slices.Values(inside), func(a, b int) int { return cmp.Compare(unlike[b], unlike[a]) })
	near := slices.SortedStableFunc(slices.Values(outside), func(a, b int) int { return cmp.Compare(unlike[a], unlike[b]) })
	taken := make([]bool, len(untried))
	for turn := range untried {
		for _, kind := range [][]int{near, far, unsure, outside, inside} {
			if turn < len(kind) && !taken[kind[turn]] && len(chosen) < count {
				chosen, taken[kind[turn]] = append(chosen, kind[turn]), true
			}
		}
	}
	return chosen
}

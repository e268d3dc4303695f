package learn

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/puzzled/puzzled/internal/feature"
)

const (
	// mostTests is the length of a condition with no "or", and mostEach that of each side of one.
	mostTests = 3
	mostEach  = 2
	// mostCandidates bounds the tests that are tried in every combination.
	mostCandidates = 60
	// mostSplits bounds the ways in which the failures are parted for an "or".
	mostSplits = 40
)

// The weight of each kind of test. A limit on a number can be fitted to chance, and an
// upper one is often only a trace of shrinking.
const (
	factWeight  = 100
	aboveWeight = 105
	belowWeight = 120
	equalWeight = 125
	orWeight    = 50
)

// set has a bit for each passing sample.
type set []uint64

func (s set) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// candidate is a test that all the failures meet, with the passes that meet it too.
type candidate struct {
	test
	weight int
	lets   set
}

type learner struct {
	features feature.List
	passes   [][]int
	// worth is how many passes a test must rule out to earn its place, in hundredths.
	worth int
}

// fit is a clause, and its cost: its tests, and the passes that it lets in.
type fit struct {
	clause       clause
	wrong, tests int // the latter by weight
}

func (l learner) cost(f fit) int { return 100*f.wrong*factWeight + f.tests*l.worth }

// Learn returns the cheapest condition that holds of all the failures, of which there
// must be one. Earlier features win ties.
func Learn(features feature.List, samples []Sample) *Condition {
	l := learner{features: features}
	var failures [][]int
	for _, s := range samples {
		if s.Failed {
			failures = append(failures, s.Values)
		} else {
			l.passes = append(l.passes, s.Values)
		}
	}
	if len(l.passes) == 0 {
		return &Condition{[]clause{nil}}
	}
	// Beside very few failures, even one pass is too many.
	l.worth = min(25*len(failures), 100*(1+min(len(failures), len(l.passes))/25))
	best := l.bestClause(failures, mostTests)
	clauses, cost := []clause{best.clause}, l.cost(best)
	if best.wrong > 0 || len(best.clause) == mostTests {
		for _, split := range l.splits(failures) {
			rest := slices.DeleteFunc(slices.Clone(failures), split.sure)
			a := l.bestClause(slices.DeleteFunc(slices.Clone(failures), func(v []int) bool { return !split.sure(v) }), mostEach)
			if a.wrong > 0 {
				continue
			}
			if rest = slices.DeleteFunc(rest, a.clause.sure); len(rest) == 0 {
				continue
			}
			if b := l.bestClause(rest, mostEach); b.wrong == 0 && l.cost(a)+l.cost(b)+orWeight*l.worth < cost {
				clauses, cost = []clause{a.clause, b.clause}, l.cost(a)+l.cost(b)+orWeight*l.worth
			}
		}
	}
	for _, c := range clauses {
		l.loosen(c)
	}
	slices.SortStableFunc(clauses, func(a, b clause) int {
		return slices.CompareFunc(a, b, func(x, y test) int { return x.feature - y.feature })
	})
	return &Condition{clauses}
}

// extent returns the span of a feature over some samples.
func extent(samples [][]int, feature int) span {
	s := span{math.MaxInt, math.MinInt}
	for _, values := range samples {
		s = span{min(s.low, values[feature]), max(s.high, values[feature])}
	}
	return s
}

// candidates returns the tightest tests that all the failures meet, less those that rule
// out the same passes as an earlier one.
func (l learner) candidates(failures [][]int) (all []candidate) {
	add := func(feature int, s span, weight int) {
		c := candidate{test{feature, s, s}, weight, make(set, (len(l.passes)+63)/64)}
		for i, values := range l.passes {
			if s.has(values[feature]) {
				c.lets[i/64] |= 1 << (i % 64)
			}
		}
		standsFor := func(o candidate) bool {
			return o.weight <= weight && !l.features[o.feature].Whole && slices.Equal(o.lets, c.lets)
		}
		if c.lets.count() < len(l.passes) && !slices.ContainsFunc(all, standsFor) {
			all = append(all, c)
		}
	}
	for i, f := range l.features {
		if f.Denies != "" && slices.ContainsFunc(failures, func(values []int) bool { return values[i] != failures[0][i] }) {
			continue // as most facts are, and the first few failures show it
		}
		switch s := extent(failures, i); {
		case f.Denies == "":
			add(i, span{s.low, math.MaxInt}, aboveWeight)
			if s.low == s.high && s.low <= extent(l.passes, i).low {
				add(i, s, factWeight) // the least that it can be, which is as plain as a fact
			} else if s.low == s.high {
				add(i, s, equalWeight)
			}
			add(i, span{math.MinInt, s.high}, belowWeight)
		case !f.Whole || s.low == 1:
			add(i, s, factWeight)
		}
	}
	if len(all) > mostCandidates {
		slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.lets.count(), b.lets.count()) })
		all = all[:mostCandidates]
		slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.feature, b.feature) })
	}
	return all
}

// bestClause tries every choice of up to so many candidates.
func (l learner) bestClause(failures [][]int, most int) fit {
	candidates, best := l.candidates(failures), fit{wrong: len(l.passes)}
	if len(candidates) == 0 {
		return best
	}
	best.wrong = math.MaxInt32 / (200 * factWeight) // any test is better than none
	lets := make([]set, most)
	var extend func(from int, so fit)
	extend = func(from int, so fit) {
		depth := len(so.clause)
		for i := from; i < len(candidates); i++ {
			whole := l.features[candidates[i].feature].Whole
			if whole && (depth > 0 || most < mostTests) {
				continue
			}
			lets[depth] = append(lets[depth][:0], candidates[i].lets...)
			for k := 0; depth > 0 && k < len(lets[depth]); k++ {
				lets[depth][k] &= lets[depth-1][k]
			}
			next := fit{append(so.clause, candidates[i].test), lets[depth].count(), so.tests + candidates[i].weight}
			if l.cost(next) < l.cost(best) {
				best = fit{slices.Clone(next.clause), next.wrong, next.tests}
			}
			if !whole && depth+1 < most && l.cost(fit{tests: next.tests + factWeight}) < l.cost(best) {
				extend(i+1, next)
			}
		}
	}
	extend(0, fit{clause: make(clause, 0, most)})
	return best
}

// splits returns tests that part the failures in two, those first that lean most to failing.
func (l learner) splits(failures [][]int) (all []clause) {
	type split struct {
		clause clause
		lean   int
	}
	var found []split
	for i, f := range l.features {
		spans := []span{{0, 0}, {1, 1}}
		if f.Denies == "" {
			passing := extent(l.passes, i)
			spans = []span{{passing.high + 1, math.MaxInt}, {math.MinInt, passing.low - 1}}
		}
		for _, s := range spans {
			meets := func(samples [][]int) (n int) {
				for _, values := range samples {
					if s.has(values[i]) {
						n++
					}
				}
				return n
			}
			if failing := meets(failures); failing > 0 && failing < len(failures) {
				found = append(found, split{clause{{i, s, s}}, failing*len(l.passes) - meets(l.passes)*len(failures)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b split) int { return cmp.Compare(b.lean, a.lean) })
	for _, s := range found[:min(len(found), mostSplits)] {
		all = append(all, s.clause)
	}
	return all
}

// loosen moves each limit out to the nearest pass that the other tests let in.
func (l learner) loosen(c clause) {
	for i, t := range c {
		if t.sure.low == t.sure.high {
			continue
		}
		others, loose := slices.Delete(slices.Clone(c), i, i+1), everything
		for _, values := range l.passes {
			switch value := values[t.feature]; {
			case !others.loose(values):
			case value < t.sure.low:
				loose.low = max(loose.low, value+1)
			case value > t.sure.high:
				loose.high = min(loose.high, value-1)
			}
		}
		if loose != everything {
			c[i].loose = loose
		}
	}
}

package fst

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// These tests keep the labels few. Each supposes that a tree has the part that a label
// stands for, and takes that out. This leaves every terminal of the label's subset in a
// piece of its own, and its vertex in one more. If the pieces can be joined again for less
// than the label cost, no optimal tree has it. There are three means of joining them:
//
//   - Links of the spanning tree. Two pieces with terminals can always be joined by a link
//     that is no longer than the bottleneck distance between those terminals.
//   - Other labels and FSTs. A subset's rejoin is the least known cost of joining its
//     pieces by these two means.
//   - Any other terminal, since it is in one of the pieces. Which one is unknown, so a
//     test that uses it needs a repair for each case.
//
// With costs of 1 most repairs save nothing, so the tests have to reject on ties too. But
// two labels must not be rejected each in favour of the other. So fix one optimal tree: of
// those with the most FSTs, one with the least sum of the vertex numbers of its FSTs'
// terminals. Each repair below that saves nothing yields more FSTs or a lower sum, so no
// test rejects a part of that tree. A new test must meet the same condition.

// fits reports whether a label of s may be in one FST with a terminal at some bottleneck
// distance from s. That terminal is then in the vertex's piece, so rejoining s and one
// link repair the tree.
func (s *subset) fits(cost, apart int32) bool { return cost < s.rejoin+apart }

// extension is what is known of the current subset together with one more terminal.
type extension struct {
	fst    closing // the cheapest that the subset has closed at that terminal, if any
	apart  int32   // the bottleneck distance between them, which is 0 for a member
	rejoin int32
}

func (f *generator) extend(rank int32) *extension {
	e := &f.toward[rank]
	if !f.met.Has(rank) {
		f.met.Add(rank)
		s, t := f.current, f.subsets.At(rank)
		f.w.Spend(work.Map + len(s.members))
		*e = extension{apart: f.subsets.apart(s, t), rejoin: graph.Unreached}
		if u := f.subsets.byKey[s.key+t.key]; u != nil && u.isUnion(s, t) {
			e.rejoin = u.rejoin
		}
	}
	return e
}

// outrun reports whether z, the terminal nearest to v, makes a label of the current subset
// needless. If z is in the piece of a member, rejoin the subset and take the path from v to
// z. If z is in the piece of v, rejoin the subset with z. The label loses if it costs as
// much as both.
func (f *generator) outrun(v, cost int32) bool {
	s := f.current
	spare := cost - s.rejoin - f.nearest.Distance[v]
	if spare < 0 {
		return false
	}
	z := f.nearest.Base[v]
	if spare == 0 && len(s.members) == 1 && z >= s.terminal {
		return false // one path for another makes no more FSTs, so the lower number wins
	}
	e := f.extend(^f.labels.slot[z])
	return cost >= min(e.rejoin, s.rejoin+e.apart)
}

// dominate sets, for each slot of a page, the cost from which the current subset's label
// is needless, as that of a smaller subset can stand in for it with the other members
// joined on by other means. No label fits that costs the longest link more than rejoining.
func (f *generator) dominate(limits []int32, tiles []tile) {
	s := f.current
	for i := range limits {
		limits[i] = s.rejoin + f.nearest.LongestLink()
	}
	f.w.Spend(pageSize + work.Scan*len(tiles))
	for i := range tiles {
		t := &tiles[i]
		part := f.subsets.At(t.subset)
		if part.comparedWith != s {
			part.comparedWith, part.completion = s, f.subsets.completion(part, s)
			if len(part.members) > 1 {
				s.splitsAt(part.rejoin + part.completion)
			}
		}
		if part.completion == graph.Unreached {
			continue
		}
		f.w.Spend(pageSize)
		for j := range members(t.live) {
			limits[j] = min(limits[j], int32(t.cost[j])+part.completion)
		}
	}
}

// completion returns a cost for which a whole subset can be joined once a part of it is,
// or unreached if that is no part of it. The other members are linked on one by one, or
// rejoined and then linked on, or rejoined with one member of the part.
func (l *subsets) completion(part, whole *subset) int32 {
	l.w.Spend(work.Visit)
	if !whole.contains(part) {
		return graph.Unreached
	}
	if len(part.members) == 1 {
		return whole.rejoin
	}
	// Bottleneck distances nest, so the links that join a part can be extended to those
	// that join the whole.
	least := whole.spanning - part.spanning
	if len(whole.members)-len(part.members) < 2 {
		return least
	}
	l.w.Spend(work.Map * (1 + len(part.members)))
	key := whole.key - part.key
	if rest := l.byKey[key]; rest != nil && rest.rejoin < least && whole.isUnion(part, rest) {
		least = min(least, rest.rejoin+l.apart(rest, part))
	}
	for _, shared := range part.members {
		rest := l.byKey[key+container.Hash(shared)]
		if rest != nil && rest.rejoin < least && whole.isUnion(part, rest) && l.apart(rest, part) == 0 {
			least = rest.rejoin
		}
	}
	return least
}

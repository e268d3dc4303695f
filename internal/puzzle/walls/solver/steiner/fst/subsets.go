package fst

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// subset is a set of terminals.
type subset struct {
	members  []int32 // sorted ranks
	key      uint64  // the sum of the members' hashes
	sketch   uint64  // a bit for each member, which others share
	id       int32
	terminal int32 // the vertex of a lone member, or none

	// If each member is in its own piece of a tree that has come apart, spanning is enough
	// to join those pieces by links alone, split by two or more links and FSTs, and rejoin
	// by any means known.
	spanning, split, rejoin int32

	// The cheapest FST found on these terminals, and at how many one as cheap has closed.
	closings int32
	fst      closing

	merges   []merge
	tiles    []tileRef // by page
	labelled bool

	// What has been worked out between this subset and a later one.
	completion, apart        int32
	comparedWith, pairedWith *subset
}

// merge is two subsets without a common member, whose labels meet. The first was labelled last.
type merge struct{ x, y int32 }

// closing is an FST: a label, and an arc from its vertex to the last terminal.
type closing struct {
	rest      *subset
	arc, cost int32
}

// record takes the cheapest FST that has closed at one member.
func (s *subset) record(c closing) {
	if s.fst.rest == nil || c.cost < s.fst.cost {
		s.fst, s.closings, s.rejoin = c, 0, min(s.rejoin, c.cost)
	}
	if c.cost == s.fst.cost {
		s.closings++
	}
}

// splitsAt takes a cost for which two or more links and FSTs join the members.
func (s *subset) splitsAt(cost int32) { s.split, s.rejoin = min(s.split, cost), min(s.rejoin, cost) }

// needed reports whether the fixed tree may have an FST on these terminals. One that it
// has is the cheapest way to join them, beats all ways with more FSTs, and closes at each.
func (s *subset) needed() bool {
	return int(s.closings) == len(s.members) && s.fst.cost == s.rejoin && s.fst.cost < s.split
}

// subsets stores each subset once. Subset r, for each rank r, is that terminal alone.
type subsets struct {
	graph.Bottlenecks
	container.Pile[subset]
	w     *work.Worker
	byKey map[uint64]*subset
}

// subsetBytes is what a subset holds, with its place in the map and in a waiting list.
const subsetBytes = 224

func newSubsets(w *work.Worker, d *graph.Voronoi) subsets {
	w.Claim(subsetBytes*len(d.Terminals) + graph.BottlenecksBytes(len(d.Terminals)))
	l := subsets{Bottlenecks: graph.NewBottlenecks(d.Links), w: w, byKey: map[uint64]*subset{}}
	ranks := []int32(container.NewUnionFind(int32(len(l.Rank))))
	for _, r := range ranks {
		w.Spend(work.Edit)
		l.Add(subset{members: ranks[r : r+1], key: container.Hash(r), sketch: 1 << (r % 64), id: r})
	}
	for i, t := range d.Terminals {
		l.At(l.Rank[i]).terminal = t
	}
	return l
}

// apart returns the least bottleneck distance between two subsets, which is 0 if they
// share a member. In the order of ranks, the nearest two are side by side.
func (l *subsets) apart(x, y *subset) int32 {
	least := int32(graph.Unreached)
	for a, b := x.members, y.members; len(a) > 0 && least > 0; {
		if a[0] > b[0] {
			a, b = b, a
		}
		if len(a) == 1 || a[1] > b[0] {
			least = min(least, l.Bottleneck(a[0], b[0]))
		}
		a = a[1:]
	}
	return least
}

// union returns the subset of two that share no member. It gives up if another has its key.
func (l *subsets) union(x, y *subset) *subset {
	l.w.Spend(work.Map + work.Visit*(len(x.members)+len(y.members)))
	u := l.byKey[x.key+y.key]
	if u == nil {
		l.w.Spend(work.Sort + work.Map)
		l.w.Claim(subsetBytes + work.IndexBytes*(len(x.members)+len(y.members)))
		u = l.At(l.Add(subset{members: slices.Concat(x.members, y.members), key: x.key + y.key, sketch: x.sketch | y.sketch, id: l.Len, terminal: graph.None}))
		slices.Sort(u.members)
		for i := range u.members[1:] {
			u.spanning += l.Bottleneck(u.members[i], u.members[i+1])
		}
		u.split, u.rejoin = u.spanning, u.spanning
		l.byKey[u.key] = u
	} else if !u.isUnion(x, y) {
		l.w.GiveUp()
	}
	u.splitsAt(x.rejoin + y.rejoin + l.apart(x, y))
	return u
}

// contains reports whether s has all the members of another subset.
func (s *subset) contains(part *subset) bool {
	if part.sketch&^s.sketch != 0 {
		return false
	}
	missing := part.members
	for _, rank := range s.members {
		if len(missing) > 0 && missing[0] == rank {
			missing = missing[1:]
		}
	}
	return len(missing) == 0
}

// isUnion reports whether s is x and y together. Keys only make that likely.
func (s *subset) isUnion(x, y *subset) bool {
	a, b := x.members, y.members
	for _, rank := range s.members {
		left := len(a) + len(b)
		if len(a) > 0 && a[0] == rank {
			a = a[1:]
		}
		if len(b) > 0 && b[0] == rank {
			b = b[1:]
		}
		if len(a)+len(b) == left {
			return false
		}
	}
	return len(a)+len(b) == 0
}

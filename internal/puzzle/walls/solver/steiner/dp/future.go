package dp

import (
	"math/bits"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/dual"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
)

// A future cost is a lower bound on what the rest of a tree costs, given only how the
// part behind a frontier connects that frontier. It is the linear programme's dual,
// restated without directions so that it can be cut in two at any frontier.
//
// Let x count a tree's edges and y its vertices. Every optimal tree obeys these rules,
// which are the programme's rows (the generalised subtour elimination constraints):
//
//	a set S with a terminal:        y(S) - x(edges within S) >= 1
//	an edge e at a vertex v:        y(v) - x(e)              >= 0
//	a vertex v that is no terminal: x(edges at v) - 2y(v)    >= 0
//
// Give each rule a price, and move price times left side out of the costs. That
// leaves each edge a weight and each vertex a credit. The rest of a tree then costs
// exactly its weights, less its credits, plus each price times the part of its rule's
// left side that lies ahead. Each of those has a floor:
//
//   - Direct the tree away from the root. Each edge ahead enters a vertex ahead, or
//     else one class of the frontier, and every class but the root's is entered once.
//   - Within a set, the vertices ahead less the edges ahead are the parts that they
//     make with the classes, less the classes that reach into the set.
//   - A vertex of the frontier still has the edges to come that it needs to be no leaf.
//
// All of this is in integers, and holds for any prices that are not negative. Near the
// programme's optimum the future cost misses only what is about to go wrong at the frontier.

// futureCost is what the prices say at one frontier. Masks have a bit for each slot.
type futureCost struct {
	base  int64 // what holds whatever the frontier is like
	slots []slotPrices
	// The sets with two or more vertices on the frontier that have an edge ahead within
	// the set: those with a terminal ahead, and those without.
	needed, optional []maskedSet
}

// slotPrices is what the prices say of one vertex of the frontier.
type slotPrices struct {
	entry  int64 // the least weight of an arc into it from ahead
	refund int64 // the prices of the rules that its being in the tree may meet, alone
	fork   int64 // the price of each edge that it lacks
}

type maskedSet struct {
	mask  uint64
	price int64
}

// noEntry is the weight of an arc that does not exist: more than any tree costs.
const noEntry = graph.Endless * dual.Unit

// ofClass returns the weight of entering a class, and the prices that it takes back.
func (f *futureCost) ofClass(class uint64) (entry, refund int64) {
	entry = noEntry
	for rest := class; rest != 0; rest &= rest - 1 {
		slot := &f.slots[bits.TrailingZeros64(rest)]
		entry, refund = min(entry, slot.entry), refund+slot.refund
	}
	return entry, refund + reachedBy(class, f.needed) + reachedBy(class, f.optional)
}

// reachedBy sums the prices of the sets that have one of some slots.
func reachedBy(slots uint64, sets []maskedSet) (total int64) {
	for _, s := range sets {
		common := s.mask & slots
		total += s.price & (int64(common|-common) >> 63) // without a branch
	}
	return total
}

// ofForks returns the price of one more edge at each of some slots.
func (f *futureCost) ofForks(slots uint64) (total int64) {
	for ; slots != 0; slots &= slots - 1 {
		total += f.slots[bits.TrailingZeros64(slots)].fork
	}
	return total
}

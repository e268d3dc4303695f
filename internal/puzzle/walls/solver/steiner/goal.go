package steiner

import (
	"slices"
)

// A proof works on ever smaller graphs: it reduces one, splits it into blocks,
// branches on a vertex of a block, and reduces again. Each of those graphs has a
// goal, which turns what is found there into a statement about the graph one level
// up. Trees and bounds travel up that chain at once, so a search that is stopped
// has already reported all that it knew. The cutoff travels down.
//
// A bound always speaks of every tree of its graph, whatever the cutoff. So a bound
// above a known tree can only come from a bug, and each goal that knows a tree
// checks for one. Passing a bound up costs a few additions for each level; passing
// a tree up costs a spanning tree for each level, and happens only for a better one.

// goal receives what a search finds out about one graph.
type goal interface {
	// cutoff returns the cost from which trees are of no interest. It never rises.
	cutoff() int
	// offer hands over a tree. If w gives up meanwhile, it is as if it had not.
	offer(w *worker, t tree)
	// raise claims that no tree of the graph costs less than bound.
	raise(bound int)
}

// checkBound ends the search if a tree beats a bound of the same graph.
func checkBound(bound, cost int) {
	if cost != endless && bound > cost {
		contradict("a tree of cost %d beats the bound of %d", cost, bound)
	}
}

// branchGoal is the goal of a search of only some of a graph's trees. All the others
// cost at least elsewhere, so the lesser of the two bounds holds for the graph.
type branchGoal struct {
	goal
	elsewhere int
}

func (s branchGoal) raise(bound int) { s.goal.raise(min(bound, s.elsewhere)) }

// sum passes results for the blocks of a reduction on to the goal of the graph
// that was reduced.
type sum struct {
	parent goal
	source *graph
	*reduction
	terms []term
	// The totals over all terms, with the fixed cost.
	cost, bound int
}

// term is the goal of one block in a sum.
type term struct {
	*sum
	best  tree // of endless cost until there is one
	least int  // no tree of the block costs less
}

// newSum offers the parent its tree at once if the reduction has left no block.
func newSum(w *worker, parent goal, source *graph, reduced *reduction) *sum {
	s := &sum{parent: parent, source: source, reduction: reduced, cost: reduced.fixedCost, bound: reduced.fixedCost}
	for range reduced.blocks {
		s.terms = append(s.terms, term{sum: s, best: tree{cost: endless}})
		s.cost += endless
	}
	if len(s.terms) == 0 {
		s.offerWhole(w, nil)
	}
	return s
}

// cutoff is the block's best tree, or what the other blocks leave of the parent's
// cutoff at the very least.
func (t *term) cutoff() int { return min(t.best.cost, t.parent.cutoff()-(t.bound-t.least)) }

func (t *term) offer(w *worker, found tree) {
	if found.cost >= t.best.cost {
		return
	}
	checkBound(t.least, found.cost)
	// The tree is recorded last, so that a cutoff never rests on one that the parent lacks.
	cost := t.cost + found.cost - t.best.cost
	if cost < t.parent.cutoff() {
		t.offerWhole(w, func(other *term) tree {
			if other == t {
				return found
			}
			return other.best
		})
	}
	t.best, t.cost = found, cost
}

func (t *term) raise(bound int) {
	checkBound(bound, t.best.cost)
	if bound > t.least {
		t.bound += bound - t.least
		t.least = bound
		t.parent.raise(t.bound)
	}
}

// offerWhole offers the parent a tree of each block together.
func (s *sum) offerWhole(w *worker, treeOf func(*term) tree) {
	inside := slices.Clone(s.source.terminal)
	for _, v := range s.fixed {
		inside[v] = true
	}
	for i := range s.terms {
		for _, v := range s.blocks[i].lift(w, treeOf(&s.terms[i])) {
			inside[v] = true
		}
	}
	s.parent.offer(w, s.source.span(w, inside))
}

// bestTree is a goal that only remembers the best tree under its limit.
type bestTree struct {
	best  tree // of endless cost until there is one
	limit int
}

func (k *bestTree) cutoff() int     { return k.limit }
func (k *bestTree) raise(bound int) { checkBound(bound, k.best.cost) }

func (k *bestTree) offer(_ *worker, t tree) {
	if t.cost < k.limit {
		k.best, k.limit = t, t.cost
	}
}

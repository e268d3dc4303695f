package steiner

import (
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/reduce"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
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
	offer(w *work.Worker, t graph.Tree)
	// raise claims that no tree of the graph costs less than bound.
	raise(bound int)
}

// checkBound ends the search if a tree beats a bound of the same graph.
func checkBound(bound, cost int) {
	if cost != graph.Endless && bound > cost {
		work.Contradict("a tree of cost %d beats the bound of %d", cost, bound)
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
	source *graph.Graph
	*reduce.Reduction
	terms []term
	// The totals over all terms, with the fixed cost.
	cost, bound int
}

// term is the goal of one block in a sum.
type term struct {
	*sum
	best  graph.Tree // of endless cost until there is one
	least int        // no tree of the block costs less
}

// newSum offers the parent its tree at once if the reduction has left no block.
func newSum(w *work.Worker, parent goal, source *graph.Graph, reduced *reduce.Reduction) *sum {
	s := &sum{parent: parent, source: source, Reduction: reduced, cost: reduced.FixedCost, bound: reduced.FixedCost}
	for range reduced.Blocks {
		s.terms = append(s.terms, term{sum: s, best: graph.Tree{Cost: graph.Endless}})
		s.cost += graph.Endless
	}
	if len(s.terms) == 0 {
		s.offerWhole(w, nil)
	}
	return s
}

// cutoff is the block's best tree, or what the other blocks leave of the parent's
// cutoff at the very least.
func (t *term) cutoff() int { return min(t.best.Cost, t.parent.cutoff()-(t.bound-t.least)) }

func (t *term) offer(w *work.Worker, found graph.Tree) {
	if found.Cost >= t.best.Cost {
		return
	}
	checkBound(t.least, found.Cost)
	// The tree is recorded last, so that a cutoff never rests on one that the parent lacks.
	cost := t.cost + found.Cost - t.best.Cost
	if cost < t.parent.cutoff() {
		t.offerWhole(w, func(other *term) graph.Tree {
			if other == t {
				return found
			}
			return other.best
		})
	}
	t.best, t.cost = found, cost
}

func (t *term) raise(bound int) {
	checkBound(bound, t.best.Cost)
	if bound > t.least {
		t.bound += bound - t.least
		t.least = bound
		t.parent.raise(t.bound)
	}
}

// offerWhole offers the parent a tree of each block together.
func (s *sum) offerWhole(w *work.Worker, treeOf func(*term) graph.Tree) {
	inside := slices.Clone(s.source.Terminal)
	for _, v := range s.Fixed {
		inside[v] = true
	}
	for i := range s.terms {
		for _, v := range s.Blocks[i].Lift(w, treeOf(&s.terms[i])) {
			inside[v] = true
		}
	}
	s.parent.offer(w, s.source.Span(w, inside))
}

// bestTree is a goal that only remembers the best tree under its limit.
type bestTree struct {
	best  graph.Tree // of endless cost until there is one
	limit int
}

func (k *bestTree) cutoff() int     { return k.limit }
func (k *bestTree) raise(bound int) { checkBound(bound, k.best.Cost) }

func (k *bestTree) offer(_ *work.Worker, t graph.Tree) {
	if t.Cost < k.limit {
		k.best, k.limit = t, t.Cost
	}
}

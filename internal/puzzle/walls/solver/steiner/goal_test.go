package steiner

import (
	"fmt"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/heuristic"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/reduce"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// A term that kept a tree which its parent never got would ignore it from then on,
// and the parent would be told that no such tree exists.
func TestOfferCutShortCanBeMadeAgain(t *testing.T) {
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		r := fullReducer(w, g)
		blocks, _ := r.Split()
		goal := newReferee(g, s.Optimum, graph.Endless)
		sum := newSum(w, goal, g, &reduce.Reduction{Fixed: r.Fixed, Blocks: blocks})
		for i, b := range blocks {
			found := heuristic.PlainTree(w, b.Graph)
			w.Attempt(w.Random.Int64N(200), func() { sum.terms[i].offer(w, found) })
			sum.terms[i].offer(w, found)
		}
		if goal.limit > sum.cost {
			return fmt.Errorf("the blocks have trees of %d, and the whole has %d", sum.cost, goal.limit)
		}
		return goal.fault
	})
}

func TestABoundAboveATreeIsAnError(t *testing.T) {
	w := steinertest.NewWorker(t.Context(), 0, 1<<20)
	g := steinertest.Instance{Terminal: []bool{true, true}, Edges: []graph.Edge{{U: 0, V: 1, Cost: 3}}}.Graph(w)
	blocks, _ := fullReducer(w, g).Split()
	found := heuristic.PlainTree(w, blocks[0].Graph)
	goals := map[string]func() goal{
		"subproblem": func() goal {
			return &subproblem{Block: blocks[0], incumbent: &incumbent{report: &audit{}, missing: 2}, best: graph.Tree{Cost: graph.Endless}}
		},
		"term": func() goal {
			return &newSum(w, newReferee(g, graph.Endless, graph.Endless), g, &reduce.Reduction{Blocks: blocks}).terms[0]
		},
	}
	for name, fresh := range goals {
		for bound, sound := range map[int]bool{3: true, 4: false} {
			early, late := fresh(), fresh()
			first := work.Catch(func() { early.raise(bound); early.offer(w, found) })
			second := work.Catch(func() { late.offer(w, found); late.raise(bound) })
			if first == nil != sound || second == nil != sound {
				t.Errorf("a %s with a tree of 3 and the bound %d: got %v and %v", name, bound, first, second)
			}
		}
	}
}

// referee is a goal that knows the optimum, and notes the first false claim.
type referee struct {
	bestTree
	graph   *graph.Graph
	optimum int
	bound   int
	fault   error
}

func newReferee(g *graph.Graph, optimum, cutoff int) *referee {
	return &referee{bestTree: bestTree{best: graph.Tree{Cost: graph.Endless}, limit: cutoff}, graph: g, optimum: optimum}
}

func (r *referee) offer(w *work.Worker, t graph.Tree) {
	if r.fault == nil {
		r.fault = steinertest.CheckTree(r.graph, t)
	}
	r.bestTree.offer(w, t)
}

func (r *referee) raise(bound int) {
	r.bound = max(r.bound, bound)
	if r.fault == nil && bound > r.optimum {
		r.fault = fmt.Errorf("the bound %d is false", bound)
	}
}

// verdict is for a search that has finished, and has returned a bound.
func (r *referee) verdict(bound int) error {
	if r.fault == nil && (r.limit != r.optimum || bound != r.optimum) {
		return fmt.Errorf("the search ended at %d, with the bound %d", r.limit, bound)
	}
	return r.fault
}

func fullReducer(w *work.Worker, g *graph.Graph) *reduce.Reducer {
	return reduce.FromGraph(w, g, make([]bool, len(g.Arcs)))
}

package steiner

import (
	"fmt"
	"testing"
)

// A term that kept a tree which its parent never got would ignore it from then on,
// and the parent would be told that no such tree exists.
func TestOfferCutShortCanBeMadeAgain(t *testing.T) {
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		r := fullReducer(w, g)
		blocks, _ := r.split()
		goal := newReferee(g, s.optimum, endless)
		sum := newSum(w, goal, g, &reduction{fixed: r.fixed, blocks: blocks})
		for i, b := range blocks {
			found := plainTree(w, b.graph)
			w.attempt(w.random.Int64N(200), func() { sum.terms[i].offer(w, found) })
			sum.terms[i].offer(w, found)
		}
		if goal.limit > sum.cost {
			return fmt.Errorf("the blocks have trees of %d, and the whole has %d", sum.cost, goal.limit)
		}
		return goal.fault
	})
}

func TestABoundAboveATreeIsAnError(t *testing.T) {
	w := testWorker(t.Context(), 0, 1<<20)
	g := instance{terminal: []bool{true, true}, edges: []edge{{u: 0, v: 1, cost: 3}}}.graph(w)
	blocks, _ := fullReducer(w, g).split()
	found := plainTree(w, blocks[0].graph)
	goals := map[string]func() goal{
		"subproblem": func() goal {
			return &subproblem{block: blocks[0], incumbent: &incumbent{report: &audit{}, missing: 2}, best: tree{cost: endless}}
		},
		"term": func() goal {
			return &newSum(w, newReferee(g, endless, endless), g, &reduction{blocks: blocks}).terms[0]
		},
	}
	for name, fresh := range goals {
		for bound, sound := range map[int]bool{3: true, 4: false} {
			early, late := fresh(), fresh()
			first := catchContradiction(func() { early.raise(bound); early.offer(w, found) })
			second := catchContradiction(func() { late.offer(w, found); late.raise(bound) })
			if first == nil != sound || second == nil != sound {
				t.Errorf("a %s with a tree of 3 and the bound %d: got %v and %v", name, bound, first, second)
			}
		}
	}
}

// referee is a goal that knows the optimum, and notes the first false claim.
type referee struct {
	bestTree
	graph   *graph
	optimum int
	bound   int
	fault   error
}

func newReferee(g *graph, optimum, cutoff int) *referee {
	return &referee{bestTree: bestTree{best: tree{cost: endless}, limit: cutoff}, graph: g, optimum: optimum}
}

func (r *referee) offer(w *worker, t tree) {
	if r.fault == nil {
		r.fault = checkTree(r.graph, t)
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

func fullReducer(w *worker, g *graph) *reducer { return reducerOf(w, g, make([]bool, len(g.arcs))) }

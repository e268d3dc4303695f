package steiner

import (
	"errors"
	"fmt"
	"slices"
	"testing"
)

// anyPrices returns a relaxation's prices after a few rounds. Some have arcs dropped, and
// some are far from any optimum, as they were found for other costs.
func anyPrices(w *worker, g *graph, optimum int) *prices {
	other, own := *g, w.random.IntN(2) == 0
	other.arcs = slices.Clone(g.arcs)
	for i := range other.arcs {
		if a := &other.arcs[i]; !own && int32(i) < a.twin {
			a.cost += w.random.Int32N(2)
			other.arcs[a.twin].cost = a.cost
		}
	}
	r := newRelaxation(w, &other, g.anyTerminal(w), nil)
	s := newSeparator(r)
	for range 1 + w.random.IntN(4) {
		s.round()
	}
	if own && w.random.IntN(2) == 0 {
		r.dual.eliminate(w, g, optimum+1)
	}
	p := r.undirected()
	for i, a := range g.arcs {
		p.weight[i] += int64(a.cost-other.arcs[i].cost) * unit
	}
	return p
}

// anyOrder returns the order that a proof would take, or on a small graph any order.
func anyOrder(w *worker, g *graph) order {
	if g.size() > 12 || w.random.IntN(2) == 0 {
		o, _ := frontierOrder(w, g)
		return o
	}
	list := []int32(NewUnionFind(g.size()))
	w.random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return tighten(w, g, list)
}

// With the optimum as its limit, a frontier search loses every optimal tree as soon as one
// future cost is too high for all of them.
func TestFrontierSearchesAreExactOrSayWhatTheyDropped(t *testing.T) {
	narrowed := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		stages := plan(w, g, anyOrder(w, g), anyPrices(w, g, s.optimum))
		inside, bound := searchFrontiers(w, g, stages, 1<<20, func() int { return s.optimum })
		if inside == nil || bound != int64(s.optimum)*unit {
			return fmt.Errorf("a full frontier search ended with the bound %d", roundUp(bound))
		}
		best := g.span(w, inside)
		if best.cost != s.optimum {
			return fmt.Errorf("a full frontier search found a tree of %d", best.cost)
		}
		limit := s.optimum - 1 + w.random.IntN(4)
		inside, bound = searchFrontiers(w, g, stages, 1+w.random.IntN(3), func() int { return limit })
		if roundUp(bound) > s.optimum || inside != nil && g.span(w, inside).cost > limit {
			return fmt.Errorf("a narrow frontier search under %d ended with the bound %d", limit, roundUp(bound))
		}
		if inside == nil && limit >= s.optimum {
			narrowed++
		}
		return checkTree(g, best)
	})
	if narrowed < len(samples)/50 {
		t.Errorf("a narrow beam lost the optimum in only %d of %d samples", narrowed, len(samples))
	}
}

func TestFutureCostStartsFromTheProgrammesBound(t *testing.T) {
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		r := newRelaxation(w, g, g.anyTerminal(w), nil)
		newSeparator(r).round()
		f := newEstimator(w, g, r.undirected(), NewUnionFind(g.size()))
		if f.base < r.dual.value || roundUp(f.base) > s.optimum {
			return fmt.Errorf("the future cost is %d, and the programme has %d", f.base, r.dual.value)
		}
		return nil
	})
}

func TestOrdersHaveEveryVertexAndTheirStatedWidth(t *testing.T) {
	someSamples(t, 4, func(w *worker, s sample) error {
		g := s.graph(w)
		o := anyOrder(w, g)
		if !slices.Equal(slices.Sorted(slices.Values(o.vertices)), NewUnionFind(g.size())) || !g.terminal[o.vertices[g.size()-1]] {
			return errors.New("the order lacks a vertex, or ends in no terminal")
		}
		width := 0
		for i := range o.vertices {
			frontier := 1
			for _, v := range o.vertices[:i] {
				if slices.ContainsFunc(g.arcs[g.first[v]:g.first[v+1]], func(a arc) bool { return slices.Contains(o.vertices[i:], a.tail) }) {
					frontier++
				}
			}
			width = max(width, frontier)
		}
		if width != o.width {
			return fmt.Errorf("the order is %d wide, and says %d", width, o.width)
		}
		return nil
	})
}

func TestFrontiersUseAllOfAWordAndNoMore(t *testing.T) {
	w := testWorker(t.Context(), 0, 1<<30)
	if _, found := frontierOrder(w, clique(maxFrontier+1).graph(w)); found {
		t.Error("a frontier wider than a word has an order")
	}
	g := clique(maxFrontier).graph(w)
	stages := plan(w, g, anyOrder(w, g), anyPrices(w, g, maxFrontier-1))
	if inside, bound := searchFrontiers(w, g, stages, 1, func() int { return maxFrontier }); inside == nil || roundUp(bound) != maxFrontier-1 {
		t.Errorf("a frontier of a full word gave the bound %d", roundUp(bound))
	}
}

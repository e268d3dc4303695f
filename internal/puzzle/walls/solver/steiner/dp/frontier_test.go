package dp

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/dual"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// anyPrices returns a relaxation's prices after a few rounds. Some have arcs dropped, and
// some are far from any optimum, as they were found for other costs.
func anyPrices(w *work.Worker, g *graph.Graph, optimum int) *dual.Prices {
	other, own := *g, w.Random.IntN(2) == 0
	other.Arcs = slices.Clone(g.Arcs)
	for i := range other.Arcs {
		if a := &other.Arcs[i]; !own && int32(i) < a.Twin {
			a.Cost += w.Random.Int32N(2)
			other.Arcs[a.Twin].Cost = a.Cost
		}
	}
	r := dual.NewRelaxation(w, &other, g.AnyTerminal(w), nil)
	s := dual.NewSeparator(r)
	for range 1 + w.Random.IntN(4) {
		s.Round()
	}
	if own && w.Random.IntN(2) == 0 {
		r.Dual.Eliminate(w, g, optimum+1)
	}
	p := r.Undirected()
	for i, a := range g.Arcs {
		p.Weight[i] += int64(a.Cost-other.Arcs[i].Cost) * dual.Unit
	}
	return p
}

// anyOrder returns the order that a proof would take, or on a small graph any order.
func anyOrder(w *work.Worker, g *graph.Graph) Order {
	if g.Size() > 12 || w.Random.IntN(2) == 0 {
		o, _ := FrontierOrder(w, g)
		return o
	}
	list := []int32(container.NewUnionFind(g.Size()))
	w.Random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return tighten(w, g, list)
}

// With the optimum as its limit, a frontier search loses every optimal tree as soon as one
// future cost is too high for all of them.
func TestFrontierSearchesAreExactOrSayWhatTheyDropped(t *testing.T) {
	narrowed := 0
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		stages := Plan(w, g, anyOrder(w, g), anyPrices(w, g, s.Optimum))
		inside, bound := SearchFrontiers(w, g, stages, 1<<20, func() int { return s.Optimum })
		if inside == nil || bound != int64(s.Optimum)*dual.Unit {
			return fmt.Errorf("a full frontier search ended with the bound %d", dual.RoundUp(bound))
		}
		best := g.Span(w, inside)
		if best.Cost != s.Optimum {
			return fmt.Errorf("a full frontier search found a tree of %d", best.Cost)
		}
		limit := s.Optimum - 1 + w.Random.IntN(4)
		inside, bound = SearchFrontiers(w, g, stages, 1+w.Random.IntN(3), func() int { return limit })
		if dual.RoundUp(bound) > s.Optimum || inside != nil && g.Span(w, inside).Cost > limit {
			return fmt.Errorf("a narrow frontier search under %d ended with the bound %d", limit, dual.RoundUp(bound))
		}
		if inside == nil && limit >= s.Optimum {
			narrowed++
		}
		return steinertest.CheckTree(g, best)
	})
	if narrowed < len(steinertest.Samples)/50 {
		t.Errorf("a narrow beam lost the optimum in only %d of %d samples", narrowed, len(steinertest.Samples))
	}
}

func TestFutureCostStartsFromTheProgrammesBound(t *testing.T) {
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		r := dual.NewRelaxation(w, g, g.AnyTerminal(w), nil)
		dual.NewSeparator(r).Round()
		f := newEstimator(w, g, r.Undirected(), container.NewUnionFind(g.Size()))
		if f.base < r.Dual.Value || dual.RoundUp(f.base) > s.Optimum {
			return fmt.Errorf("the future cost is %d, and the programme has %d", f.base, r.Dual.Value)
		}
		return nil
	})
}

func TestOrdersHaveEveryVertexAndTheirStatedWidth(t *testing.T) {
	steinertest.SomeSamples(t, 4, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		o := anyOrder(w, g)
		if !slices.Equal(slices.Sorted(slices.Values(o.vertices)), container.NewUnionFind(g.Size())) || !g.Terminal[o.vertices[g.Size()-1]] {
			return errors.New("the order lacks a vertex, or ends in no terminal")
		}
		width := 0
		for i := range o.vertices {
			frontier := 1
			for _, v := range o.vertices[:i] {
				if slices.ContainsFunc(g.Arcs[g.First[v]:g.First[v+1]], func(a graph.Arc) bool { return slices.Contains(o.vertices[i:], a.Tail) }) {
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
	w := steinertest.NewWorker(t.Context(), 0, 1<<30)
	if _, found := FrontierOrder(w, steinertest.Clique(maxFrontier+1).Graph(w)); found {
		t.Error("a frontier wider than a word has an order")
	}
	g := steinertest.Clique(maxFrontier).Graph(w)
	stages := Plan(w, g, anyOrder(w, g), anyPrices(w, g, maxFrontier-1))
	if inside, bound := SearchFrontiers(w, g, stages, 1, func() int { return maxFrontier }); inside == nil || dual.RoundUp(bound) != maxFrontier-1 {
		t.Errorf("a frontier of a full word gave the bound %d", dual.RoundUp(bound))
	}
}

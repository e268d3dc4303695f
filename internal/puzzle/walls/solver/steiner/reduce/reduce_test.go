package reduce

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/heuristic"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// quick is the work for each edge that a search allows for listing FSTs.
const quick = 2_000

func whole(w *work.Worker, g *graph.Graph) *Reducer {
	return FromGraph(w, g, make([]bool, len(g.Arcs)))
}

// everyVertex applies a test of one vertex to each that it suits.
func everyVertex(terminal bool, test func(*Reducer, int32)) func(*Reducer) {
	return func(r *Reducer) {
		for v := range r.size() {
			if r.dropParallels(v); r.terminal[v] == terminal {
				test(r, v)
			}
		}
	}
}

func TestEachReductionKeepsTheOptimum(t *testing.T) {
	reductions := map[string]func(*Reducer){
		"thin vertices":  everyVertex(false, (*Reducer).dropLowDegree),
		"nearest vertex": everyVertex(true, (*Reducer).contractNearest),
		"links":          (*Reducer).contractLinks,
		"bottlenecks":    (*Reducer).applySpecialDistanceTests,
		"FSTs":           func(r *Reducer) { r.keepFSTs(work.Unlimited) },
		"all":            func(r *Reducer) { r.ReduceQuickly(); r.ReduceByFSTs(quick) },
		"all but FSTs":   (*Reducer).ReduceQuickly,
	}
	for name, apply := range reductions {
		t.Run(name, func(t *testing.T) {
			fired := 0
			steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
				g := s.Graph(w)
				r := whole(w, g)
				if apply(r); r.Edges < len(s.Edges) {
					fired++
				}
				return checkReducer(w, g, r, s.Optimum)
			})
			if fired < len(steinertest.Samples)/4 {
				t.Errorf("it changed only %d of %d samples", fired, len(steinertest.Samples))
			}
		})
	}
}

func TestSplittingKeepsTheOptimum(t *testing.T) {
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		return checkReducer(w, g, whole(w, g), s.Optimum)
	})
}

// checkReducer checks that the blocks' optima add up, and that trees of them lift to
// a tree of g that is no dearer.
func checkReducer(w *work.Worker, g *graph.Graph, r *Reducer, optimum int) error {
	blocks, connected := r.Split()
	if !connected {
		return errors.New("the reducer has come apart")
	}
	inside := slices.Clone(g.Terminal)
	for _, v := range r.Fixed {
		inside[v] = true
	}
	least, found := r.fixedCost, r.fixedCost
	for _, b := range blocks {
		t := heuristic.PlainTree(w, b.Graph)
		least, found = least+steinertest.Without(b.Graph, nil).Optimum(), found+t.Cost
		for _, v := range b.Lift(w, t) {
			inside[v] = true
		}
	}
	if lifted := g.Span(w, inside); least != optimum || lifted.Cost > found {
		return fmt.Errorf("the optimum has become %d, and trees that cost %d lift to one of %d", least, found, lifted.Cost)
	}
	return nil
}

func TestReduceFindsThatNoTreeExists(t *testing.T) {
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		apart := steinertest.Instance{Terminal: append(slices.Clone(s.Terminal), true), Edges: s.Edges}
		if whole(w, apart.Graph(w)).Reduce(quick) != nil {
			return errors.New("a terminal without edges went unnoticed")
		}
		return nil
	})
}

// Detours run along the spanning tree, so its edges must outlast every edit.
func TestBypassesCarryTheSpanningTree(t *testing.T) {
	bypassed := 0
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		r := whole(w, s.Graph(w))
		tests := newSpecialDistances(r)
		for _, v := range s.Having(false) {
			if r.degree[v] == 3 {
				tests.testVertex(v)
				bypassed += 1 - int(r.degree[v])/3
			}
		}
		parts := container.NewUnionFind(r.size())
		for i, h := range r.halves {
			if h.cost != 0 && tests.spanning[i] && tests.spanning[h.twin] {
				parts.Unite(r.from(int32(i)), h.to)
			}
		}
		terminals := s.Having(true)
		if slices.ContainsFunc(terminals, func(v int32) bool { return parts.Find(v) != parts.Find(terminals[0]) }) {
			return errors.New("the marked edges no longer connect the terminals")
		}
		return nil
	})
	if bypassed < len(steinertest.Samples) {
		t.Errorf("only %d vertices were bypassed in %d samples", bypassed, len(steinertest.Samples))
	}
}

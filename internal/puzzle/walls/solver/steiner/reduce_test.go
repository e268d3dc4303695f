package steiner

import (
	"errors"
	"fmt"
	"slices"
	"testing"
)

// quick is the work for each edge that a search allows for listing FSTs.
const quick = 2_000

func whole(w *worker, g *graph) *reducer { return reducerOf(w, g, make([]bool, len(g.arcs))) }

// everyVertex applies a test of one vertex to each that it suits.
func everyVertex(terminal bool, test func(*reducer, int32)) func(*reducer) {
	return func(r *reducer) {
		for v := range r.size() {
			if r.dropParallels(v); r.terminal[v] == terminal {
				test(r, v)
			}
		}
	}
}

func TestEachReductionKeepsTheOptimum(t *testing.T) {
	reductions := map[string]func(*reducer){
		"thin vertices":       everyVertex(false, (*reducer).dropLowDegree),
		"nearest vertex":      everyVertex(true, (*reducer).contractNearest),
		"links":               (*reducer).contractLinks,
		"bottlenecks":         (*reducer).applySpecialDistanceTests,
		"FST listing":         func(r *reducer) { r.keepFSTs(unlimited) },
		"short FST listing":   func(r *reducer) { r.keepFSTs(r.w.random.Int64N(200 * int64(r.edges))) },
		"all":                 func(r *reducer) { r.reduceQuickly(); r.reduceByFSTs(quick) },
		"all but FST listing": (*reducer).reduceQuickly,
	}
	for name, apply := range reductions {
		t.Run(name, func(t *testing.T) {
			fired := 0
			eachSample(t, func(w *worker, s sample) error {
				g := s.graph(w)
				r := whole(w, g)
				if apply(r); r.edges < len(s.edges) {
					fired++
				}
				return checkReducer(w, g, r, s.optimum)
			})
			if fired < len(samples)/4 {
				t.Errorf("it changed only %d of %d samples", fired, len(samples))
			}
		})
	}
}

func TestSplittingKeepsTheOptimum(t *testing.T) {
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		return checkReducer(w, g, whole(w, g), s.optimum)
	})
}

// checkReducer checks that the blocks' optima add up, and that trees of them lift to
// a tree of g that is no dearer.
func checkReducer(w *worker, g *graph, r *reducer, optimum int) error {
	blocks, connected := r.split()
	if !connected {
		return errors.New("the reducer has come apart")
	}
	inside := slices.Clone(g.terminal)
	for _, v := range r.fixed {
		inside[v] = true
	}
	least, found := r.fixedCost, r.fixedCost
	for _, b := range blocks {
		t := plainTree(w, b.graph)
		least, found = least+without(b.graph, nil).optimum(), found+t.cost
		for _, v := range b.lift(w, t) {
			inside[v] = true
		}
	}
	if lifted := g.span(w, inside); least != optimum || lifted.cost > found {
		return fmt.Errorf("the optimum has become %d, and trees that cost %d lift to one of %d", least, found, lifted.cost)
	}
	return nil
}

func TestReduceFindsThatNoTreeExists(t *testing.T) {
	eachSample(t, func(w *worker, s sample) error {
		apart := instance{terminal: append(slices.Clone(s.terminal), true), edges: s.edges}
		if whole(w, apart.graph(w)).reduce(quick) != nil {
			return errors.New("a terminal without edges went unnoticed")
		}
		return nil
	})
}

func TestListingFSTsMayStopAtAnyMoment(t *testing.T) {
	// The best tree is the three spokes, and the spanning tree has none of them.
	spokes := instance{terminal: []bool{true, true, true, false}}
	for v := range int32(3) {
		spokes.edges = append(spokes.edges, edge{u: v, v: 3, cost: 3}, edge{u: v, v: (v + 1) % 3, cost: 5})
	}
	w := testWorker(t.Context(), 0, 1<<30)
	g := spokes.graph(w)
	take := func(work int64) (r *reducer, finished bool, spent int64) {
		r = whole(w, g)
		began := w.work
		finished = r.keepFSTs(work)
		return r, finished, w.work - began
	}
	_, _, total := take(unlimited)
	for work := range total {
		r, finished, spent := take(work)
		if err := checkReducer(w, g, r, spokes.optimum()); err != nil || finished && spent != total {
			t.Fatalf("with %d work: %v, and finished is %v after %d of %d", work, err, finished, spent, total)
		}
	}
}

// Detours run along the spanning tree, so its edges must outlast every edit.
func TestBypassesCarryTheSpanningTree(t *testing.T) {
	bypassed := 0
	eachSample(t, func(w *worker, s sample) error {
		r := whole(w, s.graph(w))
		tests := newSpecialDistances(r)
		for _, v := range s.having(false) {
			if r.degree[v] == 3 {
				tests.testVertex(v)
				bypassed += 1 - int(r.degree[v])/3
			}
		}
		parts := NewUnionFind(r.size())
		for i, h := range r.halves {
			if h.cost != 0 && tests.spanning[i] && tests.spanning[h.twin] {
				parts.Unite(r.from(int32(i)), h.to)
			}
		}
		terminals := s.having(true)
		if slices.ContainsFunc(terminals, func(v int32) bool { return parts.Find(v) != parts.Find(terminals[0]) }) {
			return errors.New("the marked edges no longer connect the terminals")
		}
		return nil
	})
	if bypassed < len(samples) {
		t.Errorf("only %d vertices were bypassed in %d samples", bypassed, len(samples))
	}
}

// Components of many terminals, and ties between far ones, need more room than the
// samples have.
func TestFSTsKeepTheOptimumOfScatteredTerminals(t *testing.T) {
	const side = 8
	for seed := range uint64(trials(1000)) {
		w := testWorker(t.Context(), seed, 1<<30)
		in := instance{terminal: make([]bool, side*side)}
		for _, v := range w.random.Perm(side * side)[:5+w.random.IntN(4)] {
			in.terminal[v] = true
		}
		for v := range int32(side * side) {
			if v%side > 0 {
				in.edges = append(in.edges, edge{u: v - 1, v: v, cost: 1})
			}
			if v >= side {
				in.edges = append(in.edges, edge{u: v - side, v: v, cost: 1})
			}
		}
		g := in.graph(w)
		r := whole(w, g)
		if !r.keepFSTs(unlimited) {
			t.Fatalf("the FST listing gave up on %v", in.having(true))
		}
		if err := checkReducer(w, g, r, in.optimum()); err != nil {
			t.Fatalf("terminals %v: %v", in.having(true), err)
		}
	}
}

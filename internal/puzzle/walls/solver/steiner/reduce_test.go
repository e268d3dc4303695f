package steiner

import (
	"errors"
	"fmt"
	"slices"
	"testing"
)

// quick is the work for each edge that a search allows for listing FSTs.
const quick = 2_000

func whole(w *worker, g *graph) *draft { return draftOf(w, g, make([]bool, len(g.arcs))) }

// everyVertex applies a test of one vertex to each that it suits.
func everyVertex(terminal bool, test func(*draft, int32)) func(*draft) {
	return func(d *draft) {
		for v := range d.size() {
			if d.dropParallels(v); d.terminal[v] == terminal {
				test(d, v)
			}
		}
	}
}

func TestEachReductionKeepsTheOptimum(t *testing.T) {
	reductions := map[string]func(*draft){
		"thin vertices":  everyVertex(false, (*draft).dropThin),
		"nearest vertex": everyVertex(true, (*draft).contractNearest),
		"links":          (*draft).contractLinks,
		"bottlenecks":    (*draft).dropBottlenecks,
		"census":         func(d *draft) { d.takeCensus(unlimited) },
		"short census":   func(d *draft) { d.takeCensus(d.w.random.Int64N(200 * int64(d.edges))) },
		"all":            func(d *draft) { d.thin(); d.sift(quick) },
		"all but census": (*draft).thin,
	}
	for name, apply := range reductions {
		t.Run(name, func(t *testing.T) {
			fired := 0
			eachSample(t, func(w *worker, s sample) error {
				g := s.graph(w)
				d := whole(w, g)
				if apply(d); d.edges < len(s.edges) {
					fired++
				}
				return checkDraft(w, g, d, s.optimum)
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
		return checkDraft(w, g, whole(w, g), s.optimum)
	})
}

// checkDraft checks that the blocks' optima add up, and that trees of them lift to
// a tree of g that is no dearer.
func checkDraft(w *worker, g *graph, d *draft, optimum int) error {
	blocks, connected := d.split()
	if !connected {
		return errors.New("the draft has come apart")
	}
	inside := slices.Clone(g.terminal)
	for _, v := range d.fixed {
		inside[v] = true
	}
	least, found := d.fixedCost, d.fixedCost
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

func TestCensusMayStopAtAnyMoment(t *testing.T) {
	// The best tree is the three spokes, and the backbone has none of them.
	spokes := instance{terminal: []bool{true, true, true, false}}
	for v := range int32(3) {
		spokes.edges = append(spokes.edges, edge{u: v, v: 3, cost: 3}, edge{u: v, v: (v + 1) % 3, cost: 5})
	}
	w := testWorker(t.Context(), 0, 1<<30)
	g := spokes.graph(w)
	take := func(work int64) (d *draft, finished bool, spent int64) {
		d = whole(w, g)
		began := w.work
		finished = d.takeCensus(work)
		return d, finished, w.work - began
	}
	_, _, total := take(unlimited)
	for work := range total {
		d, finished, spent := take(work)
		if err := checkDraft(w, g, d, spokes.optimum()); err != nil || finished && spent != total {
			t.Fatalf("with %d work: %v, and finished is %v after %d of %d", work, err, finished, spent, total)
		}
	}
}

// Detours run along the backbone, so its edges must outlast every edit.
func TestBypassesCarryTheSpanningTree(t *testing.T) {
	bypassed := 0
	eachSample(t, func(w *worker, s sample) error {
		d := whole(w, s.graph(w))
		tests := newDetours(d)
		for _, v := range s.having(false) {
			if d.degree[v] == 3 {
				tests.testVertex(v)
				bypassed += 1 - int(d.degree[v])/3
			}
		}
		parts := NewForest(d.size())
		for i, h := range d.halves {
			if h.cost != 0 && tests.spanning[i] && tests.spanning[h.twin] {
				parts.Unite(d.near(int32(i)), h.far)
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
func TestCensusKeepsTheOptimumOfScatteredTerminals(t *testing.T) {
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
		d := whole(w, g)
		if !d.takeCensus(unlimited) {
			t.Fatalf("the census gave up on %v", in.having(true))
		}
		if err := checkDraft(w, g, d, in.optimum()); err != nil {
			t.Fatalf("terminals %v: %v", in.having(true), err)
		}
	}
}

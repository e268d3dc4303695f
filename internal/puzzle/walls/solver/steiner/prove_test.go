package steiner

import (
	"errors"
	"fmt"
	"testing"
)

func TestTablesFindTheOptimum(t *testing.T) {
	solved := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		goal := newReferee(g, s.optimum, endless)
		bound := newProof(w, g, goal).tabulate(100_000 / int64(len(s.edges)))
		if bound == 0 {
			return nil
		}
		solved++
		return goal.verdict(bound)
	})
	if solved < len(samples)/2 {
		t.Errorf("the tables solved only %d of %d samples", solved, len(samples))
	}
}

func TestTablesGiveUpPastMaxBag(t *testing.T) {
	for size, want := range map[int32]bool{maxBag: true, maxBag + 1: false} {
		w := testWorker(t.Context(), 0, 1<<20)
		if got := clique(size).graph(w).eliminationOrder(w, 0) != nil; got != want {
			t.Errorf("a clique of %d has an order: %v, want %v", size, got, want)
		}
	}
}

// checkDual checks a dual's bound, and that the arcs it drops leave an optimal tree.
func checkDual(w *worker, g *graph, d *dual, optimum int) error {
	if d.bound() > optimum {
		return fmt.Errorf("the bound is %d", d.bound())
	}
	d.eliminate(w, g, optimum+1)
	return checkDraft(w, g, g.draft(w, d.dropped), optimum)
}

func TestAscentBoundsAndEliminates(t *testing.T) {
	tight := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		d := newDual(w, g, g.anyTerminal(w))
		if d.ascend(w, g, func(int32, []int32, int64) {}); d.bound() == s.optimum {
			tight++
		}
		return errors.Join(checkTree(g, d.tree(w, g)), checkDual(w, g, d, s.optimum))
	})
	if tight < len(samples)/2 {
		t.Errorf("the bound met the optimum in only %d of %d samples", tight, len(samples))
	}
}

func TestRelaxationBoundsAndEliminates(t *testing.T) {
	tight := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		r := newRelaxation(w, g, g.anyTerminal(w), nil)
		separator := newSeparator(r)
		for range roundsPerTurn {
			if separator.round(); r.dual.bound() > s.optimum {
				return fmt.Errorf("the bound is %d", r.dual.bound())
			}
		}
		if r.dual.bound() == s.optimum {
			tight++
		}
		return errors.Join(checkTree(g, r.tree()), checkDual(w, g, r.dual, s.optimum))
	})
	if tight < len(samples)*9/10 {
		t.Errorf("the bound met the optimum in only %d of %d samples", tight, len(samples))
	}
}

func TestAnyPricesCertifyATrueBound(t *testing.T) {
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		r := newRelaxation(w, g, g.anyTerminal(w), nil)
		for a := range r.share {
			r.share[a] = w.random.Float32() * w.random.Float32()
		}
		separator := newSeparator(r)
		separator.addVertexRows()
		separator.addCuts()
		for i := range r.rows {
			r.rows[i].meanPrice = r.rows[i].price + float32(w.random.NormFloat64())/8
		}
		r.certify()
		return checkDual(w, g, r.dual, s.optimum)
	})
}

// Each way leaves out the techniques that would get there first, and the heuristics.
func TestEachWayToProveFindsTheOptimum(t *testing.T) {
	ways := map[string]tuning{
		"tables":      {quickTables: standard.quickTables},
		"deep tables": {deepTables: standard.quickTables},
		"census":      {quickCensus: standard.deepCensus},
		"ascents":     {ascents: standard.ascents},
		"programme":   {patience: 1},
		"sweeps":      {patience: 1, firstBeam: 1, maxBeam: 16},
		"branching":   {},
	}
	for name, way := range ways {
		way.maxRelaxedEdges = standard.maxRelaxedEdges
		t.Run(name, func(t *testing.T) {
			someSamples(t, 3, func(w *worker, s sample) error {
				g := s.graph(w)
				cutoffs := []int{s.optimum, s.optimum + 1, s.optimum + 2, endless}
				goal := newReferee(g, s.optimum, cutoffs[w.random.IntN(len(cutoffs))])
				w.tuning = &way
				return goal.verdict(prove(w, g, goal))
			})
		})
	}
}

func TestAGraphThatIsTooLargeStaysOpen(t *testing.T) {
	open := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		goal := newReferee(g, s.optimum, endless)
		w.maxRelaxedEdges = 0
		bound := prove(w, g, goal)
		if bound != goal.bound || goal.limit != endless {
			return fmt.Errorf("the proof returned %d after reporting %d, and went on to a tree of %d", bound, goal.bound, goal.limit)
		}
		if bound < s.optimum {
			open++
		}
		return goal.fault
	})
	if open == 0 {
		t.Error("one ascent reached every optimum, so no graph stayed open")
	}
}

func TestProofCutShortClaimsNothingFalse(t *testing.T) {
	cut := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		goal := newReferee(g, s.optimum, endless)
		free := w.random.Int64N(1 << 15)
		w.free.Store(free)
		bound := 0
		finished := w.attempt(w.random.Int64N(1<<16), func() { bound = prove(w, g, goal) })
		if w.free.Load() != free {
			return fmt.Errorf("%d bytes were not released", free-w.free.Load())
		}
		if finished {
			return goal.verdict(bound)
		}
		cut++
		return goal.fault
	})
	if cut < len(samples)/10 {
		t.Errorf("only %d of %d proofs were cut short", cut, len(samples))
	}
}

func TestAttemptPassesOnOtherPanics(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "bug" {
			t.Errorf("recovered %v, want the bug", cause)
		}
	}()
	testWorker(t.Context(), 0, 0).attempt(unlimited, func() { panic("bug") })
}

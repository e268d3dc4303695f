package steiner

import (
	"fmt"
	"testing"
)

// Each way leaves out the techniques that would get there first, and the heuristics.
func TestEachWayToProveFindsTheOptimum(t *testing.T) {
	ways := map[string]tuning{
		"tables":            {quickTables: standard.quickTables},
		"deep tables":       {deepTables: standard.quickTables},
		"FST listing":       {quickFSTs: standard.deepFSTs},
		"ascents":           {ascents: standard.ascents},
		"programme":         {patience: 1},
		"frontier searches": {patience: 1, firstBeam: 1, maxBeam: 16},
		"branching":         {},
	}
	for name, way := range ways {
		way.maxRelaxedEdges = standard.maxRelaxedEdges
		t.Run(name, func(t *testing.T) {
			someSamples(t, 3, func(w *worker, s sample) error {
				g := s.graph(w)
				cutoffs := []int{s.optimum, s.optimum + 1, s.optimum + 2, endless}
				goal := newReferee(g, s.optimum, cutoffs[w.random.IntN(len(cutoffs))])
				return goal.verdict(way.prove(w, g, goal))
			})
		})
	}
}

func TestAGraphThatIsTooLargeStaysOpen(t *testing.T) {
	open := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		goal := newReferee(g, s.optimum, endless)
		way := standard
		way.maxRelaxedEdges = 0
		bound := way.prove(w, g, goal)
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
		finished := w.attempt(w.random.Int64N(1<<16), func() { bound = standard.prove(w, g, goal) })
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

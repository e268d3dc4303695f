package steiner

import (
	"fmt"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
	"github.com/puzzled/puzzled/internal/search"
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
			steinertest.SomeSamples(t, 3, func(w *work.Worker, s steinertest.Sample) error {
				g := s.Graph(w)
				cutoffs := []int{s.Optimum, s.Optimum + 1, s.Optimum + 2, graph.Endless}
				goal := newReferee(g, s.Optimum, cutoffs[w.Random.IntN(len(cutoffs))])
				return goal.verdict(way.prove(w, g, goal))
			})
		})
	}
}

func TestAGraphThatIsTooLargeStaysOpen(t *testing.T) {
	open := 0
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		goal := newReferee(g, s.Optimum, graph.Endless)
		way := standard
		way.maxRelaxedEdges = 0
		bound := way.prove(w, g, goal)
		if bound != goal.bound || goal.limit != graph.Endless {
			return fmt.Errorf("the proof returned %d after reporting %d, and went on to a tree of %d", bound, goal.bound, goal.limit)
		}
		if bound < s.Optimum {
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
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		goal := newReferee(g, s.Optimum, graph.Endless)
		free := w.Random.Int64N(1 << 15)
		w.Free.Store(free)
		bound := 0
		finished := w.Attempt(w.Random.Int64N(1<<16), func() { bound = standard.prove(w, g, goal) })
		if w.Free.Load() != free {
			return fmt.Errorf("%d bytes were not released", free-w.Free.Load())
		}
		if finished {
			return goal.verdict(bound)
		}
		cut++
		return goal.fault
	})
	if cut < len(steinertest.Samples)/10 {
		t.Errorf("only %d of %d proofs were cut short", cut, len(steinertest.Samples))
	}
}

// A graph that was too large to reduce may have parts that no terminal reaches.
func TestAProofNeedsNoReductionFirst(t *testing.T) {
	for seed := range uint64(steinertest.Trials(300)) {
		w := steinertest.NewWorker(t.Context(), seed, search.DefaultMemory)
		in, way := kings(w.Random), anyTuning(w.Random)
		last := int32(len(in.Terminal))
		in.Terminal, in.Edges = append(in.Terminal, false, false), append(in.Edges, graph.Edge{U: last, V: last + 1, Cost: 1})
		g := in.Graph(w)
		goal := newReferee(g, in.Optimum(), graph.Endless)
		way.maxRelaxedEdges = standard.maxRelaxedEdges
		if err := goal.verdict(way.prove(w, g, goal)); err != nil {
			t.Fatalf("seed %d: %v, with %+v on %v", seed, err, *way, in)
		}
	}
}

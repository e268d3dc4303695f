package dp

import (
	"fmt"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

func TestTablesFindTheOptimum(t *testing.T) {
	solved := 0
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		var best graph.Tree
		var least int
		if !w.Attempt(100_000, func() { best, least = SolveByTreeDecomposition(w, g) }) {
			return nil
		}
		if solved++; best.Cost != s.Optimum || least != s.Optimum {
			return fmt.Errorf("the tables gave a tree of %d, and the bound %d", best.Cost, least)
		}
		return steinertest.CheckTree(g, best)
	})
	if solved < len(steinertest.Samples)/2 {
		t.Errorf("the tables solved only %d of %d samples", solved, len(steinertest.Samples))
	}
}

func TestTablesGiveUpPastMaxBag(t *testing.T) {
	for size, want := range map[int32]bool{maxBag: true, maxBag + 1: false} {
		w := steinertest.NewWorker(t.Context(), 0, 1<<20)
		if got := eliminationOrder(w, steinertest.Clique(size).Graph(w), 0) != nil; got != want {
			t.Errorf("a clique of %d has an order: %v, want %v", size, got, want)
		}
	}
}

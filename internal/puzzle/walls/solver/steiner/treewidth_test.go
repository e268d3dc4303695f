package steiner

import (
	"fmt"
	"testing"
)

func TestTablesFindTheOptimum(t *testing.T) {
	solved := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		var best tree
		var least int
		if !w.attempt(100_000, func() { best, least = solveByTreeDecomposition(w, g) }) {
			return nil
		}
		if solved++; best.cost != s.optimum || least != s.optimum {
			return fmt.Errorf("the tables gave a tree of %d, and the bound %d", best.cost, least)
		}
		return checkTree(g, best)
	})
	if solved < len(samples)/2 {
		t.Errorf("the tables solved only %d of %d samples", solved, len(samples))
	}
}

func TestTablesGiveUpPastMaxBag(t *testing.T) {
	for size, want := range map[int32]bool{maxBag: true, maxBag + 1: false} {
		w := testWorker(t.Context(), 0, 1<<20)
		if got := eliminationOrder(w, clique(size).graph(w), 0) != nil; got != want {
			t.Errorf("a clique of %d has an order: %v, want %v", size, got, want)
		}
	}
}

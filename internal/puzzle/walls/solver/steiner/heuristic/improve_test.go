package heuristic

import (
	"errors"
	"fmt"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// poorTree grows a tree by lengths that have nothing to do with the costs.
func poorTree(w *work.Worker, g *graph.Graph) graph.Tree {
	return GrowTree(w, g, g.AnyTerminal(w), func(a int32) float32 { return float32(container.Hash(a) % 16) })
}

func TestExchangesKeepATreeAndImproveIt(t *testing.T) {
	optimal := 0
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		start := poorTree(w, g)
		got := NewExchanger(w, g).Improve(start, 8)
		if got.Cost > start.Cost {
			return fmt.Errorf("a tree of %d became one of %d", start.Cost, got.Cost)
		}
		if got.Cost == s.Optimum {
			optimal++
		}
		return errors.Join(steinertest.CheckTree(g, start), steinertest.CheckTree(g, got))
	})
	if optimal < len(steinertest.Samples)*3/4 {
		t.Errorf("only %d of %d trees became optimal", optimal, len(steinertest.Samples))
	}
}

func TestANeighbourhoodsGainsCarryOverToTheWhole(t *testing.T) {
	gains := 0
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		whole := poorTree(w, g)
		near := NewNeighbourhood(w, g, whole, g.AnyTerminal(w), 1+w.Random.IntN(int(g.Size())))
		if near == nil {
			return nil
		}
		best := NewExchanger(w, near.Graph).Improve(near.Start, 8)
		gain := near.Start.Cost - best.Cost
		gains += min(gain, 1)
		got := near.Splice(w, g, whole, best)
		if got.Cost > whole.Cost-gain {
			return fmt.Errorf("a gain of %d took a tree of %d to %d", gain, whole.Cost, got.Cost)
		}
		return errors.Join(steinertest.CheckTree(near.Graph, near.Start), steinertest.CheckTree(g, got))
	})
	if gains < len(steinertest.Samples)/10 {
		t.Errorf("only %d of %d neighbourhoods gained", gains, len(steinertest.Samples))
	}
}

package steiner

import (
	"errors"
	"fmt"
	"testing"
)

// poorTree grows a tree by lengths that have nothing to do with the costs.
func poorTree(w *worker, g *graph) tree {
	return growTree(w, g, g.anyTerminal(w), func(a int32) float32 { return float32(Hash(a) % 16) })
}

func TestExchangesKeepATreeAndImproveIt(t *testing.T) {
	optimal := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		start := poorTree(w, g)
		got := newExchanger(w, g).improve(start, 8)
		if got.cost > start.cost {
			return fmt.Errorf("a tree of %d became one of %d", start.cost, got.cost)
		}
		if got.cost == s.optimum {
			optimal++
		}
		return errors.Join(checkTree(g, start), checkTree(g, got))
	})
	if optimal < len(samples)*3/4 {
		t.Errorf("only %d of %d trees became optimal", optimal, len(samples))
	}
}

func TestANeighbourhoodsGainsCarryOverToTheWhole(t *testing.T) {
	gains := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		whole := poorTree(w, g)
		near := newNeighbourhood(w, g, whole, g.anyTerminal(w), 1+w.random.IntN(int(g.size())))
		if near == nil {
			return nil
		}
		best := newExchanger(w, near.graph).improve(near.start, 8)
		gain := near.start.cost - best.cost
		gains += min(gain, 1)
		got := near.splice(w, g, whole, best)
		if got.cost > whole.cost-gain {
			return fmt.Errorf("a gain of %d took a tree of %d to %d", gain, whole.cost, got.cost)
		}
		return errors.Join(checkTree(near.graph, near.start), checkTree(g, got))
	})
	if gains < len(samples)/10 {
		t.Errorf("only %d of %d neighbourhoods gained", gains, len(samples))
	}
}

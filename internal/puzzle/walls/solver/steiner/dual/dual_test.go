package dual

import (
	"errors"
	"fmt"
	"testing"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/graph"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/steinertest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/work"
)

// checkDual checks a dual's bound, and that the arcs it drops leave an optimal tree.
func checkDual(w *work.Worker, g *graph.Graph, d *Solution, optimum int) error {
	if d.Bound() > optimum {
		return fmt.Errorf("the bound is %d", d.Bound())
	}
	d.Eliminate(w, g, optimum+1)
	if left := steinertest.Without(g, d.Dropped).Optimum(); left != optimum {
		return fmt.Errorf("the arcs that are left have the optimum %d", left)
	}
	return nil
}

func TestAscentBoundsAndEliminates(t *testing.T) {
	tight := 0
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		d := NewSolution(w, g, g.AnyTerminal(w))
		if d.Ascend(w, g, func(int32, []int32, int64) {}); d.Bound() == s.Optimum {
			tight++
		}
		return errors.Join(steinertest.CheckTree(g, d.Tree(w, g)), checkDual(w, g, d, s.Optimum))
	})
	if tight < len(steinertest.Samples)/2 {
		t.Errorf("the bound met the optimum in only %d of %d samples", tight, len(steinertest.Samples))
	}
}

func TestRelaxationBoundsAndEliminates(t *testing.T) {
	tight := 0
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		r := NewRelaxation(w, g, g.AnyTerminal(w), nil)
		separator := NewSeparator(r)
		for range 5 {
			if separator.Round(); r.Dual.Bound() > s.Optimum {
				return fmt.Errorf("the bound is %d", r.Dual.Bound())
			}
		}
		if r.Dual.Bound() == s.Optimum {
			tight++
		}
		return errors.Join(steinertest.CheckTree(g, r.Tree()), checkDual(w, g, r.Dual, s.Optimum))
	})
	if tight < len(steinertest.Samples)*9/10 {
		t.Errorf("the bound met the optimum in only %d of %d samples", tight, len(steinertest.Samples))
	}
}

func TestAnyPricesCertifyATrueBound(t *testing.T) {
	steinertest.EachSample(t, func(w *work.Worker, s steinertest.Sample) error {
		g := s.Graph(w)
		r := NewRelaxation(w, g, g.AnyTerminal(w), nil)
		for a := range r.primal {
			r.primal[a] = w.Random.Float32() * w.Random.Float32()
		}
		separator := NewSeparator(r)
		separator.addVertexRows()
		separator.addCuts()
		for i := range r.rows {
			r.rows[i].meanPrice = r.rows[i].price + float32(w.Random.NormFloat64())/8
		}
		r.certify()
		return checkDual(w, g, r.Dual, s.Optimum)
	})
}

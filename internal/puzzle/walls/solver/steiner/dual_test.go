package steiner

import (
	"errors"
	"fmt"
	"testing"
)

// checkDual checks a dual's bound, and that the arcs it drops leave an optimal tree.
func checkDual(w *worker, g *graph, d *solution, optimum int) error {
	if d.bound() > optimum {
		return fmt.Errorf("the bound is %d", d.bound())
	}
	d.eliminate(w, g, optimum+1)
	if left := without(g, d.dropped).optimum(); left != optimum {
		return fmt.Errorf("the arcs that are left have the optimum %d", left)
	}
	return nil
}

func TestAscentBoundsAndEliminates(t *testing.T) {
	tight := 0
	eachSample(t, func(w *worker, s sample) error {
		g := s.graph(w)
		d := newSolution(w, g, g.anyTerminal(w))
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
		for range 5 {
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
		for a := range r.primal {
			r.primal[a] = w.random.Float32() * w.random.Float32()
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

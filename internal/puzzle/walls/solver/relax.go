package solver

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
)

// Hwang's shapes hold only on a plain grid, and listing full Steiner trees without them can
// take tens of times as long. So any other grid has a relaxation: a plain grid in which each
// of its answers can be drawn. That one's bound is then a true bound. Its answer may not be
// a true answer, but a good one lies near it, and a narrow corridor is a small problem.
//
// This file relaxes solid cells, and rotate.go diagonal steps. In the same way tiles.go relaxes
// a grid that is too large.

// relaxation is what the search of easier grids says of the true one.
type relaxation struct {
	bound int
	// kept are breaks that can stay. The rest of the answer is dug anew, at most width steps
	// from the cells in redo.
	kept  container.Set
	redo  []int32
	width int
}

// redoTunnels gives up some cells, and the whole of each kept tunnel that has one of them.
func (r *relaxation) redoTunnels(g *Grid, cells []int32) {
	var rim []int32
	for _, cell := range cells {
		if r.kept.Has(cell) {
			r.kept.Remove(cell)
			rim = append(rim, cell)
		}
	}
	r.redo = append(r.redo, cells...)
	for len(rim) > 0 {
		rim = g.spread(rim, r.kept, g.moves)
		r.redo = append(r.redo, rim...)
	}
}

// relaxer is one way to relax a grid.
type relaxer func(context.Context) (relaxation, error)

// relax reports the bound of a relaxation, and the answer that is dug near it.
func (s *solving) relax(ctx context.Context, relaxed relaxer) error {
	r, err := relaxed(ctx)
	if s.Bound(r.bound); err != nil || r.kept == nil {
		return err
	}
	repaired, err := s.aside(ctx, s.grid.corridors(r, s.tree.breaks))
	for cell := range repaired.broken().All() {
		r.kept.Add(cell)
	}
	s.take(r.kept, nil)
	return err
}

// A search on the side may take asideWork for each cell, which proves all but regular
// patterns, and maxAsideWork in all, which is a few seconds.
const (
	asideWork    = 20_000
	maxAsideWork = 2_000_000_000
)

// aside searches another grid for a limited time.
func (s *solving) aside(ctx context.Context, g *Grid) (standing, error) {
	ctx, other := s.beginAside(ctx, g, s.budget.Bytes())
	defer other.stop()
	err := other.proveWithin(ctx, min(asideWork*int64(len(s.grid.cells)), maxAsideWork))
	return other.standing, err
}

// beginAside begins the search of another grid, on the same cores and in so much memory.
func (s *solving) beginAside(ctx context.Context, g *Grid, memory int64) (context.Context, *solving) {
	budget := s.budget
	budget.Memory = max(1, memory-ownBytes*int64(len(g.cells)))
	return g.begin(ctx, Options{MaxBreaks: math.MaxInt, Budget: budget})
}

// detourWidth is how far a tunnel may stray to get past solid cells.
const detourWidth = 6

// relaxSolid takes solid cells for walls, and keeps the tunnels that cross none. Where they
// are few, there is usually no such tunnel or a detour that costs nothing, which is a proof.
func (s *solving) relaxSolid(ctx context.Context) (relaxation, error) {
	g := s.grid
	plain, err := s.aside(ctx, &Grid{rows: g.rows, cols: g.cols, cells: bytes.ReplaceAll(g.cells, []byte{Solid}, []byte{Wall})})
	r := relaxation{bound: plain.bound, kept: plain.broken(), width: detourWidth}
	r.redoTunnels(g, slices.DeleteFunc(slices.Collect(r.kept.All()), func(cell int32) bool { return g.cells[cell] != Solid }))
	return r, err
}

// corridors returns the grid in which a relaxation's kept breaks are open, and a wall is
// solid unless it is near enough to be redone or is in fallback, which is an answer of g.
func (g *Grid) corridors(r relaxation, fallback container.Set) *Grid {
	far := container.Set(slices.Repeat([]uint64{math.MaxUint64}, len(fallback)))
	for _, cell := range r.redo {
		far.Remove(cell)
	}
	rim := r.redo
	for range r.width {
		rim = g.spread(rim, far, Sides)
	}
	narrow := &Grid{rows: g.rows, cols: g.cols, cells: slices.Clone(g.cells), moves: g.moves, hasSolid: true}
	for cell, kind := range g.cells {
		switch at := int32(cell); {
		case r.kept.Has(at):
			narrow.cells[cell] = Open
		case kind == Wall && far.Has(at) && !fallback.Has(at):
			narrow.cells[cell] = Solid
		}
	}
	return narrow
}

// spread takes out of a set the neighbours of some cells, and returns them.
func (g *Grid) spread(from []int32, into container.Set, moves Moves) (taken []int32) {
	rows, cols := int32(g.rows), int32(g.cols)
	for _, cell := range from {
		row, col := cell/cols, cell%cols
		for r := max(row-1, 0); r < min(row+2, rows); r++ {
			for c := max(col-1, 0); c < min(col+2, cols); c++ {
				if next := r*cols + c; into.Has(next) && (r == row || c == col || moves == SidesAndCorners) {
					into.Remove(next)
					taken = append(taken, next)
				}
			}
		}
	}
	return taken
}

package solver

import (
	"bytes"
	"context"
	"slices"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/search"
)

// Hwang's shapes do not hold among solid cells, and listing full Steiner trees without
// them takes tens of times as long. So a grid with solid cells is first solved as if those
// were walls. Every answer is also one of that grid, so its bound is a true bound.
//
// Its answer may dig through solid cells. The tunnels that do are dug anew, within a narrow
// corridor, which is a small problem. Where the solid cells are few, there is usually no such
// tunnel or a detour that costs nothing, and then the answer meets the bound. Otherwise the
// exact search begins with a gap of just the detours' cost.

const (
	// corridorWidth is how far from a blocked tunnel its detour may stray.
	corridorWidth = 6
	// Either of the two searches may take detourWork for each cell, which proves all but
	// regular patterns, and maxDetourWork in all, which is a few seconds.
	detourWork    = 20_000
	maxDetourWork = 2_000_000_000
)

// detour reports a bound and an answer by way of the grid without its solid cells.
func (s *solving) detour(ctx context.Context) error {
	g := s.grid
	plain := &Grid{rows: g.rows, cols: g.cols, cells: bytes.ReplaceAll(g.cells, []byte{Solid}, []byte{Wall})}
	relaxed, err := s.aside(ctx, plain)
	if err != nil {
		return err
	}
	s.Bound(relaxed.bound)
	corridors, kept := g.corridors(relaxed.broken(), s.tree.breaks)
	repaired, err := s.aside(ctx, corridors)
	for cell := range repaired.broken().All() {
		kept.Add(cell)
	}
	s.take(kept, nil)
	return err
}

// aside searches another grid of the same size, for a limited time.
func (s *solving) aside(ctx context.Context, g *Grid) (standing, error) {
	ctx, stop := search.WithWork(ctx, min(detourWork*int64(len(g.cells)), maxDetourWork))
	defer stop()
	other := newSolving(ctx, &progress{standing: standing{grid: g, maxBreaks: s.maxBreaks}, stop: stop}, s.budget)
	err := other.prove(ctx)
	return other.standing, err
}

// corridors divides breaks into the tunnels that cross a solid cell, and the kept ones. In
// the grid that it returns the kept ones are open, and a wall is solid unless it is near a
// blocked tunnel or in fallback, which is an answer of g.
func (g *Grid) corridors(breaks, fallback container.Set) (narrow *Grid, kept container.Set) {
	kept = slices.Clone(breaks)
	near := container.NewSet(len(g.cells))
	var queue []int32
	reach := func(cell int32) {
		if !near.Has(cell) {
			near.Add(cell)
			queue = append(queue, cell)
		}
	}
	for cell := range breaks.All() {
		if g.cells[cell] == Solid {
			reach(cell)
		}
	}
	for done := 0; done < len(queue); {
		cell := queue[done]
		done++
		kept.Remove(cell)
		for _, next := range g.sides(cell) {
			if breaks.Has(next) {
				reach(next)
			}
		}
	}
	for range corridorWidth {
		rim := queue
		queue = nil
		for _, cell := range rim {
			for _, next := range g.sides(cell) {
				reach(next)
			}
		}
	}
	narrow = &Grid{rows: g.rows, cols: g.cols, cells: slices.Clone(g.cells), hasSolid: true}
	for cell, kind := range g.cells {
		switch at := int32(cell); {
		case kept.Has(at):
			narrow.cells[cell] = Open
		case kind == Wall && !near.Has(at) && !fallback.Has(at):
			narrow.cells[cell] = Solid
		}
	}
	return narrow, kept
}

// sides returns the cells that share a side with one. Past an edge it gives that cell itself.
func (g *Grid) sides(cell int32) [4]int32 {
	rows, cols := int32(g.rows), int32(g.cols)
	row, col := cell/cols, cell%cols
	return [...]int32{
		max(row-1, 0)*cols + col, row*cols + max(col-1, 0),
		row*cols + min(col+1, cols-1), min(row+1, rows-1)*cols + col,
	}
}

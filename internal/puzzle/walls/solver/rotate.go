package solver

import (
	"bytes"
	"context"

	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
)

// Turn a grid by 45 degrees, so that the cell at (row, col) is at (row+col, row-col) of a
// finer one. A step through a side or a corner is then two steps through sides. So a tree of
// n steps becomes one of at most 2n, and half the finer grid's bound on steps is a true one.
//
// The finer grid may fork between the true cells, which saves up to half a step each time.
// So the bound is close where the tunnels are long, and that is where it is needed.

const (
	// maxRotatedSide is enough for the largest square grid, and gives no more cells than the
	// engine has vertices. A long strip would need far more.
	maxRotatedSide = 2*MaxSquare - 1
	// rotatedBytes is the least memory for each cell of the finer grid that is of any use.
	rotatedBytes = 44
	// roundingWidth is how far a tunnel may move to have its forks on true cells.
	roundingWidth = 2
)

// rotatable reports whether the finer grid fits some memory.
func (g *Grid) rotatable(memory int64) bool {
	side := int64(g.rows + g.cols - 1)
	return side <= maxRotatedSide && rotatedBytes*side*side <= memory
}

// rotated returns the finer grid, with no solid cell. A cell between two open neighbours is
// open too. Those of different regions are still two steps apart, so the regions are the same.
func (g *Grid) rotated() *Grid {
	side := g.rows + g.cols - 1
	fine := &Grid{rows: side, cols: side, cells: bytes.Repeat([]byte{Wall}, side*side)}
	place := func(row, col int) int { return (row+col)*side + row - col + g.cols - 1 }
	for cell, kind := range g.cells {
		if kind != Open {
			continue
		}
		row, col := cell/g.cols, cell%g.cols
		at := place(row, col)
		fine.cells[at] = Open
		// The way to each later neighbour begins with one of these steps.
		for _, way := range [...]struct{ down, right, first int }{{0, 1, side}, {1, 0, side}, {1, 1, side}, {1, -1, 1}} {
			if g.isOpen(row+way.down, col+way.right) {
				fine.cells[at+way.first] = Open
			}
		}
	}
	return fine
}

// relaxCorners solves the finer grid, and keeps none of its breaks.
func (s *solving) relaxCorners(ctx context.Context) (relaxation, error) {
	g, links := s.grid, len(s.tree.links)
	fine, err := s.aside(ctx, g.rotated())
	// A tree has a step for each break, and one for each region but the first.
	r := relaxation{bound: (fine.bound+links+1)/2 - links, width: roundingWidth}
	if ctx.Err() == nil { // otherwise the corridor's first answer would be the grid's own
		r.kept = container.NewSet(len(g.cells))
		for cell := range fine.broken().All() {
			sum, difference := int(cell)/fine.grid.cols, int(cell)%fine.grid.cols-(g.cols-1)
			row, col := min(max((sum+difference)/2, 0), g.rows-1), min(max((sum-difference)/2, 0), g.cols-1)
			r.redo = append(r.redo, int32(row*g.cols+col))
		}
	}
	return r, err
}

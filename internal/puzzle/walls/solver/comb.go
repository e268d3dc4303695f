package solver

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
)

// comb returns the walls of the first column and of every third row. All cells
// are on or beside those, so it connects any grid that has no solid cell, and there
// no answer need break much more than a third of the cells.
func comb(g *Grid) container.Set {
	breaks := container.NewSet(len(g.cells))
	for row := range g.rows {
		width := 1
		if row%3 == 1 || row%3 == 0 && row == g.rows-1 {
			width = g.cols
		}
		for cell := row * g.cols; cell < row*g.cols+width; cell++ {
			if g.cells[cell] == Wall {
				breaks.Add(int32(cell))
			}
		}
	}
	return breaks
}

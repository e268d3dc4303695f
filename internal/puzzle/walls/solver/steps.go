package solver

import (
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/hwang"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver/steiner/container"
	"github.com/puzzled/puzzled/internal/search"
)

// This file picks steps between cells that hold a best answer. It is the only place where
// the search relies on the geometry of the plane. The engine would be as right with every step.

// steps is a set of steps between neighbours, by their directions.
type steps []direction

// direction is some steps that all go the same way, each known by the earlier of its cells.
type direction struct {
	down, right int
	from        container.Set
}

// shapeWork is the most work for each cell that listing the full Steiner trees may
// take. Maps need a small share of it. Any grid gets as much as one of smallGrid cells.
const (
	shapeWork = 1_000
	smallGrid = 1 << 14
)

// plain reports whether every wall can be broken, and steps go through sides only.
func (g *Grid) plain() bool { return !g.hasSolid && g.moves == Sides }

// usefulSteps returns steps that hold a best answer. On a plain grid they are those of
// Hwang's shapes and the spanning tree, unless the shapes are too many to list. It
// returns none if the meter stops it.
func (g *Grid) usefulSteps(meter *search.Meter, ids []int32, tree *spanningTree, memory int64) steps {
	switch {
	case g.moves == SidesAndCorners:
		return g.kingSteps()
	case g.hasSolid:
		return g.hananSteps()
	}
	limits := hwang.Limits{Bytes: memory, Work: shapeWork * int64(max(len(ids), smallGrid))}
	shapes, complete := hwang.FSTs(meter, hwang.Grid{Rows: g.rows, Cols: g.cols, Regions: ids, Links: tree.links}, limits)
	switch {
	case meter.Stopped():
		return nil
	case !complete:
		return g.hananSteps()
	}
	passable := func(cell int) bool { return g.cells[cell] == Open || tree.breaks.Has(int32(cell)) }
	onTree := func(row, col int, d direction) bool {
		return passable(row*g.cols+col) && passable((row+d.down)*g.cols+col+d.right)
	}
	return g.addSteps(steps{{0, 1, shapes.Across}, {1, 0, shapes.Down}}, onTree)
}

// addSteps adds each step that is wanted, has a wall and has no solid cell. Two open cells
// are one region, and need none.
func (g *Grid) addSteps(all steps, wanted func(row, col int, d direction) bool) steps {
	for _, d := range all {
		for row := range g.rows - d.down {
			for col := max(0, -d.right); col < g.cols-max(0, d.right); col++ {
				cell := row*g.cols + col
				here, there := g.cells[cell], g.cells[cell+d.down*g.cols+d.right]
				if here != Solid && there != Solid && (here == Wall || there == Wall) && wanted(row, col, d) {
					d.from.Add(int32(cell))
				}
			}
		}
	}
	return all
}

func (g *Grid) noSteps(down, right int) direction {
	return direction{down, right, container.NewSet(len(g.cells))}
}

// isOpen reports whether a place, which may be outside the grid, has an open cell.
func (g *Grid) isOpen(row, col int) bool {
	return uint(row) < uint(g.rows) && uint(col) < uint(g.cols) && g.cells[row*g.cols+col] == Open
}

// kingSteps returns the steps through sides and corners, but for two kinds that an answer
// can swap for a step that is kept:
//
//   - A step between two walls that both touch one open cell. Take it out, and that cell is
//     on one side, so the wall on the other side can step to it.
//   - A step from a wall to an open cell through a corner, if the wall also shares a side
//     with an open cell next to that one, which is of the same region.
func (g *Grid) kingSteps() steps {
	all := steps{g.noSteps(0, 1), g.noSteps(1, 0), g.noSteps(1, -1), g.noSteps(1, 1)}
	return g.addSteps(all, func(row, col int, d direction) bool {
		nextRow, nextCol := row+d.down, col+d.right
		if d.down != 0 && d.right != 0 {
			return !g.isOpen(row, nextCol) && !g.isOpen(nextRow, col)
		}
		return g.isOpen(row, col) || g.isOpen(nextRow, nextCol) ||
			!g.isOpen(row-d.right, col-d.down) && !g.isOpen(row+d.right, col+d.down) &&
				!g.isOpen(nextRow-d.right, nextCol-d.down) && !g.isOpen(nextRow+d.right, nextCol+d.down)
	})
}

// hananSteps returns the steps along the lines of the Hanan grid.
func (g *Grid) hananSteps() steps {
	rows, cols := g.hananLines()
	return g.addSteps(steps{g.noSteps(0, 1), g.noSteps(1, 0)}, func(row, col int, d direction) bool {
		return d.down == 0 && rows[row] || d.right == 0 && cols[col]
	})
}

// hananLines returns the rows and the columns along which some best answer does all its
// digging. A row is such a line if one of its open cells lacks an open cell above or
// below, or if one of its walls has a solid one there; a column likewise.
//
// Take a row that is no line, and slide a stretch of tunnel in it one row up or down. Each
// open cell under the stretch is open there too, so it stays in touch with its regions and
// costs no more, and no solid cell is in its way. Branches on one side grow by a step, those
// on the other shrink, so one of the two directions costs nothing. It stays so until the
// stretch meets a line or another stretch. Sliding a stretch in a column only resizes those
// in rows, so both kinds end up on lines.
func (g *Grid) hananLines() (rows, cols []bool) {
	rows, cols = make([]bool, g.rows), make([]bool, g.cols)
	for row := range g.rows {
		for col := range g.cols {
			if cell := row*g.cols + col; (!rows[row] || !cols[col]) && g.cells[cell] == Open {
				rows[row] = rows[row] || row == 0 || row == g.rows-1 || g.cells[cell-g.cols] != Open || g.cells[cell+g.cols] != Open
				cols[col] = cols[col] || col == 0 || col == g.cols-1 || g.cells[cell-1] != Open || g.cells[cell+1] != Open
			}
			if cell := row*g.cols + col; g.hasSolid && g.cells[cell] == Wall {
				rows[row] = rows[row] || row > 0 && g.cells[cell-g.cols] == Solid || row < g.rows-1 && g.cells[cell+g.cols] == Solid
				cols[col] = cols[col] || col > 0 && g.cells[cell-1] == Solid || col < g.cols-1 && g.cells[cell+1] == Solid
			}
		}
	}
	return rows, cols
}

package solver

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/search"
)

// This file has the rules. It shares no code with the engines, and replays all their answers.

const (
	// MaxSide is the most rows, and the most columns, of a grid.
	MaxSide = 4096
	// MaxSquare is the side of the largest square grid.
	MaxSquare = 1024
	// MaxCells is the most cells of a grid of any shape.
	MaxCells = MaxSquare * MaxSquare
	// ContestMaxSide is the side of the contest's largest grid.
	ContestMaxSide = 5
	// ContestMaxBreaks is the most walls that the contest allows to be broken.
	ContestMaxBreaks = 6

	// Wall is a cell that may be broken.
	Wall = '#'
	// Open is a cell that must be connected.
	Open = '.'
	// Solid is a cell that can be neither broken nor crossed.
	Solid = '@'
)

// Moves says which cells are neighbours.
type Moves int

// The moves.
const (
	Sides           Moves = iota // cells that share a side
	SidesAndCorners              // and those that share only a corner
)

// Grid is a rectangle of cells in which the open ones can all be joined. It never changes.
type Grid struct {
	rows, cols int
	cells      []byte // Wall, Open or Solid, row by row
	moves      Moves
	hasSolid   bool
	// origin is how far a grid that was cut from another lies from that one's top left.
	origin Position
}

// Position is a cell's place, counted from 1 at the top left.
type Position struct{ Row, Col int32 }

// CheckSize reports whether a grid may have this size.
func CheckSize(rows, cols int) error {
	switch {
	case rows < 1 || cols < 1:
		return input.Errorf(input.Missing, "rows", "found a grid of %d x %d, expected at least 1 x 1", rows, cols)
	case rows > MaxSide || cols > MaxSide || rows*cols > MaxCells:
		return input.Errorf(input.TooLarge, "rows", "found a grid of %d x %d, expected at most %d a side and %d cells", rows, cols, MaxSide, MaxCells)
	}
	return nil
}

// ParseGrid reads a grid from rows such as ".#" and "#.".
func ParseGrid(rows []string) (*Grid, error) { return ParseGridWith(rows, Sides) }

// ParseGridWith is ParseGrid with a choice of moves.
func ParseGridWith(rows []string, moves Moves) (*Grid, error) {
	cols := 0
	if len(rows) > 0 {
		// A stray character takes several bytes, and is a better cause than the width.
		if err := checkCells(0, rows[0]); err != nil {
			return nil, err
		}
		cols = len(rows[0])
	}
	if err := CheckSize(len(rows), cols); err != nil {
		return nil, err
	}
	cells := make([]byte, 0, len(rows)*cols)
	for i, row := range rows {
		if err := checkCells(i, row); err != nil {
			return nil, err
		}
		if len(row) != cols {
			return nil, input.Errorf(input.BadShape, rowField(i), "found a row of width %d, expected %d like the first", len(row), cols)
		}
		cells = append(cells, row...)
	}
	g := &Grid{rows: len(rows), cols: cols, cells: cells, moves: moves, hasSolid: bytes.IndexByte(cells, Solid) >= 0}
	if err := g.checkJoinable(); err != nil {
		return nil, err
	}
	return g, nil
}

var isCell = [256]bool{Wall: true, Open: true, Solid: true}

func checkCells(i int, row string) error {
	for at := range len(row) {
		if !isCell[row[at]] {
			return input.Unexpected(rowField(i), row, at, "#, . or @")
		}
	}
	return nil
}

func rowField(i int) string { return fmt.Sprintf("rows[%d]", i) }

// Size returns the number of rows and of columns.
func (g *Grid) Size() (rows, cols int) { return g.rows, g.cols }

// ContestSize reports whether the contest allows the grid.
func (g *Grid) ContestSize() bool { return g.rows <= ContestMaxSide && g.cols <= ContestMaxSide }

// replay checks that breaks are walls, each named once, and that breaking them
// leaves at most one region. It is a plain flood, and shares nothing with the engines.
func (g *Grid) replay(breaks []Position) error {
	cells := slices.Clone(g.cells)
	for _, at := range breaks {
		row, col := int(at.Row)-1, int(at.Col)-1
		if row < 0 || row >= g.rows || col < 0 || col >= g.cols || cells[row*g.cols+col] != Wall {
			return fmt.Errorf("%w: no wall at row %d, column %d", search.ErrUnsound, at.Row, at.Col)
		}
		cells[row*g.cols+col] = Open
	}
	if first := bytes.IndexByte(cells, Open); first >= 0 {
		g.wallUp(cells, first)
	}
	if left := bytes.IndexByte(cells, Open); left >= 0 {
		return fmt.Errorf("%w: row %d, column %d is cut off", search.ErrUnsound, left/g.cols+1, left%g.cols+1)
	}
	return nil
}

// wallUp turns into walls all the open cells that can be reached from one.
func (g *Grid) wallUp(cells []byte, from int) {
	type place struct{ row, col int16 }
	waiting := make([]place, 0, ContestMaxSide*ContestMaxSide)
	visit := func(row, col int) {
		if row >= 0 && row < g.rows && col >= 0 && col < g.cols && cells[row*g.cols+col] == Open {
			cells[row*g.cols+col] = Wall
			waiting = append(waiting, place{int16(row), int16(col)})
		}
	}
	visit(from/g.cols, from%g.cols)
	for len(waiting) > 0 {
		at := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		row, col := int(at.row), int(at.col)
		visit(row-1, col)
		visit(row+1, col)
		visit(row, col-1)
		visit(row, col+1)
		if g.moves == SidesAndCorners {
			visit(row-1, col-1)
			visit(row-1, col+1)
			visit(row+1, col-1)
			visit(row+1, col+1)
		}
	}
}

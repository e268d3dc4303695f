package walls

import (
	"bytes"
	"context"
	"slices"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

var edges = []string{
	".", "#", "..\n..", "##\n##", ".#\n#.", ".#.\n###\n.#.", "#.#\n.#.\n#.#",
	".....\n.....\n.....\n.....\n.....",
	"#####\n#####\n#####\n#####\n#####",
	"#####\n#####\n##.##\n#####\n#####",
	".####\n#####\n#####\n#####\n###.#", // 6 breaks
	".####\n#####\n#####\n#####\n####.", // 7
	".###.\n#####\n#####\n#####\n.###.",
	".#.#.\n#.#.#\n.#.#.\n#.#.#\n.#.#.",
}

const takesSides = contest.TakesSize | contest.TakesCols

var styles = []contest.Style{
	{Name: "contest", Takes: takesSides | contest.TakesDensity, Draw: drawEdgyWalls},
	mapStyle("noise", 20, 20, 70, paintNoise),
	mapStyle("sparse", 24, 24, 90, paintNoise),
	mapStyle("scatter", 64, 64, 98, paintNoise),
	mapStyle("strip", 8, 200, 75, paintNoise),
	mapStyle("cave", 64, 64, 54, paintCave),
	mapStyle("dungeon", 25, 80, 77, paintDungeon),
	mapStyle("few", 128, 128, 0, paintFewRooms),
	mapStyle("checker", 20, 20, 0, paintLattice(1, 2)),
	mapStyle("knight", 25, 25, 0, paintLattice(3, 5)),
	mapStyle("points", 150, 150, 99, paintPoints),
	mapStyle("discs", 200, 200, 96, paintDiscs),
	mapStyle("thirds", 24, 24, 0, paintLattice(1, 3)),
	mapStyle("stagger", 17, 17, 0, paintStagger),
	mapStyle("diamonds", 17, 17, 0, paintDiamonds),
	mapStyle("diagonals", 25, 25, 0, withFlaws(1, paintDiagonals)),
	mapStyle("flawed", 15, 15, 0, withFlaws(2, paintLattice(1, 2))),
	{Name: contest.ExtremeStyle, Cases: 1, Draw: drawExtreme},
}

// canvas is a grid being drawn.
type canvas struct {
	height, width int
	cells         []byte
}

func newCanvas(height, width int) canvas {
	return canvas{height, width, bytes.Repeat([]byte{solver.Wall}, height*width)}
}

func (c canvas) toCase() *pb.Case { return newCase(contest.SplitRows(c.cells, c.width), false) }

// wallsIn counts the walls of a rectangle. All that lies outside the grid is wall.
func (c canvas) wallsIn(top, left, height, width int) int {
	count := height * width
	for row := max(top, 0); row < min(top+height, c.height); row++ {
		for col := max(left, 0); col < min(left+width, c.width); col++ {
			if c.cells[row*c.width+col] == solver.Open {
				count--
			}
		}
	}
	return count
}

// room opens a random rectangle that touches nothing open, and returns its area,
// which is 0 if it did not fit.
func (c canvas) room(r *contest.Random, height, width int) int {
	height, width = min(height, c.height), min(width, c.width)
	top, left := r.Between(0, c.height-height), r.Between(0, c.width-width)
	if c.wallsIn(top-1, left-1, height+2, width+2) < (height+2)*(width+2) {
		return 0
	}
	for row := top; row < top+height; row++ {
		for col := left; col < left+width; col++ {
			c.cells[row*c.width+col] = solver.Open
		}
	}
	return height * width
}

// mapStyle is a style with a size of its own, and a percentage of walls where
// its painter has a use for one.
func mapStyle(name string, height, width, wallPercent int, paint func(canvas, *contest.Random, int)) contest.Style {
	takes := takesSides
	if wallPercent > 0 {
		takes |= contest.TakesDensity
	}
	return contest.Style{Name: name, Takes: takes, Cases: 1, Draw: func(r *contest.Random, s contest.Shape) *pb.Case {
		cols := width
		if height == width {
			cols = s.Size.Or(width)
		}
		c := newCanvas(s.Size.Or(height), s.Cols.Or(cols))
		paint(c, r, s.Density.Or(contest.Percent(wallPercent)))
		return c.toCase()
	}}
}

func paintNoise(c canvas, r *contest.Random, density int) {
	r.Fill(c.cells, density, solver.Wall, solver.Open)
}

// paintCave smooths noise: a cell becomes what most of the nine around it are.
func paintCave(c canvas, r *contest.Random, density int) {
	paintNoise(c, r, density)
	for range 4 {
		before := canvas{c.height, c.width, slices.Clone(c.cells)}
		for i := range c.cells {
			c.cells[i] = solver.Open
			if before.wallsIn(i/c.width-1, i%c.width-1, 3, 3) >= 5 {
				c.cells[i] = solver.Wall
			}
		}
	}
}

func paintDungeon(c canvas, r *contest.Random, density int) {
	wanted := len(c.cells) - int(int64(len(c.cells))*int64(density)/contest.Certain)
	for tries := len(c.cells)/4 + 1; wanted > 0 && tries > 0; tries-- {
		wanted -= c.room(r, r.Between(3, 8), r.Between(3, 8))
	}
}

func paintFewRooms(c canvas, r *contest.Random, _ int) {
	for range r.Between(8, 14) {
		c.room(r, r.Between(3, 6), r.Between(3, 6))
	}
}

// paintLattice opens every cell where row*slope+col falls on a multiple of period.
func paintLattice(slope, period int) func(canvas, *contest.Random, int) {
	return func(c canvas, r *contest.Random, _ int) {
		phase := r.Intn(period)
		for i := range c.cells {
			if (i/c.width*slope+i%c.width)%period == phase {
				c.cells[i] = solver.Open
			}
		}
	}
}

func drawEdgyWalls(r *contest.Random, s contest.Shape) *pb.Case {
	side := s.Size.Or(contest.Pick(r, r.Between(1, solver.ContestMaxSide), solver.ContestMaxSide))
	c := newCanvas(side, s.Cols.Or(side))
	full := c.height == solver.ContestMaxSide && c.width == solver.ContestMaxSide
	if !s.Density.Set && full && r.Intn(4) == 0 {
		paintExactly(c, r, solver.ContestMaxBreaks+r.Intn(2))
		return c.toCase()
	}
	density := contest.Percent(r.Between(30, 90))
	if r.Intn(10) == 0 && max(c.height, c.width) <= solver.ContestMaxSide {
		density = contest.Pick(r, 0, contest.Certain)
	}
	paintNoise(c, r, s.Density.Or(density))
	return c.toCase()
}

// paintExactly draws contest grids until one needs that many breaks. The optimum
// is a fact of the grid, so a change to the solver cannot move a seed.
func paintExactly(c canvas, r *contest.Random, breaks int) {
	for {
		paintNoise(c, r, contest.Percent(80))
		grid, _ := solver.ParseGrid(contest.SplitRows(c.cells, c.width))
		result, err := solver.Solve(context.Background(), grid, solver.Options{MaxBreaks: solver.NoCap})
		if err != nil || len(result.Breaks) == breaks {
			return
		}
	}
}

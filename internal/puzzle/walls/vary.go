package walls

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

// variationSteps is how many changes are tried on a grid.
const variationSteps = 40

// vary changes any cells of a grid that leave its traits as they are. It then turns the
// grid so that, over the set, each place matters.
func vary(r *contest.Random) puzzle.Variation {
	turner := contest.NewTurner(r)
	return func(c *pb.Case) *pb.Case {
		n := len(c.GetWalls().GetRows())
		grid := canvas{n, n, []byte(strings.Join(c.GetWalls().GetRows(), ""))}
		first, _ := smallGridOf(c)
		var kept []func(smallGrid) bool
		for _, measure := range measures {
			value := measure(first)
			kept = append(kept, func(g smallGrid) bool { return measure(g) == value })
		}
		breaks := first.fewest()
		shows := breaks > 0 && breaks <= solver.ContestMaxBreaks // else few slips change the answer
		for _, trap := range traps {
			if shows && trap(first, breaks) {
				kept = append(kept, func(g smallGrid) bool { return trap(g, breaks) })
			}
		}
		contest.Climb(r, grid.cells, ".#", variationSteps, func() int {
			g, _ := smallGridOf(grid.toCase())
			if slices.ContainsFunc(kept, func(holds func(smallGrid) bool) bool { return !holds(g) }) {
				return 0
			}
			return 1
		})
		var vital []int
		if shows && n == solver.ContestMaxSide {
			vital = vitalCells(grid, breaks)
		}
		grid.cells = turner.Pick(func(turn contest.Turn) (aims []string) {
			for _, at := range vital {
				row, col := turn.Place(at/n, at%n, n)
				aims = append(aims, fmt.Sprint(row, col, grid.cells[at]))
			}
			return aims
		}).Cells(grid.cells, n)
		return grid.toCase()
	}
}

// vitalCells returns the walls that every best answer breaks, and the open cells that cost a break to reach.
func vitalCells(grid canvas, breaks int) (vital []int) {
	g, _ := smallGridOf(grid.toCase())
	for at := range grid.cells {
		cell := uint64(1) << (at/grid.width*stride + at%grid.width)
		if cell&g.walls != 0 && !(smallGrid{open: g.open, walls: g.walls &^ cell}).joinable(breaks) ||
			cell&g.open != 0 && (smallGrid{open: g.open &^ cell, walls: g.walls | cell}).joinable(breaks-1) {
			vital = append(vital, at)
		}
	}
	return vital
}

// measures are what a variation must not change, the cheapest first.
var measures = []func(smallGrid) int{
	func(g smallGrid) int { return len(g.regions()) },
	func(g smallGrid) int { // one region is there for its size, or for its long way round
		if g.home() != g.open {
			return 0
		}
		return longestWalk(g)
	},
	func(g smallGrid) int { return min(bits.OnesCount64(g.open), 5) }, // few open cells make a search slow
	smallGrid.pairwise,
	smallGrid.fewest,
}

// traps each report whether a wrong way fails on a grid that needs so many breaks. A
// variation keeps those that do. None depends on which way up the grid is.
var traps = []func(g smallGrid, breaks int) bool{
	func(g smallGrid, breaks int) bool { g.steps = throughCorners; return g.joinable(breaks - 1) },
	func(g smallGrid, breaks int) bool { g.walls &= g.around(g.open); return !g.joinable(breaks) },
	func(g smallGrid, breaks int) bool { return g.pairwise() > breaks && !nearestFirst(g, 0, breaks) },
	func(g smallGrid, breaks int) bool {
		return g.pairwise() > breaks && !slices.ContainsFunc(g.regions(), func(home uint64) bool { return nearestFirst(g, home, breaks) })
	},
	func(g smallGrid, breaks int) bool { return !busiestFirst(g, breaks) },
}

package walls

import (
	"math/bits"
	"slices"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

const (
	// highestCap is the highest that is fitted. Few grids tell a higher one from none at all.
	highestCap = solver.ContestMaxBreaks + 1
	// greedyGrids bounds the grids through which the greedy mistake is followed.
	greedyGrids = 5000
)

var mistakes = []puzzle.Mistake{
	{Cause: "ignores the cap on breaks, and so never prints -1", Run: puzzle.Answers(func(c *pb.Case) (int, bool) {
		g, ok := smallGridOf(c)
		return g.fewest(), ok
	})},
	{Cause: "caps the breaks at %s", Values: puzzle.Between(1, highestCap),
		Run: onGrid(func(_ *pb.Case, g smallGrid) func(int, int) bool {
			breaks := g.fewest()
			return func(limit, answer int) bool {
				return answer == breaks && breaks <= limit || answer == -1 && breaks > limit
			}
		})},
	{Cause: "joins cells that touch only at a corner", Run: onGrid(func(c *pb.Case, g smallGrid) func(int, int) bool {
		g.steps = throughCorners
		return puzzle.Only(capped(c, g.fewest()))
	})},
	{Cause: "adds up the gaps between regions, and so counts a shared wall twice", Run: onGrid(func(c *pb.Case, g smallGrid) func(int, int) bool {
		return puzzle.Only(capped(c, g.pairwise()))
	})},
	{Cause: "joins the nearest region greedily", Run: onGrid(func(c *pb.Case, g smallGrid) func(int, int) bool {
		totals := greedyTotals(g)
		return func(_, answer int) bool {
			return slices.ContainsFunc(totals, func(breaks int) bool { return capped(c, breaks) == answer })
		}
	})},
}

func onGrid(answers func(*pb.Case, smallGrid) func(value, answer int) bool) func() puzzle.Program {
	return puzzle.Stateless(func(c *pb.Case) func(int, int) bool {
		if g, ok := smallGridOf(c); ok {
			return answers(c, g)
		}
		return nil
	})
}

func capped(c *pb.Case, breaks int) int {
	if limit := c.GetWalls().MaxBreaks; limit != nil && breaks > int(*limit) {
		return -1
	}
	return breaks
}

// greedyTotals returns what a program may break in all if it starts from the first region,
// and again and again digs a shortest way to a nearest other one. Programs settle ties in
// their own ways, so it follows them all.
func greedyTotals(start smallGrid) (totals []int) {
	seen := map[uint64]bool{}
	var join func(g smallGrid)
	var dig func(g smallGrid, from, to uint64, gap int)
	join = func(g smallGrid) {
		if seen[g.open] || len(seen) == greedyGrids {
			return
		}
		seen[g.open] = true
		if home := g.home(); home != g.open {
			dig(g, home, g.open&^home, g.gap(home, g.open&^home))
		} else if total := bits.OnesCount64(g.open &^ start.open); !slices.Contains(totals, total) {
			totals = append(totals, total)
		}
	}
	dig = func(g smallGrid, from, to uint64, gap int) {
		if gap == 0 {
			join(g)
			return
		}
		for ring := g.around(from) & g.walls; ring != 0; ring &= ring - 1 {
			if wall := ring & -ring; g.gap(wall, to) == gap-1 {
				dig(g.broken(wall), wall, to, gap-1)
			}
		}
	}
	join(start)
	return totals
}

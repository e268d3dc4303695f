package walls

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/dev/puzzletest"
	"github.com/puzzled/puzzled/internal/puzzle/walls/solver"
)

func TestTheRecipeOfTheTestSet(t *testing.T) {
	puzzletest.Rebuilds(t, &Puzzle, func(s *puzzletest.Set) {
		s.AddText("one-cell", "a program that needs a wall, or two cells", ".")
		s.AddText("no-walls", "a program that always breaks a wall", ".....\n.....\n.....\n.....\n.....")
		s.AddText("one-open-cell", "a program that needs two open cells, or starts from a corner", "#####\n#####\n###.#\n#####\n#####")
		s.AddText("corner-to-corner", "a step through a corner, on the smallest grid", "#.\n.#")
		s.AddText("spiral", "a flood that makes a fixed number of passes, or never turns back", ".....\n####.\n...#.\n.###.\n.....")
		s.AddText("snake", "a flood that never goes up", ".#...\n.#.#.\n.#.#.\n.#.#.\n...#.")
		s.AddText("most-regions", "a search that is too slow for 13 regions, or has no room for them", ".#.#.\n#.#.#\n.#.#.\n#.#.#\n.#.#.")
		s.AddText("most-regions", "a search that is too slow for 12 regions", "#.#.#\n.#.#.\n#.#.#\n.#.#.\n#.#.#")
		s.AddText("most-walls", "a search through every order of the same breaks, which is too slow", "####.\n#####\n#####\n#####\n.####")
		s.AddText("at-the-cap", "a cap that is one too low", ".####\n#####\n#####\n#####\n###.#")
		s.AddText("most-breaks", "a search that goes on far past the cap", ".###.\n#####\n#####\n#####\n.###.")

		r := contest.NewRandom(1)
		var cases []*pb.Case
		for i := range 200_000 {
			n := contest.Pick(r, 2, 3, 4, 4, 5, 5, 5, 5, 5, 5, 5, 5)
			c := newCanvas(n, n)
			paintNoise(c, r, contest.Percent(r.Between(35, 90)))
			// Grids that defeat a greedy rule are rare, so most draws are kept only if they may.
			if g, _ := smallGridOf(c.toCase()); g.open != 0 && (i < 8000 || savedBySharing(g) > 0 && greedyFails(g)) {
				cases = append(cases, c.toCase())
			}
		}
		s.Cover(cases, func(c *pb.Case) (int, puzzletest.Aims) {
			answer, aims := studyGrid(c)
			return answer, append(aims, mistakesCaught(c, answer)...)
		})
	})
}

// mistakesCaught has an aim for each known mistake that cannot give the right answer.
func mistakesCaught(c *pb.Case, answer int) (aims puzzletest.Aims) {
	for _, m := range mistakes {
		caps := []int{solver.ContestMaxBreaks - 1, solver.ContestMaxBreaks + 1}
		for _, limit := range caps[:1+min(1, len(m.Values))] {
			aims.Add(!m.Run()(c)(limit, answer), 3, "mistake", "a program that %s", strings.Replace(m.Cause, "%s", strconv.Itoa(limit), 1))
		}
	}
	return aims
}

func greedyFails(g smallGrid) bool { return slices.Min(greedyTotals(g)) > g.fewest() }

// studyGrid aims at each answer, at each cell mattering, and at the rules of thumb that are
// nearly always right, however they settle their ties.
func studyGrid(c *pb.Case) (answer int, aims puzzletest.Aims) {
	g, _ := smallGridOf(c)
	n, regions, breaks := len(c.GetWalls().GetRows()), g.regions(), g.fewest()
	answer = capped(c, breaks)
	aims.Add(true, 9, "answer", "a slip where the answer is %d", answer)
	aims.Add(true, 1, "size", "a slip where N is %d and the answer is %d", n, answer)
	aims.Add(true, 1, "regions", "a slip where the number of regions is %d", len(regions))
	aims.Add(answer < 0, 1, "past-the-cap", "a program that prints a number where %d breaks are needed", breaks)
	aims.Add(len(regions) == 2, 1, "two-regions", "a wrong distance, where the answer for two regions is %d", answer)
	if answer <= 0 {
		return answer, aims
	}
	needs := func(walls uint64) bool { return !smallGrid{open: g.open, walls: g.walls &^ walls}.joinable(breaks) }
	anyCell(g.open|g.walls, func(cell uint64) bool {
		row, col := bits.TrailingZeros64(cell)/stride+1, bits.TrailingZeros64(cell)%stride+1
		if n == solver.ContestMaxSide && cell&g.walls != 0 {
			aims.Add(needs(cell), 1, "must-break", "a program that never breaks the wall at row %d, column %d", row, col)
		} else if n == solver.ContestMaxSide {
			aims.Add(smallGrid{open: g.open &^ cell, walls: g.walls | cell}.joinable(breaks-1), 1, "must-reach",
				"a program that overlooks the open cell at row %d, column %d", row, col)
		}
		return false
	})
	var beside uint64
	farthest := 0
	for _, region := range regions {
		beside, farthest = beside|g.around(region), max(farthest, g.span(region, g.open))
	}
	aims.Add(needs(g.walls&-g.walls), 3, "first-wall", "a search that skips the first wall")
	aims.Add(needs(1<<(bits.Len64(g.walls)-1)), 3, "last-wall", "a search that skips the last wall")
	aims.Add(needs(^beside), 4, "thick-walls", "a program that breaks only walls beside an open cell")
	aims.Add(breaks > farthest, 4, "many-regions", "a program that joins only the two regions that are farthest apart")
	aims.Add(breaks < len(regions)-1, 4, "shared-walls", "a program that wants a break for every region but one")
	aims.Add(g.pairwise() > solver.ContestMaxBreaks, 3, "shared-walls", "a program that gives up when the gaps between regions add up to more than the cap")
	aims.Add(g.pairwise() > breaks+1, 3, "shared-walls", "a program that tries only one meeting point for the ways between regions")
	aims.Add(!busiestFirst(g, breaks), 6, "greedy", "a program that always breaks a wall which touches the most regions")
	if g.pairwise() > breaks {
		aims.Add(!nearestFirst(g, 0, breaks), 6, "greedy", "a program that always joins the two nearest regions")
		aims.Add(!nearestFirst(g, regions[len(regions)-1], breaks), 3, "greedy", "a program that joins the nearest region greedily, from the last")
		aims.Add(!slices.ContainsFunc(regions, func(home uint64) bool { return nearestFirst(g, home, breaks) }), 8, "greedy",
			"a program that joins the nearest region greedily, even if it tries every start")
	}
	return answer, aims
}

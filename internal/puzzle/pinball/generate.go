package pinball

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
)

var edges = []string{
	"1\n0\n0000", "1\n0\n1000", "1\n1\n1010", "1\n3\n1111",
	"2\n00\n00\n10000100",            // two balls trade cells
	"3\n000\n000\n000\n010000010000", // two meet head on
	"3\n000\n010\n000\n010010000000", // two meet on opposite sides of a mirror
	"3\n000\n020\n000\n010010010000", // three meet
	"2\n03\n10\n11000100", "2\n12\n21\n11111111", "2\n33\n33\n11010110",
	"3\n303\n030\n303\n111111111111",
}

const takesBoard = contest.TakesSize | contest.TakesDensity | contest.TakesWildcards

var styles = []contest.Style{
	{Name: "contest", Takes: takesBoard, Draw: func(r *contest.Random, s contest.Shape) *pb.Case { return drawBoard(r, s, true) }},
	{Name: "random", Takes: takesBoard, Draw: func(r *contest.Random, s contest.Shape) *pb.Case { return drawBoard(r, s, false) }},
	latticeStyle("checker", 13, fullLaunch, onChecker),
	latticeStyle("dots", 11, fullLaunch, onDots),
	latticeStyle("rows", 21, fullLaunch, onRows),
	latticeStyle("checker-loose", 13, looseLaunch, onChecker),
	latticeStyle("dots-loose", 11, looseLaunch, onDots),
	latticeStyle("rows-loose", 21, looseLaunch, onRows),
	{Name: contest.ExtremeStyle, Cases: 1, Draw: drawExtreme},
}

func drawBoard(r *contest.Random, s contest.Shape, edgy bool) *pb.Case {
	n := r.Between(1, solver.ContestMaxSize)
	for n*n < s.Wildcards.Value {
		n++
	}
	n = s.Size.Or(n)
	cells, launch := drawMirrors(r, n, s.Density.Or(contest.Percent(r.Between(10, 50)))), make([]byte, 4*n)
	r.Fill(launch, contest.Percent(contest.Pick(r, r.Between(20, 100), r.Between(60, 100), 100)), '1', '0')
	if edgy && !s.Density.Set && r.Intn(2) == 0 {
		stageMeeting(r, n, cells, launch)
	}
	// Choose the wildcards' cells in one pass, each with the chance that is left.
	wanted := s.Wildcards.Or(r.Between(0, min(solver.ContestMaxWildcards, n*n)))
	for i := range cells {
		if r.Intn(len(cells)-i) < wanted {
			cells[i] = '?'
			wanted--
		}
	}
	return newCase(contest.SplitRows(cells, n), string(launch))
}

// drawMirrors returns the cells of a board with no wildcards.
func drawMirrors(r *contest.Random, n, density int) []byte {
	cells := make([]byte, n*n)
	r.Fill(cells, density, '/', '.')
	for i, cell := range cells {
		if cell == '/' {
			cells[i] = contest.Pick[byte](r, '/', '\\')
		}
	}
	return cells
}

// stageMeeting clears the way for two balls to meet. From the ends of a column
// they trade cells where n is even, and collide where it is odd; from the top and
// the left they reach a mirror on the diagonal together.
func stageMeeting(r *contest.Random, n int, cells, launch []byte) {
	k := r.Intn(n)
	launch[k] = '1'
	if r.Intn(2) == 0 {
		launch[3*n-1-k] = '1'
		for row := range n {
			cells[row*n+k] = '.'
		}
		return
	}
	launch[4*n-1-k] = '1'
	for i := range k {
		cells[i*n+k], cells[k*n+i] = '.', '.'
	}
	cells[k*n+k] = contest.Pick[byte](r, '/', '\\')
}

package pinball

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
)

// Boards whose wildcards lie on a lattice are the hardest to prove, because a great
// many settings tie.

// The percentage of the slots that are loaded.
const fullLaunch, looseLaunch = 100, 80

func onChecker(row, col int) bool { return (row+col)%2 == 0 }

func onDots(row, col int) bool { return row%2 == 0 && col%2 == 0 }

func onRows(row, _ int) bool { return row%2 == 0 }

// latticeStyle is a style with a size of its own. Its other cells are empty, unless
// the caller gives a density of mirrors.
func latticeStyle(name string, size, loadedPercent int, wild func(row, col int) bool) contest.Style {
	draw := func(r *contest.Random, s contest.Shape) *pb.Case {
		n := s.Size.Or(size)
		cells, launch := drawMirrors(r, n, s.Density.Or(0)), make([]byte, 4*n)
		for i := range cells {
			if wild(i/n, i%n) {
				cells[i] = '?'
			}
		}
		r.Fill(launch, contest.Percent(loadedPercent), '1', '0')
		return newCase(contest.SplitRows(cells, n), string(launch))
	}
	return contest.Style{Name: name, Takes: contest.TakesSize | contest.TakesDensity, Cases: 1, Draw: draw}
}

package pancakes

import (
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle/pancakes/solver"
)

var edges = []string{
	"1\n+", "1\n-", "1\n+-", "1\n-+", "2\n--+-\n+++",
	"1\n" + strings.Repeat("-", 100), "1\n" + strings.Repeat("+-", 50), "2\n" + strings.Repeat("-+", 50) + "\n+",
}

var styles = []contest.Style{
	{Name: "contest", Takes: contest.TakesSize | contest.TakesDensity, Draw: drawEdgyPancakes},
	{Name: "random", Takes: contest.TakesSize | contest.TakesDensity, Draw: drawPancakes},
	{Name: contest.ExtremeStyle, Cases: contest.ContestCases, MostCases: 25_000, Draw: drawExtreme},
}

func drawPancakes(r *contest.Random, s contest.Shape) *pb.Case {
	stack := make([]byte, s.Size.Or(r.Between(1, solver.ContestMaxStack)))
	r.Fill(stack, s.Density.Or(contest.Certain/2), solver.Down, solver.Up)
	return newCase(string(stack), false)
}

func drawEdgyPancakes(r *contest.Random, s contest.Shape) *pb.Case {
	s.Size = contest.Given(s.Size.Or(contest.Pick(r, 1, r.Between(2, 8), r.Between(1, solver.ContestMaxStack), solver.ContestMaxStack)))
	if s.Density.Set || r.Intn(3) > 0 {
		return drawPancakes(r, s)
	}
	return newCase(strings.Repeat(contest.Pick(r, "+", "-", "+-", "-+"), s.Size.Value)[:s.Size.Value], false)
}

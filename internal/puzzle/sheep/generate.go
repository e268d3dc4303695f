package sheep

import (
	"strconv"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle/sheep/solver"
)

var edges = []string{"1 1", "1 0", "1 2", "1 125", "2 11 11", "3 0 1692 0", "1 10", "1 999999", "1 1000000", "1 125000"}

var styles = []contest.Style{
	{Name: "contest", Takes: contest.TakesSize, Draw: drawEdgySheep},
	{Name: "random", Takes: contest.TakesSize, Draw: drawSheep},
	{Name: contest.ExtremeStyle, Cases: contest.ContestCases, MostCases: 50_000, Draw: drawExtreme},
}

func drawSheep(r *contest.Random, s contest.Shape) *pb.Case {
	digits := make([]byte, s.Size.Or(r.Between(1, contestDigits)))
	for i := range digits {
		digits[i] = '0' + byte(r.Intn(10))
	}
	if len(digits) > 1 {
		digits[0] = '0' + byte(r.Between(1, 9))
	}
	return sheepOf(string(digits))
}

func drawEdgySheep(r *contest.Random, s contest.Shape) *pb.Case {
	if r.Intn(3) > 0 {
		return drawSheep(r, s)
	}
	if !s.Size.Set && r.Intn(2) == 0 {
		return sheepOf(contest.Pick(r, "0", "0", "1", "125", strconv.Itoa(solver.ContestMax)))
	}
	// 125 and its tenfolds take the most steps; the others keep digits away for long.
	size := s.Size.Or(r.Between(1, contestDigits))
	digits := contest.Pick(r, "125", "1", "2", "25", "5", strings.Repeat("9", size), strings.Repeat("1", size))
	return sheepOf((digits + strings.Repeat("0", size))[:size])
}

package darts

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle/darts/solver"
)

var edges = []string{
	"1S2S3S", "2S3D4T", "0S0D0T", "10S2D3T", "2S10D3T", "2S3D10T", "10S10D10T",
	"2S*3S4S", "2S3S*4S", "2S3S4S*", "2S*3S*4S*", "2S#3S#4S#", "2D#3S*4S", "2S*3D#4T*", "0S*0D#1T*",
	"10T*10T*10T", "10T*10T*10T*", "10T#10T#10T#",
}

var styles = []contest.Style{
	{Name: "contest", Cases: 1, Draw: func(r *contest.Random, _ contest.Shape) *pb.Case { return drawDarts(r, r.Intn(3)) }},
	{Name: "random", Cases: 1, Draw: func(r *contest.Random, _ contest.Shape) *pb.Case { return drawDarts(r, 0) }},
	{Name: contest.ExtremeStyle, Cases: 1, MostCases: 12_500, Draw: drawExtreme},
}

// drawDarts draws a game. Out of three, lean is the chance that a throw is
// made a 10 or given a star.
func drawDarts(r *contest.Random, lean int) *pb.Case {
	var game solver.Game
	for i := range game {
		game[i] = solver.Throw{
			Number: r.Intn(solver.MaxNumber + 1),
			Power:  r.Between(1, 3),
			Option: contest.Pick(r, solver.Plain, solver.Star, solver.Miss),
		}
		if r.Intn(3) < lean {
			game[i].Number = solver.MaxNumber
		}
		if r.Intn(3) < lean {
			game[i].Option = solver.Star
		}
	}
	return newCase(game.String(), false)
}

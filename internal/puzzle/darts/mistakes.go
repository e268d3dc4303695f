package darts

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/darts/solver"
)

const splitsTen = "reads 10 as two digits"

var mistakes = []puzzle.Mistake{
	{Cause: splitsTen, Run: tenAs(0)},
	{Cause: splitsTen, Run: tenAs(1)},
	{Cause: "lets a * double its own throw but not the one before", Run: starDoubles(0)},
	{Cause: "lets a * double the throw before but not its own", Run: starDoubles(1)},
}

func onDarts(score func(solver.Game) int) func() puzzle.Program {
	return puzzle.Answers(func(c *pb.Case) (int, bool) {
		game, err := solver.Parse(c.GetDarts().GetGame())
		return score(game), err == nil
	})
}

// starDoubles lets a star double only the throw so far before it, or else the first.
func starDoubles(back int) func() puzzle.Program {
	return onDarts(func(game solver.Game) (score int) {
		var doublings [solver.Throws]int
		for i, throw := range game {
			if throw.Option == solver.Star {
				doublings[max(0, i-back)]++
			}
		}
		for i, throw := range game {
			own, _ := game.Multipliers(i)
			score += throw.Base() * min(own, 1) << doublings[i]
		}
		return score
	})
}

// tenAs keeps just one of a 10's digits.
func tenAs(digit int) func() puzzle.Program {
	return onDarts(func(game solver.Game) int {
		for i := range game {
			if game[i].Number == solver.MaxNumber {
				game[i].Number = digit
			}
		}
		return game.Score()
	})
}

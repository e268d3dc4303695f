package darts

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/darts/solver"
)

// vary renames the numbers 2 to 9, and the powers, in one way for the whole set. So the set
// still has every value at every throw, and each game keeps its marks, its 0s, 1s and 10s,
// and its equal throws. The highest and the lowest game stay as they are.
func vary(r *contest.Random) puzzle.Variation {
	numbers, powers := puzzle.Between(0, solver.MaxNumber), puzzle.Between(0, 3)
	contest.Shuffle(r, numbers[2:solver.MaxNumber])
	// No power stays, so that games of only 0s, 1s and 10s change too.
	copy(powers[1:], contest.Pick(r, []int{2, 3, 1}, []int{3, 1, 2}))
	return func(c *pb.Case) *pb.Case {
		text := c.GetDarts().GetGame()
		if text == "10T*10T*10T*" || text == "10T#10T#10T#" {
			return c
		}
		game, _ := solver.Parse(text)
		for i, throw := range game {
			game[i].Number, game[i].Power = numbers[throw.Number], powers[throw.Power]
		}
		return newCase(game.String(), false)
	}
}

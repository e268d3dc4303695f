package pinball

import (
	"sort"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
)

const (
	collidesInPassing = "destroys balls that only trade cells"
	startsInside      = "starts the balls inside the board, and so misses what happens in their first cell"
	// longestGame is the most ticks that a contest board can take.
	longestGame = 2*solver.ContestMaxSize*solver.ContestMaxSize + 1
)

var mistakes = []puzzle.Mistake{
	{Cause: `swaps the mirrors / and \`, Run: houseRules{swapped: true}.best(anySetting)},
	{Cause: collidesInPassing, Run: houseRules{tradersVanish: true}.best(anySetting)},
	{Cause: collidesInPassing, Run: houseRules{tradersVanish: true, tradersHit: true}.best(anySetting)},
	{Cause: "never leaves a wildcard empty", Run: houseRules{}.best(`/\`)},
	{Cause: startsInside, Run: houseRules{missesFirstMirror: true, missesFirstBall: true}.best(anySetting)},
	{Cause: startsInside, Run: houseRules{missesFirstMirror: true}.best(anySetting)},
	{Cause: startsInside, Run: houseRules{missesFirstBall: true}.best(anySetting)},
	{Cause: "stops the game after %s ticks", Values: puzzle.Between(1, longestGame-1), Run: stopsEarly(false)},
	{Cause: "stops the game after %s ticks, and counts the balls that are left as escaped", Values: puzzle.Between(1, longestGame-1), Run: stopsEarly(true)},
	{Cause: "leaves every wildcard empty", Run: houseRules{}.best(".")},
}

func (h houseRules) best(choices string) func() puzzle.Program {
	return onBoard(func(b plainBoard) func(int, int) bool {
		most := 0
		for _, set := range b.settings(choices) {
			most = max(most, len(h.play(set).escapes))
		}
		return puzzle.Only(most)
	})
}

func onBoard(answers func(plainBoard) func(value, answer int) bool) func() puzzle.Program {
	return puzzle.Stateless(func(c *pb.Case) func(int, int) bool {
		if b, ok := plainBoardOf(c); ok {
			return answers(b)
		}
		return nil
	})
}

func stopsEarly(countsTheRest bool) func() puzzle.Program {
	return onBoard(func(b plainBoard) func(int, int) bool {
		var games []record
		longest := 0
		for _, set := range b.settings(anySetting) {
			games = append(games, houseRules{}.play(set))
			longest = max(longest, last(games[len(games)-1].ends))
		}
		most := make([]int, longest+1) // by the limit
		for limit := range most {
			for _, game := range games {
				count := sort.SearchInts(game.escapes, limit+1)
				if countsTheRest {
					count += len(game.ends) - sort.SearchInts(game.ends, limit+1)
				}
				most[limit] = max(most[limit], count)
			}
		}
		return func(limit, answer int) bool { return answer == most[min(limit, longest)] }
	})
}

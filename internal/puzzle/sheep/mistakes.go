package sheep

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/sheep/solver"
)

const keepsDigits = "keeps the digits that it has seen from one case to the next"

// mostSteps is the most multiples that any N is known to take.
const mostSteps = 72

var mistakes = []puzzle.Mistake{
	{Cause: "gives up after %s multiples, and prints INSOMNIA", Values: puzzle.Between(1, mostSteps-1),
		Run: givesUp(func(int) int { return puzzle.PrintsWord })},
	{Cause: "stops after %s multiples, and prints the last", Values: puzzle.Between(2, mostSteps-1),
		Run: givesUp(func(last int) int { return last })},
	{Cause: keepsDigits, Run: remembers(1)},
	{Cause: keepsDigits, Run: remembers(0)},
	{Cause: "keeps its multiplier from one case to the next", Run: keepsMultiplier},
}

// onSheep is a program that is right about 0, and leaves any other N to count.
func onSheep(count func(n int) func(value, answer int) bool) puzzle.Program {
	return func(c *pb.Case) func(int, int) bool {
		switch n, within := contestN(c); {
		case !within:
			return nil
		case n == 0:
			return puzzle.Only(puzzle.PrintsWord)
		default:
			return count(n)
		}
	}
}

func givesUp(prints func(last int) int) func() puzzle.Program {
	return puzzle.Stateless(onSheep(func(n int) func(int, int) bool {
		steps := stepsFor(n)
		return func(limit, answer int) bool {
			if steps > limit {
				return answer == prints(limit*n)
			}
			return answer == steps*n
		}
	}))
}

// remembers has seen every digit after one case, and from then on takes the least steps
// that its loop allows.
func remembers(leastSteps int) func() puzzle.Program {
	return func() puzzle.Program {
		counted := false
		return onSheep(func(n int) func(int, int) bool {
			if counted {
				return puzzle.Only(leastSteps * n)
			}
			counted = true
			return puzzle.Only(stepsFor(n) * n)
		})
	}
}

func keepsMultiplier() puzzle.Program {
	multiplier := 0
	return onSheep(func(n int) func(int, int) bool {
		for seen := solver.Digits(0); seen != allDigits; seen |= digitsOf(multiplier * n) {
			multiplier++
		}
		return puzzle.Only(multiplier * n)
	})
}

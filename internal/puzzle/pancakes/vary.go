package pancakes

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pancakes/solver"
)

// The set holds whole families of stacks that are this short, or take so few flips.
const (
	listedHeight = 7
	listedFlips  = 3
)

// vary moves the changes of side in a stack, which keeps its height, its answer and its
// bottom pancake. A member of a family stays, and so only takes a new place in its test.
func vary(r *contest.Random) puzzle.Variation {
	return func(c *pb.Case) *pb.Case {
		stack := []byte(c.GetPancakes().GetStack())
		if len(stack) <= listedHeight || breaks(stack) <= listedFlips {
			return c
		}
		varied := []byte(needing(r, changes(stack), len(stack)-1) + string(solver.Up))
		for i := 0; i < len(varied) && stack[len(stack)-1] == solver.Down; i++ {
			varied[i] = solver.Up + solver.Down - varied[i]
		}
		return newCase(string(varied), false)
	}
}

// needing returns a stack that takes so many flips, with its changes of side anywhere.
func needing(r *contest.Random, flips, height int) string {
	stack, side := make([]byte, height), byte(solver.Up)
	for i := height - 1; i >= 0; i-- {
		if r.Intn(i+1) < flips {
			side, flips = solver.Up+solver.Down-side, flips-1
		}
		stack[i] = side
	}
	return string(stack)
}

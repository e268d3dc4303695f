package pancakes

import (
	"bytes"
	"slices"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pancakes/solver"
)

const countsLineEnd = "counts the line end as a pancake"

var mistakes = []puzzle.Mistake{
	{Cause: "adds one flip when the top pancake is -, instead of the bottom one", Run: onStack(func(stack []byte) int {
		return changes(stack) + bytes.Count(stack[:1], []byte{solver.Down})
	})},
	{Cause: "adds no flip when the bottom pancake is -", Run: onStack(changes)},
	{Cause: "flips only the top + where it must flip the whole run of them", Run: onContestStack(flipsOneTop)},
	{Cause: countsLineEnd, Run: onStack(func(stack []byte) int { return changes(stack) + 1 })},
	{Cause: countsLineEnd, Run: onStack(func(stack []byte) int { return changes(stack) + 2 })},
	{Cause: countsLineEnd, Run: onStack(func(stack []byte) int { return breaks(stack) + 1 })},
	{Cause: "keeps its count from one case to the next", Run: func() puzzle.Program {
		total := 0
		return onStack(func(stack []byte) int { total += breaks(stack); return total })()
	}},
}

func contestStack(c *pb.Case) ([]byte, bool) {
	stack := c.GetPancakes().GetStack()
	return []byte(stack), len(stack) <= solver.ContestMaxStack
}

func onStack(flips func([]byte) int) func() puzzle.Program {
	return puzzle.Answers(func(c *pb.Case) (int, bool) { return flips([]byte(c.GetPancakes().GetStack())), true })
}

func onContestStack(flips func([]byte) int) func() puzzle.Program {
	return puzzle.Answers(func(c *pb.Case) (int, bool) {
		if stack, within := contestStack(c); within {
			return flips(stack), true
		}
		return 0, false
	})
}

// changes counts the neighbours that differ.
func changes(stack []byte) (count int) {
	for i := 1; i < len(stack); i++ {
		if stack[i] != stack[i-1] {
			count++
		}
	}
	return count
}

// breaks is the right answer.
func breaks(stack []byte) int {
	return changes(stack) + bytes.Count(stack[len(stack)-1:], []byte{solver.Down})
}

// flipsOneTop flips down to the lowest -, having first made the top pancake a -.
func flipsOneTop(stack []byte) (flips int) {
	for lowest := bytes.LastIndexByte(stack, solver.Down); lowest >= 0; lowest = bytes.LastIndexByte(stack, solver.Down) {
		if stack[0] == solver.Up {
			stack[0] = solver.Down
			flips++
		}
		flip(stack[:lowest+1])
		flips++
	}
	return flips
}

func flip(top []byte) {
	slices.Reverse(top)
	for i := range top {
		top[i] = solver.Up + solver.Down - top[i]
	}
}

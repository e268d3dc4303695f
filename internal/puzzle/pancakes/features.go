package pancakes

import (
	"bytes"
	"slices"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/feature"
	"github.com/puzzled/puzzled/internal/puzzle/pancakes/solver"
)

func describe(c *pb.Case) (f feature.List) {
	stack, within := contestStack(c)
	if !within {
		return nil
	}
	text, last := string(stack), len(stack)-1
	f.Number("the stack has %s pancakes", len(stack))
	f.Either("the top pancake is -", "the top pancake is +", stack[0] == solver.Down)
	f.Either("the bottom pancake is -", "the bottom pancake is +", stack[last] == solver.Down)
	f.Number("it takes %s flips", breaks(stack))
	f.Either("the pancakes are all alike", "the pancakes are not all alike", changes(stack) == 0)
	f.Either("the top two pancakes differ", "the top two pancakes do not differ", last > 0 && stack[0] != stack[1])
	f.Either("the bottom two pancakes differ", "the bottom two pancakes do not differ", last > 0 && stack[last] != stack[last-1])
	f.Either("the top and the bottom pancake differ", "the top and the bottom pancake are alike", stack[0] != stack[last])
	longest := 0
	for _, side := range []string{"-", "+"} {
		run := 0
		for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != rune(side[0]) }) {
			run = max(run, len(piece))
		}
		longest = max(longest, run)
		f.Number("the stack has %s pancakes that are "+side, strings.Count(text, side))
		f.Number("the longest run of "+side+" has %s pancakes", run)
		f.Number("the stack starts with %s pancakes that are "+side, len(text)-len(strings.TrimLeft(text, side)))
		f.Number("the stack ends with %s pancakes that are "+side, len(text)-len(strings.TrimRight(text, side)))
	}
	f.Number("the longest run of like pancakes has %s of them", longest)
	for _, piece := range []string{"+-", "-+", "+-+", "-+-", "++-", "--+", "+--", "-++"} {
		f.Either("the stack holds "+piece, "the stack holds no "+piece, strings.Contains(text, piece))
	}
	f.Number("the stack has %s runs of like pancakes", changes(stack)+1)
	f.Either("most pancakes are -", "at most half of the pancakes are -", 2*strings.Count(text, "-") > len(stack))
	f.Number("the bottom run has %s pancakes above it", len(strings.TrimRight(text, text[last:])))
	f.Number("the lowest - is %s pancakes down", bytes.LastIndexByte(stack, solver.Down)+1)
	f.Is("the number of pancakes", "odd", len(stack)%2 == 1)
	f.Is("the number of pancakes that are -", "odd", strings.Count(text, "-")%2 == 1)
	slices.Reverse(stack)
	f.Is("the stack", "the same from either end", string(stack) == text)
	return f
}

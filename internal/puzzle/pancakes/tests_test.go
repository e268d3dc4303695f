package pancakes

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/dev/puzzletest"
	"github.com/puzzled/puzzled/internal/puzzle/pancakes/solver"
)

// smallStack is the tallest stack of the contest's Small set.
const smallStack = 10

func TestTheRecipeOfTheTestSet(t *testing.T) {
	puzzletest.Rebuilds(t, &Puzzle, func(s *puzzletest.Set) {
		const tallest = solver.ContestMaxStack
		r := contest.NewRandom(1)
		// add makes a full set of cases, from the stacks for 1 to 100.
		add := func(name, catches string, stack func(i int) string) {
			cases := make([]*pb.Case, contest.ContestCases)
			for i := range cases {
				cases[i] = newCase(stack(i+1), false)
			}
			s.Add(name, catches, cases...)
		}
		random := func(height int) string {
			return write(drawPancakes(r, contest.Shape{Size: contest.Given(height)}))
		}
		// numbered returns the stacks in order of height, from 1: a number's bits after the first.
		numbered := func(i int) string { return strings.NewReplacer("0", "-", "1", "+").Replace(fmt.Sprintf("%b", i+1)[1:]) }
		up, down := strings.Repeat("+", tallest), strings.Repeat("-", tallest)

		s.AddText("one-up", "a program that always flips, or needs two pancakes", "1\n+")
		s.AddText("one-down", "a program that counts only the changes of side", "1\n-")
		s.AddText("pairs", "a program that looks at the top pancake in place of the bottom one", "4\n+-\n-+\n--\n++")
		s.AddText("repeats", "anything that is kept from one case to the next", "8\n+-+-\n+-+-\n+\n-+-\n+\n-\n-\n+-+-")
		s.AddText("most-flips", "a search through the flips, or a count that is capped", "1\n"+strings.Repeat("+-", tallest/2))
		add("every-short-stack", "a slip on any stack of up to 5 pancakes", numbered)
		add("every-short-stack", "a slip on any of the next 100 stacks, of 6 or 7 pancakes", func(i int) string { return numbered(100 + i) })
		add("small-set", "a greedy rule that is not the best, on stacks of the contest's Small set", func(int) string { return random(r.Between(7, smallStack)) })
		add("rising", "a slip at any one height", random)
		add("falling", "a buffer that keeps the end of a taller stack", func(i int) string { return random(tallest + 1 - i) })
		add("all-up", "a flip where none is needed", func(i int) string { return up[:i] })
		add("all-down", "a program that turns the pancakes over one by one", func(i int) string { return down[:i] })
		add("alternating", "a slip where every neighbour differs", func(i int) string { return strings.Repeat("+-", tallest)[i/2%2:][:i] })
		add("one-down-anywhere", "a program that misses one place in a tall stack", func(i int) string { return up[:i-1] + "-" + up[i:] })
		add("one-up-anywhere", "a slip at the end of a long run of -", func(i int) string { return down[:i-1] + "+" + down[i:] })
		add("every-answer", "a slip at any one number of flips", func(i int) string { return needing(r, i, tallest) })
		add("long-runs", "a program that flips only part of a run", func(int) string { return needing(r, r.Between(2, 9), r.Between(20, tallest)) })
		add("tallest", "a buffer or a machine word that is too small for the tallest stack", func(int) string { return random(tallest) })
	})
}

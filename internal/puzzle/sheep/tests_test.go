package sheep

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/dev/puzzletest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/sheep/solver"
)

func TestTheRecipeOfTheTestSet(t *testing.T) {
	puzzletest.Rebuilds(t, &Puzzle, func(s *puzzletest.Set) {
		add := func(name, catches string, numbers ...int) {
			var cases []*pb.Case
			for _, n := range numbers[:min(len(numbers), contest.ContestCases)] {
				cases = append(cases, sheepOf(strconv.Itoa(n)))
			}
			s.Add(name, catches, cases...)
		}
		const limit = solver.ContestMax
		r, all := contest.NewRandom(1), puzzle.Between(1, limit)
		contest.Shuffle(r, all)
		// firstOfEach returns one N for each value of a measure, and greatest those with the most.
		firstOfEach := func(measure func(n int) int) (numbers []int) {
			seen := map[int]bool{}
			for _, n := range all {
				if value := measure(n); !seen[value] {
					seen[value], numbers = true, append(numbers, n)
				}
			}
			return numbers
		}
		greatest := func(measure func(n int) int) []int {
			values := make([]int, limit+1)
			for _, n := range all {
				values[n] = measure(n)
			}
			return slices.SortedStableFunc(slices.Values(all), func(a, b int) int { return cmp.Compare(values[b], values[a]) })
		}

		add("only-zero", "a program that never ends on 0, or misspells its word", 0)
		add("only-one", "a program that needs more than one case, or starts at 2 x N", 1)
		add("only-the-limit", "a program that stops short of the largest N", limit)
		add("repeats", "anything that is kept from one case to the next", 11, 11, 125, 2, 125, 1, 999999, 1, 11)
		add("zeros-between", "a program that stops at a 0, or miscounts the cases after one", 0, 5, 0, 0, 1692, 0, 250, 3, 0)
		add("all-zeros", "a slip in the numbering of a full set of cases with no answer", make([]int, contest.ContestCases)...)
		add("to-100", "a slip on any N up to 100", puzzle.Between(1, 100)...)
		add("to-200", "a slip on any other N of the contest's Small set", puzzle.Between(101, 200)...)
		add("near-the-limit", "a slip on the largest values of N", puzzle.Between(limit-99, limit)...)
		add("every-count", "a slip after any one number of multiples that an N can take", firstOfEach(stepsFor)...)
		add("most-multiples", "a program that gives up too soon", greatest(stepsFor)...)
		add("fewest-multiples", "a program that tests too late whether it is done", greatest(func(n int) int { return -stepsFor(n) })...)
		add("largest-answers", "a number or a buffer that is too small for the answer", greatest(func(n int) int { return n * stepsFor(n) })...)
		add("last-digit", "a program that misses some digit at some place in a number", firstOfEach(lastDigit)...)
		var round, alike []int
		for _, start := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 25, 75, 125, 375, 625, 875} {
			for n := start; n <= limit; n *= 10 {
				round = append(round, n)
			}
		}
		for digit := 1; digit <= 9; digit++ {
			for n := digit; n < limit; n = 10*n + digit {
				alike = append(alike, n)
			}
		}
		for n := 256; n < limit; n *= 2 {
			alike = append(alike, n-1, n, n+1)
		}
		add("round", "a program that loses the zeros of a number, or counts its digits wrongly", round...)
		add("patterns", "a slip on numbers of one repeated digit, or beside a power of two", alike...)
		for digits, low := 3, 100; digits <= contestDigits; digits, low = digits+1, low*10 {
			numbers := slices.DeleteFunc(slices.Clone(all), func(n int) bool { return n < low || n >= 10*low })
			add("random", "a slip on ordinary numbers of "+strconv.Itoa(digits)+" digits", numbers[len(numbers)/2:]...)
		}
	})
}

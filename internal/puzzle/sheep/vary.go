package sheep

import (
	"math/bits"
	"strconv"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/sheep/solver"
)

// variationDraws bounds the search for another N. Most are found well within it.
const variationDraws = 200

// vary draws another N of as many digits, which takes as many multiples, ends on the same
// digit in the same place, and has an answer of as many millions.
func vary(r *contest.Random) puzzle.Variation {
	return func(c *pb.Case) *pb.Case {
		n, _ := contestN(c)
		if listed(n) {
			return c
		}
		low, steps := 1, stepsFor(n)
		for 10*low <= n {
			low *= 10
		}
		for range variationDraws {
			m := r.Between(low, 10*low-1)
			if m != n && m*steps/1e6 == n*steps/1e6 && stepsFor(m) == steps && lastDigit(m) == lastDigit(n) {
				return sheepOf(strconv.Itoa(m))
			}
		}
		return c
	}
}

// listed reports whether n is of a family that the set holds for its own sake: the Small
// set, the largest values, round numbers, one digit repeated, and those around a power of two.
func listed(n int) bool {
	text := strconv.Itoa(n)
	power := func(n int) bool { return bits.OnesCount(uint(n)) == 1 }
	return n <= 200 || n > solver.ContestMax-100 || n%100 == 0 || n%125 == 0 ||
		strings.Trim(text, text[:1]) == "" || power(n-1) || power(n) || power(n+1)
}

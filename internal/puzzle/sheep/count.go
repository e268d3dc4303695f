package sheep

import (
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle/sheep/solver"
)

// The mistakes, the features and the extremes count in machine words, and so only
// within the contest's limit.

const allDigits solver.Digits = 1<<10 - 1

func contestN(c *pb.Case) (int, bool) {
	n := c.GetSheep().GetN()
	return int(n), c.GetSheep().GetBigN() == "" && n <= solver.ContestMax
}

// digitsOf returns the digits of a number above 0.
func digitsOf(number int) (digits solver.Digits) {
	for ; number > 0; number /= 10 {
		digits |= 1 << (number % 10)
	}
	return digits
}

// stepsFor returns how many multiples of n are named, which for 0 is taken as none.
func stepsFor(n int) (steps int) {
	for seen := solver.Digits(0); n > 0 && seen != allDigits; seen |= digitsOf(steps * n) {
		steps++
	}
	return steps
}

// lastDigit returns the digit that is seen last for an n above 0, plus ten times its place
// from the end of the last number. Of several such digits, it takes the one nearest that end.
func lastDigit(n int) int {
	seen, last := solver.Digits(0), stepsFor(n)*n
	for multiple := n; multiple < last; multiple += n {
		seen |= digitsOf(multiple)
	}
	place := 1
	for ; seen&(1<<(last%10)) != 0; last /= 10 {
		place++
	}
	return 10*place + last%10
}

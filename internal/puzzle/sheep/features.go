package sheep

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/feature"
	"github.com/puzzled/puzzled/internal/puzzle/sheep/solver"
)

func describe(c *pb.Case) (f feature.List) {
	n, within := contestN(c)
	if !within {
		return nil
	}
	text, steps := strconv.Itoa(n), stepsFor(n)
	// The digits seen at all, in the last step, after N, after a number's first digit, and before its last.
	var seen, last, later, behind, ahead solver.Digits
	var places [10]int // for each digit, the nearest to a number's end that it comes
	wait, longestWait := 0, 0
	for step := 1; step <= steps; step++ {
		number := step * n
		digits := digitsOf(number)
		if last, wait = digits&^seen, wait+1; last != 0 {
			longestWait, wait = max(longestWait, wait-1), 0
		}
		if seen |= digits; step > 1 {
			later |= digits
		}
		ahead |= digitsOf(number / 10)
		for place := 1; number > 0; place, number = place+1, number/10 {
			if digit := number % 10; places[digit] == 0 || place < places[digit] {
				places[digit] = place
			}
			if number > 9 {
				behind |= 1 << (number % 10)
			}
		}
	}
	f.Number("N is %s", n)
	f.Number("it takes %s steps", steps)
	f.Number("the last number named is %s", steps*n)
	f.Number("N ends in %s zeros", len(text)-len(strings.TrimRight(text, "0")))
	f.Is("N", "even", n%2 == 0)
	f.Is("N", "a multiple of 5", n%5 == 0)
	f.Is("N", "a power of 10", strings.TrimRight(text, "0") == "1")
	for digit := range 10 {
		name := strconv.Itoa(digit)
		f.Either("the last step brings the digit "+name, "the last step does not bring the digit "+name, last&(1<<digit) != 0)
		f.Is(name, "the only digit that the last step brings", last == 1<<digit)
		f.Either("N holds a "+name, "N holds no "+name, strings.Contains(text, name))
		f.Is("the digit "+name, "seen only at the front of a number", (seen&^behind)&(1<<digit) != 0)
	}
	f.Number("the last step brings %s new digits", bits.OnesCount16(uint16(last)))
	f.Some("%s digit is seen only in N itself", seen != later)
	f.Some("%s digit is seen only at the front of a number", seen != behind)
	f.Some("%s digit is seen only at the end of a number", seen != ahead)
	f.Number("it takes %s places, counted from the end of each number, to see every digit", slices.Max(places[:]))
	f.Number("the longest wait for a new digit is %s steps", longestWait)
	f.Either("N repeats a digit", "N repeats no digit", n > 0 && bits.OnesCount16(uint16(digitsOf(n))) < len(text))
	f.Number("the last number named has %s digits more than N", len(strconv.Itoa(steps*n))-len(text))
	f.Number("the last digit of N is %s", n%10)
	f.Number("the first digit of N is %s", int(text[0]-'0'))
	f.Number("the last number named ends in %s zeros", len(strconv.Itoa(steps*n))-len(strings.TrimRight(strconv.Itoa(steps*n), "0")))
	f.Is("the number of steps", "even", steps%2 == 0)
	return f
}

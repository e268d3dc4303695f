package sheep

import (
	"fmt"
	"strconv"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
)

const (
	onlyZeros = "every multiple of 0 is 0, so no other digit is ever seen\n"
	newDigits = "  new: %s"
)

func workingIn(words puzzle.Phrases) puzzle.Working {
	return func(_ *pb.Case, result *pb.CaseResult) (string, error) {
		reply := result.GetSheep()
		if reply.GetInsomnia() {
			return words.Say(onlyZeros), nil
		}
		var out strings.Builder
		for _, step := range reply.GetSteps() {
			fmt.Fprintf(&out, "%*dN = %*s", len(strconv.Itoa(len(reply.GetSteps()))), step.GetMultiple(), len(reply.GetLastNumber()), step.GetNumber())
			if fresh := step.GetNewDigits(); fresh != "" {
				out.WriteString(words.Say(newDigits, strings.Join(strings.Split(fresh, ""), " ")))
			}
			out.WriteByte('\n')
		}
		return out.String(), nil
	}
}

// abridge keeps the multiples that bring a new digit, and the one that was given.
func abridge(rows []string, given string) (kept []string) {
	for _, row := range rows {
		if words := strings.Fields(row); len(words) > 2 && words[2] == given {
			kept = append(kept, row+"  <- given")
		} else if strings.Contains(row, "new:") {
			kept = append(kept, row)
		}
	}
	return append(kept, fmt.Sprintf("(no new digit in the other %d)", len(rows)-len(kept)))
}

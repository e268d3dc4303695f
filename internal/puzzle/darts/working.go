package darts

import (
	"fmt"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

func working(_ *pb.Case, result *pb.CaseResult) (string, error) {
	reply := result.GetDarts()
	var out strings.Builder
	for _, throw := range reply.GetThrows() {
		sum := fmt.Appendf(nil, "%d^%d", throw.GetNumber(), throw.GetPower())
		for _, multiplier := range throw.GetMultipliers() {
			sum = fmt.Appendf(sum, " x %d", multiplier)
		}
		fmt.Fprintf(&out, "%-4s  %-13s = %d\n", throw.GetText(), sum, throw.GetPoints())
	}
	return out.String(), nil
}

package walls

import (
	"fmt"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// A phrase with a count is given it twice: with its English noun, and bare.
const (
	regionsFound = "%[1]s; "
	pastTheCap   = "at least %d walls must be broken, and the cap is %d\n"
	noBreaks     = "no wall need be broken\n"
	breakThese   = "break the %[1]s marked X\n"
)

func workingIn(words puzzle.Phrases) puzzle.Working {
	return func(c *pb.Case, result *pb.CaseResult) (string, error) {
		req, reply := c.GetWalls(), result.GetWalls()
		rows := make([][]byte, len(req.GetRows()))
		for i, row := range req.GetRows() {
			rows[i] = []byte(row)
		}
		for _, at := range reply.GetBreaks() {
			rows[at.GetRow()-1][at.GetCol()-1] = 'X'
		}
		var out strings.Builder
		for _, row := range rows {
			fmt.Fprintf(&out, "%s\n", row)
		}
		if reply.RegionCount != nil {
			out.WriteString(words.Say(regionsFound, input.Count(int(reply.GetRegionCount()), "region"), reply.GetRegionCount()))
		}
		switch count := int(reply.GetBreakCount()); {
		case reply.BreakCount == nil:
			out.WriteString(words.Say(pastTheCap, reply.GetLowerBound(), req.GetMaxBreaks()))
		case count == 0:
			out.WriteString(words.Say(noBreaks))
		default:
			out.WriteString(words.Say(breakThese, input.Count(count, "wall"), count))
		}
		return out.String(), nil
	}
}

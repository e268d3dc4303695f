package pancakes

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// maxDrawnStack is the tallest stack that is drawn again after each flip.
const maxDrawnStack = 200

const (
	topFirst   = "top first"
	flipTheTop = "flip the top "
)

func workingIn(words puzzle.Phrases) puzzle.Working {
	return func(c *pb.Case, result *pb.CaseResult) (string, error) {
		stack, reply := c.GetPancakes().GetStack(), result.GetPancakes()
		var out strings.Builder
		label := words.Say(flipTheTop)
		width, drawn := len(strconv.Itoa(len(stack))), len(stack) <= maxDrawnStack
		if drawn {
			fmt.Fprintf(&out, "%-*s  %s\n", utf8.RuneCountInString(label)+width, words.Say(topFirst), stack)
		}
		sides := []byte(stack)
		for _, size := range reply.GetFlips() {
			fmt.Fprintf(&out, "%s%*d", label, width, size)
			if drawn {
				flip(sides[:size])
				fmt.Fprintf(&out, "  %s", sides)
			}
			out.WriteByte('\n')
		}
		return out.String(), nil
	}
}

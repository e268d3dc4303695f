package pinball

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/draw"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
)

// shownFates is how many balls an abridged working follows.
const shownFates = 4

// workingIn plays the solved board, since a result holds no paths.
func workingIn(words puzzle.Phrases) puzzle.Working {
	return func(c *pb.Case, result *pb.CaseResult) (string, error) {
		played := result.GetPinball().GetBoard()
		return draw.Paths(c.GetPinball().GetBoard(), played, playHere(played), words.Say)
	}
}

// playHere yields the frames and the summary that SimulatePinball would send.
func playHere(played *pb.Board) iter.Seq2[*pb.SimulatePinballResponse, error] {
	return func(yield func(*pb.SimulatePinballResponse, error) bool) {
		board, err := parseBoard(played)
		if err != nil {
			yield(nil, err)
			return
		}
		header, summary := bookends(board, board, solver.Result{})
		game := solver.NewGame(board)
		for tick := range int(header.GetLastTick()) + 1 {
			game.Seek(tick)
			if !yield(&pb.SimulatePinballResponse{Event: &pb.SimulatePinballResponse_Frame{Frame: frameMessage(game.Frame())}}, nil) {
				return
			}
		}
		yield(&pb.SimulatePinballResponse{Event: &pb.SimulatePinballResponse_Summary{Summary: summary}}, nil)
	}
}

// abridge keeps the board, and the fates of the first balls.
func abridge(rows []string, _ string) []string {
	first := slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(row, "ball ") })
	if more := len(rows) - first - shownFates; first >= 0 && more > 1 {
		return append(rows[:first+shownFates], fmt.Sprintf("(and %d more balls)", more))
	}
	return rows
}

package pinball

import (
	"slices"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
)

var headings = [...]pb.Heading{
	solver.Down:  pb.Heading_HEADING_DOWN,
	solver.Left:  pb.Heading_HEADING_LEFT,
	solver.Up:    pb.Heading_HEADING_UP,
	solver.Right: pb.Heading_HEADING_RIGHT,
}

// places holds each row and column number once, for frames to point at. A frame
// may not change after it is sent, so it cannot point into a running game.
var places = func() (numbers [solver.MaxSize + 2]int32) {
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}()

// bookends plays a game through, for the header and the summary of its stream. The search
// gives the bound, whether or not the setting that is played is its own.
func bookends(given, played *solver.Board, found solver.Result) (*pb.GameHeader, *pb.GameSummary) {
	game := solver.NewGame(played)
	for !game.Over() {
		game.Step()
	}
	last := game.Frame()
	header := &pb.GameHeader{
		Board:      boardMessage(played),
		Status:     pb.SearchStatus_SEARCH_STATUS_FEASIBLE,
		UpperBound: puzzle.Number(found.UpperBound),
		StopReason: puzzle.StopReason(found.Stop),
		LastTick:   puzzle.Number(last.Tick),
	}
	if last.Escaped == found.UpperBound {
		header.Status, header.StopReason = pb.SearchStatus_SEARCH_STATUS_OPTIMAL, pb.StopReason_STOP_REASON_UNSPECIFIED
	}
	if given.Wildcards() > 0 {
		header.GivenRows = given.Rows()
	}
	return header, &pb.GameSummary{
		Escaped:   puzzle.Number(last.Escaped),
		Destroyed: puzzle.Number(last.Destroyed),
		Fates: puzzle.Messages(game.Fates(), func(m *pb.BallFate, fate *solver.Fate) {
			m.Id, m.Tick, m.Row, m.Col = fate.ID, fate.Tick, &places[fate.Row], &places[fate.Col]
			m.Fate = pb.Fate_FATE_DESTROYED
			if fate.Escaped {
				m.Fate = pb.Fate_FATE_ESCAPED
			}
		}),
	}
}

func frameMessage(frame solver.Frame) *pb.Frame {
	counts := &[...]int32{int32(frame.Tick), int32(frame.Escaped), int32(frame.Destroyed)}
	return &pb.Frame{
		Tick: &counts[0], Escaped: &counts[1], Destroyed: &counts[2],
		Balls:   puzzle.Messages(frame.Balls, fillBall),
		Escapes: puzzle.Messages(frame.Escapes, fillBall),
		Collisions: puzzle.Messages(frame.Collisions, func(m *pb.Collision, c *solver.Collision) {
			m.Row, m.Col, m.BallIds = c.Row, c.Col, slices.Clone(c.Balls)
			m.Headings = make([]pb.Heading, len(c.Headings))
			for i, heading := range c.Headings {
				m.Headings[i] = headings[heading]
			}
		}),
	}
}

func fillBall(m *pb.Ball, ball *solver.Ball) {
	m.Id, m.Row, m.Col, m.Heading = ball.ID, &places[ball.Row], &places[ball.Col], headings[ball.Heading]
}

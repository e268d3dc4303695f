package pinball

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
	"github.com/puzzled/puzzled/internal/search"
	"github.com/puzzled/puzzled/internal/task"
)

type service struct {
	pb.UnimplementedPinballServiceServer
	runner *task.Runner
	// frames holds the latest frames of shared games.
	frames                    *lru.Cache[frameKey, *pb.WatchPinballResponse]
	framesSent, framesSkipped prometheus.Counter
}

func register(server grpc.ServiceRegistrar, host puzzle.Host) {
	add := promauto.With(host.Metrics)
	frames, _ := lru.New[frameKey, *pb.WatchPinballResponse](recentFrames) // fails only on a size below 1
	pb.RegisterPinballServiceServer(server, service{
		runner: host.Runner, frames: frames,
		framesSent:    add.NewCounter(prometheus.CounterOpts{Name: "puzzled_frames_sent_total", Help: "Pinball frames sent."}),
		framesSkipped: add.NewCounter(prometheus.CounterOpts{Name: "puzzled_frames_skipped_total", Help: "Frames of shared games that slow watchers missed."}),
	})
}

func caseTask(c *pb.Case) task.Task[*pb.CaseResult] {
	return task.Then(pinballTask(c.GetPinball()), caseResult)
}

func caseResult(reply *pb.SolvePinballResponse) *pb.CaseResult {
	return &pb.CaseResult{Result: &pb.CaseResult_Pinball{Pinball: reply}}
}

func (s service) SolvePinball(ctx context.Context, req *pb.SolvePinballRequest) (*pb.SolvePinballResponse, error) {
	return task.Run(ctx, s.runner, pinballTask(req))
}

func (s service) SearchPinball(req *pb.SearchPinballRequest, stream grpc.ServerStreamingServer[pb.SearchPinballResponse]) error {
	board, err := parseBoard(req.GetBoard())
	if err != nil {
		return err
	}
	feeding := func(feed *search.Feed[solver.Result]) task.Task[solver.Result] {
		return pinballSearch(board, req.GetTimeLimit(), feed)
	}
	return task.Stream(stream.Context(), s.runner, feeding, func(result solver.Result, final bool) *pb.SearchPinballResponse {
		r := pinballReply(result)
		return &pb.SearchPinballResponse{Status: r.Status, Escaped: r.Escaped, UpperBound: r.UpperBound, Board: r.Board, StopReason: r.StopReason, Final: final}
	}, stream.Send)
}

func pinballTask(req *pb.SolvePinballRequest) task.Task[*pb.SolvePinballResponse] {
	board, err := parseBoard(req.GetBoard())
	if err != nil {
		return task.Task[*pb.SolvePinballResponse]{Err: err}
	}
	return task.Then(pinballSearch(board, req.GetTimeLimit(), nil), pinballReply)
}

func pinballSearch(board *solver.Board, limit *durationpb.Duration, feed *search.Feed[solver.Result]) task.Task[solver.Result] {
	t := task.Task[solver.Result]{
		Puzzle: name, TimeLimit: limit,
		LeastReply: func() int { return board.Size() * board.Size() },
		Solve: func(ctx context.Context, budget search.Budget) (solver.Result, search.Status, error) {
			result, err := solver.Solve(ctx, board, solver.Options{Budget: budget, Feed: feed})
			return result, result.Status, err
		},
	}
	// Any other board is played once, or a few hundred times if it is small.
	if board.Wildcards() > 0 && !board.ContestSize() {
		t.Search = task.Search{Cells: board.Size() * board.Size(), Memory: board.Memory()}
	}
	return t
}

// holdGame reserves the memory that streaming a board takes: the boards, the game, its
// header and its summary.
func (s service) holdGame(ctx context.Context, board *solver.Board) (release func(), err error) {
	n := int64(board.Size())
	return s.runner.HoldGame(ctx, 2<<10+768*n+8*n*n)
}

func parseBoard(m *pb.Board) (*solver.Board, error) {
	board, err := solver.ParseBoard(m.GetRows(), m.GetLaunch())
	return board, input.Rename(err, func(field string) string { return "board." + field })
}

func boardMessage(board *solver.Board) *pb.Board {
	return &pb.Board{Rows: board.Rows(), Launch: board.Launch()}
}

func pinballReply(result solver.Result) *pb.SolvePinballResponse {
	return &pb.SolvePinballResponse{
		Status:     puzzle.Status(result.Status),
		Escaped:    puzzle.Number(result.Escaped),
		UpperBound: puzzle.Number(result.UpperBound),
		Board:      boardMessage(result.Board),
		StopReason: puzzle.StopReason(result.Stop),
	}
}

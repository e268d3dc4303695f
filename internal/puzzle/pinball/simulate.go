package pinball

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/share"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/solver"
	"github.com/puzzled/puzzled/internal/task"
)

// resumingLimit is the default time to search for a bound that the caller has already been sent.
const resumingLimit = 100 * time.Millisecond

// simulation is a game that is ready to stream.
type simulation struct {
	header  *pb.GameHeader
	game    *solver.Game // at the first tick to send
	summary *pb.GameSummary
}

func (s service) SimulatePinball(req *pb.SimulatePinballRequest, stream grpc.ServerStreamingServer[pb.SimulatePinballResponse]) error {
	ctx := stream.Context()
	board, err := parseBoard(req.GetBoard())
	if err != nil {
		return err
	}
	if err := checkSimulation(req, board); err != nil {
		return err
	}
	chosen, err := share.Setting(board, req.GetPlayedRows())
	if err != nil {
		return err
	}
	release, err := s.holdGame(ctx, board)
	if err != nil {
		return err
	}
	defer release()
	sim, err := task.Run(ctx, s.runner, s.simulationTask(ctx, req, board, chosen))
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err // before the header, so that the caller starts afresh elsewhere
	}

	if err := stream.Send(&pb.SimulatePinballResponse{Event: &pb.SimulatePinballResponse_Header{Header: sim.header}}); err != nil {
		return err
	}
	// Frames fall on a fixed grid of moments, so one late frame delays no other.
	due, interval := time.Now(), req.GetTickInterval().AsDuration()
	for tick := req.GetFromTick(); tick <= sim.header.GetLastTick(); tick++ {
		if interval > 0 {
			err = task.SleepUntil(ctx, due)
			due = due.Add(interval)
		} else {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		sim.game.Seek(int(tick))
		if err := stream.Send(&pb.SimulatePinballResponse{Event: &pb.SimulatePinballResponse_Frame{Frame: frameMessage(sim.game.Frame())}}); err != nil {
			return err
		}
		s.framesSent.Inc()
	}
	return stream.Send(&pb.SimulatePinballResponse{Event: &pb.SimulatePinballResponse_Summary{Summary: sim.summary}})
}

func checkSimulation(req *pb.SimulatePinballRequest, board *solver.Board) error {
	interval := req.GetTickInterval().AsDuration()
	switch {
	case interval < 0 || interval > share.MaxInterval:
		return input.Errorf(input.OutOfRange, "tick_interval", "found %v, expected 0 to %v", interval, share.MaxInterval)
	case req.GetFromTick() < 0:
		return input.Errorf(input.OutOfRange, "from_tick", "found %d, expected 0 or more", req.GetFromTick())
	case req.GetFromTick() > 0 && board.Wildcards() > 0 && !board.ContestSize() && len(req.GetPlayedRows()) == 0:
		return input.Errorf(input.OutOfRange, "from_tick",
			"past contest size another replica might set the wildcards otherwise; to resume, send the rows of the header's board as played_rows")
	}
	return nil
}

// simulationTask does all that comes before the first frame. The frames go at
// their reader's pace, and so hold no place in the pool.
func (s service) simulationTask(ctx context.Context, req *pb.SimulatePinballRequest, board, chosen *solver.Board) task.Task[simulation] {
	asked := req.GetTimeLimit()
	if asked.AsDuration() == 0 && chosen != nil && req.GetFromTick() > 0 {
		asked = durationpb.New(resumingLimit)
	}
	limit, err := s.runner.Allowed(asked)
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	ready := func(result solver.Result) simulation {
		played := cmp.Or(chosen, result.Board)
		sim := simulation{game: solver.NewGame(played)}
		sim.header, sim.summary = bookends(board, played, result)
		if req.GetTickInterval().AsDuration() > 0 {
			sim.header.TickInterval = req.GetTickInterval()
		}
		sim.game.Seek(int(req.GetFromTick()))
		return sim
	}
	t := task.Then(pinballSearch(board, task.Left(limit), nil), ready)
	t.Err = err
	return t
}

package darts

import (
	"context"

	"google.golang.org/grpc"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/darts/solver"
	"github.com/puzzled/puzzled/internal/task"
)

type service struct {
	pb.UnimplementedDartsServiceServer
	runner *task.Runner
}

func register(server grpc.ServiceRegistrar, host puzzle.Host) {
	pb.RegisterDartsServiceServer(server, service{runner: host.Runner})
}

func caseTask(c *pb.Case) task.Task[*pb.CaseResult] {
	return task.Then(dartsTask(c.GetDarts()), caseResult)
}

func caseResult(reply *pb.ScoreDartsResponse) *pb.CaseResult {
	return &pb.CaseResult{Result: &pb.CaseResult_Darts{Darts: reply}}
}

func (s service) ScoreDarts(ctx context.Context, req *pb.ScoreDartsRequest) (*pb.ScoreDartsResponse, error) {
	return task.Run(ctx, s.runner, dartsTask(req))
}

func dartsTask(req *pb.ScoreDartsRequest) task.Task[*pb.ScoreDartsResponse] {
	game, err := solver.Parse(req.GetGame())
	return task.Direct(err, func() *pb.ScoreDartsResponse {
		reply := &pb.ScoreDartsResponse{Score: puzzle.Number(game.Score())}
		if req.GetExplain() {
			for i := range game {
				reply.Throws = append(reply.Throws, throwMessage(game, i))
			}
		}
		return reply
	})
}

func throwMessage(game solver.Game, i int) *pb.DartThrow {
	throw := &pb.DartThrow{
		Text:   game[i].String(),
		Number: puzzle.Number(game[i].Number),
		Power:  int32(game[i].Power),
		Base:   puzzle.Number(game[i].Base()),
		Points: puzzle.Number(game.Points(i)),
	}
	own, next := game.Multipliers(i)
	for _, multiplier := range []int{own, next} {
		if multiplier != 1 {
			throw.Multipliers = append(throw.Multipliers, int32(multiplier))
		}
	}
	return throw
}

package pancakes

import (
	"context"

	"google.golang.org/grpc"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pancakes/solver"
	"github.com/puzzled/puzzled/internal/task"
)

type service struct {
	pb.UnimplementedPancakesServiceServer
	runner *task.Runner
}

func register(server grpc.ServiceRegistrar, host puzzle.Host) {
	pb.RegisterPancakesServiceServer(server, service{runner: host.Runner})
}

func caseTask(c *pb.Case) task.Task[*pb.CaseResult] {
	return task.Then(pancakesTask(c.GetPancakes()), caseResult)
}

func caseResult(reply *pb.FlipPancakesResponse) *pb.CaseResult {
	return &pb.CaseResult{Result: &pb.CaseResult_Pancakes{Pancakes: reply}}
}

func (s service) FlipPancakes(ctx context.Context, req *pb.FlipPancakesRequest) (*pb.FlipPancakesResponse, error) {
	return task.Run(ctx, s.runner, pancakesTask(req))
}

func pancakesTask(req *pb.FlipPancakesRequest) task.Task[*pb.FlipPancakesResponse] {
	stack, err := solver.Parse(req.GetStack())
	t := task.Direct(err, func() *pb.FlipPancakesResponse {
		reply := &pb.FlipPancakesResponse{FlipCount: puzzle.Number(stack.FlipCount())}
		if req.GetExplain() {
			reply.Flips = stack.Flips()
		}
		return reply
	})
	if req.GetExplain() {
		t.LeastReply = stack.FlipCount // a byte or more for each flip
	}
	return t
}

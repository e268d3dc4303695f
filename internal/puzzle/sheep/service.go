package sheep

import (
	"context"

	"google.golang.org/grpc"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/sheep/solver"
	"github.com/puzzled/puzzled/internal/task"
)

type service struct {
	pb.UnimplementedSheepServiceServer
	runner *task.Runner
}

func register(server grpc.ServiceRegistrar, host puzzle.Host) {
	pb.RegisterSheepServiceServer(server, service{runner: host.Runner})
}

func caseTask(c *pb.Case) task.Task[*pb.CaseResult] {
	return task.Then(sheepTask(c.GetSheep()), caseResult)
}

func caseResult(reply *pb.CountSheepResponse) *pb.CaseResult {
	return &pb.CaseResult{Result: &pb.CaseResult_Sheep{Sheep: reply}}
}

func (s service) CountSheep(ctx context.Context, req *pb.CountSheepRequest) (*pb.CountSheepResponse, error) {
	return task.Run(ctx, s.runner, sheepTask(req))
}

func sheepTask(req *pb.CountSheepRequest) task.Task[*pb.CountSheepResponse] {
	var n solver.Number
	var err error
	switch start := req.GetStart().(type) {
	case *pb.CountSheepRequest_N:
		n, err = solver.FromInt(start.N)
	case *pb.CountSheepRequest_BigN:
		n, err = solver.Parse(start.BigN)
	default:
		err = input.Errorf(input.Missing, "n", "found neither n nor big_n, expected one of them")
	}
	t := task.Direct(err, func() *pb.CountSheepResponse {
		last, ends := n.Last()
		if !ends {
			return &pb.CountSheepResponse{Outcome: &pb.CountSheepResponse_Insomnia{Insomnia: true}}
		}
		reply := &pb.CountSheepResponse{Outcome: &pb.CountSheepResponse_LastNumber{LastNumber: last}}
		if req.GetExplain() {
			for i, step := range n.Steps() {
				reply.Steps = append(reply.Steps, &pb.SheepStep{Multiple: int32(i + 1), Number: step.Number, NewDigits: step.New.String()})
			}
		}
		return reply
	})
	if digits := n.Digits(); digits > shortDigits {
		t.LeastReply = func() int { return digits }
	}
	return t
}

// shortDigits is a length of N whose answer is too short to be worth foreseeing.
const shortDigits = 17

package server

import (
	"context"

	"google.golang.org/protobuf/encoding/protowire"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/task"
)

type batchService struct {
	pb.UnimplementedBatchServiceServer
	*Server
}

func (s batchService) SolveBatch(ctx context.Context, req *pb.SolveBatchRequest) (*pb.SolveBatchResponse, error) {
	cases := req.GetCases() // a batch of more than serve.MaxList was refused before it was decoded
	reply := &batchReply{results: make([]*pb.CaseResult, 0, len(cases))}
	reply.failed = func(err error) *pb.CaseResult { return s.chain.CaseError(ctx, err) }
	reply.tooLarge = reply.failed(task.ErrReplyTooLarge)
	reply.kept = sizeInList(reply.tooLarge)
	reply.spare = task.MaxReply - len(cases)*reply.kept
	_, err := task.Run(ctx, s.runner, task.Batch(s.runner, s.tasks(cases), req.GetTimeLimit(), reply))
	return &pb.SolveBatchResponse{Results: reply.results}, err
}

// batchReply collects results for as long as they fit. It keeps room for every later
// case to say that it did not.
type batchReply struct {
	results []*pb.CaseResult
	// failed returns a case's error as its result, or nil if the error ends the call.
	failed   func(error) *pb.CaseResult
	tooLarge *pb.CaseResult
	// kept is the room of each case, and spare what is left beyond those.
	kept, spare int
}

func (b *batchReply) Room() int { return b.kept + b.spare }

func (b *batchReply) Collect(result *pb.CaseResult, err error) error {
	if err != nil {
		if result = b.failed(err); result == nil {
			return err
		}
	}
	if extra := sizeInList(result) - b.kept; extra <= b.spare {
		b.spare -= extra
	} else {
		result = b.tooLarge
	}
	b.results = append(b.results, result)
	return nil
}

// sizeInList returns the bytes that a message takes in a repeated field.
func sizeInList(m *pb.CaseResult) int {
	return protowire.SizeTag(1) + protowire.SizeBytes(m.SizeVT())
}

// tasks checks cases of any puzzles.
func (s *Server) tasks(cases []*pb.Case) []task.Task[*pb.CaseResult] {
	tasks := make([]task.Task[*pb.CaseResult], len(cases))
	for i, c := range cases {
		if p, err := catalog.Owner(c); err != nil {
			tasks[i].Err = err
		} else {
			tasks[i] = p.Service.Task(s.runner, c)
		}
	}
	return tasks
}

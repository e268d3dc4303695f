package server

import (
	"context"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/search"
	"github.com/puzzled/puzzled/internal/serve"
	"github.com/puzzled/puzzled/internal/task"
)

type batchService struct {
	pb.UnimplementedBatchServiceServer
	*Server
}

// maxCases is the most in one batch.
const maxCases = 10_000

func (s batchService) SolveBatch(ctx context.Context, req *pb.SolveBatchRequest) (*pb.SolveBatchResponse, error) {
	cases := req.GetCases()
	if len(cases) > maxCases {
		return nil, input.Errorf(input.TooLarge, "cases", "found more than %d cases, which is past the limit", maxCases)
	}
	reply := &batchReply{ctx: ctx, tooLarge: serve.CaseError(ctx, task.ErrReplyTooLarge)}
	reply.results = slices.Repeat([]*pb.CaseResult{reply.tooLarge}, len(cases))
	reply.sizes = slices.Repeat([]int{sizeInList(reply.tooLarge)}, len(cases))
	reply.spare = task.MaxReply - len(cases)*sizeInList(reply.tooLarge)
	if err := task.Batch(ctx, s.runner, tasks(cases), req.GetTimeLimit(), reply); err != nil {
		return nil, err
	}
	return &pb.SolveBatchResponse{Results: reply.results}, nil
}

// batchReply collects results for as long as they fit. Each case starts out saying that it
// did not, so there is always room for that.
type batchReply struct {
	ctx      context.Context
	tooLarge *pb.CaseResult
	results  []*pb.CaseResult
	// sizes is the room that each case has, and spare what is left beyond those.
	sizes []int
	spare int
}

func (b *batchReply) Room(index int) int { return b.sizes[index] + b.spare }

func (b *batchReply) Collect(index int, result *pb.CaseResult, err error) error {
	if err != nil {
		if result = serve.CaseError(b.ctx, err); result == nil {
			return err
		}
	}
	// A result that does not fit leaves the one before it.
	if size := sizeInList(result); size <= b.Room(index) {
		b.results[index], b.sizes[index], b.spare = result, size, b.Room(index)-size
	}
	return nil
}

func (b *batchReply) Restate(index int, why search.Stop) { restate(b.results[index], why) }

// restate sets the stop reason of whichever reply a result holds.
func restate(result *pb.CaseResult, why search.Stop) {
	for _, reply := range result.ProtoReflect().Range {
		if field := reply.Message().Descriptor().Fields().ByName("stop_reason"); field != nil {
			reply.Message().Set(field, protoreflect.ValueOfEnum(puzzle.StopReason(why).Number()))
		}
	}
}

// sizeInList returns the bytes that a message takes in a repeated field.
func sizeInList(m *pb.CaseResult) int {
	return protowire.SizeTag(1) + protowire.SizeBytes(m.SizeVT())
}

// tasks checks cases of any puzzles.
func tasks(cases []*pb.Case) []task.Task[*pb.CaseResult] {
	tasks := make([]task.Task[*pb.CaseResult], len(cases))
	for i, c := range cases {
		if p, err := catalog.Owner(c); err != nil {
			tasks[i].Err = err
		} else {
			tasks[i] = p.Service.Task(c)
		}
	}
	return tasks
}

package client

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

const (
	maxBatch = 10_000
	// batchBytes is far below the server's limit, so that the encoding of one batch
	// overlaps the solving of another. With the time limit and gRPC's prefix, a call
	// stays under the 1 MiB that nginx takes by default.
	batchBytes = 1<<20 - 64
	// batchesAtOnce keeps both ends busy without filling the server's queue.
	batchesAtOnce = 2
	// lastCall is how near a deadline no further batch is begun, since its failure
	// would lose the answers of the others.
	lastCall = 250 * time.Millisecond
)

// SolveBatch solves any number of cases, in as many calls as it takes. The calls
// share the request's time limit, if it has one, and the time to the deadline; a
// case for which none is left gets the reason OUT_OF_TIME. A case whose reply did
// not fit is sent again in a smaller batch. [CaseError] gives a case's failure as an error.
func (c *Client) SolveBatch(ctx context.Context, req *pb.SolveBatchRequest, opts ...grpc.CallOption) (*pb.SolveBatchResponse, error) {
	job := batchJob{c.batchStub, req, opts, make([]*pb.CaseResult, len(req.GetCases()))}
	batches, began := split(req.GetCases()), time.Now()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(batchesAtOnce)
	for i, batch := range batches {
		group.Go(func() error {
			rounds := (len(batches)-1-i)/batchesAtOnce + 1
			return job.solve(ctx, batch, share(ctx, req.GetTimeLimit(), time.Since(began), rounds), i < batchesAtOnce)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return &pb.SolveBatchResponse{Results: job.results}, nil
}

// split returns the indices of the cases of each call.
func split(cases []*pb.Case) (batches [][]int) {
	for from := 0; from < len(cases); {
		batch := make([]int, 0, min(len(cases)-from, maxBatch))
		for size := 0; from < len(cases) && len(batch) < maxBatch; from++ {
			if size += protowire.SizeTag(1) + protowire.SizeBytes(cases[from].SizeVT()); size > batchBytes && len(batch) > 0 {
				break
			}
			batch = append(batch, from)
		}
		batches = append(batches, batch)
	}
	return batches
}

// share returns the time for one of the rounds of calls still to come.
func share(ctx context.Context, limit *durationpb.Duration, spent time.Duration, rounds int) *durationpb.Duration {
	allowed := defaultTimeLimit
	if limit.AsDuration() < 0 {
		return limit // for the server to refuse
	} else if limit.AsDuration() > 0 {
		allowed = max(0, limit.AsDuration()-spent) / time.Duration(rounds)
	}
	if deadline, ok := ctx.Deadline(); ok && rounds > 1 {
		allowed = min(allowed, max(0, time.Until(deadline)/time.Duration(rounds)-lastCall))
	}
	return durationpb.New(max(1, allowed)) // since 0 means the default
}

type batchJob struct {
	stub    batchStub
	req     *pb.SolveBatchRequest
	opts    []grpc.CallOption
	results []*pb.CaseResult
}

// solve fills in the results of the cases at the given indices. Unless it is sure
// to be sent, a call that is too near the deadline is left out.
func (j batchJob) solve(ctx context.Context, pending []int, limit *durationpb.Duration, sure bool) error {
	left := countdown(limit)
	for length := len(pending); len(pending) > 0; sure = false {
		if deadline, ok := ctx.Deadline(); ok && !sure && time.Until(deadline) < lastCall {
			for _, index := range pending {
				j.results[index] = &pb.CaseResult{Result: &pb.CaseResult_Error{Error: &pb.CaseError{
					Code: int32(codes.ResourceExhausted), Reason: pb.ErrorReason_ERROR_REASON_OUT_OF_TIME, Message: "too little time was left to send it",
				}}}
			}
			return nil
		}
		batch := pending[:min(length, len(pending))]
		cases := make([]*pb.Case, len(batch))
		for i, index := range batch {
			cases[i] = j.req.GetCases()[index]
		}
		reply, err := j.stub.SolveBatch(ctx, &pb.SolveBatchRequest{Cases: cases, TimeLimit: left()}, j.opts...)
		if err != nil {
			return err
		}
		if len(reply.GetResults()) != len(batch) {
			return &Error{Code: codes.Internal, Message: fmt.Sprintf("the server sent %d results for %d cases", len(reply.GetResults()), len(batch))}
		}
		var again []int
		for i, result := range reply.GetResults() {
			j.results[batch[i]] = result
			if len(batch) > 1 && result.GetError().GetReason() == pb.ErrorReason_ERROR_REASON_REPLY_TOO_LARGE {
				again = append(again, batch[i])
			}
		}
		// As many as fitted this time are likely to fit the next.
		length = max(1, len(batch)-len(again))
		pending = append(again, pending[len(batch):]...)
	}
	return nil
}

package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	// firstPass is the part of the time, a quarter, in which calls that must take turns find out
	// which of their cases need more.
	firstPass = 4
)

// SolveBatch solves any number of cases, in as many calls as it takes. The calls
// share the request's time limit, if it has one, and the time to the deadline; a
// case for which none is left gets the reason OUT_OF_TIME. A case that ran out of its
// call's share is sent again with the time that is left, and one whose reply did not fit
// in a smaller batch. [CaseError] gives a case's failure as an error.
func (c *Client) SolveBatch(ctx context.Context, req *pb.SolveBatchRequest, opts ...grpc.CallOption) (*pb.SolveBatchResponse, error) {
	job := batchJob{c.batchStub, req, opts, make([]*pb.CaseResult, len(req.GetCases()))}
	batches, began := split(req.GetCases()), time.Now()
	// shareOf returns the time for the next of so many calls.
	shareOf := func(calls int) time.Duration {
		return share(ctx, req.GetTimeLimit().AsDuration(), time.Since(began), (calls+batchesAtOnce-1)/batchesAtOnce)
	}
	first := shareOf(max(1, len(batches)))
	// With no limit and no deadline, each call has the default to itself, so one pass is enough.
	_, hasDeadline := ctx.Deadline()
	inTurns := len(batches) > batchesAtOnce && (hasDeadline || req.GetTimeLimit().AsDuration() > 0)
	if inTurns && first >= firstPass {
		first /= firstPass
	}
	if err := job.pass(ctx, batches, func(int) time.Duration { return first }); err != nil {
		return nil, err
	}
	if inTurns {
		if batches = job.wantingTime(batches); len(batches) > 0 && shareOf(len(batches)) > first {
			// If this fails, the answers of the first pass stand.
			if err := job.pass(ctx, batches, shareOf); err != nil && errors.Is(ctx.Err(), context.Canceled) {
				return nil, err
			}
		}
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
func share(ctx context.Context, limit, spent time.Duration, rounds int) time.Duration {
	allowed := defaultTimeLimit
	if limit < 0 {
		return limit // for the server to refuse
	} else if limit > 0 {
		allowed = max(0, limit-spent) / time.Duration(rounds)
	}
	if deadline, ok := ctx.Deadline(); ok && rounds > 1 {
		allowed = min(allowed, max(0, time.Until(deadline)/time.Duration(rounds)-lastCall))
	}
	return max(1, allowed) // since 0 means the default
}

type batchJob struct {
	stub    batchStub
	req     *pb.SolveBatchRequest
	opts    []grpc.CallOption
	results []*pb.CaseResult
}

// pass sends each batch, with the time that limit gives it among the calls still to come.
func (j batchJob) pass(ctx context.Context, batches [][]int, limit func(calls int) time.Duration) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(batchesAtOnce)
	for i, batch := range batches {
		group.Go(func() error { return j.solve(ctx, batch, durationpb.New(limit(len(batches)-i)), i < batchesAtOnce) })
	}
	return group.Wait()
}

// keep stores a case's result, unless that is a failure and the case has an answer already.
func (j batchJob) keep(index int, result *pb.CaseResult) {
	if earlier := j.results[index]; result.GetError() == nil || earlier == nil || earlier.GetError() != nil {
		j.results[index] = result
	}
}

// wantingTime returns what is left of the batches without the cases that more time would not help.
func (j batchJob) wantingTime(batches [][]int) (left [][]int) {
	for _, batch := range batches {
		batch = slices.DeleteFunc(batch, func(index int) bool { return !ranOutOfTime(j.results[index]) })
		if len(batch) > 0 {
			left = append(left, batch)
		}
	}
	return left
}

func ranOutOfTime(result *pb.CaseResult) bool {
	for _, reply := range result.ProtoReflect().Range {
		if search, ok := reply.Message().Interface().(interface{ GetStopReason() pb.StopReason }); ok {
			return search.GetStopReason() == pb.StopReason_STOP_REASON_TIME_LIMIT
		}
	}
	return result.GetError().GetReason() == pb.ErrorReason_ERROR_REASON_OUT_OF_TIME
}

// solve fills in the results of the cases at the given indices. Unless it is sure
// to be sent, a call that is too near the deadline is left out.
func (j batchJob) solve(ctx context.Context, pending []int, limit *durationpb.Duration, sure bool) error {
	left := countdown(limit)
	for length := len(pending); len(pending) > 0; sure = false {
		if deadline, ok := ctx.Deadline(); ok && !sure && time.Until(deadline) < lastCall {
			for _, index := range pending {
				j.keep(index, &pb.CaseResult{Result: &pb.CaseResult_Error{Error: &pb.CaseError{
					Code: int32(codes.ResourceExhausted), Reason: pb.ErrorReason_ERROR_REASON_OUT_OF_TIME, Message: "too little time was left to send it",
				}}})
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
			j.keep(batch[i], result)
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

package client

import (
	"context"
	"iter"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

// defaultTimeLimit is the API's, for a request that sets none.
const defaultTimeLimit = 10 * time.Second

// countdown returns a function that gives limit on its first call, and what is
// left of it on each later one.
func countdown(limit *durationpb.Duration) func() *durationpb.Duration {
	var ends time.Time
	return func() *durationpb.Duration {
		if !ends.IsZero() {
			return durationpb.New(max(1, time.Until(ends))) // since 0 means the default
		}
		if ends = time.Now().Add(defaultTimeLimit); limit.AsDuration() != 0 {
			ends = time.Now().Add(limit.AsDuration())
		}
		return limit
	}
}

// SearchWalls yields each better answer and bound, up to the final one. If the
// stream breaks, the search starts over with the time that is left, and what it
// had found is kept until it is bettered.
func (c *Client) SearchWalls(ctx context.Context, req *pb.SearchWallsRequest, opts ...grpc.CallOption) iter.Seq2[*pb.SearchWallsResponse, error] {
	return func(yield func(*pb.SearchWallsResponse, error) bool) {
		left, best := countdown(req.GetTimeLimit()), &pb.SearchWallsResponse{}
		follow(ctx, c, yield, func(ctx context.Context) (grpc.ServerStreamingClient[pb.SearchWallsResponse], error) {
			next := proto.CloneOf(req)
			next.TimeLimit = left()
			return c.wallsStub.SearchWalls(ctx, next, opts...)
		}, func(m *pb.SearchWallsResponse) (fresh, last bool) {
			m.LowerBound = new(max(m.GetLowerBound(), best.GetLowerBound()))
			if best.BreakCount != nil && (m.BreakCount == nil || m.GetBreakCount() > best.GetBreakCount()) {
				m.BreakCount, m.Breaks = best.BreakCount, best.Breaks
			}
			if m.BreakCount != nil {
				m.Status, m.StopReason = standing(m.GetBreakCount(), m.GetLowerBound(), m.GetStopReason())
			}
			best = m
			return true, m.GetFinal()
		})
	}
}

// SearchPinball is to SolvePinball what [Client.SearchWalls] is to ConnectRegions.
func (c *Client) SearchPinball(ctx context.Context, req *pb.SearchPinballRequest, opts ...grpc.CallOption) iter.Seq2[*pb.SearchPinballResponse, error] {
	return func(yield func(*pb.SearchPinballResponse, error) bool) {
		left := countdown(req.GetTimeLimit())
		var best *pb.SearchPinballResponse
		follow(ctx, c, yield, func(ctx context.Context) (grpc.ServerStreamingClient[pb.SearchPinballResponse], error) {
			next := proto.CloneOf(req)
			next.TimeLimit = left()
			return c.pinballStub.SearchPinball(ctx, next, opts...)
		}, func(m *pb.SearchPinballResponse) (fresh, last bool) {
			if best != nil {
				m.UpperBound = new(min(m.GetUpperBound(), best.GetUpperBound()))
				if m.GetEscaped() < best.GetEscaped() {
					m.Escaped, m.Board = best.Escaped, best.Board
				}
				m.Status, m.StopReason = standing(m.GetEscaped(), m.GetUpperBound(), m.GetStopReason())
			}
			best = m
			return true, m.GetFinal()
		})
	}
}

// standing is what an answer and a bound from different tries prove together.
func standing(answer, bound int32, stop pb.StopReason) (pb.SearchStatus, pb.StopReason) {
	if answer == bound {
		return pb.SearchStatus_SEARCH_STATUS_OPTIMAL, pb.StopReason_STOP_REASON_UNSPECIFIED
	}
	return pb.SearchStatus_SEARCH_STATUS_FEASIBLE, stop
}

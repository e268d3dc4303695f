package client

import (
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

// SimulatePinball yields a game's header, its frames and its summary. If the
// stream breaks it is resumed, on any replica, with nothing lost or repeated.
//
// As with all the streams here, an error is the last thing yielded, and leaving
// the loop ends the call.
func (c *Client) SimulatePinball(ctx context.Context, req *pb.SimulatePinballRequest, opts ...grpc.CallOption) iter.Seq2[*pb.SimulatePinballResponse, error] {
	return func(yield func(*pb.SimulatePinballResponse, error) bool) {
		next := req
		follow(ctx, c, yield, func(ctx context.Context) (grpc.ServerStreamingClient[pb.SimulatePinballResponse], error) {
			return c.pinballStub.SimulatePinball(ctx, next, opts...)
		}, func(m *pb.SimulatePinballResponse) (fresh, last bool) {
			switch {
			case m.GetFrame() != nil && next != req:
				next = &pb.SimulatePinballRequest{Board: next.Board, TickInterval: next.TickInterval, FromTick: m.GetFrame().GetTick() + 1}
			case m.GetHeader() != nil && next != req:
				return false, false
			case m.GetHeader() != nil:
				next = &pb.SimulatePinballRequest{Board: m.GetHeader().GetBoard(), TickInterval: req.GetTickInterval(), FromTick: req.GetFromTick()}
			}
			return true, m.GetSummary() != nil
		})
	}
}

// Frames is SimulatePinball for callers who want only the frames.
func (c *Client) Frames(ctx context.Context, req *pb.SimulatePinballRequest, opts ...grpc.CallOption) iter.Seq2[*pb.Frame, error] {
	return func(yield func(*pb.Frame, error) bool) {
		for m, err := range c.SimulatePinball(ctx, req, opts...) {
			if (err != nil || m.GetFrame() != nil) && !yield(m.GetFrame(), err) {
				return
			}
		}
	}
}

// WatchPinball yields a shared game as it is played. If the stream breaks it
// joins again at the present tick, and repeats nothing.
func (c *Client) WatchPinball(ctx context.Context, req *pb.WatchPinballRequest, opts ...grpc.CallOption) iter.Seq2[*pb.WatchPinballResponse, error] {
	return func(yield func(*pb.WatchPinballResponse, error) bool) {
		var header *pb.GameHeader
		latest := []int64{-1} // the round and tick of the latest message
		follow(ctx, c, yield, func(ctx context.Context) (grpc.ServerStreamingClient[pb.WatchPinballResponse], error) {
			return c.pinballStub.WatchPinball(ctx, req, opts...)
		}, func(m *pb.WatchPinballResponse) (fresh, last bool) {
			if joined := m.GetHeader(); joined != nil {
				fresh, header = header == nil, joined
				return fresh, false
			}
			place := []int64{m.GetFrame().GetRound(), int64(m.GetFrame().GetTick())}
			if summary := m.GetSummary(); summary != nil {
				place = []int64{summary.GetRound(), math.MaxInt64}
			}
			if fresh = slices.Compare(place, latest) > 0; fresh {
				latest = place
			}
			return fresh, m.GetSummary() != nil && (req.GetWholeGame() || !header.GetLoop())
		})
	}
}

// steady is how long a stream must last to count as a success though it brought
// nothing new, as when a game has not yet started.
const steady = 200 * time.Millisecond

// follow yields a stream's messages, and opens it again when it breaks. note
// sees each message first, and says whether it is new and whether it is the last.
func follow[M any](ctx context.Context, c *Client, yield func(*M, error) bool,
	open func(context.Context) (grpc.ServerStreamingClient[M], error), note func(*M) (fresh, last bool),
) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// waiting is when the stream broke, if it has, and has brought nothing new since.
	var waiting time.Time
	begun := false
	for attempt := 1; ; attempt++ {
		opened, heard := time.Now(), false
		stream, err := open(ctx)
		for err == nil {
			var m *M
			if m, err = stream.Recv(); err != nil {
				break
			}
			fresh, last := note(m)
			if last {
				_, _ = stream.Recv() // the stream's end, so that the server records no cancellation
			}
			if fresh && !yield(m, nil) || last {
				return
			}
			c.retries.heard()
			if begun, heard = true, true; fresh {
				attempt, waiting = 1, time.Time{}
			}
		}
		if heard && time.Since(opened) > steady {
			attempt, waiting = 1, time.Time{}
		}
		failure := toError(err)
		if errors.Is(err, io.EOF) {
			failure = &Error{Code: codes.Unavailable, Message: "the stream ended before its last message"}
		} else if stream != nil {
			failure.consider(ctx, stream.Trailer())
		}
		resuming := begun || !waiting.IsZero()
		if waiting.IsZero() {
			waiting = time.Now()
		}
		switch {
		case failure.RetryAfter > 0 && resuming && c.retries.attempts > 1 && time.Since(waiting) < busyPatience:
			// A server that says when to come back is there, so this is no failed attempt.
			attempt, err = 0, sleep(ctx, failure.RetryAfter)
		case failure.Code == codes.Unavailable || begun && failure.Reason == pb.ErrorReason_ERROR_REASON_READER_STALLED:
			err = c.retries.backOff(ctx, attempt, failure)
		default:
			err = failure
		}
		if err != nil {
			yield(nil, err)
			return
		}
	}
}

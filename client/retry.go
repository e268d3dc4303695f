package client

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"
)

const (
	defaultAttempts = 7
	firstBackoff    = 50 * time.Millisecond
	maxDoublings    = 6

	// staleNames is how long a name may go on leading to replicas that have gone. DNS
	// caches and gRPC's own resolver each keep an answer for up to 30 seconds.
	staleNames = 45 * time.Second
	// nameWait is the time between tries while that lasts.
	nameWait = time.Second
	// busyPatience is how long a broken stream waits for room. It outlasts a search of the
	// longest time that a server allows by default.
	busyPatience = 2 * time.Minute
)

// retrier decides whether a failed call is tried again.
type retrier struct {
	attempts int
	// waitsForNames is true if the target may move, and the caller has not set the attempts.
	waitsForNames bool

	// answered is true if the latest call to end reached a server.
	answered atomic.Bool
	// lost is when calls stopped doing so.
	lost atomic.Pointer[time.Time]
}

// heard notes that a server has answered.
func (r *retrier) heard() {
	if !r.answered.Load() {
		r.answered.Store(true)
	}
}

// mayHaveMoved reports whether a service that was there has been gone for so short a time
// that its name may not yet lead to its new replicas.
func (r *retrier) mayHaveMoved() bool {
	if r.answered.Swap(false) {
		r.lost.Store(new(time.Now()))
	}
	lost := r.lost.Load()
	return r.waitsForNames && lost != nil && time.Since(*lost) < staleNames
}

// unary tries a call again while it fails with UNAVAILABLE, which is safe
// because no method changes anything. gRPC's own retries would give up once a
// reply had begun, and take a proxy's reset for a cancellation.
func (r *retrier) unary(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	for attempt := 1; ; attempt++ {
		var reached peer.Peer
		var trailer metadata.MD
		err := invoke(ctx, method, req, reply, conn, append(slices.Clip(opts), grpc.Peer(&reached), grpc.Trailer(&trailer))...)
		if err == nil {
			r.heard()
			return nil
		}
		failure := toError(err)
		if reached.Addr != nil {
			failure.consider(ctx, trailer)
		}
		if failure.Code != codes.Unavailable {
			return failure
		}
		if err := r.backOff(ctx, attempt, failure); err != nil {
			return err
		}
		if m, ok := reply.(proto.Message); ok {
			proto.Reset(m) // the reply may have come, and only its status been lost
		}
	}
}

// backOff waits after a failed attempt. It returns an error if there is to be no other.
func (r *retrier) backOff(ctx context.Context, attempt int, failure *Error) error {
	moved := failure.Code == codes.Unavailable && r.mayHaveMoved()
	if attempt >= r.attempts && !moved {
		return failure
	}
	wait := firstBackoff << min(attempt-1, maxDoublings)
	if attempt >= r.attempts {
		wait = nameWait
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < 2*wait {
			return failure // which tells the caller more than that its deadline has passed
		}
	}
	return sleep(ctx, wait*3/4+rand.N(wait/2))
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return toError(ctx.Err())
	}
}

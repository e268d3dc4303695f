package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

// The names under which a reply carries its call's ID, and a failure its reason.
const (
	RequestIDHeader = "x-request-id"
	ReasonTrailer   = "puzzled-error-reason"
)

// Around is an interceptor that needs only a call's context, and so suits both kinds of call.
type Around func(ctx context.Context, next func() error) error

// Unary is a grpc.UnaryServerInterceptor.
func (around Around) Unary(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (reply any, err error) {
	err = around(ctx, func() (err error) { reply, err = handler(ctx, request); return err })
	return reply, err
}

// Stream is a grpc.StreamServerInterceptor.
func (around Around) Stream(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	return around(stream.Context(), func() error { return handler(service, stream) })
}

// Statuses applies Status to a handler's error.
var Statuses Around = func(ctx context.Context, next func() error) error { return Status(ctx, next()) }

// RequestID puts a call's ID in its header, which a stream has done by its first message. A
// failure has it in its trailer instead, beside the reason: a header would commit the call, and
// gRPC clients and proxies would no longer retry it.
var RequestID Around = func(ctx context.Context, next func() error) error {
	call, err := CallOf(ctx), next()
	if err != nil || grpc.SetHeader(ctx, call.idHeader()) != nil {
		call.setTrailer(ctx, err)
	}
	return err
}

func (c *Call) idHeader() metadata.MD { return metadata.MD{RequestIDHeader: {c.ID}} }

func (c *Call) setTrailer(ctx context.Context, err error) {
	trailer := c.idHeader()
	if failure, ok := errors.AsType[*Failure](err); ok {
		trailer.Set(ReasonTrailer, failure.reason.String())
	}
	_ = grpc.SetTrailer(ctx, trailer) // fails only if the call is over
}

// RateLimit refuses a call that is past its caller's rate. The middleware's own interceptor would
// turn the refusal into text, and lose its RetryInfo.
var RateLimit Around = func(ctx context.Context, next func() error) error {
	if err := CallOf(ctx).spend(); err != nil {
		return err
	}
	return next()
}

// spend counts the call against its caller's rate, once. The gate asks first, so that it need
// not read a request that would be refused.
func (c *Call) spend() error {
	g := c.gate
	if c.spent || g.RateLimit == 0 || IsHealth(c.method) {
		return c.overRate
	}
	bucket, known := g.buckets.Get(c.Name)
	if !known {
		fresh := rate.NewLimiter(rate.Limit(g.RateLimit), g.RateBurst)
		bucket, _, _ = g.buckets.PeekOrAdd(c.Name, fresh)
		bucket = cmp.Or(bucket, fresh)
	}
	if c.spent = true; !bucket.Allow() {
		wait := max(time.Millisecond, time.Duration((1-bucket.Tokens())/g.RateLimit*float64(time.Second)))
		c.overRate = exhausted(pb.ErrorReason_ERROR_REASON_RATE_LIMITED, wait, fmt.Sprintf("over the limit of %g calls a second", g.RateLimit))
	}
	return c.overRate
}

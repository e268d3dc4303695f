package server

import (
	"context"
	"math"

	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/selector"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"github.com/puzzled/puzzled/internal/serve"
)

// callOptions is the whole path of a call, on both gRPC servers and so on both ports.
//
//  1. gRPC hands the call's headers to the gate's Tap, which looks up the token, names the caller
//     and refuses a flood.
//  2. The gate has the request read when it is that caller's turn, unless its token or its rate
//     would be refused. The codec weighs the request, and decodes it. For a unary call this comes
//     before the chain, in serve.Registrar; for a stream it comes when the handler receives.
//  3. The chain runs in the order below, even after a refusal, so that this is logged and counted.
//     The gate's own step ends a call whose request was not read, and counts each reply until the
//     codec's buffer has left. It runs the rest of a stream on a second goroutine, so that it can
//     end one whose reader has stalled, or whose server drains.
//
// On the HTTP port, package gateway takes the first two steps as it reads the request. It then
// calls the local server, with a ticket by which Tap knows that call again.
func (s *Server) callOptions() []grpc.ServerOption {
	logUnary, logStream := logCalls(s.log)
	// A made-up name must not become a series of the metrics.
	isKnown := methods(func(name string) bool { return s.methods[name] })
	needsToken := methods(s.gate.NeedsToken)
	onPanic := recovery.WithRecoveryHandlerContext(serve.OnPanic)

	return []grpc.ServerOption{
		grpc.InTapHandle(s.gate.Tap),
		grpc.ChainUnaryInterceptor(
			serve.RequestID.Unary,
			s.calls.UnaryServerInterceptor(),
			logUnary,
			selector.UnaryServerInterceptor(auth.UnaryServerInterceptor(serve.Authenticate), needsToken),
			serve.RateLimit.Unary,
			s.gate.Unary,
			recovery.UnaryServerInterceptor(onPanic),
		),
		grpc.ChainUnaryInterceptor(s.config.UnaryInterceptors...),
		grpc.ChainUnaryInterceptor(serve.Statuses.Unary),

		grpc.ChainStreamInterceptor(
			serve.RequestID.Stream,
			selector.StreamServerInterceptor(s.calls.StreamServerInterceptor(), isKnown),
			logStream,
			selector.StreamServerInterceptor(auth.StreamServerInterceptor(serve.Authenticate), needsToken),
			serve.RateLimit.Stream,
			s.gate.Stream,
			recovery.StreamServerInterceptor(onPanic),
		),
		grpc.ChainStreamInterceptor(s.config.StreamInterceptors...),
		grpc.ChainStreamInterceptor(serve.Statuses.Stream),

		grpc.UnknownServiceHandler(serve.Unknown),
		grpc.ForceServerCodecV2(serve.Codec{}),
		grpc.MaxRecvMsgSize(serve.ReadLimit(s.limits.MaxRequestSize)),
	}
}

// latencyBuckets span the quickest call and a search at the default ceiling.
var latencyBuckets = []float64{.0001, .0005, .001, .005, .025, .1, .5, 2.5, 12, 65}

func newCallMetrics() *grpcprom.ServerMetrics {
	return grpcprom.NewServerMetrics(grpcprom.WithServerHandlingTimeHistogram(grpcprom.WithHistogramBuckets(latencyBuckets)))
}

// methods selects calls by the full names of their methods.
func methods(selects func(name string) bool) selector.Matcher {
	return selector.MatchFunc(func(ctx context.Context, _ interceptors.CallMeta) bool {
		name, _ := grpc.Method(ctx)
		return selects(name)
	})
}

const (
	// streamWorkers are goroutines kept between calls, whose stacks have already
	// grown to fit the chain. They are no limit: past them, a call gets a new one.
	streamWorkers = 64
	// Fixed flow-control windows spare small calls the pings that would size them. A
	// larger message still passes whole.
	streamWindow = 64 << 10
	connWindow   = 4 << 20
	// connBuffer is a quarter of gRPC's own, since on every tick each of thousands of
	// watchers holds one for a frame of a few hundred bytes.
	connBuffer = 8 << 10
)

// connectionOptions is for the gRPC port alone.
func (s *Server) connectionOptions() []grpc.ServerOption {
	options := []grpc.ServerOption{
		grpc.NumStreamWorkers(streamWorkers),
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connWindow),
		grpc.ReadBufferSize(connBuffer),
		grpc.WriteBufferSize(connBuffer),
		grpc.MaxHeaderListSize(64 << 10),
		grpc.ConnectionTimeout(s.limits.KeepaliveTimeout),
		grpc.MaxConcurrentStreams(uint32(min(s.limits.MaxConnectionCalls, math.MaxInt32))),
		grpc.KeepaliveParams(keepalive.ServerParameters{
			Time:             s.limits.KeepaliveTime,
			Timeout:          s.limits.KeepaliveTimeout,
			MaxConnectionAge: s.limits.MaxConnectionAge,
		}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: s.limits.KeepaliveMinTime, PermitWithoutStream: true}),
	}
	if s.config.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(s.config.TLS)))
	}
	return options
}

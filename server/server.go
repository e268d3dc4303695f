// Package server is the puzzled service. It puts the puzzles, the interceptors and
// the limits together, and serves batches and the judge. The daemon in cmd/puzzled
// adds flags, listeners and signals, and package servertest starts it in memory.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math"
	"net"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	reflectionv1 "google.golang.org/grpc/reflection/grpc_reflection_v1"
	reflectionv1alpha "google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/grpc/test/bufconn"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/serve"
	"github.com/puzzled/puzzled/internal/serve/gateway"
	"github.com/puzzled/puzzled/internal/serve/schema"
	"github.com/puzzled/puzzled/internal/task"
)

const (
	// pipeSize is the buffer of an in-process connection, each way.
	pipeSize = 256 << 10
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

// Server is one replica of the service.
type Server struct {
	config  Config
	limits  Limits
	log     *slog.Logger
	metrics *prometheus.Registry
	health  *health.Server
	chain   *serve.Chain
	runner  *task.Runner

	// draining ends when searches must answer and streams must end.
	draining context.Context
	drain    context.CancelFunc
	// cutting ends when whatever is still open must be closed.
	cutting context.Context
	cut     context.CancelFunc

	// Two gRPC servers share the handlers and the chain. The local one takes
	// in-process connections, and so has no TLS and no bounds on a connection.
	public, local *grpc.Server
	pipes         *bufconn.Listener
	web           web
	background    sync.WaitGroup
}

// New returns a server that is ready for Dial, Serve and ServeWeb, or an error
// that names each bad setting. It must be stopped with Shutdown.
func New(config Config) (*Server, error) { return newServer(config) }

// newServer is New for a test, which has services of its own. gRPC takes none once it serves.
func newServer(config Config, more ...*grpc.ServiceDesc) (*Server, error) {
	s := &Server{
		config:  config,
		limits:  *cmp.Or(config.Limits, DefaultLimits()),
		log:     cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		metrics: prometheus.NewRegistry(),
		health:  health.NewServer(),
		pipes:   bufconn.Listen(pipeSize),
	}
	s.draining, s.drain = context.WithCancel(context.Background())
	s.cutting, s.cut = context.WithCancel(context.Background())
	s.runner = task.NewRunner(s.draining, task.Limits{
		PoolCores: s.limits.PoolCores, PoolQueue: s.limits.PoolQueue, PoolMemory: s.limits.PoolMemory,
		SearchMemory: s.limits.SearchMemory, StreamMemory: s.limits.StreamMemory, MaxTimeLimit: s.limits.MaxTimeLimit,
		MaxStreams: s.limits.MaxStreams, MaxConnections: cmp.Or(s.limits.MaxConnections, defaultMaxConnections),
	}, s.metrics)
	s.chain = serve.NewChain(s.draining, serve.Settings{
		Log: s.log, Metrics: s.metrics, Runner: s.runner, Public: publicMethods(config), MaxRequestSize: s.limits.MaxRequestSize,
		RateLimit: s.limits.RateLimit, RateBurst: s.limits.RateBurst, StallTimeout: s.limits.StallTimeout, DrainTimeout: s.limits.DrainTimeout,
	})
	var originsErr, ancestorsErr error
	s.config.CORSOrigins, originsErr = gateway.ParseOrigins("cors-origins", config.CORSOrigins)
	s.config.FrameAncestors, ancestorsErr = gateway.ParseOrigins("frame-ancestors", config.FrameAncestors)
	if err := errors.Join(s.limits.validate(), originsErr, ancestorsErr, s.chain.SetTokens(config.Tokens)); err != nil {
		return nil, err
	}

	shared := s.chain.ServerOptions()
	if config.Tracing != nil {
		shared = append(shared, grpc.StatsHandler(config.Tracing))
	}
	s.local, s.public = grpc.NewServer(shared...), grpc.NewServer(append(s.connectionOptions(), shared...)...)
	s.register(registrar{s})
	for _, desc := range more {
		registrar{s}.RegisterService(desc, nil)
	}
	for name := range s.public.GetServiceInfo() {
		s.health.SetServingStatus(name, healthpb.HealthCheckResponse_SERVING)
	}
	s.background.Go(func() { s.chain.Guard(s.cutting) })
	s.background.Go(func() { _ = s.local.Serve(s.chain.Listener(s.pipes)) }) // fails only by being stopped
	return s, nil
}

// publicMethods returns those that need no token.
func publicMethods(config Config) (methods []string) {
	for _, p := range catalog.Puzzles {
		if config.PublicWatch && p.Service.Watch != "" {
			methods = append(methods, p.Service.Watch)
		}
	}
	return methods
}

// SetTokens replaces the bearer tokens accepted. Calls that have begun go on. An empty
// list is refused, so that a mistake never opens the server to all.
func (s *Server) SetTokens(tokens []string) error {
	if len(tokens) == 0 {
		return errors.New("found no token, expected one or more")
	}
	return s.chain.SetTokens(tokens)
}

func (s *Server) connectionOptions() []grpc.ServerOption {
	options := []grpc.ServerOption{
		grpc.NumStreamWorkers(streamWorkers),
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connWindow),
		grpc.ReadBufferSize(connBuffer),
		grpc.WriteBufferSize(connBuffer),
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

// registrar puts each service behind the chain, on both gRPC servers.
type registrar struct{ *Server }

func (r registrar) RegisterService(desc *grpc.ServiceDesc, service any) {
	chained := r.chain.Register(desc, service)
	r.local.RegisterService(chained, nil)
	r.public.RegisterService(chained, nil)
}

func (s *Server) register(on grpc.ServiceRegistrar) {
	for _, p := range catalog.Puzzles {
		p.Service.Register(on, puzzle.Host{Runner: s.runner, Metrics: s.metrics})
	}
	pb.RegisterBatchServiceServer(on, batchService{Server: s})
	pb.RegisterJudgeServiceServer(on, judgeService{Server: s})
	healthpb.RegisterHealthServer(on, s.health)

	commented := reflection.ServerOptions{Services: s.public, DescriptorResolver: schema.Resolver{}}
	reflectionv1.RegisterServerReflectionServer(on, reflection.NewServerV1(commented))
	reflectionv1alpha.RegisterServerReflectionServer(on, reflection.NewServer(commented))
}

// Serve serves gRPC on the listener until Shutdown, and then returns nil.
func (s *Server) Serve(listener net.Listener) error {
	s.chain.InitializeMetrics()
	if err := s.public.Serve(s.chain.Listener(listener)); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// Dial opens an in-process connection, for grpc.WithContextDialer with a target
// that begins "passthrough:///". It has no TLS; tokens and limits apply.
func (s *Server) Dial(ctx context.Context, _ string) (net.Conn, error) {
	return s.pipes.DialContext(ctx)
}

// Shutdown drains the server, and returns within the drain timeout. Health turns
// to not serving; after the drain delay, searches answer with what they have and
// streams end with UNAVAILABLE; whatever is still open near the timeout is cut.
func (s *Server) Shutdown() {
	// The last tenth is left for cutting, and for the caller's own clean-up.
	ctx := s.cutting
	defer time.AfterFunc(s.limits.DrainTimeout/10*9, s.cut).Stop()
	context.AfterFunc(ctx, func() {
		s.chain.CloseConnections() // Stop would wait for a silent one to finish its handshake
		s.public.Stop()
		s.local.Stop()
	})

	s.health.Shutdown()
	select {
	case <-time.After(s.limits.DrainDelay):
	case <-ctx.Done():
	}
	s.drain()
	var public sync.WaitGroup
	public.Go(s.public.GracefulStop)
	s.web.shutdown(ctx)
	s.local.GracefulStop()
	public.Wait()
	s.cut()
	s.background.Wait()
}

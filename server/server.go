// Package server is the puzzled service. It puts the puzzles, the interceptors and
// the limits together, and serves batches and the judge. chain.go has the path of a gRPC
// call, and web.go leads the HTTP port's calls into it. The daemon in cmd/puzzled
// adds flags, listeners and signals, and package servertest starts it in memory.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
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
)

// Server is one replica of the service.
type Server struct {
	config  Config
	limits  Limits
	log     *slog.Logger
	metrics *prometheus.Registry
	health  *health.Server
	calls   *grpcprom.ServerMetrics
	gate    *serve.Gate
	runner  *task.Runner
	// methods holds the full name of each that is registered.
	methods map[string]bool

	// draining ends when searches must answer and streams must end.
	draining context.Context
	drain    context.CancelFunc

	// Two gRPC servers share the handlers and the chain. The local one takes
	// in-process connections, the HTTP port's among them, and so has no TLS
	// and no bounds on a connection.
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
		calls:   newCallMetrics(),
		methods: map[string]bool{},
		health:  health.NewServer(),
		pipes:   bufconn.Listen(pipeSize),
	}
	s.draining, s.drain = context.WithCancel(context.Background())
	s.metrics.MustRegister(s.calls)
	s.metrics.MustRegister(config.Collectors...)
	l := &s.limits
	s.runner = task.NewRunner(s.draining, task.Limits{
		PoolCores: l.PoolCores, PoolQueue: l.PoolQueue, PoolMemory: l.PoolMemory,
		SearchMemory: l.SearchMemory, StreamMemory: l.StreamMemory, MaxTimeLimit: l.MaxTimeLimit,
	}, s.metrics)
	s.gate = serve.NewGate(s.draining, serve.Settings{
		Log: s.log, Public: publicMethods(config),
		MaxRequestSize: l.MaxRequestSize, MessageMemory: l.messageMemory(), HeapLimit: l.heapLimit(),
		MaxConnections: l.MaxConnections, MaxStreams: l.MaxStreams,
		RateLimit: l.RateLimit, RateBurst: l.RateBurst, StallTimeout: l.StallTimeout, DrainTimeout: l.DrainTimeout,
	}, s.metrics)
	var hostsErr, originsErr, ancestorsErr error
	s.config.AllowHosts, hostsErr = parseHosts(config.AllowHosts)
	s.config.CORSOrigins, originsErr = gateway.ParseOrigins("cors-origins", config.CORSOrigins)
	s.config.FrameAncestors, ancestorsErr = gateway.ParseOrigins("frame-ancestors", config.FrameAncestors)
	if err := errors.Join(l.validate(), hostsErr, originsErr, ancestorsErr, s.gate.SetTokens(config.Tokens)); err != nil {
		return nil, err
	}

	options := s.callOptions()
	if config.Tracing != nil {
		options = append(options, grpc.StatsHandler(config.Tracing))
	}
	s.local, s.public = grpc.NewServer(options...), grpc.NewServer(append(s.connectionOptions(), options...)...)
	both := serve.Registrar{s.local, s.public}
	s.register(both)
	for _, desc := range more {
		both.RegisterService(desc, nil)
	}
	for service, info := range s.public.GetServiceInfo() {
		s.health.SetServingStatus(service, healthpb.HealthCheckResponse_SERVING)
		for _, method := range info.Methods {
			s.methods["/"+service+"/"+method.Name] = true
		}
	}
	s.background.Go(func() { _ = s.local.Serve(s.gate.Listener(s.pipes)) }) // fails only by being stopped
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
	return s.gate.SetTokens(tokens)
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
	s.calls.InitializeMetrics(s.public)
	if err := s.public.Serve(s.gate.Listener(listener)); !errors.Is(err, grpc.ErrServerStopped) {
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
	ctx, cut := context.WithTimeout(context.Background(), s.limits.DrainTimeout/10*9)
	context.AfterFunc(ctx, func() {
		s.gate.CloseConnections() // Stop would wait for a silent one to finish its handshake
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
	cut()
	s.background.Wait()
}

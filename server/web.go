package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/puzzled/puzzled/internal/serve"
	"github.com/puzzled/puzzled/internal/serve/gateway"
	"github.com/puzzled/puzzled/internal/version"
	"github.com/puzzled/puzzled/internal/viewer"
)

const (
	// net/http holds a request's headers, and gives it a goroutine, before the gate sees it. So
	// these two are all that bounds that: nginx's own limit on headers, and net/http's on calls.
	maxHTTPHeaders, http2Calls = 32 << 10, 250
	// http2Window bounds the request bytes that an HTTP/2 connection holds before they are read.
	http2Window = 256 << 10
	// socketBuffer bounds the reply bytes that the system holds for a connection. Left alone it
	// takes megabytes, and a slow watcher would fall minutes behind before it skipped.
	socketBuffer = 256 << 10
)

// web is the HTTP port, which is built only when it is first served.
type web struct {
	once   sync.Once
	server *http.Server
	// upstream carries its calls to the local gRPC server.
	upstream *grpc.ClientConn
	// unused holds the connections that have sent nothing, such as a browser's
	// spare ones, for which net/http would put off stopping by five seconds.
	unused sync.Map
}

// ServeWeb serves the HTTP port on the listener until Shutdown, and then returns
// nil: the viewer, /healthz, /metrics, /openapi.json, and every method by Connect and gRPC-Web.
func (s *Server) ServeWeb(listener net.Listener) error {
	s.web.once.Do(s.buildWeb)
	err := http.ErrServerClosed
	switch listener = s.gate.Listener(smallBuffers{listener}); {
	case s.web.server == nil:
		listener.Close()
	case s.config.TLS != nil:
		err = s.web.server.ServeTLS(listener, "", "")
	default:
		err = s.web.server.Serve(listener)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (s *Server) buildWeb() {
	// NewClient fails only on a bad target or option. The window is fixed so that a slow
	// reader holds up its stream's handler, and does not fill the memory between them.
	s.web.upstream, _ = grpc.NewClient("passthrough:///gateway", grpc.WithContextDialer(s.Dial),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDisableRetry(),
		grpc.WithStaticStreamWindowSize(streamWindow), grpc.WithStaticConnWindowSize(connWindow))
	mux := http.NewServeMux()
	gateway.Mount(mux, s.gate, s.web.upstream, s.config.CORSOrigins, viewer.Handler(s.config.FrameAncestors...))
	mux.HandleFunc("GET /healthz", s.healthz)

	process := prometheus.NewRegistry()
	process.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	process.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "puzzled_build_info", Help: "Always 1, with the release as a label.", ConstLabels: prometheus.Labels{"version": version.String()},
	}, func() float64 { return 1 }))
	mux.Handle("GET /metrics", serve.NeedToken(s.log, promhttp.HandlerFor(prometheus.Gatherers{s.metrics, process}, promhttp.HandlerOpts{})))
	if s.config.Debug != nil {
		mux.Handle("/debug/", serve.NeedToken(s.log, s.config.Debug))
	}

	protocols := new(http.Protocols)
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true)
	s.web.server = &http.Server{
		Handler:   gateway.Admit(s.gate, s.checkHost(mux)),
		Protocols: protocols,
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams:          min(s.limits.MaxConnectionCalls, http2Calls),
			MaxReceiveBufferPerConnection: http2Window, MaxReceiveBufferPerStream: http2Window, MaxReadFrameSize: 16 << 10,
		},
		TLSConfig:      s.config.TLS.Clone(),
		ReadTimeout:    s.limits.HTTPReadTimeout,
		IdleTimeout:    s.limits.HTTPIdleTimeout,
		MaxHeaderBytes: maxHTTPHeaders,
		ErrorLog:       slog.NewLogLogger(s.log.Handler(), slog.LevelInfo),
		ConnState: func(conn net.Conn, state http.ConnState) {
			if s.web.unused.Delete(conn); state == http.StateNew {
				s.web.unused.Store(conn, nil)
			}
		},
	}
	s.web.server.RegisterOnShutdown(func() {
		for conn := range s.web.unused.Range {
			conn.(net.Conn).Close()
		}
	})
}

func (w *web) shutdown(ctx context.Context) {
	w.once.Do(func() {}) // so that it is not built afterwards
	if w.server == nil {
		return
	}
	if w.server.Shutdown(ctx) != nil {
		w.server.Close()
	}
	w.upstream.Close()
}

// smallBuffers gives each connection a socketBuffer.
type smallBuffers struct{ net.Listener }

func (l smallBuffers) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(socketBuffer) // the connection works without it
	}
	return conn, err
}

func (s *Server) healthz(w http.ResponseWriter, r *http.Request) {
	reply, _ := s.health.Check(r.Context(), &healthpb.HealthCheckRequest{}) // fails only for an unknown service
	if reply.GetStatus() != healthpb.HealthCheckResponse_SERVING {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	fmt.Fprintln(w, reply.GetStatus())
}

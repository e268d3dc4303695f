package server

import (
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"runtime"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"google.golang.org/grpc/stats"

	"github.com/puzzled/puzzled/internal/input/bytesize"
	"github.com/puzzled/puzzled/internal/search"
)

// Config is what an operator decides. The zero value is a silent, open server
// with the default limits.
type Config struct {
	// Logger gets a line for each call, at a level that follows its status.
	Logger *slog.Logger
	// TLS secures both Serve and ServeWeb. Set its ClientAuth for mutual TLS.
	TLS *tls.Config
	// Tokens are the bearer tokens accepted. With none, no token is needed. Each is written
	// as a line of the token file: "TOKEN", or "TOKEN name=viewer allow=PinballService,metrics".
	Tokens []string
	// AllowHosts are the names, besides localhost and addresses, by which the HTTP port may be
	// called over loopback when it needs neither a token nor a certificate.
	AllowHosts []string
	// Collectors are more metrics for /metrics.
	Collectors []prometheus.Collector
	// CORSOrigins are the other origins, such as "https://example.com", whose pages
	// may call the HTTP port. "*" lets in all.
	CORSOrigins []string
	// PublicWatch lets WatchPinball, and no other method, be called without a token.
	PublicWatch bool
	// FrameAncestors are the origins whose pages may embed a live link, written as
	// CORSOrigins are. With none, no page may.
	FrameAncestors []string
	// Debug serves /debug/ on the HTTP port, behind the tokens. It is the place for
	// net/http/pprof, which this package leaves its importers free not to link.
	Debug http.Handler
	// Tracing is a stats handler such as otelgrpc's. The payloads that it is shown may be
	// wrappers of this package's, and not the call's messages.
	Tracing stats.Handler
	// UnaryInterceptors and StreamInterceptors run after the server's own, in order, for the
	// calls of both ports. They see a handler's failure as a status, and their own statuses,
	// headers and trailers reach the caller as they are.
	UnaryInterceptors  []grpc.UnaryServerInterceptor
	StreamInterceptors []grpc.StreamServerInterceptor
	// Limits replaces DefaultLimits.
	Limits *Limits
}

// Limits bounds what callers can cost. Start from DefaultLimits. Each field has a
// flag of the same name, whose help in RegisterFlags describes it.
type Limits struct {
	PoolCores    int
	PoolMemory   int64
	PoolQueue    int
	SearchMemory int64
	MaxTimeLimit time.Duration

	MaxRequestSize int64
	RateLimit      float64
	RateBurst      int

	MaxStreams         int
	StreamMemory       int64
	StallTimeout       time.Duration
	MaxConnectionCalls int
	MaxConnections     int

	KeepaliveTime    time.Duration
	KeepaliveTimeout time.Duration
	KeepaliveMinTime time.Duration
	MaxConnectionAge time.Duration

	HTTPReadTimeout time.Duration
	HTTPIdleTimeout time.Duration

	DrainDelay   time.Duration
	DrainTimeout time.Duration
}

// DefaultLimits returns limits under which a server fits in 1 GiB.
func DefaultLimits() *Limits {
	return &Limits{
		PoolCores: runtime.GOMAXPROCS(0), PoolMemory: 512 << 20, PoolQueue: 16,
		SearchMemory: search.DefaultMemory, MaxTimeLimit: time.Minute,
		MaxRequestSize: 16 << 20, RateBurst: 100,
		MaxStreams: 4096, StreamMemory: 192 << 20, StallTimeout: 30 * time.Second, MaxConnectionCalls: 8192,
		MaxConnections: 6144,
		KeepaliveTime:  time.Minute, KeepaliveTimeout: 20 * time.Second, KeepaliveMinTime: 10 * time.Second,
		MaxConnectionAge: 5 * time.Minute,
		HTTPReadTimeout:  30 * time.Second, HTTPIdleTimeout: 2 * time.Minute,
		DrainTimeout: 10 * time.Second,
	}
}

// messageMemory is for large requests and unsent replies.
func (l *Limits) messageMemory() int64 { return 8 * max(l.MaxRequestSize, 16<<20) }

// heapLimit is the live heap of the whole process past which the server sheds load.
func (l *Limits) heapLimit() int64 { return l.PoolMemory/2 + l.StreamMemory + l.messageMemory() }

// limit is one field of Limits as a flag.
type limit struct {
	name     string
	field    any
	zeroIsOK bool
	help     string
}

func (l *Limits) table() []limit {
	return []limit{
		{"pool-cores", &l.PoolCores, false, "cores that searches share"},
		{"pool-memory", &l.PoolMemory, false, "estimated memory that searches share"},
		{"pool-queue", &l.PoolQueue, true, "searches that may wait for the pool"},
		{"search-memory", &l.SearchMemory, false, "memory budget of one search"},
		{"max-time-limit", &l.MaxTimeLimit, false, "ceiling on a call's time_limit"},
		{"max-request-size", &l.MaxRequestSize, false, "largest request message"},
		{"rate-limit", &l.RateLimit, true, "calls a second for each caller; 0 is no limit"},
		{"rate-burst", &l.RateBurst, false, "calls that a caller may make at once under the rate limit"},
		{"max-streams", &l.MaxStreams, false, "streams open at once"},
		{"stream-memory", &l.StreamMemory, false, "estimated memory that the games being streamed share"},
		{"stall-timeout", &l.StallTimeout, false, "how long a call waits for a caller that neither sends nor reads"},
		{"max-connection-calls", &l.MaxConnectionCalls, false, "calls at once on one connection"},
		{"max-connections", &l.MaxConnections, false, "connections open at once, on both ports together"},
		{"keepalive-time", &l.KeepaliveTime, false, "silence after which the server pings a connection"},
		{"keepalive-timeout", &l.KeepaliveTimeout, false, "how long the server waits for a handshake, or for a ping's answer"},
		{"keepalive-min-time", &l.KeepaliveMinTime, false, "least time between a client's pings"},
		{"max-connection-age", &l.MaxConnectionAge, false, "age at which a client is told to reconnect; its open calls go on"},
		{"http-read-timeout", &l.HTTPReadTimeout, false, "time to read an HTTP request's headers"},
		{"http-idle-timeout", &l.HTTPIdleTimeout, false, "how long an idle HTTP connection is kept"},
		{"drain-delay", &l.DrainDelay, true, "how long calls are still served after health turns to not serving"},
		{"drain-timeout", &l.DrainTimeout, false, "the most time that stopping takes, the delay included"},
	}
}

// RegisterFlags defines a flag for each limit, whose default is its present value.
func (l *Limits) RegisterFlags(flags *flag.FlagSet) {
	for _, limit := range l.table() {
		switch field := limit.field.(type) {
		case *int:
			flags.IntVar(field, limit.name, *field, limit.help)
		case *int64:
			flags.Var((*bytesize.Size)(field), limit.name, limit.help)
		case *float64:
			flags.Float64Var(field, limit.name, *field, limit.help)
		case *time.Duration:
			flags.DurationVar(field, limit.name, *field, limit.help)
		}
	}
}

// validate names every limit that cannot work.
func (l *Limits) validate() error {
	var faults []error
	for _, limit := range l.table() {
		var value float64
		switch field := limit.field.(type) {
		case *int:
			value = float64(*field)
		case *int64:
			value = float64(*field)
		case *float64:
			value = *field
		case *time.Duration:
			value = float64(*field)
		}
		switch {
		case value > 0 && !math.IsInf(value, 0) || value == 0 && limit.zeroIsOK:
		case limit.zeroIsOK:
			faults = append(faults, fmt.Errorf("%s must be 0 or more", limit.name))
		default:
			faults = append(faults, fmt.Errorf("%s must be more than 0", limit.name))
		}
	}
	if l.MaxRequestSize > math.MaxInt32 {
		faults = append(faults, errors.New("max-request-size must be under 2GiB, the most that protobuf allows"))
	}
	if l.DrainDelay > 0 && l.DrainDelay >= l.DrainTimeout {
		faults = append(faults, errors.New("drain-delay must be less than drain-timeout"))
	}
	return errors.Join(faults...)
}

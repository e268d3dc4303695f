// Package serve holds the parts of a gRPC server that the libraries lack: a gate that bounds
// what callers can hold, a codec, and a few interceptors. Package server puts them together.
package serve

import (
	"context"
	"log/slog"
	"math"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"github.com/puzzled/puzzled/internal/task"
)

const (
	// Health and reflection are sent only names, and a public stream only a share token.
	nameRequest, publicRequest = 4 << 10, 128 << 10
	// These are the calls that may be open besides streams.
	membersCalls, strangersCalls = 4096, 512
	// These are the requests of one caller that are read at once.
	membersTurns, strangersTurns = 4, 1
	// strangersRate is the bytes a second that all watchers without a token are sent. Anyone
	// can make up a shared game whose frames would fill a core.
	strangersRate = 24 << 20
)

// Settings is what a gate enforces. docs/limits.md describes each limit.
type Settings struct {
	Log *slog.Logger
	// Public holds the full names of the streams that need no token.
	Public                                   []string
	MaxRequestSize, MessageMemory, HeapLimit int64
	MaxConnections, MaxStreams, RateBurst    int
	RateLimit                                float64
	StallTimeout, DrainTimeout               time.Duration
}

// Gate stands between a call's headers and its request. Tap opens a Call, Registrar reads its
// request, and the interceptors Unary and Stream report any refusal and count the replies.
type Gate struct {
	Settings
	Tokens
	// draining ends when streams must end, and closed when connections must.
	draining, closed context.Context
	CloseConnections context.CancelFunc

	members, strangers class
	strangersPace      *rate.Limiter
	// messages counts large requests until their calls end, and replies until they have left.
	connections, messages *task.Share
	openStreams           atomic.Int64
	// buckets forgets a caller who has been quiet for longer than all the others, and it starts afresh.
	buckets *lru.Cache[string, *rate.Limiter]
	// tickets holds the calls that the gateway is forwarding.
	tickets sync.Map

	heapLooks, collections rate.Sometimes
	heapOver               atomic.Bool
}

// class is the limits of the callers with a token, or of those without one.
type class struct {
	calls, streams *task.Share
	each           *task.Turns
	all            task.Semaphore
}

func newClass(calls, streams, each, all int, whose task.Busy) class {
	return class{
		task.NewShare(int64(calls+streams), "it has too many calls"+whose), task.NewShare(int64(streams), "it has too many streams"+whose),
		task.NewTurns(each), make(task.Semaphore, all),
	}
}

// NewGate returns a gate that needs no token until it is given some.
func NewGate(draining context.Context, s Settings, registry prometheus.Registerer) *Gate {
	g := &Gate{
		Settings: s, draining: draining,
		members:       newClass(membersCalls, s.MaxStreams, membersTurns, 16, ""),
		strangers:     newClass(strangersCalls, min(len(s.Public), 1)*s.MaxStreams/2, strangersTurns, 2, " without a token"),
		strangersPace: rate.NewLimiter(strangersRate, task.MaxReply),
		connections:   task.NewShare(int64(s.MaxConnections), "all of its connections are open"),
		messages:      task.NewShare(s.MessageMemory, "its memory for requests and replies is full"),
		heapLooks:     rate.Sometimes{Interval: 5 * time.Millisecond}, collections: rate.Sometimes{Interval: time.Second},
	}
	g.buckets, _ = lru.New[string, *rate.Limiter](1 << 16) // fails only on a size below 1
	g.closed, g.CloseConnections = context.WithCancel(context.Background())
	task.Gauge(registry, "puzzled_open_streams", "Streams open.", g.openStreams.Load)
	task.Gauge(registry, "puzzled_open_connections", "Connections open, on both ports.", g.connections.Used)
	task.Gauge(registry, "puzzled_memory_claimed_bytes", "Memory that large requests and unsent replies hold.", g.messages.Used)
	return g
}

// IsHealth reports whether a method, by its full name, is of the health service.
func IsHealth(method string) bool { return strings.HasPrefix(method, "/grpc.health.") }

// NeedsToken reports whether a method is closed to strangers.
func (g *Gate) NeedsToken(method string) bool {
	return !IsHealth(method) && !slices.Contains(g.Public, method)
}

// MaxRequest returns the largest request that a method takes.
func (g *Gate) MaxRequest(method string) int64 {
	switch {
	case strings.HasPrefix(method, "/grpc."):
		return min(g.MaxRequestSize, nameRequest)
	case slices.Contains(g.Public, method):
		return min(g.MaxRequestSize, publicRequest)
	}
	return g.MaxRequestSize
}

// ReadLimit returns how much of a request a library may read. That is past the limit, so that
// most requests which are too large are refused here, with a reason. A library's refusal has none.
func ReadLimit(maxRequest int64) int {
	return int(min(maxRequest+min(16*maxRequest, 16<<20), math.MaxInt32))
}

// heapFull reports whether the process's live memory is past its limit. That catches what no
// message's size foretells: the work of handlers, goroutines, and the libraries' own buffers.
func (g *Gate) heapFull() bool {
	g.heapLooks.Do(func() {
		now := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
		metrics.Read(now)
		room := g.HeapLimit - int64(now[2].Value.Uint64())
		g.heapOver.Store(int64(now[0].Value.Uint64()) > room)
		// What is live is known only as of the last collection, and the next may be far off.
		if int64(now[1].Value.Uint64()) > room {
			g.collections.Do(func() { go runtime.GC() })
		}
	})
	return g.heapOver.Load()
}

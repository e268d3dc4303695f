package serve

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	random "math/rand/v2"
	"strconv"
	"sync"
	"time"

	"google.golang.org/grpc/credentials"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/tap"

	"github.com/puzzled/puzzled/internal/task"
)

const (
	ticketHeader = "puzzled-ticket"
	maxRequestID = 128
	// smallMessage is the size below which a message is not counted, so that a caller's own
	// large calls cannot shut out its small ones.
	smallMessage = 16 << 10
)

// Call is one call on either port, from its headers to its end.
type Call struct {
	task.Caller
	// LogName is the name of its token or its certificate, if it has one.
	ID, LogName string
	Began       time.Time
	Watchdog    Watchdog

	gate  *Gate
	class *class
	peer  *peer.Peer
	conn  *conn
	// seat is the name under which it counts among the calls.
	method, seat string
	reading
	// denied is why it may not call a method that needs a token.
	denied *Failure
	// refusal is why its request was not read, and reply the bytes counted for a unary reply.
	refusal error
	reply   int64
	// spent is true once it has counted against the rate limit, and overRate is what that said.
	spent    bool
	overRate error
	// A call of the gRPC port has cancel and disown. One of the HTTP port has a ticket instead,
	// and the gateway reads its request and counts its replies.
	cancel context.CancelCauseFunc
	disown func() bool
	ticket string

	mu     sync.Mutex
	held   int64
	closed bool
}

// Open begins a call, unless its caller has a flood of them. It never blocks.
func (g *Gate) Open(from *peer.Peer, method string, header func(name string) string) (*Call, error) {
	c := &Call{Began: time.Now(), gate: g, class: &g.members, peer: from, conn: from.LocalAddr.(localAddr).conn, method: method}
	c.Watchdog.timeout = g.StallTimeout
	if c.ID = header(RequestIDHeader); len(c.ID) > maxRequestID || !isHeaderWord(c.ID) {
		c.ID = strconv.FormatUint(random.Uint64()|1<<63, 16)
	}
	held, denied := g.check(header("authorization"), method)
	c.Name, c.LogName, c.denied, c.Stranger = held.caller, held.name, denied, denied == errUnauthenticated
	if secure, _ := from.AuthInfo.(credentials.TLSInfo); c.Name == "" && len(secure.State.VerifiedChains) > 0 {
		certificate := secure.State.VerifiedChains[0][0]
		digest := sha256.Sum256(certificate.Raw)
		c.Name, c.LogName = "certificate "+string(digest[:]), certificate.Subject.CommonName
	}
	if c.Name = cmp.Or(c.Name, c.conn.host); c.Stranger {
		c.class = &g.strangers
	}
	// Behind a proxy many callers have one name, and health watches must not shut out the rest.
	if c.seat = c.Name; method == healthpb.Health_Watch_FullMethodName {
		c.seat += method
	}
	return c, c.class.calls.Take(c.seat, 1)
}

// Close gives back what the call holds. It is called once.
func (c *Call) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.class.calls.Give(c.seat, 1)
	c.gate.messages.Give(c.Name, c.held)
	if c.ticket != "" {
		c.gate.tickets.Delete(c.ticket)
	}
}

// Hold counts the call's largest message until the call ends, if there is room for it.
func (c *Call) Hold(bytes int64) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if bytes < max(smallMessage, c.held+1) || c.closed {
		return nil
	}
	err := c.gate.messages.Take(c.Name, bytes-c.held)
	if err == nil {
		c.held = bytes
	}
	return err
}

// Forward gives the gateway's metadata the ticket by which Tap knows the call again. A ticket is
// random and never leaves the process, so no caller can forge one. With a refusal, the chain
// logs and counts that, and answers with it.
func (c *Call) Forward(header metadata.MD, refusal error) {
	c.refusal, c.ticket = refusal, rand.Text()
	c.gate.tickets.Store(c.ticket, c)
	header.Set(ticketHeader, c.ticket)
}

// Tap is for grpc.InTapHandle. It refuses a flood before each call has a goroutine.
func (g *Gate) Tap(ctx context.Context, info *tap.Info) (context.Context, error) {
	header := func(name string) string {
		if values := info.Header[name]; len(values) > 0 {
			return values[0]
		}
		return ""
	}
	if found, ok := g.tickets.Load(header(ticketHeader)); ok {
		return found.(*Call).Into(peer.NewContext(ctx, found.(*Call).peer)), nil
	}
	from, _ := peer.FromContext(ctx)
	call, err := g.Open(from, info.FullMethodName, header)
	if err != nil {
		return ctx, Status(ctx, err)
	}
	call.disown = context.AfterFunc(ctx, call.Close) // gRPC may end it without running any handler
	ctx, call.cancel = context.WithCancelCause(ctx)
	return call.Into(ctx), nil
}

type callKey struct{}

// Into returns a context that belongs to the call.
func (c *Call) Into(ctx context.Context) context.Context {
	return context.WithValue(task.WithCaller(ctx, &c.Caller), callKey{}, c)
}

// CallOf returns the call to which a context belongs.
func CallOf(ctx context.Context) *Call { return ctx.Value(callKey{}).(*Call) }

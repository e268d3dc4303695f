package serve

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/puzzled/puzzled/internal/task"
)

// A request's size is not known until it has been read and inflated, so only a few are read
// at once, in turns. One that outlasts its turn lets the next in, and counts as the bytes that
// have come. A stranger's keeps its turn, and has only strangersUpload to come in.
const (
	turnLength, strangersUpload = 250 * time.Millisecond, time.Second
	// leastProgress is more of an upload than a connection's pings could pass for.
	leastProgress = 256
	// fewCalls is how many calls a caller may have while the heap is full.
	fewCalls = 32
)

// Registrar registers a service on each of its servers. gRPC reads a unary request before any
// interceptor runs, so it puts the gate around that reading.
type Registrar []*grpc.Server

// RegisterService implements grpc.ServiceRegistrar.
func (servers Registrar) RegisterService(desc *grpc.ServiceDesc, service any) {
	gated := *desc
	gated.Methods = slices.Clone(desc.Methods)
	for i, method := range desc.Methods {
		gated.Methods[i].Handler = func(service any, ctx context.Context, read func(any) error, chain grpc.UnaryServerInterceptor) (any, error) {
			call := CallOf(ctx)
			if call.disown != nil && call.disown() {
				defer call.Close()
			}
			reply, err := method.Handler(service, ctx, func(request any) error {
				call.refusal = call.receive(ctx, request, read)
				return nil // the chain goes on as far as Gate.Unary, so that a refusal is logged and counted
			}, chain)
			if call.reply > 0 {
				reply = call.follow(reply, call.reply)
			}
			return reply, err
		}
	}
	for _, server := range servers {
		server.RegisterService(&gated, service)
	}
}

// reading is the state of a call's request while that is read.
type reading struct {
	// turns are the semaphores in which the call has its turn.
	turns          [3]task.Semaphore
	slow           *time.Timer
	turnOver, over atomic.Bool
}

// Admit waits until the call's request may be read. Received must follow. A request whose bytes
// are counted as they come, and which cannot inflate, needs no turn.
func (c *Call) Admit(ctx context.Context, needsTurn bool) error {
	if c.denied != nil && c.gate.NeedsToken(c.method) {
		return c.denied
	}
	if err := c.spend(); err != nil {
		return err
	}
	if needsTurn {
		// Each queue takes only a few from the one before it, so connections take turns among their
		// caller's, and callers among all, however many calls each has.
		c.turns = [...]task.Semaphore{c.conn.turns[c.Stranger], c.class.each.Of(c.Name), c.class.all}
		if err := c.turns[0].Enter(ctx); err != nil {
			return err
		}
		c.turns[1] <- struct{}{}
		c.turns[2] <- struct{}{}
		c.conn.uploads.Add(1)
		read, decoded := c.conn.read.Load(), c.conn.decoded.Load()
		c.slow = time.AfterFunc(turnLength, func() { c.watchUpload(ctx, read, decoded) })
	}
	if c.gate.heapFull() && (c.class.calls.Held(c.seat) > fewCalls || c.gate.messages.Held(c.Name) > 0) {
		return task.Busy("its memory is full")
	}
	return nil
}

// Received says that the request has been read, or never will be. It may be called again.
func (c *Call) Received() {
	if c.slow != nil && !c.over.Swap(true) {
		c.slow.Stop()
		c.conn.uploads.Add(-1)
		c.endTurn()
	}
}

func (c *Call) endTurn() {
	if !c.turnOver.Swap(true) {
		for _, turn := range c.turns {
			<-turn
		}
	}
}

// receive has gRPC read a call's one request into m.
func (c *Call) receive(ctx context.Context, m any, read func(any) error) error {
	if c.ticket == "" {
		defer c.Received()
		c.refusal = c.Admit(ctx, true)
	}
	if c.refusal != nil {
		return c.refusal
	}
	return c.decode(ctx, m, read)
}

// watchUpload cuts an upload that has outlasted its turn, if it stops or if there is no room for
// what has come. gRPC sends CANCELLED for that, so only the trailer can tell why.
func (c *Call) watchUpload(ctx context.Context, readBefore, decodedBefore int64) {
	if !c.Stranger || c.cancel == nil {
		c.endTurn()
	}
	// The gateway sees each read of its own uploads, and needs no watching.
	for counted, moved := int64(0), time.Now(); c.cancel != nil && !c.over.Load(); time.Sleep(turnLength) {
		var why error
		switch arrived := c.conn.read.Load() - readBefore; {
		case arrived >= counted+leastProgress && !c.Stranger:
			counted, moved = arrived, time.Now()
			why = c.Hold(min(arrived-(c.conn.decoded.Load()-decodedBefore), c.gate.MaxRequestSize))
		case time.Since(moved) >= c.gate.StallTimeout || c.Stranger && time.Since(moved) >= strangersUpload:
			why = ErrStalled
		}
		if why != nil {
			c.setTrailer(ctx, Status(ctx, why))
			c.cancel(why)
			return
		}
	}
}

// decode reads the next request into m. Where gRPC fails to, it has already answered the
// caller in its own words, and the error is for the log and the metrics.
func (c *Call) decode(ctx context.Context, m any, read func(any) error) error {
	in := &request{call: c, message: m}
	switch err := read(in); {
	case err == nil:
		return in.err
	case status.Code(err) == codes.ResourceExhausted:
		return TooLarge(c.gate.MaxRequest(c.method))
	case status.Code(err) == codes.Internal:
		return undecodable(err)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	default:
		return err
	}
}

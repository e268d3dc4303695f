package serve

import (
	"context"
	"runtime"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"

	"github.com/puzzled/puzzled/internal/task"
)

// maxUnread is the memory that a connection's replies may hold while one lies unread. Within
// it, a caller who comes back finds its replies and their status.
const maxUnread = 8 << 20

// Unary is the interceptor that ends a call whose request was refused, and that refuses a
// reply for which there is no room.
func (g *Gate) Unary(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	call := CallOf(ctx)
	if call.refusal != nil {
		return nil, Status(ctx, call.refusal)
	}
	reply, err := handler(ctx, request)
	if err != nil {
		return nil, err
	}
	switch size := sizeOf(reply); {
	case size > task.MaxReply:
		return nil, errReplyTooLarge
	case size >= smallMessage && call.ticket == "":
		if err := g.messages.Take(call.Name, int64(size)); err != nil {
			return nil, Status(ctx, err)
		}
		call.reply = int64(size)
		call.Watchdog.Count(size)
		sendPlain(ctx)
	}
	return reply, nil
}

// sendPlain keeps gRPC from answering gzip with gzip, in a copy that nothing here could follow.
func sendPlain(ctx context.Context) { _ = grpc.SetSendCompressor(ctx, encoding.Identity) } // fails only after the header

// unsent is a reply that gRPC keeps until its caller reads it, even after the call has ended.
// It is its own mem.BufferPool, since Put is how gRPC says that it is done with a buffer.
type unsent struct {
	message any
	left    context.CancelFunc
}

// Get returns a buffer that is large enough for gRPC to give back. That of a call which was just
// cancelled may be dropped instead, and then the collector tells.
func (u *unsent) Get(length int) *[]byte {
	data := make([]byte, length, max(length, smallMessage/4))
	runtime.AddCleanup(&data, func(left context.CancelFunc) { left() }, u.left)
	return &data
}

func (u *unsent) Put(*[]byte) { u.left() }

// follow returns what to send in place of m, so that bytes of the gate's messages are given back
// once it has left. A server can take a reply back only by closing its connection.
func (c *Call) follow(m any, bytes int64) *unsent {
	held, left := context.WithCancel(c.conn.open)
	c.conn.unsent.Add(bytes)
	overdue := time.AfterFunc(c.Watchdog.patience(), func() {
		if c.conn.unsent.Load() > maxUnread && held.Err() == nil {
			c.conn.Close()
			c.gate.Log.Warn("closed a connection whose replies lay unread", "peer.address", c.peer.Addr.String())
		}
	})
	context.AfterFunc(held, func() {
		overdue.Stop()
		c.conn.unsent.Add(-bytes)
		c.gate.messages.Give(c.Name, bytes)
	})
	return &unsent{m, left}
}

// A server sees no sign of a reader until the buffers between them have drained, and those hold
// thousands of frames. So a reader has the stall timeout, and a thirtieth of it more for each
// piece that may lie in them: a message, or pieceBytes of a long one. By default, then, a reader
// of a frame or of 16 KiB a second is never cut.
const piecesPerTimeout, pieceBytes, bufferedBytes = 30, 16 << 10, 4 << 20

// Watchdog times a call's writes, and ends its stream if one waits too long for its reader.
type Watchdog struct {
	timeout time.Duration
	pieces  int
	timer   *time.Timer
}

// Count adds a message of so many bytes to those that have been sent.
func (w *Watchdog) Count(size int) {
	w.pieces = min(w.pieces, bufferedBytes/min(size+1, pieceBytes)) + size/pieceBytes + 1
}

func (w *Watchdog) patience() time.Duration {
	const longest = 24 * time.Hour // far from overflowing
	return w.timeout + min(w.timeout, longest)/piecesPerTimeout*time.Duration(w.pieces)
}

// Start begins a wait for the reader, and returns how long it may last.
func (w *Watchdog) Start() time.Duration {
	w.timer.Reset(w.patience())
	return w.patience()
}

// Stop ends the wait. It must also come before the first Start.
func (w *Watchdog) Stop() {
	if w.timer == nil {
		w.timer = time.NewTimer(time.Hour)
	}
	w.timer.Stop()
}

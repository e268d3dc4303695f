package serve

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/puzzled/puzzled/internal/search"
	"github.com/puzzled/puzzled/internal/task"
)

const (
	// On draining, a health watch has time to say "not serving", and a search to send its answer.
	healthNotice, drainGrace = 100 * time.Millisecond, 2 * time.Second
	// FrameBytes is more than any frame takes. A message up to that size is never refused, so
	// that no game breaks for want of memory.
	FrameBytes = 256 << 10
	// queuedBytes is about what gRPC holds for a message, besides its bytes.
	queuedBytes = 512
)

// Stream is the interceptor that bounds streams, and that ends one whose reader has stalled
// or whose server is draining. Only a return can end a handler's wait in Send or Recv with a
// status of our choice, so the handler has a goroutine of its own.
func (g *Gate) Stream(service any, inner grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	ctx, cancel := context.WithCancelCause(inner.Context())
	defer cancel(nil)
	call := CallOf(ctx)
	if !IsHealth(info.FullMethod) {
		if err := call.class.streams.Take(call.Name, 1); err != nil {
			return Status(ctx, err)
		}
		defer call.class.streams.Give(call.Name, 1)
	}
	g.openStreams.Add(1)
	defer g.openStreams.Add(-1)
	if call.ticket == "" {
		call.Watchdog.Stop()
		sendPlain(ctx)
	}
	ended := make(chan error, 1)
	go func() {
		ended <- handler(service, &stream{ServerStream: inner, ctx: ctx, call: call, takesMany: info.IsClientStream})
	}()
	select {
	case err := <-ended:
		return err
	case <-call.Watchdog.timer.C:
		return ErrStalled
	case <-g.draining.Done():
	}
	if IsHealth(info.FullMethod) {
		time.Sleep(healthNotice)
	}
	cancel(search.Draining)
	select {
	case err := <-ended:
		if err == nil {
			return nil
		}
	case <-time.After(min(drainGrace, g.DrainTimeout/2)):
	}
	return errDraining
}

// stream reads through the gate, and counts what it sends.
type stream struct {
	grpc.ServerStream
	ctx  context.Context
	call *Call
	// takesMany is true if the caller may send a request whenever it likes, or never.
	takesMany, begun bool
	// uncounted is the memory of the messages since the last that was followed. They leave in
	// order, so one that is followed can stand for those before it.
	uncounted int64
}

func (s *stream) Context() context.Context { return s.ctx }

func (s *stream) RecvMsg(m any) error {
	if s.takesMany {
		return s.call.decode(s.ctx, m, s.ServerStream.RecvMsg)
	}
	return s.call.receive(s.ctx, m, s.ServerStream.RecvMsg)
}

func (s *stream) SendHeader(header metadata.MD) error {
	s.begun = true
	return s.ServerStream.SendHeader(metadata.Join(header, s.call.idHeader()))
}

// SendMsg refuses a message before any of it is sent, so the stream can go on.
func (s *stream) SendMsg(m any) error {
	call, g, size := s.call, s.call.gate, sizeOf(m)
	if size > task.MaxReply {
		return task.ErrReplyTooLarge
	}
	if !s.begun {
		s.begun = s.SetHeader(call.idHeader()) == nil
	}
	if call.Stranger && !IsHealth(call.method) {
		if err := g.strangersPace.WaitN(s.ctx, min(size+queuedBytes, task.MaxReply)); err != nil {
			return cmp.Or(s.ctx.Err(), context.DeadlineExceeded)
		}
	}
	if call.ticket != "" {
		return s.ServerStream.SendMsg(m)
	}
	call.Watchdog.Count(size)
	if bytes := s.uncounted + int64(size) + queuedBytes; bytes < smallMessage {
		s.uncounted = bytes
	} else {
		if size <= FrameBytes {
			g.messages.Force(call.Name, bytes)
		} else if err := g.messages.Take(call.Name, bytes); err != nil {
			return err
		}
		s.uncounted, m = 0, call.follow(m, bytes)
	}
	call.Watchdog.Start()
	defer call.Watchdog.Stop()
	return s.ServerStream.SendMsg(m)
}

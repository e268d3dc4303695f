package server

import (
	"context"
	"log/slog"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/puzzled/puzzled/internal/serve"
)

// logCalls returns the middleware's logging interceptors, which write a line when a call ends.
// They build its fields even if it is then dropped, at a third of a small call's cost. So they
// are shown a call once it has ended, and only if its line is wanted.
func logCalls(log *slog.Logger) (grpc.UnaryServerInterceptor, grpc.StreamServerInterceptor) {
	logger := logging.LoggerFunc(func(ctx context.Context, level logging.Level, message string, fields ...any) {
		log.Log(ctx, slog.Level(level), message, fields...)
	})
	options := []logging.Option{logging.WithLogOnEvents(logging.FinishCall), logging.WithLevels(levelOf), logging.WithFieldsFromContext(callFields)}
	logUnary, logStream := logging.UnaryServerInterceptor(logger, options...), logging.StreamServerInterceptor(logger, options...)
	wanted := func(ctx context.Context, err error) bool {
		return log.Enabled(ctx, slog.Level(levelOf(status.Code(err))))
	}

	unary := func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		reply, err := handler(ctx, request)
		if !wanted(ctx, err) {
			return reply, err
		}
		return logUnary(ctx, request, info, func(context.Context, any) (any, error) { return reply, err })
	}
	return unary, func(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
		err := handler(service, stream)
		if !wanted(stream.Context(), err) {
			return err
		}
		return logStream(service, stream, info, func(any, grpc.ServerStream) error { return err })
	}
}

// levelOf is quiet about the routine, and loud about what is the operator's to mend.
func levelOf(code codes.Code) logging.Level {
	switch code {
	case codes.OK, codes.Canceled:
		return logging.LevelDebug
	case codes.ResourceExhausted, codes.DeadlineExceeded, codes.Unauthenticated, codes.PermissionDenied:
		return logging.LevelWarn
	case codes.Internal, codes.Unknown, codes.DataLoss:
		return logging.LevelError
	default:
		return logging.LevelInfo
	}
}

// callFields counts a call's time from its headers, so that it includes reading the request.
func callFields(ctx context.Context) logging.Fields {
	call := serve.CallOf(ctx)
	fields := logging.Fields{
		"request_id", call.ID,
		"grpc.start_time", call.Began.Format(time.RFC3339),
		"grpc.time_ms", float64(time.Since(call.Began).Microseconds()) / 1000,
	}
	if call.LogName != "" {
		fields = append(fields, "caller", call.LogName)
	}
	if span := trace.SpanContextFromContext(ctx); span.HasTraceID() {
		fields = append(fields, "trace_id", span.TraceID().String())
	}
	return fields
}

package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/task"
)

// Failure is a failed call as the API describes it. gRPC sends it as a status.
type Failure struct {
	code       codes.Code
	reason     pb.ErrorReason
	message    string
	retryAfter time.Duration
	input      *input.Error
}

var (
	errDraining = &Failure{code: codes.Unavailable, reason: pb.ErrorReason_ERROR_REASON_DRAINING, message: task.ErrDraining.Error()}
	errInternal = &Failure{code: codes.Internal, reason: pb.ErrorReason_ERROR_REASON_INTERNAL, message: "internal error"}
	// ErrStalled ends a call whose caller neither sends nor reads.
	ErrStalled       = exhausted(pb.ErrorReason_ERROR_REASON_READER_STALLED, 0, "the call waited too long for its caller")
	errOutOfTime     = exhausted(pb.ErrorReason_ERROR_REASON_OUT_OF_TIME, 0, task.ErrOutOfTime.Error())
	errReplyTooLarge = exhausted(pb.ErrorReason_ERROR_REASON_REPLY_TOO_LARGE, 0, task.ErrReplyTooLarge.Error())
)

var inputReasons = map[input.Kind]pb.ErrorReason{
	input.Missing:    pb.ErrorReason_ERROR_REASON_MISSING_INPUT,
	input.Malformed:  pb.ErrorReason_ERROR_REASON_MALFORMED_INPUT,
	input.ZeroByte:   pb.ErrorReason_ERROR_REASON_MALFORMED_INPUT,
	input.NoAnswer:   pb.ErrorReason_ERROR_REASON_NO_ANSWER,
	input.BadShape:   pb.ErrorReason_ERROR_REASON_BAD_SHAPE,
	input.TooLarge:   pb.ErrorReason_ERROR_REASON_INPUT_TOO_LARGE,
	input.OutOfRange: pb.ErrorReason_ERROR_REASON_OUT_OF_RANGE,
	input.Unknown:    pb.ErrorReason_ERROR_REASON_UNKNOWN_NAME,
	input.BadToken:   pb.ErrorReason_ERROR_REASON_BAD_TOKEN,
}

func exhausted(reason pb.ErrorReason, retryAfter time.Duration, message string) *Failure {
	return &Failure{code: codes.ResourceExhausted, reason: reason, message: message, retryAfter: retryAfter}
}

// TooLarge refuses a request of more than so many bytes.
func TooLarge(most int64) error {
	// These are gRPC's own words, which callers look for.
	return exhausted(pb.ErrorReason_ERROR_REASON_REQUEST_TOO_LARGE, 0, fmt.Sprintf("received message larger than max (more than %d bytes)", most))
}

// Unknown is for grpc.UnknownServiceHandler. It gives gRPC's refusal a reason.
func Unknown(_ any, stream grpc.ServerStream) error {
	return &Failure{code: codes.Unimplemented, reason: pb.ErrorReason_ERROR_REASON_UNIMPLEMENTED, message: "unknown service or method " + input.Quote(CallOf(stream.Context()).method)}
}

// stockReasons are for the statuses of health and reflection, and of a call that has ended.
var stockReasons = map[codes.Code]pb.ErrorReason{
	codes.Canceled:         pb.ErrorReason_ERROR_REASON_CANCELLED,
	codes.DeadlineExceeded: pb.ErrorReason_ERROR_REASON_DEADLINE_EXCEEDED,
	codes.InvalidArgument:  pb.ErrorReason_ERROR_REASON_MALFORMED_INPUT,
	codes.NotFound:         pb.ErrorReason_ERROR_REASON_UNKNOWN_NAME,
}

// Status is the one place where an error becomes what the caller sees. One that is already a
// status stays as it is. Any other that it does not know is logged, and the caller learns
// nothing of it.
func Status(ctx context.Context, err error) error {
	if _, done := err.(*Failure); done || err == nil { //nolint:errorlint // a wrapped one is a status, below
		return err
	}
	if bad, ok := errors.AsType[*input.Error](err); ok {
		return &Failure{code: codes.InvalidArgument, reason: inputReasons[bad.Kind], message: shorten(bad.Error()), input: bad}
	}
	if full, ok := errors.AsType[task.Busy](err); ok {
		// The delay varies, so that callers who were refused together do not come back together.
		return exhausted(pb.ErrorReason_ERROR_REASON_SERVER_BUSY, time.Second+rand.N(time.Second).Truncate(time.Millisecond), full.Error())
	}
	switch {
	case errors.Is(err, task.ErrDraining):
		return errDraining
	case errors.Is(err, task.ErrOutOfTime):
		return errOutOfTime
	case errors.Is(err, task.ErrReplyTooLarge):
		return errReplyTooLarge
	}
	given, isStatus := status.FromError(err)
	if !isStatus {
		given = status.FromContextError(err)
	}
	call := CallOf(ctx)
	if reason, known := stockReasons[given.Code()]; known && (!isStatus || ctx.Err() != nil || strings.HasPrefix(call.method, "/grpc.")) {
		return &Failure{code: given.Code(), reason: reason, message: given.Message()}
	} else if isStatus {
		return err
	}
	call.gate.Log.ErrorContext(ctx, "internal error", "request_id", call.ID, "error", err)
	return errInternal
}

// shorten cuts the middle out of a long message, since advice comes last. A failure's trailers hold
// it up to three times, once at triple its size, and nginx takes over 4 KiB for a failed replica.
func shorten(message string) string {
	const half = 250
	if len(message) <= 2*half {
		return message
	}
	return strings.ToValidUTF8(message[:half]+" ... "+message[len(message)-half:], "")
}

// OnPanic is for the middleware's recovery. The caller learns nothing of the cause.
func OnPanic(ctx context.Context, cause any) error {
	return Status(ctx, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
}

func (f *Failure) Error() string { return f.message }

// GRPCStatus is how gRPC finds an error's status.
func (f *Failure) GRPCStatus() *status.Status {
	info := &errdetails.ErrorInfo{Domain: "puzzled", Reason: f.reason.String(), Metadata: map[string]string{}}
	details := []protoadapt.MessageV1{info}
	if bad := f.input; bad != nil {
		details = append(details, &errdetails.BadRequest{FieldViolations: []*errdetails.BadRequest_FieldViolation{
			{Field: bad.Field, Description: shorten(bad.Cause)},
		}})
		for key, place := range map[string]int{"line": bad.Line, "column": bad.Column} {
			if place > 0 {
				info.Metadata[key] = strconv.Itoa(place)
			}
		}
	}
	if f.retryAfter > 0 {
		details = append(details, &errdetails.RetryInfo{RetryDelay: durationpb.New(f.retryAfter)})
	}
	detailed, _ := status.New(f.code, f.message).WithDetails(details...) // fails only on bad UTF-8, which is escaped
	return cmp.Or(detailed, status.New(f.code, f.message))
}

// CaseError returns an error as one case of a batch carries it, or nil if it is one
// that ends the whole call.
func CaseError(ctx context.Context, err error) *pb.CaseResult {
	f, ours := errors.AsType[*Failure](Status(ctx, err))
	if !ours || f == errDraining || f.code == codes.Canceled || f.code == codes.DeadlineExceeded {
		return nil
	}
	failure := &pb.CaseError{Code: int32(f.code), Message: f.message, Reason: f.reason}
	if f.input != nil {
		failure.Field = f.input.Field
	}
	return &pb.CaseResult{Result: &pb.CaseResult_Error{Error: failure}}
}

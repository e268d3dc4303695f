package client

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

// Error is a failed call, with its details unpacked. Find it with errors.As.
// status.Code works on it too, and errors.Is matches context.Canceled and
// context.DeadlineExceeded to their codes.
type Error struct {
	Code    codes.Code
	Message string
	// Reason is unspecified where the server did not send the failure.
	Reason pb.ErrorReason
	// Field is the path of the bad input, and Line and Column its place, from 1.
	// Each is zero where it does not apply.
	Field        string
	Line, Column int
	// RetryAfter is how long a busy server asks the caller to wait, or zero.
	RetryAfter time.Duration

	sent  *status.Status
	cause error
}

// Unwrap returns the fault behind an error of New.
func (e *Error) Unwrap() error { return e.cause }

func (e *Error) Error() string { return e.Message + " (" + e.Code.String() + ")" }

// GRPCStatus returns the status with all its details.
func (e *Error) GRPCStatus() *status.Status {
	if e.sent != nil && e.sent.Code() == e.Code {
		return e.sent
	}
	return status.New(e.Code, e.Message)
}

// Is implements errors.Is.
func (e *Error) Is(target error) bool {
	return e.Code == codes.Canceled && target == context.Canceled ||
		e.Code == codes.DeadlineExceeded && target == context.DeadlineExceeded
}

// CaseError returns the failure of one case of a batch as an *Error, or nil if
// the case was answered.
func CaseError(result *pb.CaseResult) error {
	failure := result.GetError()
	if failure == nil {
		return nil
	}
	return &Error{Code: codes.Code(failure.GetCode()), Message: failure.GetMessage(), Reason: failure.GetReason(), Field: failure.GetField()}
}

// toError unpacks the failure of a call.
func toError(err error) *Error {
	if unpacked, ok := errors.AsType[*Error](err); ok {
		return unpacked
	}
	sent, ok := status.FromError(err)
	if !ok {
		sent = status.FromContextError(err)
	}
	e := &Error{Code: sent.Code(), Message: sent.Message(), sent: sent}
	for _, detail := range sent.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			e.Reason = pb.ErrorReason(pb.ErrorReason_value[detail.GetReason()])
			e.Line, _ = strconv.Atoi(detail.GetMetadata()["line"])
			e.Column, _ = strconv.Atoi(detail.GetMetadata()["column"])
		case *errdetails.BadRequest:
			for _, violation := range detail.GetFieldViolations() {
				e.Field = violation.GetField()
			}
		case *errdetails.RetryInfo:
			e.RetryAfter = detail.GetRetryDelay().AsDuration()
		}
	}
	return e
}

// consider corrects the failure of a call that had been sent, by its trailer. grpc-go reports
// CANCELED or INTERNAL for two things that are neither.
func (e *Error) consider(ctx context.Context, trailer metadata.MD) {
	reason := pb.ErrorReason(pb.ErrorReason_value[strings.Join(trailer.Get("puzzled-error-reason"), "")])
	switch {
	case ctx.Err() != nil || e.Code != codes.Canceled && e.Code != codes.Internal:
	case len(trailer) == 0: // the stream was reset, as by a proxy whose replica has died
		e.Code = codes.Unavailable
	case reason == pb.ErrorReason_ERROR_REASON_SERVER_BUSY:
		e.RetryAfter = time.Second
		fallthrough
	case reason == pb.ErrorReason_ERROR_REASON_READER_STALLED:
		e.Code, e.Reason, e.Message = codes.ResourceExhausted, reason, "the server stopped reading the request: it came too slowly, or there was no room for it"
	}
}

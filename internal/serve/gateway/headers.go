package gateway

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/puzzled/puzzled/internal/serve"
)

// isProtocols reports whether a header, in lower case, belongs to HTTP or to an RPC protocol,
// and so not to the call.
func isProtocols(name string) bool {
	switch name {
	case "accept-encoding", "connection", "expect", "host", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade":
		return true
	}
	return strings.HasPrefix(name, "content-") || strings.HasPrefix(name, "connect-") || strings.HasPrefix(name, "grpc-")
}

// toMetadata returns those of a request's headers that gRPC can carry.
func toMetadata(header http.Header) metadata.MD {
	md := metadata.MD{}
	for name, values := range header {
		if name = strings.ToLower(name); isProtocols(name) || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
			continue
		}
		for _, value := range values {
			if decoded, err := connect.DecodeBinaryHeader(value); strings.HasSuffix(name, "-bin") && err == nil {
				md.Append(name, string(decoded))
			} else if !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
				md.Append(name, value)
			}
		}
	}
	return md
}

func addHeaders(to http.Header, md metadata.MD) {
	for name, values := range md {
		for _, value := range values {
			if strings.HasSuffix(name, "-bin") {
				value = connect.EncodeBinaryHeader([]byte(value))
			}
			if !isProtocols(name) {
				to.Add(name, value)
			}
		}
	}
}

// toConnect keeps a failure's code, message, details and trailer, and adds the headers by
// which HTTP says the same.
func toConnect(ctx context.Context, err error, trailer metadata.MD) error {
	// gRPC resets a stream at its deadline, in its own words, and may do so before ctx has ended.
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= 0 && status.Code(err) == codes.DeadlineExceeded {
		err = context.DeadlineExceeded
	}
	failure := status.Convert(serve.Status(ctx, err))
	converted := connect.NewError(connect.Code(failure.Code()), errors.New(failure.Message()))
	for _, detail := range failure.Proto().GetDetails() {
		if wrapped, err := connect.NewErrorDetail(detail); err == nil {
			converted.AddDetail(wrapped)
		}
	}
	meta := converted.Meta()
	addHeaders(meta, trailer)
	for _, detail := range failure.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			meta.Set(serve.ReasonTrailer, detail.GetReason())
		case *errdetails.RetryInfo:
			meta.Set("Retry-After", strconv.Itoa(int(math.Ceil(detail.GetRetryDelay().AsDuration().Seconds()))))
		}
	}
	if failure.Code() == codes.Unauthenticated {
		meta.Set("WWW-Authenticate", "Bearer")
	}
	return converted
}

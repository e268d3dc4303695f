package gateway

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/serve"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

// exchange is one call of a route.
type exchange struct {
	*route
	call        *serve.Call
	request     *http.Request
	contentType string
	out         http.ResponseWriter
	lines       *lineWriter

	// body is the request's own, size what has come of it, and ended what its last read gave.
	body  io.Reader
	size  int64
	ended error
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

// admit waits until the request may be read.
func (x *exchange) admit(ctx context.Context) error {
	header := x.request.Header.Get
	compression := cmp.Or(header("Content-Encoding"), header("Connect-Content-Encoding"), header("Grpc-Encoding"))
	return x.refuse(ctx, cmp.Or(x.call.Admit(ctx, compression != ""), x.checkSize(x.request.ContentLength-prefixSize)))
}

// prefixSize is what gRPC-Web and Connect's streams put before a message.
const prefixSize = 5

func (x *exchange) checkSize(size int64) error {
	if most := x.gate.MaxRequest(x.path); size > most {
		return serve.TooLarge(most)
	}
	return nil
}

// Read is the body as connect reads it. It counts what has come, and gives each read the stall
// timeout. A deadline that outlasted the body would end the reply.
func (x *exchange) Read(into []byte) (n int, _ error) {
	if x.ended != nil {
		return 0, x.ended
	}
	control := http.NewResponseController(x.out)
	_ = control.SetReadDeadline(time.Now().Add(x.gate.StallTimeout)) // a failure shows in the read
	if n, x.ended = x.body.Read(into); errors.Is(x.ended, io.EOF) {
		_ = control.SetReadDeadline(time.Time{})
	}
	x.size += int64(n)
	fault := cmp.Or(x.checkSize(x.size-prefixSize), x.call.Hold(x.size))
	if errors.Is(x.ended, os.ErrDeadlineExceeded) {
		fault = serve.ErrStalled
	}
	// A read that has failed ends the request's context, though the caller can still be told.
	x.ended = cmp.Or(x.refuse(context.WithoutCancel(x.request.Context()), fault), x.ended)
	return n, x.ended
}

// refuse ends a call whose request will not be forwarded, if there is a reason to. The call
// still goes through the chain, so that it has an ID, and is logged and counted like any other.
func (x *exchange) refuse(ctx context.Context, why error) error {
	if why == nil {
		return nil
	}
	return x.relay(ctx, why, new([]byte), http.Header{}, nil, nil)
}

// forward sends a request on, and passes its header, each reply and its trailer back.
func (x *exchange) forward(ctx context.Context, request *[]byte, header, trailer http.Header, send func([]byte) error) error {
	err := cmp.Or(x.checkSize(int64(len(*request))), x.call.Hold(int64(len(*request))))
	if x.call.Received(); err == nil && x.isJSON() {
		m := schema.New(x.method.Input())
		if err = x.call.DecodeJSON(*request, m); err == nil {
			*request, err = proto.Marshal(m)
		}
	}
	if err != nil {
		return x.refuse(ctx, err)
	}
	return x.relay(ctx, nil, request, header, trailer, send)
}

func (x *exchange) relay(ctx context.Context, refusal error, request *[]byte, header, trailer http.Header, send func([]byte) error) error {
	x.call.Received()
	sent := toMetadata(x.request.Header)
	x.call.Forward(sent, refusal)
	ctx, cancel := context.WithCancel(metadata.NewOutgoingContext(ctx, sent))
	defer cancel()
	stream, err := x.upstream.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, x.path, grpc.ForceCodec(verbatim("proto")))
	if err != nil {
		return toConnect(ctx, err, nil)
	}
	_ = stream.SendMsg(new(*request)) // RecvMsg reports a failure
	*request = nil                    // which connect would keep until the call ends
	got, _ := stream.Header()
	addHeaders(header, got)
	for {
		reply, err := x.receive(stream)
		switch {
		case err == nil:
			if err := send(reply); err != nil {
				return err
			}
		case errors.Is(err, io.EOF):
			addHeaders(trailer, stream.Trailer())
			return nil
		case x.method.IsStreamingServer():
			return toConnect(ctx, err, stream.Trailer())
		default: // a unary failure has only the one set of headers
			return toConnect(ctx, err, metadata.Join(got, stream.Trailer()))
		}
	}
}

func (x *exchange) isJSON() bool { return strings.HasSuffix(x.contentType, "json") }

// receive returns the next reply as its caller wants it, if there is room to hold that.
func (x *exchange) receive(stream grpc.ClientStream) (reply []byte, err error) {
	if err = stream.RecvMsg(&reply); err == nil && x.isJSON() {
		m := schema.New(x.method.Output())
		if err = proto.Unmarshal(reply, m); err == nil {
			reply, err = protojson.Marshal(m)
			reply = input.EscapeJSON(reply)
		}
	}
	if full := x.call.Hold(int64(len(reply))); full != nil && (!x.method.IsStreamingServer() || len(reply) > serve.FrameBytes) {
		return nil, full
	}
	return reply, err
}

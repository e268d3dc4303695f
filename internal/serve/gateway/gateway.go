// Package gateway serves the API's methods over HTTP: as JSON to plain curl, and by the
// Connect and gRPC-Web protocols. Its connect handlers forward each call to a gRPC server,
// so the same interceptors and limits apply. A new method needs no code here.
package gateway

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/serve"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

// compressFrom spares small replies and frames a cost that would buy nothing.
const compressFrom = 4 << 10

// Mount adds a route for every method of the API, for the health check, and for their
// description. Pages of other origins can call them only if they are listed: every protocol
// here has a content type for which a browser must ask first. A request for no route goes
// to files, unless it looks like a call. The mux must be served through Admit.
func Mount(mux *http.ServeMux, gate *serve.Gate, upstream grpc.ClientConnInterface, origins []string, files http.Handler) {
	allow := allowOrigins(origins)
	healthCheck := healthpb.File_grpc_health_v1_health_proto.Services().ByName("Health").Methods().ByName("Check")
	var routes []string
	for _, method := range append(schema.Methods(), healthCheck) {
		r := newRoute(method, gate, upstream)
		mux.Handle(r.path, allow(withWebText(r)))
		routes = append(routes, r.path)
	}
	mux.Handle("/openapi.json", allow(http.HandlerFunc(describe)))
	unknown := allow(unknownMethod(routes))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if isCall(r) {
			unknown.ServeHTTP(w, r)
		} else {
			files.ServeHTTP(w, r)
		}
	})
}

// describe needs no token, since it tells nothing that the protos do not.
func describe(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		refuse(w, http.StatusMethodNotAllowed, connect.CodeUnimplemented, pb.ErrorReason_ERROR_REASON_UNIMPLEMENTED, "/openapi.json takes only GET and HEAD")
		return
	}
	w.Header().Set("Content-Type", "application/json")
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(schema.OpenAPI))
}

// route is one method over HTTP.
type route struct {
	method   protoreflect.MethodDescriptor
	path     string
	gate     *serve.Gate
	upstream grpc.ClientConnInterface
	// framed serves Connect and gRPC-Web, and lines serves a stream to plain JSON.
	framed, lines http.Handler
}

func newRoute(method protoreflect.MethodDescriptor, gate *serve.Gate, upstream grpc.ClientConnInterface) *route {
	r := &route{method: method, path: schema.Path(method), gate: gate, upstream: upstream}
	options := connect.WithHandlerOptions(
		connect.WithCodec(verbatim("proto")), connect.WithCodec(verbatim("json")), connect.WithCodec(verbatim("json; charset=utf-8")),
		connect.WithReadMaxBytes(serve.ReadLimit(gate.MaxRequest(r.path))), connect.WithCompressMinBytes(compressFrom),
		connect.WithRequestGate(func(ctx context.Context, _ connect.Spec, _ connect.Peer, _ http.Header) (context.Context, error) {
			return ctx, exchangeOf(ctx).admit(ctx)
		}),
		connect.WithInterceptors(connect.UnaryInterceptorFunc(wordEnded)),
	)
	if r.framed = connect.NewUnaryHandler(r.path, serveUnary, options); method.IsStreamingServer() {
		r.framed, r.lines = connect.NewServerStreamHandler(r.path, serveStream, options), connect.NewUnaryHandler(r.path, serveLines, options)
	}
	return r
}

func (r *route) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	x := &exchange{route: r, call: serve.CallOf(req.Context()), out: wording{w, req}, body: req.Body}
	defer x.call.Received()
	x.contentType, _, _ = mime.ParseMediaType(req.Header.Get("Content-Type"))
	x.request = req.WithContext(context.WithValue(req.Context(), exchangeKey{}, x))
	if x.request.Body = io.NopCloser(x); r.lines != nil {
		w.Header().Set("X-Accel-Buffering", "no") // or nginx holds a stream back until it ends
	}
	if r.lines != nil && x.contentType == "application/json" {
		x.lines = &lineWriter{ResponseWriter: x.out}
		r.lines.ServeHTTP(x.lines, x.request)
	} else {
		r.framed.ServeHTTP(x.out, x.request)
	}
}

// wordEnded gives a reason to the failure of a call that ended while its request was being
// read, for which connect calls no handler.
func wordEnded(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, req connect.AnyRequest) (connect.AnyResponse, error) {
		reply, err := next(ctx, req)
		if err != nil && errors.Is(err, ctx.Err()) {
			return nil, toConnect(ctx, err, nil)
		}
		return reply, err
	}
}

func serveUnary(ctx context.Context, req *connect.Request[[]byte]) (*connect.Response[[]byte], error) {
	reply := connect.NewResponse(new([]byte))
	return reply, exchangeOf(ctx).forward(ctx, req.Msg, reply.Header(), reply.Trailer(), func(message []byte) error {
		*reply.Msg = message
		return nil
	})
}

func serveStream(ctx context.Context, req *connect.Request[[]byte], out *connect.ServerStream[[]byte]) error {
	return exchangeOf(ctx).forward(ctx, req.Msg, out.ResponseHeader(), out.ResponseTrailer(), func(message []byte) error {
		return out.Send(&message)
	})
}

// verbatim is a codec, under the name that it holds, that leaves a message as bytes. Protobuf
// is forwarded without being decoded, and JSON is turned into it on the way.
type verbatim string

func (name verbatim) Name() string { return string(name) }

func (verbatim) Marshal(m any) ([]byte, error) {
	if data, ok := m.(*[]byte); ok {
		return *data, nil
	}
	return proto.Marshal(m.(proto.Message)) // a status, for gRPC-Web's trailer
}

func (verbatim) Unmarshal(data []byte, into any) error {
	*into.(*[]byte) = bytes.Clone(data)
	return nil
}

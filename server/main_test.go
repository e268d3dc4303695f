package server

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is a server on both its ports, and a client that does not retry.
type rig struct {
	*client.Client
	t              *testing.T
	server         *Server
	addr, httpAddr string
	log            *testbed.Log
}

// start applies each change to the default settings.
func start(t *testing.T, changes ...func(*Config)) *rig {
	t.Helper()
	r := &rig{t: t, log: &testbed.Log{}}
	config := Config{Limits: DefaultLimits(), Logger: slog.New(slog.NewTextHandler(r.log, &slog.HandlerOptions{Level: slog.LevelDebug}))}
	config.Limits.PoolCores = 2
	for _, change := range changes {
		change(&config)
	}
	var err error
	if r.server, err = newServer(config, &faultyService); err != nil {
		t.Fatal(err)
	}
	grpcPort, httpPort := testbed.Listen(t), testbed.Listen(t)
	r.addr, r.httpAddr = grpcPort.Addr().String(), httpPort.Addr().String()
	served := make(chan error, 2)
	go func() { served <- r.server.Serve(grpcPort) }()
	go func() { served <- r.server.ServeWeb(httpPort) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		r.server.Shutdown()
		if err := errors.Join(testbed.Receive(t, "a port to close", served), testbed.Receive(t, "a port to close", served)); err != nil {
			t.Error(err)
		}
	})
	r.Client = r.dial()
	return r
}

func (r *rig) dial(options ...client.Option) *client.Client {
	c, err := client.New(r.addr, append(options, client.WithAttempts(1))...)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { c.Close() })
	return c
}

func (r *rig) metric(prefix string) float64 { return testbed.Metric(r.t, r.httpAddr, prefix) }

func (r *rig) awaitMetric(prefix string, want float64) {
	r.t.Helper()
	testbed.Eventually(r.t, prefix+" settles", func() bool { return r.metric(prefix) == want })
}

func method(name string) protoreflect.MethodDescriptor {
	for _, m := range schema.Methods() {
		if string(m.Name()) == name {
			return m
		}
	}
	panic("no method " + name)
}

// invoke calls any method, and returns all its replies.
func invoke(ctx context.Context, c *client.Client, m protoreflect.MethodDescriptor, req proto.Message) ([]proto.Message, error) {
	if !m.IsStreamingServer() {
		reply := schema.New(m.Output())
		return []proto.Message{reply}, c.Conn().Invoke(ctx, schema.Path(m), req, reply)
	}
	stream, err := c.Conn().NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, schema.Path(m))
	if err != nil {
		return nil, err
	}
	_ = stream.SendMsg(req)
	var replies []proto.Message
	for {
		reply := schema.New(m.Output())
		if err := stream.RecvMsg(reply); errors.Is(err, io.EOF) {
			return replies, nil
		} else if err != nil {
			return replies, err
		}
		replies = append(replies, reply)
	}
}

func fromJSON(t *testing.T, of protoreflect.MessageDescriptor, json string) proto.Message {
	t.Helper()
	m := schema.New(of)
	if err := protojson.Unmarshal([]byte(json), m); err != nil {
		t.Fatal(err)
	}
	return m
}

// post makes a request of the HTTP port; headers are pairs of name and value.
func post(t *testing.T, c *http.Client, url, body string, headers ...string) (*http.Response, string) {
	t.Helper()
	verb := http.MethodPost
	if body == "" {
		verb = http.MethodGet
	}
	req, _ := http.NewRequestWithContext(testbed.Context(t), verb, url, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	reply, err := c.Do(req)
	if err != nil {
		return &http.Response{}, err.Error()
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	return reply, string(text)
}

func wantFailure(t *testing.T, err error, code codes.Code, reason string) {
	t.Helper()
	failure, ok := errors.AsType[*client.Error](err)
	if !ok || failure.Code != code || failure.Reason.String() != "ERROR_REASON_"+reason {
		t.Fatalf("got %#v, want %v and %s", err, code, reason)
	}
	if (failure.RetryAfter > 0) != (reason == "SERVER_BUSY" || reason == "RATE_LIMITED") {
		t.Errorf("%s came with a retry delay of %v", reason, failure.RetryAfter)
	}
}

// lastOf reads a stream to its end.
func lastOf[M any](stream func(func(M, error) bool)) (last M, err error) {
	for m, err := range stream {
		if err != nil {
			return last, err
		}
		last = m
	}
	return last, nil
}

var aGame = &pb.ScoreDartsRequest{Game: "1S2D*3T"}

// faultyService stands for handlers with bugs in them.
var faultyService = grpc.ServiceDesc{
	ServiceName: "test.Faulty",
	Methods: []grpc.MethodDesc{
		faultyMethod("Panic", func() error { panic("a secret") }),
		faultyMethod("Fail", func() error { return errors.New("a secret") }),
		faultyMethod("Refuse", func() error { return status.Error(codes.FailedPrecondition, "not now") }),
	},
	Streams: []grpc.StreamDesc{{StreamName: "PanicStream", ServerStreams: true, Handler: func(any, grpc.ServerStream) error { panic("a secret") }}},
}

func faultyMethod(name string, fault func() error) grpc.MethodDesc {
	return grpc.MethodDesc{MethodName: name, Handler: func(_ any, ctx context.Context, _ func(any) error, chain grpc.UnaryServerInterceptor) (any, error) {
		return chain(ctx, nil, &grpc.UnaryServerInfo{FullMethod: "/test.Faulty/" + name}, func(context.Context, any) (any, error) { return nil, fault() })
	}}
}

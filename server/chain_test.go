package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

const (
	dartsPath = pb.DartsService_ScoreDarts_FullMethodName
	gamePath  = pb.PinballService_SimulatePinball_FullMethodName
)

func withTokens(c *Config) { c.Tokens = []string{"first-secret", "second-secret"} }

// oneCall lets each caller make a single call while the test lasts.
func oneCall(c *Config) { c.Limits.RateLimit, c.Limits.RateBurst = 1e-4, 1 }

func TestChainOrder(t *testing.T) {
	r := start(t, withTokens, oneCall)
	// What the order is for: a refusal has an ID, is counted and is logged, and a
	// stranger's calls spend nobody's quota.
	owner := r.dial(client.WithToken("first-secret"))
	for _, name := range []string{"ScoreDarts", "SearchWalls"} {
		_, req := testbed.Example(t, method(name))
		ctx := metadata.AppendToOutgoingContext(testbed.Context(t), serve.RequestIDHeader, "id-of-"+name)
		if _, err := invoke(ctx, r.Client, method(name), req); status.Code(err) != codes.Unauthenticated || !strings.Contains(r.log.String(), "request_id=id-of-"+name) {
			t.Errorf("%s: got %v, and the log is:\n%s", name, err, r.log)
		}
	}
	if _, err := owner.ScoreDarts(testbed.Context(t), aGame); err != nil {
		t.Error(err)
	}
	_, err := owner.ScoreDarts(testbed.Context(t), aGame)
	wantFailure(t, err, codes.ResourceExhausted, "RATE_LIMITED")
	_, metrics := post(t, http.DefaultClient, "http://"+r.httpAddr+"/metrics", "", "Authorization", "Bearer first-secret")
	for _, want := range []string{
		`grpc_code="Unauthenticated",grpc_method="ScoreDarts",grpc_service="puzzled.v1.DartsService",grpc_type="unary"} 1`,
		`grpc_code="Unauthenticated",grpc_method="SearchWalls",grpc_service="puzzled.v1.WallsService",grpc_type="server_stream"} 1`,
		`grpc_code="ResourceExhausted",grpc_method="ScoreDarts",grpc_service="puzzled.v1.DartsService",grpc_type="unary"} 1`,
	} {
		if !strings.Contains(metrics, want) {
			t.Errorf("no %s", want)
		}
	}
}

// An embedder's interceptor answers as the request's "answer" header asks, and reports what it saw.
func embedder(ctx context.Context, handle func() error) error {
	from, _ := peer.FromContext(ctx)
	asked := strings.Join(metadata.ValueFromIncomingContext(ctx, "answer"), "")
	headerErr := grpc.SetHeader(ctx, metadata.Pairs("seen-from", from.Addr.(*net.TCPAddr).IP.String(), "echo-bin", "\x00\xff"))
	err := status.Error(codes.FailedPrecondition, "not now")
	switch asked {
	case "panic":
		panic("a secret")
	case "":
		err = handle()
	}
	return cmp.Or(headerErr, grpc.SetTrailer(ctx, metadata.Pairs("seen-code", status.Code(err).String())), err)
}

func withEmbedder(c *Config) {
	c.UnaryInterceptors = append(c.UnaryInterceptors, serve.Around(embedder).Unary)
	c.StreamInterceptors = append(c.StreamInterceptors, serve.Around(embedder).Stream)
}

func TestAnEmbeddersStatusHeaderAndTrailerPassOnBothPorts(t *testing.T) {
	r := start(t, withEmbedder)
	// connect's client speaks to both ports, and so reads them alike.
	for name, port := range map[string]struct {
		addr     string
		protocol connect.ClientOption
	}{"gRPC": {r.addr, connect.WithGRPC()}, "gRPC-Web": {r.httpAddr, connect.WithGRPCWeb()}, "Connect": {r.httpAddr, connect.WithProtoJSON()}} {
		darts := connect.NewClient[pb.ScoreDartsRequest, pb.ScoreDartsResponse](testbed.H2C(t), "http://"+port.addr+dartsPath, port.protocol)
		games := connect.NewClient[pb.SimulatePinballRequest, pb.SimulatePinballResponse](testbed.H2C(t), "http://"+port.addr+gamePath, port.protocol)
		for _, test := range []struct {
			answer string
			good   bool
			want   codes.Code
		}{{"", true, codes.OK}, {"", false, codes.InvalidArgument}, {"refuse", true, codes.FailedPrecondition}} {
			check := func(kind string, err error, headers ...http.Header) {
				code := codes.OK
				if failure, failed := errors.AsType[*connect.Error](err); failed {
					code, headers = codes.Code(failure.Code()), append(headers, failure.Meta())
				}
				got := fmt.Sprint(headers)
				for _, want := range []string{"Seen-From:[127.0.0.1]", "Echo-Bin:[AP8]", "Seen-Code:[" + test.want.String() + "]", "X-Request-Id:"} {
					if code != test.want || !strings.Contains(got, want) {
						t.Errorf("%s, %s, %+v: got %v, and wanted %s in %s", name, kind, test, err, want, got)
					}
				}
			}
			game, board := connect.NewRequest(&pb.ScoreDartsRequest{}), connect.NewRequest(&pb.SimulatePinballRequest{})
			if test.good {
				game.Msg.Game, board.Msg.Board = "1S2D3T", testbed.Straight(2)
			}
			game.Header().Set("Answer", test.answer)
			board.Header().Set("Answer", test.answer)
			if reply, err := darts.CallUnary(testbed.Context(t), game); err == nil {
				check("unary", nil, reply.Header(), reply.Trailer())
			} else {
				check("unary", err)
			}
			stream, err := games.CallServerStream(testbed.Context(t), board)
			if err != nil {
				t.Fatal(err)
			}
			for stream.Receive() {
				continue
			}
			check("stream", stream.Err(), stream.ResponseHeader(), stream.ResponseTrailer())
			stream.Close()
		}
	}
	if err := r.Conn().Invoke(testbed.Context(t), "/test.Faulty/Refuse", aGame, aGame); status.Code(err) != codes.FailedPrecondition || status.Convert(err).Message() != "not now" {
		t.Errorf("a handler's own status: got %v", err)
	}
}

func TestAnEmbeddersInterceptorsRunAfterOurs(t *testing.T) {
	r := start(t, withEmbedder, withTokens)
	ctx := metadata.AppendToOutgoingContext(testbed.Context(t), "answer", "panic")
	_, err := r.ScoreDarts(ctx, aGame)
	wantFailure(t, err, codes.Unauthenticated, "UNAUTHENTICATED")
	_, err = lastOf(r.dial(client.WithToken("first-secret")).Frames(ctx, &pb.SimulatePinballRequest{}))
	wantFailure(t, err, codes.Internal, "INTERNAL")
}

func TestRequestIDs(t *testing.T) {
	r := start(t)
	var header, trailer metadata.MD
	ctx := metadata.AppendToOutgoingContext(testbed.Context(t), serve.RequestIDHeader, "mine")
	if _, err := r.ScoreDarts(ctx, aGame, grpc.Header(&header)); err != nil || !slices.Equal(header.Get(serve.RequestIDHeader), []string{"mine"}) {
		t.Errorf("got %v, %v", header, err)
	}
	ctx = metadata.AppendToOutgoingContext(testbed.Context(t), serve.RequestIDHeader, "not fit for a log")
	_, _ = r.ScoreDarts(ctx, &pb.ScoreDartsRequest{}, grpc.Trailer(&trailer))
	if ids := trailer.Get(serve.RequestIDHeader); len(ids) != 1 || len(ids[0]) != 16 || !strings.Contains(r.log.String(), ids[0]) {
		t.Errorf("got %v", trailer)
	}
	reply, _ := post(t, http.DefaultClient, "http://"+r.httpAddr+dartsPath, "{}", serve.RequestIDHeader, "by-http")
	if reply.Header.Get(serve.RequestIDHeader) != "by-http" || !strings.Contains(r.log.String(), "request_id=by-http") {
		t.Errorf("got %v", reply.Header)
	}
}

func TestOnlyFailuresAreLoggedAtInfo(t *testing.T) {
	log := &testbed.Log{}
	r := start(t, func(c *Config) { c.Logger = slog.New(slog.NewTextHandler(log, nil)) })
	_, _ = r.ScoreDarts(testbed.Context(t), aGame)
	_, _ = r.ScoreDarts(testbed.Context(t), &pb.ScoreDartsRequest{Game: "\n"})
	if got := log.String(); strings.Count(got, "\n") != 1 || !strings.Contains(got, "grpc.code=InvalidArgument") {
		t.Errorf("the log is:\n%s", got)
	}
}

func TestABugCostsOneCallAndTellsTheCallerNothing(t *testing.T) {
	r := start(t)
	stream, err := r.Conn().NewStream(testbed.Context(t), &grpc.StreamDesc{ServerStreams: true}, "/test.Faulty/PanicStream")
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{
		r.Conn().Invoke(testbed.Context(t), "/test.Faulty/Panic", aGame, aGame),
		r.Conn().Invoke(testbed.Context(t), "/test.Faulty/Fail", aGame, aGame),
		stream.RecvMsg(&pb.Frame{}),
	} {
		if got := status.Convert(err); got.Code() != codes.Internal || got.Message() != "internal error" || strings.Contains(got.Proto().String(), "secret") {
			t.Errorf("got %v", got.Proto())
		}
	}
	if _, err := r.ScoreDarts(testbed.Context(t), aGame); err != nil || strings.Count(r.log.String(), "a secret") != 3 || r.metric(`grpc_server_handled_total{grpc_code="Internal"`) != 3 {
		t.Errorf("the next call got %v, and the log is:\n%s", err, r.log)
	}
}

// refusals calls every method, by gRPC and by HTTP, and reflection, /metrics and
// /debug/, and returns how many did not answer.
func (r *rig) refusals(c *client.Client, web *http.Client, scheme, authorization string) (refused, routes int) {
	t := r.t
	count := func(ok bool) {
		if routes++; !ok {
			refused++
		}
	}
	for _, m := range schema.Methods() {
		json, req := testbed.Example(t, m)
		_, err := invoke(testbed.Context(t), c, m, req)
		count(err == nil)
		contentType := "application/json"
		if m.IsStreamingServer() {
			contentType, json = "application/connect+json", envelope(json)
		}
		reply, body := post(t, web, scheme+r.httpAddr+schema.Path(m), json, "Content-Type", contentType, "Authorization", authorization)
		count(reply.StatusCode == http.StatusOK && !strings.Contains(body, `"error"`))
	}
	stream, err := reflectionpb.NewServerReflectionClient(c.Conn()).ServerReflectionInfo(testbed.Context(t))
	if err == nil {
		_ = stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}})
		_, err = stream.Recv()
	}
	count(err == nil)
	for _, path := range []string{"/metrics", "/debug/pprof/"} {
		reply, _ := post(t, web, scheme+r.httpAddr+path, "", "Authorization", authorization)
		count(reply.StatusCode == http.StatusOK)
	}
	return refused, routes
}

func withDebug(c *Config) { c.Debug = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}) }

func TestTokensGuardEveryRoute(t *testing.T) {
	r := start(t, withTokens, withDebug)
	for token, right := range map[string]bool{"": false, "wrong-secret": false, "second-secre": false, "second-secret": true} {
		c, authorization := r.Client, ""
		if token != "" {
			c, authorization = r.dial(client.WithToken(token)), "bearer "+token
		}
		if refused, routes := r.refusals(c, http.DefaultClient, "http://", authorization); right && refused > 0 || !right && refused < routes {
			t.Errorf("the token %q was refused on %d of %d routes", token, refused, routes)
		}
	}
	if _, err := healthpb.NewHealthClient(r.Conn()).Check(testbed.Context(t), &healthpb.HealthCheckRequest{Service: "puzzled.v1.DartsService"}); err != nil {
		t.Errorf("health: %v", err)
	}
	for _, open := range []string{"/", "/healthz"} {
		if reply, body := post(t, http.DefaultClient, "http://"+r.httpAddr+open, ""); reply.StatusCode != http.StatusOK {
			t.Errorf("%s: %s", open, body)
		}
	}
	if strings.Contains(r.log.String(), "-secre") {
		t.Errorf("a token is in the log:\n%s", r.log)
	}
}

// mutual is a server's demand for one of some client certificates.
type mutual struct{ own testbed.Identity }

func (m mutual) require(clients ...testbed.Identity) func(*Config) {
	authorities := clients[0].Authority.Clone()
	for _, other := range clients[1:] {
		authorities.AddCert(other.Certificates[0].Leaf)
	}
	return func(c *Config) {
		c.TLS = &tls.Config{Certificates: m.own.Certificates, ClientCAs: authorities, ClientAuth: tls.RequireAndVerifyClientCert}
	}
}

func (m mutual) connect(r *rig, as testbed.Identity) (*client.Client, *http.Client) {
	config := &tls.Config{RootCAs: m.own.Authority, Certificates: as.Certificates}
	web := &http.Client{Transport: &http.Transport{TLSClientConfig: config.Clone(), ForceAttemptHTTP2: true}}
	r.t.Cleanup(web.CloseIdleConnections)
	return r.dial(client.WithTLS(config)), web
}

func TestMutualTLSGuardsEveryRoute(t *testing.T) {
	m, friend := mutual{testbed.NewIdentity(t)}, testbed.NewIdentity(t)
	r := start(t, m.require(friend), withDebug)
	for name, as := range map[string]testbed.Identity{"friend": friend, "stranger": testbed.NewIdentity(t), "nobody": {}} {
		c, web := m.connect(r, as)
		if refused, routes := r.refusals(c, web, "https://", ""); name == "friend" && refused > 0 || name != "friend" && refused < routes {
			t.Errorf("%s was refused on %d of %d routes", name, refused, routes)
		}
	}
	if refused, routes := r.refusals(r.Client, http.DefaultClient, "http://", ""); refused < routes {
		t.Errorf("plain text was refused on %d of %d routes", refused, routes)
	}
}

// Each caller makes one call by gRPC, and must then be refused by HTTP too.
func TestEachCallerHasOneRateOnBothPorts(t *testing.T) {
	spend := func(t *testing.T, r *rig, c *client.Client, web *http.Client, scheme string, headers ...string) {
		t.Helper()
		_, err := c.ScoreDarts(testbed.Context(t), aGame)
		reply, body := post(t, web, scheme+r.httpAddr+dartsPath, "{}", append(headers, "X-Forwarded-For", "192.0.2.1")...)
		if err != nil || reply.StatusCode != http.StatusTooManyRequests || reply.Header.Get("Retry-After") == "" {
			t.Errorf("got %v and then %s", err, body)
		}
		if _, err := healthpb.NewHealthClient(c.Conn()).Check(testbed.Context(t), &healthpb.HealthCheckRequest{}); err != nil {
			t.Errorf("health: %v", err)
		}
	}
	t.Run("by address", func(t *testing.T) {
		r := start(t, oneCall)
		spend(t, r, r.Client, http.DefaultClient, "http://")
	})
	t.Run("by token", func(t *testing.T) {
		r := start(t, oneCall, withTokens)
		for _, token := range r.server.config.Tokens {
			spend(t, r, r.dial(client.WithToken(token)), http.DefaultClient, "http://", "Authorization", "Bearer "+token)
		}
	})
	t.Run("by certificate", func(t *testing.T) {
		m, callers := mutual{testbed.NewIdentity(t)}, []testbed.Identity{testbed.NewIdentity(t), testbed.NewIdentity(t)}
		r := start(t, oneCall, m.require(callers...))
		for _, as := range callers {
			c, web := m.connect(r, as)
			spend(t, r, c, web, "https://")
		}
	})
}

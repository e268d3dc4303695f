package client_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/dns"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/server"
	"github.com/puzzled/puzzled/server/servertest"
)

func TestMain(m *testing.M) {
	dns.SetMinResolutionInterval(100 * time.Millisecond)
	goleak.VerifyTestMain(m)
}

var aGame = &pb.ScoreDartsRequest{Game: "1S2D*3T"}

func newServer(t *testing.T) *server.Server {
	t.Helper()
	s, err := server.New(server.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Shutdown)
	return s
}

func newClient(t *testing.T, target string, options ...grpc.DialOption) *client.Client {
	t.Helper()
	c, err := client.New(target, client.WithDialOptions(options...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

// replicas returns a client whose target resolves to that many servers, and the
// HTTP address of each.
func replicas(t *testing.T, count int) (c *client.Client, servers []*server.Server, web []string) {
	var state resolver.State
	for range count {
		s, grpcPort, httpPort := newServer(t), testbed.Listen(t), testbed.Listen(t)
		go func() { _ = s.Serve(grpcPort) }()
		go func() { _ = s.ServeWeb(httpPort) }()
		servers, web = append(servers, s), append(web, httpPort.Addr().String())
		state.Addresses = append(state.Addresses, resolver.Address{Addr: grpcPort.Addr().String()})
	}
	names := manual.NewBuilderWithScheme("test")
	names.InitialState(state)
	return newClient(t, "test:///replicas", grpc.WithResolvers(names)), servers, web
}

func TestCallsGoRoundEveryAddressAndSurviveALoss(t *testing.T) {
	c, servers, web := replicas(t, 3)
	call := func() {
		if _, err := c.ScoreDarts(testbed.Context(t), aGame); err != nil {
			t.Fatal(err)
		}
	}
	for _, addr := range web {
		testbed.Eventually(t, "every replica is called", func() bool {
			call()
			return testbed.Metric(t, addr, `grpc_server_handled_total{grpc_code="OK"`) > 0
		})
	}
	go servers[0].Shutdown()
	for range 200 {
		call()
	}
}

// fragile is a connection that dies once it has read so many bytes.
type fragile struct {
	net.Conn
	left int
}

func (c *fragile) Read(data []byte) (int, error) {
	if c.left == 0 {
		c.Close()
	}
	n, err := c.Conn.Read(data[:min(len(data), max(c.left, 1))])
	c.left -= n
	return n, err
}

// overFragile returns a client each of whose connections dies early, and goes to
// the other of two replicas.
func overFragile(t *testing.T, bytes int) (*client.Client, *atomic.Int32) {
	servers, dials := [2]*server.Server{newServer(t), newServer(t)}, new(atomic.Int32)
	return newClient(t, "passthrough:///fragile", grpc.WithContextDialer(func(ctx context.Context, addr string) (net.Conn, error) {
		conn, err := servers[dials.Add(1)%2].Dial(ctx, addr)
		return &fragile{conn, bytes}, err
	})), dials
}

func collect[M any](t *testing.T, stream func(func(M, error) bool)) (all []M) {
	t.Helper()
	for m, err := range stream {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, m)
	}
	return all
}

func TestABrokenGameResumesWithNothingLostOrRepeated(t *testing.T) {
	c, dials := overFragile(t, 4000)
	// Past contest size, so that it can be resumed only from the header's board.
	req := &pb.SimulatePinballRequest{Board: testbed.Board(t, 1, 20, 6), TickInterval: durationpb.New(time.Millisecond)}
	got := collect(t, c.SimulatePinball(testbed.Context(t), req))
	req.Board = got[0].GetHeader().GetBoard()
	want := collect(t, servertest.New(t).SimulatePinball(testbed.Context(t), req))
	if dials.Load() < 3 || !slices.EqualFunc(got[1:], want[1:], func(a, b *pb.SimulatePinballResponse) bool { return proto.Equal(a, b) }) {
		t.Errorf("%d messages over %d connections, want %d", len(got), dials.Load(), len(want))
	}
}

func TestABrokenWatchRejoinsWithNothingRepeated(t *testing.T) {
	shared, err := servertest.New(t).SharePinball(testbed.Context(t), &pb.SharePinballRequest{
		Board: testbed.Board(t, 1, 20, 0), TickInterval: durationpb.New(10 * time.Millisecond), Loop: true, StartTime: timestamppb.Now(),
	})
	if err != nil {
		t.Fatal(err)
	}
	c, dials := overFragile(t, 3000)
	headers, before := 0, int32(-1)
	for m, err := range c.WatchPinball(testbed.Context(t), &pb.WatchPinballRequest{Token: shared.GetToken()}) {
		if m.GetHeader() != nil {
			headers++
		} else if m.GetFrame() != nil {
			if m.GetFrame().GetTick() == before {
				t.Errorf("tick %d came twice", before)
			}
			before = m.GetFrame().GetTick()
		}
		if err != nil || headers != 1 {
			t.Fatal(headers, err)
		}
		if dials.Load() > 4 {
			return
		}
	}
	t.Error("the loop ended")
}

func TestABrokenSearchEndsAndNeverGetsWorse(t *testing.T) {
	c, dials := overFragile(t, 12_000)
	var before *pb.SearchWallsResponse
	lattice := testbed.Generate(t, &pb.GenerateInputRequest{Puzzle: "walls", Style: "knight", Size: new(int32(40))}).GetWalls()
	for _, m := range collect(t, c.SearchWalls(testbed.Context(t), &pb.SearchWallsRequest{Rows: lattice.GetRows(), TimeLimit: durationpb.New(500 * time.Millisecond)})) {
		if before != nil && (m.GetBreakCount() > before.GetBreakCount() || m.GetLowerBound() < before.GetLowerBound()) || len(m.GetBreaks()) != int(m.GetBreakCount()) {
			t.Errorf("%d, at least %d came after %d, at least %d", m.GetBreakCount(), m.GetLowerBound(), before.GetBreakCount(), before.GetLowerBound())
		}
		before = m
	}
	if !before.GetFinal() {
		t.Errorf("no final message, over %d connections", dials.Load())
	}
}

func TestTheCallsOfABatchShareItsTime(t *testing.T) {
	// Four calls, two at a time, so the first pass gives each a quarter of a half.
	cases := slices.Repeat([]*pb.Case{{Puzzle: &pb.Case_Darts{Darts: aGame}}}, 40_000)
	c := servertest.NewWith(t, server.Config{}, client.WithDialOptions(grpc.WithChainUnaryInterceptor(
		func(_ context.Context, _ string, req, _ any, _ *grpc.ClientConn, _ grpc.UnaryInvoker, _ ...grpc.CallOption) error {
			return status.Errorf(codes.Aborted, "%.1f minutes", req.(*pb.SolveBatchRequest).GetTimeLimit().AsDuration().Minutes())
		})))
	hurried, cancel := context.WithTimeout(testbed.Context(t), 20*time.Minute)
	defer cancel()
	for want, ctx := range map[string]context.Context{"7.5 minutes": testbed.Context(t), "2.5 minutes": hurried} {
		if _, err := c.SolveBatch(ctx, &pb.SolveBatchRequest{Cases: cases, TimeLimit: durationpb.New(time.Hour)}); status.Convert(err).Message() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCallsWithNoTimeToShareEachGetTheDefaultAtOnce(t *testing.T) {
	cases := slices.Repeat([]*pb.Case{{Puzzle: &pb.Case_Darts{Darts: aGame}}}, 40_000)
	c := servertest.NewWith(t, server.Config{}, client.WithDialOptions(grpc.WithChainUnaryInterceptor(
		func(_ context.Context, _ string, req, _ any, _ *grpc.ClientConn, _ grpc.UnaryInvoker, _ ...grpc.CallOption) error {
			return status.Error(codes.Aborted, req.(*pb.SolveBatchRequest).GetTimeLimit().AsDuration().String())
		})))
	if _, err := c.SolveBatch(t.Context(), &pb.SolveBatchRequest{Cases: cases}); status.Convert(err).Message() != "10s" {
		t.Errorf("got %v", err)
	}
}

func TestACaseThatRanOutOfItsCallsShareGetsTheTimeThatIsLeft(t *testing.T) {
	cases := slices.Repeat([]*pb.Case{{Puzzle: &pb.Case_Darts{Darts: aGame}}}, 40_000)
	cases[0] = &pb.Case{Puzzle: &pb.Case_Walls{Walls: testbed.HardWalls(t)}}
	for _, refused := range []bool{false, true} {
		var alone time.Duration
		c := servertest.NewWith(t, server.Config{}, client.WithDialOptions(grpc.WithChainUnaryInterceptor(
			func(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
				batch := req.(*pb.SolveBatchRequest)
				if len(batch.GetCases()) == 1 {
					if alone = batch.GetTimeLimit().AsDuration(); refused {
						return status.Error(codes.Aborted, "refused")
					}
				}
				// So that the test need not wait for it.
				return invoke(ctx, method, &pb.SolveBatchRequest{Cases: batch.GetCases(), TimeLimit: durationpb.New(200 * time.Millisecond)}, reply, conn, opts...)
			})))
		reply, err := c.SolveBatch(t.Context(), &pb.SolveBatchRequest{Cases: cases, TimeLimit: durationpb.New(time.Hour)})
		if err != nil || alone < 50*time.Minute || reply.GetResults()[0].GetWalls() == nil {
			t.Errorf("it was sent again with %v: %v", alone, err)
		}
	}
}

func TestOnlyUnavailableIsRetried(t *testing.T) {
	for _, test := range []struct {
		failure  error
		attempts int
		code     codes.Code
	}{
		{status.Error(codes.Unavailable, "down"), 3, codes.Unavailable},
		{status.Error(codes.Internal, "a bug, not an RST_STREAM"), 1, codes.Internal},
		{status.Error(codes.ResourceExhausted, "busy"), 1, codes.ResourceExhausted},
	} {
		attempts := 0
		c := servertest.NewWith(t, server.Config{}, client.WithAttempts(3), client.WithDialOptions(grpc.WithChainUnaryInterceptor(
			func(context.Context, string, any, any, *grpc.ClientConn, grpc.UnaryInvoker, ...grpc.CallOption) error {
				attempts++
				return test.failure
			})))
		if _, err := c.ScoreDarts(testbed.Context(t), aGame); attempts != test.attempts || status.Code(err) != test.code {
			t.Errorf("%v: got %v after %d attempts", test.failure, err, attempts)
		}
	}
}

func TestAResetIsToldFromAFailureByItsMissingTrailer(t *testing.T) {
	for name, test := range map[string]struct {
		answer func(http.ResponseWriter)
		calls  int32
		code   codes.Code
	}{
		"a reset":    {func(http.ResponseWriter) { panic(http.ErrAbortHandler) }, 3, codes.Unavailable},
		"no trailer": {func(w http.ResponseWriter) { _, _ = w.Write(testbed.Prefix(9, false)) }, 3, codes.Unavailable},
		"a failure": {func(w http.ResponseWriter) {
			w.Header().Set("Grpc-Status", "13")
			w.Header().Set("Grpc-Message", "unexpected EOF after RST_STREAM")
		}, 1, codes.Internal},
		"an upload that was cut": {func(w http.ResponseWriter) {
			w.Header().Set("Grpc-Status", "1")
			w.Header().Set("Puzzled-Error-Reason", "ERROR_REASON_SERVER_BUSY")
		}, 1, codes.ResourceExhausted},
	} {
		var calls atomic.Int32
		proxy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			_, _ = io.Copy(io.Discard, r.Body)
			w.Header().Set("Content-Type", "application/grpc")
			test.answer(w)
		}))
		proxy.Config.Protocols = new(http.Protocols)
		proxy.Config.Protocols.SetUnencryptedHTTP2(true)
		proxy.Start()
		t.Cleanup(proxy.Close)
		c, err := client.New(proxy.Listener.Addr().String(), client.WithAttempts(3))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { c.Close() })
		_, err = c.ScoreDarts(testbed.Context(t), aGame)
		var streamErr error
		for _, streamErr = range c.Frames(testbed.Context(t), &pb.SimulatePinballRequest{}) {
			continue
		}
		if status.Code(err) != test.code || status.Code(streamErr) != test.code || calls.Load() != 2*test.calls {
			t.Errorf("%s: got %v and %v, in %d calls", name, err, streamErr, calls.Load())
		}
	}
}

func TestCancellationIsRecognised(t *testing.T) {
	c := servertest.New(t)
	ctx, cancel := context.WithCancel(testbed.Context(t))
	cancel()
	_, err := c.ScoreDarts(ctx, aGame)
	var streamErr error
	for _, streamErr = range c.Frames(ctx, &pb.SimulatePinballRequest{}) {
		continue
	}
	if !errors.Is(err, context.Canceled) || !errors.Is(streamErr, context.Canceled) {
		t.Errorf("got %v and %v", err, streamErr)
	}
}

func TestSolveBatchSplitsAndResends(t *testing.T) {
	req := &pb.SolveBatchRequest{}
	for n := range 25_000 {
		req.Cases = append(req.Cases, &pb.Case{Puzzle: &pb.Case_Pancakes{Pancakes: &pb.FlipPancakesRequest{Stack: strings.Repeat("+-", 1+n%40)}}})
	}
	// Each of these replies is 720 kB, from a request of 10 kB.
	long := &pb.CountSheepRequest{Start: &pb.CountSheepRequest_BigN{BigN: "125" + strings.Repeat("0", 9997)}, Explain: true}
	req.Cases = append(req.Cases, slices.Repeat([]*pb.Case{{Puzzle: &pb.Case_Sheep{Sheep: long}}}, 13)...)
	reply, err := servertest.New(t).SolveBatch(testbed.Context(t), req)
	if err != nil || len(reply.GetResults()) != len(req.GetCases()) {
		t.Fatal(err)
	}
	for i, result := range reply.GetResults() {
		if int(result.GetPancakes().GetFlipCount()) != len(req.GetCases()[i].GetPancakes().GetStack()) || i >= 25_000 && len(result.GetSheep().GetSteps()) != 72 {
			t.Fatalf("case %d: %v", i, result.GetError())
		}
	}
}

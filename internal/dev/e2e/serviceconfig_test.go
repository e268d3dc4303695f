package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/server"
)

func serviceConfig(t *testing.T) []byte {
	t.Helper()
	text, err := os.ReadFile(testbed.Root("proto", "service_config.json"))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// flaky is a real server that fails its first calls.
type flaky struct {
	*server.Server
	addr  string
	calls atomic.Int32
}

func startFlaky(t *testing.T, failures ...codes.Code) *flaky {
	t.Helper()
	listener := testbed.Listen(t)
	f := &flaky{addr: listener.Addr().String()}
	fail := func() error {
		if call := int(f.calls.Add(1)); call <= len(failures) {
			return status.Error(failures[call-1], "not now")
		}
		return nil
	}
	var err error
	f.Server, err = server.New(server.Config{
		UnaryInterceptors: []grpc.UnaryServerInterceptor{func(ctx context.Context, req any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
			if err := fail(); err != nil {
				return nil, err
			}
			return next(ctx, req)
		}},
		StreamInterceptors: []grpc.StreamServerInterceptor{func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, next grpc.StreamHandler) error {
			if err := fail(); err != nil {
				return err
			}
			return next(service, stream)
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = f.Serve(listener) }() // the calls tell
	t.Cleanup(f.Shutdown)
	return f
}

// dialStock connects with grpc-go and the published service config, and none of the SDK.
func dialStock(t *testing.T, replicas ...*flaky) *grpc.ClientConn {
	t.Helper()
	var state resolver.State
	for _, replica := range replicas {
		state.Addresses = append(state.Addresses, resolver.Address{Addr: replica.addr})
	}
	names := manual.NewBuilderWithScheme("replicas")
	names.InitialState(state)
	conn, err := grpc.NewClient("replicas:///puzzled", grpc.WithResolvers(names),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultServiceConfig(string(serviceConfig(t))))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

// A client refuses a config that breaks the other rules of gRFC A6, but cuts the attempts in silence.
func TestTheServiceConfigAsksForNoMoreAttemptsThanGRPCAllows(t *testing.T) {
	var config struct {
		MethodConfig []struct{ RetryPolicy struct{ MaxAttempts int } }
	}
	if err := json.Unmarshal(serviceConfig(t), &config); err != nil || len(config.MethodConfig) == 0 {
		t.Fatalf("got %+v, %v", config, err)
	}
	for _, methods := range config.MethodConfig {
		if attempts := methods.RetryPolicy.MaxAttempts; attempts < 2 || attempts > 5 {
			t.Errorf("maxAttempts is %d", attempts)
		}
	}
}

func TestTheServiceConfigRetriesACall(t *testing.T) {
	t.Parallel()
	f := startFlaky(t, codes.Unavailable, codes.Unavailable)
	reply, err := pb.NewDartsServiceClient(dialStock(t, f)).ScoreDarts(testbed.Context(t), aGame)
	if reply.GetScore() != 37 || f.calls.Load() != 3 {
		t.Errorf("got %v, %v after %d calls", reply, err, f.calls.Load())
	}
}

func TestTheServiceConfigRetriesAStreamThatHasNotBegun(t *testing.T) {
	t.Parallel()
	f := startFlaky(t, codes.Unavailable)
	game := &pb.SimulatePinballRequest{Board: &pb.Board{Rows: []string{"/"}, Launch: "1000"}}
	stream, err := pb.NewPinballServiceClient(dialStock(t, f)).SimulatePinball(testbed.Context(t), game)
	if err != nil {
		t.Fatal(err)
	}
	if first, err := stream.Recv(); first.GetHeader() == nil || f.calls.Load() != 2 {
		t.Errorf("got %v, %v after %d calls", first, err, f.calls.Load())
	}
}

func TestTheServiceConfigRetriesNoOtherCode(t *testing.T) {
	t.Parallel()
	var others []codes.Code
	for code := codes.Canceled; code <= codes.Unauthenticated; code++ {
		if code != codes.Unavailable {
			others = append(others, code)
		}
	}
	darts := pb.NewDartsServiceClient(dialStock(t, startFlaky(t, others...)))
	for _, code := range others {
		if _, err := darts.ScoreDarts(testbed.Context(t), aGame); status.Code(err) != code {
			t.Fatalf("got %v, want %v", err, code)
		}
	}
}

func TestTheServiceConfigGoesRoundTheReplicasAndOutlivesOne(t *testing.T) {
	t.Parallel()
	a, b := startFlaky(t), startFlaky(t)
	darts := pb.NewDartsServiceClient(dialStock(t, a, b))
	call := func() {
		if _, err := darts.ScoreDarts(testbed.Context(t), aGame); err != nil {
			t.Fatal(err)
		}
	}
	testbed.Eventually(t, "both replicas have had calls", func() bool {
		call()
		return a.calls.Load() > 2 && b.calls.Load() > 2
	})
	a.Shutdown()
	for range 4 {
		call()
	}
}

func TestTheDocsPythonChannelIsRetried(t *testing.T) {
	t.Parallel()
	python := testbed.Tool(t, cmp.Or(os.Getenv("PUZZLED_TEST_PYTHON"), "python3"))
	if exec.Command(python, "-c", "import grpc").Run() != nil {
		testbed.Lack(t, "grpcio for "+python)
	}
	block := regexp.MustCompile("(?ms)^```python\n(.*?)^```$").FindStringSubmatch(pages(t)[testbed.Root("docs", "clients.md")])
	if block == nil {
		t.Fatal("clients.md has no Python")
	}
	f := startFlaky(t, codes.Unavailable)
	// An empty request needs no generated code.
	program := strings.ReplaceAll(block[1], "127.0.0.1:50051", f.addr) + `channel.unary_unary("/puzzled.v1.JudgeService/ListPuzzles")(b"")`
	cmd := exec.CommandContext(testbed.Context(t), python, "-c", program)
	cmd.Dir = testbed.Root()
	if out, err := cmd.CombinedOutput(); err != nil || f.calls.Load() != 2 {
		t.Errorf("%v after %d calls\n%s", err, f.calls.Load(), out)
	}
}

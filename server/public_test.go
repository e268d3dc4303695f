package server

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

func publicWatch(c *Config) { c.Tokens, c.PublicWatch = []string{"owner"}, true }

func TestOnlyWatchingIsEverPublic(t *testing.T) {
	t.Parallel()
	for _, public := range []bool{false, true} {
		r := start(t, publicWatch, func(c *Config) { c.PublicWatch = public })
		for _, m := range schema.Methods() {
			_, req := testbed.Example(t, m)
			wantCode, wantHTTP := codes.Unauthenticated, http.StatusUnauthorized
			if public && m.Name() == "WatchPinball" {
				wantCode, wantHTTP = codes.OK, http.StatusOK
			}
			if _, err := invoke(testbed.Context(t), r.Client, m, req); status.Code(err) != wantCode {
				t.Errorf("public %v, %s by gRPC: got %v", public, m.Name(), err)
			}
			if reply, body := post(t, http.DefaultClient, "http://"+r.httpAddr+schema.Path(m), protojson.Format(req)); reply.StatusCode != wantHTTP {
				t.Errorf("public %v, %s by HTTP: got %d %s", public, m.Name(), reply.StatusCode, body)
			}
		}
		if reply, _ := post(t, http.DefaultClient, "http://"+r.httpAddr+"/metrics", ""); reply.StatusCode != http.StatusUnauthorized {
			t.Errorf("public %v, /metrics: got %d", public, reply.StatusCode)
		}
		reflection, err := reflectionpb.NewServerReflectionClient(r.Conn()).ServerReflectionInfo(testbed.Context(t))
		if err == nil {
			_, err = reflection.Recv()
		}
		if status.Code(err) != codes.Unauthenticated {
			t.Errorf("public %v, reflection: got %v", public, err)
		}
	}
}

// join opens a watch and reads its header. The stream stays open until the test ends.
func join(t *testing.T, c *client.Client, token string) error {
	stream, err := pb.NewPinballServiceClient(c.Conn()).WatchPinball(testbed.Context(t), &pb.WatchPinballRequest{Token: token})
	if err == nil {
		_, err = stream.Recv()
	}
	return err
}

// shareForLater returns the token of a game that does not start during the test.
func shareForLater(t *testing.T, c *client.Client, board *pb.Board) string {
	t.Helper()
	shared, err := c.SharePinball(testbed.Context(t), &pb.SharePinballRequest{Board: board, StartTime: timestamppb.New(time.Now().Add(time.Hour))})
	if err != nil {
		t.Fatal(err)
	}
	return shared.GetToken()
}

func TestACrowdWithoutTokensShutsNobodyOut(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		side  int32
		seats int
		limit func(*Limits)
	}{
		"streams": {2, 3, func(l *Limits) { l.MaxStreams = 8 }},
		"memory":  {256, 2, func(l *Limits) { l.StreamMemory = 4 << 20 }}, // a game of this size holds 0.7 MiB
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, publicWatch, func(c *Config) { test.limit(c.Limits) })
			owner := r.dial(client.WithToken("owner"))
			token := shareForLater(t, owner, testbed.Board(t, 1, test.side, 0))
			for range test.seats {
				if err := join(t, r.Client, token); err != nil {
					t.Fatal(err)
				}
			}
			if err := join(t, r.Client, token); status.Code(err) != codes.ResourceExhausted || !strings.Contains(err.Error(), "without a token") {
				t.Errorf("one watcher too many: got %v", err)
			}
			for range test.seats {
				if err := join(t, r.dial(client.WithToken("owner")), token); err != nil {
					t.Errorf("a watcher with a token: %v", err)
				}
			}
			health, err := healthpb.NewHealthClient(r.Conn()).Watch(testbed.Context(t), &healthpb.HealthCheckRequest{})
			if err == nil {
				_, err = health.Recv()
			}
			if err != nil {
				t.Errorf("a health watch: %v", err)
			}
		})
	}
}

func TestAWatcherWithoutATokenIsLimitedAndStartsNoSearch(t *testing.T) {
	t.Parallel()
	r := start(t, publicWatch, func(c *Config) { c.Limits.RateLimit, c.Limits.RateBurst = 0.001, 2 })
	token := shareForLater(t, r.dial(client.WithToken("owner")), testbed.Board(t, 1, 10, 9))
	searches := func() string {
		_, all := post(t, http.DefaultClient, "http://"+r.httpAddr+"/metrics", "", "Authorization", "Bearer owner")
		_, from, _ := strings.Cut(all, "\npuzzled_searches_total")
		line, _, _ := strings.Cut(from, "\n")
		return line
	}
	before := searches()
	if err := join(t, r.Client, token); err != nil || before == "" || searches() != before {
		t.Errorf("got %v, and the searches went from %q to %q", err, before, searches())
	}
	_, err := lastOf(r.WatchPinball(testbed.Context(t), &pb.WatchPinballRequest{Token: strings.Repeat("A", 1<<20)}))
	wantFailure(t, err, codes.ResourceExhausted, "REQUEST_TOO_LARGE")
	_, err = lastOf(r.WatchPinball(testbed.Context(t), &pb.WatchPinballRequest{Token: token}))
	wantFailure(t, err, codes.ResourceExhausted, "RATE_LIMITED")
}

func TestTheLargestSharedGameCanBeWatchedWithoutAToken(t *testing.T) {
	t.Parallel()
	r := start(t, publicWatch)
	shared, err := r.dial(client.WithToken("owner")).SharePinball(testbed.Context(t),
		&pb.SharePinballRequest{Board: testbed.Board(t, 1, 256, 256*256), TimeLimit: seconds(0.05)})
	if err == nil {
		err = join(t, r.Client, shared.GetToken())
	}
	if err != nil {
		t.Error(err)
	}
}

func TestOnlyNamedOriginsMayEmbedThePage(t *testing.T) {
	t.Parallel()
	for want, origins := range map[string][]string{
		"'none'": nil,
		"https://a.example http://*.b.example:8080": {" HTTPS://A.example:443", "http://*.b.example:8080"},
	} {
		r := start(t, func(c *Config) { c.FrameAncestors = origins })
		reply, _ := post(t, http.DefaultClient, "http://"+r.httpAddr+"/", "")
		if policy := reply.Header.Get("Content-Security-Policy"); !strings.HasSuffix(policy, "; frame-ancestors "+want) {
			t.Errorf("%q: got %s", origins, policy)
		}
	}
	for _, bad := range []string{"", "a.example", "https://a.example/page", "https://a.example;script-src", "https://a.example https://b.example", "'self'"} {
		if _, err := New(Config{FrameAncestors: []string{bad}}); err == nil || !strings.Contains(err.Error(), "frame-ancestors") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

package server

import (
	"context"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve"
)

// dialAsAnother connects from another address on loopback, and so as another caller.
func (r *rig) dialAsAnother() *client.Client {
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 2)}}
	conn, err := dialer.DialContext(testbed.Context(r.t), "tcp", r.httpAddr)
	if err != nil {
		r.t.Skipf("this system has only one loopback address: %v", err)
	}
	conn.Close()
	return r.dial(client.WithDialOptions(grpc.WithContextDialer(func(ctx context.Context, addr string) (net.Conn, error) {
		return dialer.DialContext(ctx, "tcp", addr)
	})))
}

func TestAnotherCallerGetsItsShareOfWhatOneHasFilled(t *testing.T) {
	t.Parallel()
	for name, hog := range map[string]func(t *testing.T, r *rig){
		"the pool and its queue": func(t *testing.T, r *rig) {
			for _, gauge := range []string{running, running, queued} {
				r.occupy(testbed.Context(t), gauge)
			}
		},
		"the games' memory": func(t *testing.T, r *rig) {
			for size := 256; size > 0; size /= 2 {
				for err := error(nil); err == nil; {
					game, _ := pb.NewPinballServiceClient(r.Conn()).SimulatePinball(testbed.Context(t), &pb.SimulatePinballRequest{Board: testbed.Straight(size), TickInterval: seconds(3600)})
					_, err = game.Recv()
				}
			}
		},
		"the streams": func(t *testing.T, r *rig) {
			for range r.server.limits.MaxStreams {
				if _, err := reflectionpb.NewServerReflectionClient(r.Conn()).ServerReflectionInfo(testbed.Context(t)); err != nil {
					t.Fatal(err)
				}
			}
			r.awaitMetric("puzzled_open_streams", float64(r.server.limits.MaxStreams*7/8))
		},
		"the connections": func(t *testing.T, r *rig) {
			for range r.server.limits.MaxConnections + 1 {
				conn, err := net.Dial("tcp", r.addr)
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { conn.Close() })
			}
			testbed.Eventually(t, "one is refused", func() bool { return strings.Contains(r.log.String(), "refused a connection") })
		},
		"the memory for uploads": func(t *testing.T, r *rig) {
			// Calls that begin together would each dial, and meet the limit on connections first.
			conn, err := testbed.H2C(t).Transport.(*http.Transport).NewClientConn(testbed.Context(t), "http", r.addr)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { conn.Close() })
			c, ended := &http.Client{Transport: conn}, make(chan string, 12)
			most := slices.Concat(testbed.Prefix(16<<20, false), make([]byte, 15<<20))
			for range cap(ended) {
				ctx := testbed.Context(t)
				go func() {
					reply, err := testbed.Post(ctx, c, "http://"+r.addr+wallsPath, testbed.Unfinished(most), "Content-Type", "application/grpc")
					if err != nil {
						ended <- err.Error()
						return
					}
					reply.Body.Close()
					ended <- reply.Header.Get(serve.ReasonTrailer)
				}()
			}
			if why := testbed.Receive(t, "a refusal", ended); why != "ERROR_REASON_SERVER_BUSY" {
				t.Fatalf("an upload ended with %q", why)
			}
		},
		"the memory for replies, by gRPC": func(_ *testing.T, r *rig) { r.leaveRepliesUnread(forms[0]) },
		"the memory for replies, by HTTP": func(_ *testing.T, r *rig) { r.leaveRepliesUnread(forms[2]) },
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, func(c *Config) {
				c.Limits.PoolQueue, c.Limits.StreamMemory, c.Limits.MaxStreams, c.Limits.MaxConnections = 1, 4<<20, 50, 50
				c.Limits.DrainTimeout = 200 * time.Millisecond
			})
			other := r.dialAsAnother()
			hog(t, r)
			if reply, err := other.CountSheep(testbed.Context(t), &pb.CountSheepRequest{Start: &pb.CountSheepRequest_N{N: 1_000_001}}); reply.GetLastNumber() == "" {
				t.Errorf("a cheap call: %v", err)
			}
			if last, err := lastOf(other.SimulatePinball(testbed.Context(t), &pb.SimulatePinballRequest{Board: testbed.Board(t, 1, 11, 8)})); last.GetSummary() == nil {
				t.Errorf("a small game: %v", err)
			}
			grid := testbed.Generate(t, &pb.GenerateInputRequest{Puzzle: "walls", Style: "dungeon"}).GetWalls()
			if reply, err := other.ConnectRegions(testbed.Context(t), grid); reply.GetStatus() != pb.SearchStatus_SEARCH_STATUS_OPTIMAL {
				t.Errorf("a small search: %v, %v", reply.GetStatus(), err)
			}
			if reply, err := other.FlipPancakes(testbed.Context(t), &pb.FlipPancakesRequest{Stack: strings.Repeat("+-", 500_000), Explain: true}); reply.GetFlipCount() == 0 {
				t.Errorf("a large call: %v", err)
			}
		})
	}
}

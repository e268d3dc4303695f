package e2e

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
)

// hog is a careless caller. Its load goes on until ctx ends, but its connections and
// whatever it has left unread stay until the benchmark does.
type hog struct {
	b     *testing.B
	d     *testbed.Daemon
	ctx   context.Context
	token string
	busy  *sync.WaitGroup
}

// each runs work on so many goroutines, again and again, with a short rest between.
func (h hog) each(callers int, work func()) {
	for range callers {
		h.busy.Go(func() {
			for h.ctx.Err() == nil {
				work()
				time.Sleep(20 * time.Millisecond)
			}
		})
	}
}

func (h hog) conn() grpc.ClientConnInterface {
	return dial(h.b, h.d.Addr, client.WithToken(h.token), client.WithAttempts(1)).Conn()
}

// post makes a call, and reads its reply only if asked to.
func (h hog) post(c *http.Client, url string, body io.Reader, read bool, headers ...string) {
	reply, err := testbed.Post(h.b.Context(), c, "http://"+url, body, append(headers, "Authorization", "Bearer "+h.token)...)
	if err == nil && read {
		_, _ = io.Copy(io.Discard, reply.Body)
		reply.Body.Close()
	}
}

const (
	wallsPath    = pb.WallsService_ConnectRegions_FullMethodName
	batchPath    = pb.BatchService_SolveBatch_FullMethodName
	pancakesPath = pb.PancakesService_FlipPancakes_FullMethodName
	grpcType     = "application/grpc"
)

func (h hog) inflates() {
	empties := testbed.Gzip(bytes.Repeat([]byte{0x0a, 0}, 8<<20))
	emptyJSON := testbed.Gzip([]byte(`{"rows":[` + strings.Repeat(`"",`, 5<<20) + `""]}`))
	// The most rows that are let through to be decoded.
	grid := &pb.Case{Puzzle: &pb.Case_Walls{Walls: &pb.ConnectRegionsRequest{Rows: make([]string, 1000)}}}
	dense, _ := proto.Marshal(&pb.SolveBatchRequest{Cases: slices.Repeat([]*pb.Case{grid}, 4500)})
	dense = testbed.Gzip(dense)
	c := testbed.H2C(h.b)
	h.each(8, func() {
		for _, path := range []string{wallsPath, batchPath} {
			h.post(c, h.d.Addr+path, bytes.NewReader(testbed.Prefixed(empties, true)), true, "Content-Type", grpcType, "Grpc-Encoding", "gzip")
			h.post(c, h.d.HTTPAddr+path, bytes.NewReader(empties), true, "Content-Type", "application/proto", "Content-Encoding", "gzip")
		}
		h.post(c, h.d.HTTPAddr+wallsPath, bytes.NewReader(emptyJSON), true, "Content-Type", "application/json", "Content-Encoding", "gzip")
		h.post(c, h.d.Addr+batchPath, bytes.NewReader(testbed.Prefixed(dense, true)), true, "Content-Type", grpcType, "Grpc-Encoding", "gzip")
	})
}

func (h hog) watchesHealth() {
	health, long := healthpb.NewHealthClient(h.conn()), &healthpb.HealthCheckRequest{Service: strings.Repeat("x", 15<<20)}
	h.busy.Go(func() {
		for range 80 {
			_, _ = health.Watch(h.b.Context(), long, grpc.UseCompressor("identity"))
		}
		for range 2000 {
			_, _ = health.Watch(h.ctx, &healthpb.HealthCheckRequest{Service: long.Service[:4000]})
		}
	})
}

func (h hog) readsNoReplies() {
	tall := &pb.FlipPancakesRequest{Stack: strings.Repeat("+-", 500_000), Explain: true}
	data, _ := proto.Marshal(tall)
	prefixed, json, c := testbed.Prefixed(data, false), protojson.Format(tall), testbed.H2C(h.b)
	h.each(2, func() {
		h.post(c, h.d.Addr+pancakesPath, bytes.NewReader(prefixed), false, "Content-Type", grpcType)
		h.post(c, h.d.HTTPAddr+pancakesPath, strings.NewReader(json), false, "Content-Type", "application/json")
	})
}

func (h hog) stallsStreams() {
	games := pb.NewPinballServiceClient(h.conn())
	for _, size := range []int{100, 256, 1000} {
		req := &pb.SimulatePinballRequest{Board: testbed.Straight(size)}
		h.each(1, func() { _, _ = games.SimulatePinball(h.b.Context(), req) })
	}
}

func (h hog) queuesBatches() {
	grid := testbed.Generate(h.b, &pb.GenerateInputRequest{Puzzle: "walls", Style: "knight", Size: new(int32(1000))})
	data, _ := proto.Marshal(&pb.SolveBatchRequest{Cases: slices.Repeat([]*pb.Case{grid}, 15), TimeLimit: durationpb.New(8 * time.Second)})
	prefixed, c := testbed.Prefixed(data, false), testbed.H2C(h.b)
	h.each(24, func() {
		h.post(c, h.d.Addr+batchPath, bytes.NewReader(prefixed), true, "Content-Type", grpcType)
		time.Sleep(200 * time.Millisecond)
	})
}

func (h hog) neverFinishesUploads() {
	most, c := slices.Concat(testbed.Prefix(16<<20, false), make([]byte, 15<<20)), testbed.H2C(h.b)
	h.each(30, func() {
		h.post(c, h.d.Addr+wallsPath, testbed.Unfinished(most), true, "Content-Type", grpcType)
		h.post(c, h.d.HTTPAddr+wallsPath, testbed.Unfinished(most), true, "Content-Type", "application/grpc-web")
		time.Sleep(500 * time.Millisecond)
	})
}

func (h hog) leaksConnections() {
	header := "GET / HTTP/1.1\r\nHost: test\r\nCookie: " + strings.Repeat("x", 60<<10)
	h.busy.Go(func() {
		for i := 0; i < 3000 && h.ctx.Err() == nil; i++ {
			if conn, err := net.Dial("tcp", h.d.HTTPAddr); err == nil {
				context.AfterFunc(h.ctx, func() { conn.Close() })
				_, _ = io.WriteString(conn, header[:i%2*len(header)])
			}
		}
	})
}

// bursts begins 64,000 calls at once on each port, hangs up after three seconds, and does it again.
func (h hog) bursts() {
	calls := testbed.Burst(8000, wallsPath, h.token)
	for _, addr := range []string{h.d.Addr, h.d.HTTPAddr} {
		h.each(8, func() {
			if conn, err := net.Dial("tcp", addr); err == nil {
				defer conn.Close()
				_ = conn.SetDeadline(time.Now().Add(3 * time.Second))
				_, _ = conn.Write(calls)
				_, _ = io.Copy(io.Discard, conn)
			}
		})
	}
}

func (h hog) searchesLargeGrids() {
	c := pb.NewWallsServiceClient(h.conn())
	grid := testbed.Generate(h.b, &pb.GenerateInputRequest{Puzzle: "walls", Style: "checker", Size: new(int32(1000))}).GetWalls()
	grid.TimeLimit = durationpb.New(time.Minute)
	h.each(2, func() { _, _ = c.ConnectRegions(h.ctx, grid) })
}

func (h hog) playsSlowGames() {
	games, req := pb.NewPinballServiceClient(h.conn()), &pb.SimulatePinballRequest{Board: testbed.Straight(1000), TickInterval: durationpb.New(time.Hour)}
	for range 24 {
		game, err := games.SimulatePinball(h.ctx, req)
		for range 2 { // the header, and the first frame
			if err == nil {
				_, err = game.Recv()
			}
		}
	}
}

func (h hog) idlesInReflection() {
	reflection := reflectionpb.NewServerReflectionClient(h.conn())
	for range 4096 {
		_, _ = reflection.ServerReflectionInfo(h.ctx)
	}
}

func startWithTokens(b *testing.B, settings ...string) *testbed.Daemon {
	return testbed.StartDaemon(b, append(settings, "--token-file="+write(b, "tokens", "hog\nhog2\nhog3\nhog4\nhog5\nhog6\nhog7\nhog8\nother\n"))...)
}

// BenchmarkMemory runs each careless load for 12 seconds, and reports the daemon's peak
// resident memory, and what is resident once the stall timeout has passed. That timeout
// is short only so that the benchmark is.
func BenchmarkMemory(b *testing.B) {
	const load, stall = 12 * time.Second, 6 * time.Second
	type loads = []func(hog)
	all := loads{hog.inflates, hog.watchesHealth, hog.readsNoReplies, hog.stallsStreams, hog.queuesBatches, hog.neverFinishesUploads, hog.searchesLargeGrids, hog.leaksConnections}
	for _, test := range []struct {
		name, token string
		loads       loads
	}{
		{"no-token", "none", all},
		{"inflating", "hog", all[:1]}, {"health", "hog", all[1:2]}, {"unread-replies", "hog", all[2:3]},
		{"stalled-streams", "hog", all[3:4]}, {"queued-batches", "hog", all[4:5]}, {"unfinished-uploads", "hog", all[5:6]},
		{"bursts", "hog", loads{hog.bursts}}, {"bursts-with-no-token", "none", loads{hog.bursts}},
		{"all-by-one-caller", "hog", all}, {"all-by-eight", "", all},
	} {
		b.Run(test.name, func(b *testing.B) {
			d := startWithTokens(b, "--stall-timeout="+stall.String())
			ctx, stop := context.WithTimeout(b.Context(), load)
			defer stop()
			var busy sync.WaitGroup
			for i, start := range test.loads {
				start(hog{b, d, ctx, cmp.Or(test.token, strings.TrimSuffix("hog"+strconv.Itoa(i+1), "1")), &busy})
			}
			busy.Wait()
			<-ctx.Done() // some loads only begin their calls, which last until then
			time.Sleep(stall + 7*time.Second)
			b.ReportMetric(memory(b, d.Process, "VmHWM"), "peak-MiB")
			b.ReportMetric(memory(b, d.Process, "VmRSS"), "after-MiB")
			if strings.Contains(d.Log.String(), "level=ERROR") {
				b.Error(d.Log.String())
			}
		})
	}
}

// BenchmarkFairness times one caller's cheap calls beside another's hogging, and has its
// small game, large call and search succeed.
func BenchmarkFairness(b *testing.B) {
	for name, start := range map[string]func(hog){
		"searches": hog.searchesLargeGrids, "slow-games": hog.playsSlowGames, "reflection": hog.idlesInReflection,
		"queued-batches": hog.queuesBatches, "inflating": hog.inflates, "unread-replies": hog.readsNoReplies, "unfinished-uploads": hog.neverFinishesUploads,
		"bursts-with-no-token": func(h hog) { h.token = "none"; h.bursts() },
	} {
		b.Run(name, func(b *testing.B) {
			d := startWithTokens(b)
			ctx, stop := context.WithTimeout(b.Context(), 2*time.Minute)
			var busy sync.WaitGroup
			defer busy.Wait()
			defer d.Process.Process.Kill() //nolint:errcheck // it only hurries the hog's last calls
			defer stop()
			start(hog{b, d, ctx, "hog", &busy})
			time.Sleep(3 * time.Second)

			c := dial(b, d.Addr, client.WithToken("other"), client.WithAttempts(1))
			game, grid := testbed.Board(b, 1, 11, 0), testbed.HardWalls(b)
			grid.TimeLimit = durationpb.New(2 * time.Second)
			var took []time.Duration
			for range 300 {
				for _, call := range []func() error{
					func() error {
						_, err := c.CountSheep(ctx, &pb.CountSheepRequest{Start: &pb.CountSheepRequest_N{N: 1_000_001}})
						return err
					},
					func() error {
						_, err := c.FlipPancakes(ctx, &pb.FlipPancakesRequest{Stack: strings.Repeat("-", 101)})
						return err
					},
				} {
					sent := time.Now()
					if err := call(); err != nil {
						b.Fatal(err)
					}
					took = append(took, time.Since(sent))
				}
				time.Sleep(5 * time.Millisecond)
			}
			if _, err := frames(ctx, c, &pb.SimulatePinballRequest{Board: game}); err != nil {
				b.Errorf("the game: %v", err)
			}
			if _, err := c.FlipPancakes(ctx, &pb.FlipPancakesRequest{Stack: strings.Repeat("+-", 500_000), Explain: true}); err != nil {
				b.Errorf("the large call: %v", err)
			}
			if reply, err := c.ConnectRegions(ctx, grid); reply.GetBreakCount() == 0 {
				b.Errorf("the search: %v", err)
			}
			b.ReportMetric(milliseconds(quantile(took, 0.5)), "p50-ms")
			b.ReportMetric(milliseconds(quantile(took, 0.99)), "p99-ms")
		})
	}
}

package e2e

import (
	"context"
	"errors"
	"io"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
)

// BenchmarkStream plays one 10 x 10 game at a time, unpaced, with every slot loaded.
func BenchmarkStream(b *testing.B) {
	req := &pb.SimulatePinballRequest{Board: testbed.Board(b, 1, 10, 0)}
	req.Board.Launch = strings.Repeat("1", 40)
	againstBare(b, 1, "messages/s", func(conn *grpc.ClientConn) (count int, err error) {
		stream, err := pb.NewPinballServiceClient(conn).SimulatePinball(b.Context(), req)
		for ; err == nil; count++ {
			_, err = stream.Recv()
		}
		if errors.Is(err, io.EOF) {
			return count - 1, nil
		}
		return 0, err
	})
}

// BenchmarkWatchers has 2,000 watchers, each on a connection of its own, follow a game at
// 10 ticks a second, on the daemon and on the peer in turns. One of them never reads.
func BenchmarkWatchers(b *testing.B) {
	// Real watchers are separate processes. Here one collection would stop them all.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	d := testbed.StartDaemon(b)
	peer, board := startBare(b, d), testbed.Board(b, 1, 10, 5)
	board.Launch = strings.Repeat("1", 40)
	shared, err := dial(b, d.Addr).SharePinball(b.Context(), &pb.SharePinballRequest{Board: board, Loop: true, TickInterval: durationpb.New(100 * time.Millisecond)})
	if err != nil {
		b.Fatal(err)
	}
	req := &pb.WatchPinballRequest{Token: shared.GetToken()}
	var late, costs []time.Duration
	var ratios []float64
	for range 5 {
		ours, ourLate := watchInACrowd(b, d, req)
		peers, _ := watchInACrowd(b, peer, req)
		late, costs, ratios = append(late, ourLate...), append(costs, ours), append(ratios, float64(ours)/float64(peers))
	}
	b.ReportMetric(milliseconds(quantile(costs, 0.5))*1000, "cpu-µs/frame")
	b.ReportMetric(quantile(ratios, 0.5), "times-bare")
	b.ReportMetric(milliseconds(quantile(late, 0.5)), "p50-late-ms")
	b.ReportMetric(milliseconds(quantile(late, 0.99)), "p99-late-ms")
	b.ReportMetric(testbed.Metric(b, d.HTTPAddr, "puzzled_frames_skipped_total"), "skipped")
	b.ReportMetric(memory(b, d.Process, "VmHWM"), "peak-MiB")
}

// watchInACrowd returns a server's CPU time for each frame, and how late each frame was, once
// all have joined.
func watchInACrowd(b *testing.B, d *testbed.Daemon, req *pb.WatchPinballRequest) (each time.Duration, late []time.Duration) {
	const crowd = 2000
	ctx, stop := context.WithCancel(b.Context())
	var joined, watchers sync.WaitGroup
	var mu sync.Mutex
	var measuring atomic.Bool
	joined.Add(crowd)
	for i := range crowd {
		watchers.Go(func() {
			c := dial(b, d.Addr)
			defer c.Close()
			var m *pb.WatchPinballResponse
			stream, err := pb.NewPinballServiceClient(c.Conn()).WatchPinball(ctx, req)
			if err == nil {
				m, err = stream.Recv()
			}
			if joined.Done(); i == 0 {
				<-ctx.Done()
			}
			for header := m.GetHeader(); err == nil; {
				if m, err = stream.Recv(); m.GetFrame() != nil && measuring.Load() {
					due := header.GetStartTime().AsTime().Add(time.Duration(m.GetFrame().GetTick()) * header.GetTickInterval().AsDuration())
					behind := time.Since(due) % header.GetRoundDuration().AsDuration()
					mu.Lock()
					late = append(late, behind)
					mu.Unlock()
				}
			}
			if ctx.Err() == nil {
				b.Error(err)
			}
		})
	}
	joined.Wait()
	time.Sleep(time.Second)
	before := cpu(b, d.Process)
	measuring.Store(true)
	time.Sleep(8 * time.Second)
	measuring.Store(false)
	spent := cpu(b, d.Process) - before
	stop()
	watchers.Wait()
	return spent / time.Duration(len(late)), late
}

// BenchmarkResume fetches the last tick of a 1,000 x 1,000 game.
func BenchmarkResume(b *testing.B) {
	c := dial(b, testbed.StartDaemon(b).Addr)
	random := testbed.Board(b, 1, 1000, 0)
	random.Launch = strings.Repeat("1", 4000)
	// No ball ever meets another, so that the game has as many steps as any.
	straight := testbed.Straight(1000)
	for name, board := range map[string]*pb.Board{"random": random, "straight": straight} {
		var took []time.Duration
		for range 9 {
			took = append(took, resume(b, c, board))
		}
		b.ReportMetric(milliseconds(quantile(took, 0.5)), name+"-ms")
	}
}

func resume(b *testing.B, c *client.Client, board *pb.Board) time.Duration {
	req := &pb.SimulatePinballRequest{Board: board}
	for m, err := range c.SimulatePinball(b.Context(), req) {
		if err != nil {
			b.Fatal(err)
		}
		req = &pb.SimulatePinballRequest{Board: board, FromTick: m.GetHeader().GetLastTick()}
		break
	}
	began := time.Now()
	if got, err := frames(b.Context(), c, req); err != nil || len(got) != 1 {
		b.Fatal(len(got), err)
	}
	return time.Since(began)
}

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/server"
)

// The load benchmarks set their own length, so run them with -benchtime=1x. The
// daemon has its default settings, and shares the machine with its callers.

// bareVariable makes this test binary the peer: grpc-go with the daemon's options for its
// transport and its collector, and with no interceptors.
const bareVariable = "PUZZLED_TEST_BARE_SERVER"

// bare does no work. It answers with a constant, and streams the messages of the
// first game that it is asked for, having fetched them from a real server once.
type bare struct {
	pb.UnimplementedDartsServiceServer
	pb.UnimplementedPinballServiceServer
	score *pb.ScoreDartsResponse
	real  pb.PinballServiceClient
	once  sync.Once
	game  []*pb.SimulatePinballResponse

	watchOnce sync.Once
	header    *pb.WatchPinballResponse
	round     []*pb.WatchPinballResponse
}

func (b *bare) ScoreDarts(context.Context, *pb.ScoreDartsRequest) (*pb.ScoreDartsResponse, error) {
	return b.score, nil
}

func (b *bare) SimulatePinball(req *pb.SimulatePinballRequest, stream grpc.ServerStreamingServer[pb.SimulatePinballResponse]) error {
	b.once.Do(func() {
		source, err := b.real.SimulatePinball(stream.Context(), req)
		for err == nil {
			var m *pb.SimulatePinballResponse
			if m, err = source.Recv(); err == nil {
				b.game = append(b.game, m)
			}
		}
	})
	for _, m := range b.game {
		if err := stream.Send(m); err != nil {
			return err
		}
	}
	return nil
}

// WatchPinball sends the messages of one looping game, each at its tick.
func (b *bare) WatchPinball(req *pb.WatchPinballRequest, stream grpc.ServerStreamingServer[pb.WatchPinballResponse]) error {
	b.watchOnce.Do(func() {
		ctx, leave := context.WithCancel(stream.Context())
		defer leave()
		source, err := b.real.WatchPinball(ctx, req)
		for ends := 0; err == nil && ends < 2; { // the second round is a whole one
			var m *pb.WatchPinballResponse
			switch m, err = source.Recv(); {
			case m.GetHeader() != nil:
				b.header = m
			case ends == 1:
				b.round = append(b.round, m)
			}
			if m.GetSummary() != nil {
				ends++
			}
		}
	})
	header := b.header.GetHeader()
	err, start, interval := stream.Send(b.header), header.GetStartTime().AsTime(), header.GetTickInterval().AsDuration()
	for err == nil {
		next := time.Since(start)/interval + 1
		select {
		case <-stream.Context().Done():
			return nil
		case <-time.After(time.Until(start.Add(next * interval))):
		}
		if tick := int(next % (header.GetRoundDuration().AsDuration() / interval)); tick < len(b.round) {
			err = stream.Send(b.round[tick])
		}
	}
	return err
}

func serveBare(realAddr string) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	conn, err := grpc.NewClient(realAddr, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	debug.SetMemoryLimit(768 << 20)
	debug.SetGCPercent(50)
	defer runtime.KeepAlive(make([]byte, 32<<20))
	limits := server.DefaultLimits()
	g := grpc.NewServer(
		grpc.NumStreamWorkers(64), grpc.StaticStreamWindowSize(64<<10), grpc.StaticConnWindowSize(4<<20),
		grpc.ReadBufferSize(8<<10), grpc.WriteBufferSize(8<<10),
		grpc.MaxConcurrentStreams(uint32(limits.MaxConnectionCalls)),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: limits.KeepaliveTime, Timeout: limits.KeepaliveTimeout, MaxConnectionAge: limits.MaxConnectionAge}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: limits.KeepaliveMinTime, PermitWithoutStream: true}))
	b := &bare{score: &pb.ScoreDartsResponse{Score: new(int32(37))}, real: pb.NewPinballServiceClient(conn)}
	pb.RegisterDartsServiceServer(g, b)
	pb.RegisterPinballServiceServer(g, b)
	fmt.Fprintln(os.Stderr, listener.Addr())
	return g.Serve(listener)
}

// plain is a stock connection, so that the SDK is no part of what is compared.
func plain(b *testing.B, addr string) *grpc.ClientConn {
	conn, err := grpc.NewClient(addr, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { conn.Close() })
	return conn
}

// rate repeats work on several goroutines for a time, and returns what it counts, a second.
func rate(b *testing.B, callers int, length time.Duration, work func() (int, error)) float64 {
	var count atomic.Int64
	var running sync.WaitGroup
	began := time.Now()
	for range callers {
		running.Go(func() {
			for time.Since(began) < length {
				n, err := work()
				if err != nil {
					b.Error(err)
					return
				}
				count.Add(int64(n))
			}
		})
	}
	running.Wait()
	return float64(count.Load()) / time.Since(began).Seconds()
}

func quantile[T int | float64 | time.Duration](values []T, q float64) T {
	slices.Sort(values)
	return values[int(q*float64(len(values)-1))]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func startBare(b *testing.B, source *testbed.Daemon) *testbed.Daemon {
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{bareVariable + "=" + source.Addr}
	p := testbed.Start(b, cmd)
	return &testbed.Daemon{Process: p, Addr: p.Await(b, `(\S+)\n`)[1]}
}

// againstBare takes turns between the daemon and the peer, and reports medians.
func againstBare(b *testing.B, callers int, unit string, work func(*grpc.ClientConn) (int, error)) {
	d := testbed.StartDaemon(b)
	ours, peers := plain(b, d.Addr), plain(b, startBare(b, d).Addr)
	var ourRates, peerRates, ratios []float64
	for range 15 {
		our := rate(b, callers, 400*time.Millisecond, func() (int, error) { return work(ours) })
		peer := rate(b, callers, 400*time.Millisecond, func() (int, error) { return work(peers) })
		ourRates, peerRates, ratios = append(ourRates, our), append(peerRates, peer), append(ratios, our/peer)
	}
	b.ReportMetric(quantile(ourRates, 0.5), unit)
	b.ReportMetric(quantile(peerRates, 0.5), "bare-"+unit)
	b.ReportMetric(100*quantile(ratios, 0.5), "%-of-bare")
}

// memory returns a line of a process's status, such as VmRSS, in MiB.
func memory(b *testing.B, p *testbed.Process, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	if err != nil {
		b.Skipf("memory is read from /proc: %v", err)
	}
	kibibytes, _ := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(status)[1]), 64)
	return kibibytes / 1024
}

// cpu returns the time that a process has run for, which Linux counts in hundredths of a second.
func cpu(b *testing.B, p *testbed.Process) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Process.Pid))
	if err != nil {
		b.Skipf("time is read from /proc: %v", err)
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')'):]))
	user, _ := strconv.Atoi(fields[12])
	system, _ := strconv.Atoi(fields[13])
	return time.Duration(user+system) * 10 * time.Millisecond
}

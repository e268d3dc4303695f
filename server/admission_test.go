package server

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/internal/serve/schema"
)

type wallsOutcome struct {
	reply *pb.ConnectRegionsResponse
	err   error
}

// occupy starts a search that lasts as long as ctx, and waits until the gauge counts it.
func (r *rig) occupy(ctx context.Context, gauge string) <-chan wallsOutcome {
	req := testbed.HardWalls(r.t)
	req.TimeLimit = seconds(3600)
	before, done := r.metric(gauge), make(chan wallsOutcome, 1)
	go func() {
		reply, err := r.ConnectRegions(ctx, req)
		done <- wallsOutcome{reply, err}
	}()
	r.awaitMetric(gauge, before+1)
	return done
}

const (
	running = "puzzled_searches_running"
	queued  = "puzzled_searches_queued"
)

func onePlace(queue int) func(*Config) {
	return func(c *Config) { c.Limits.PoolCores, c.Limits.PoolQueue = 1, queue }
}

func TestOnlySearchesWaitForThePool(t *testing.T) {
	r := start(t, onePlace(1))
	ctx, cancel := context.WithCancel(testbed.Context(t))
	r.occupy(ctx, running)
	r.occupy(ctx, queued)

	// A glance proves the small ones, and the rest find the queue full.
	for _, of := range []struct {
		rows  []string
		board *pb.Board
		want  codes.Code
	}{
		{[]string{".####.", "######", "##.###", "######", "######", ".####."}, testbed.Board(t, 1, 11, 8), codes.OK},
		{testbed.HardWalls(t).GetRows(), testbed.HardBoard(t, 100), codes.ResourceExhausted},
	} {
		rows, text, board := `["`+strings.Join(of.rows, `", "`)+`"]`, strings.Join(of.rows, `\n`), protojson.Format(of.board)
		for name, request := range map[string]string{
			"ConnectRegions":  `{"rows": ` + rows + `}`,
			"SearchWalls":     `{"rows": ` + rows + `}`,
			"DigMap":          `{"text": "` + text + `"}`,
			"SolvePinball":    `{"board": ` + board + `}`,
			"SearchPinball":   `{"board": ` + board + `}`,
			"SimulatePinball": `{"board": ` + board + `}`,
			"SharePinball":    `{"board": ` + board + `}`,
			"SolveBatch":      `{"cases": [{"sheep": {"n": 1}}, {"walls": {"rows": ` + rows + `}}]}`,
			"SolveText":       `{"puzzle": "walls", "no_cap": true, "text": "` + text + `"}`,
			"CheckOutput":     `{"puzzle": "walls", "no_cap": true, "input": "` + text + `"}`,
		} {
			m := method(name)
			replies, err := invoke(testbed.Context(t), r.Client, m, fromJSON(t, m.Input(), request))
			if status.Code(err) != of.want || err != nil && !strings.Contains(status.Convert(err).Proto().String(), "RetryInfo") ||
				strings.Contains(fmt.Sprint(replies), "STATUS_FEASIBLE") {
				t.Errorf("%s %.60s: got %v", name, request, err)
			}
		}
	}

	plain := func(size int) string { return `{"board": ` + protojson.Format(testbed.Straight(size)) }
	for _, test := range []struct{ method, request string }{
		{"CountSheep", `{"n": 1000001}`},
		{"CountSheep", `{"big_n": "` + strings.Repeat("7", 10_000) + `", "explain": true}`},
		{"FlipPancakes", `{"stack": "` + strings.Repeat("+", 1_000_000) + `"}`},
		{"SolvePinball", plain(11) + `}`},
		{"SharePinball", plain(256) + `}`},
		{"SimulatePinball", plain(1000) + `, "from_tick": 1001}`},
		{"SolveBatch", `{"cases": [` + strings.Repeat(`{"walls": {"rows": ["."]}},`, 9999) + `{"sheep": {"n": 1}}]}`},
		{"CheckOutput", `{"puzzle": "sheep", "input": "1 1", "output": "` + strings.Repeat("1", 1<<20) + `"}`},
		{"SolveBatch", `{"cases": [` + strings.Repeat(`{"walls": {"rows": [".####.", "######", ".####."]}},`, 2000) + `{"sheep": {"n": 1}}]}`},
		{"ParseText", `{"puzzle": "darts", "text": "` + strings.Repeat(`1S2D3T\n`, 100_000) + `"}`},
		{"GenerateInput", `{"puzzle": "walls", "size": 1000}`},
	} {
		m := method(test.method)
		if _, err := invoke(testbed.Context(t), r.Client, m, fromJSON(t, m.Input(), test.request)); err != nil {
			t.Errorf("%s %.60s: %v", test.method, test.request, err)
		}
	}
	for _, m := range schema.Methods() {
		_, req := testbed.Example(t, m)
		if _, err := invoke(testbed.Context(t), r.Client, m, req); err != nil {
			t.Errorf("%s at contest size: %v", m.Name(), err)
		}
	}
	cancel()
	r.awaitMetric(queued, 0)
	r.awaitMetric(running, 0)
}

func TestAReplyThatIsSureToBeTooLargeIsNotWorkedOn(t *testing.T) {
	r := start(t)
	tall := &pb.Case{Puzzle: &pb.Case_Pancakes{Pancakes: &pb.FlipPancakesRequest{Stack: strings.Repeat("+-", 500_000), Explain: true}}}
	grid := testbed.Generate(t, &pb.GenerateInputRequest{Puzzle: "walls", Style: "checker", Size: new(int32(1000))})
	grid.GetWalls().Explain = true
	reply, err := pb.NewBatchServiceClient(r.Conn()).SolveBatch(testbed.Context(t), &pb.SolveBatchRequest{Cases: []*pb.Case{tall, grid}})
	if err != nil || r.metric("puzzled_searches_total") != 0 {
		t.Fatalf("the grid was searched, or %v", err)
	}
	wantFailure(t, client.CaseError(reply.GetResults()[1]), codes.ResourceExhausted, "REPLY_TOO_LARGE")

	_, err = r.SolveText(testbed.Context(t), &pb.SolveTextRequest{
		Puzzle: "sheep", Text: "500\n" + strings.Repeat("125"+strings.Repeat("0", 9997)+"\n", 500),
	})
	wantFailure(t, err, codes.ResourceExhausted, "REPLY_TOO_LARGE")
}

func TestTimeInTheQueueCounts(t *testing.T) {
	r := start(t, onePlace(1))
	r.occupy(testbed.Context(t), running)
	_, err := r.ConnectRegions(testbed.Context(t), &pb.ConnectRegionsRequest{Rows: testbed.HardWalls(t).GetRows(), TimeLimit: seconds(0.01)})
	wantFailure(t, err, codes.ResourceExhausted, "SERVER_BUSY")
}

// Each of these would run for an hour if it could get round the ceiling.
func TestTheCeilingBindsEveryWayToSearch(t *testing.T) {
	r := start(t, func(c *Config) { c.Limits.MaxTimeLimit = time.Nanosecond })
	hard := testbed.HardWalls(t)
	hard.TimeLimit = seconds(3600)
	text := strings.Join(hard.GetRows(), "\n")
	if reply, err := r.ConnectRegions(testbed.Context(t), hard); reply.GetStatus() != pb.SearchStatus_SEARCH_STATUS_FEASIBLE {
		t.Errorf("ConnectRegions: %v, %v", reply.GetStatus(), err)
	}
	solved, err := r.SolveText(testbed.Context(t), &pb.SolveTextRequest{Puzzle: "walls", Text: text, NoCap: true, TimeLimit: hard.TimeLimit})
	if err != nil || solved.GetProven() || solved.GetOutput() == "" {
		t.Errorf("SolveText: %v, %v", solved, err)
	}
	checked, err := r.CheckOutput(testbed.Context(t), &pb.CheckOutputRequest{Puzzle: "walls", Input: text, Output: solved.GetOutput(), NoCap: true, TimeLimit: hard.TimeLimit})
	if checked.GetVerdict() != pb.Verdict_VERDICT_UNDECIDED {
		t.Errorf("CheckOutput: %v, %v", checked.GetVerdict(), err)
	}
	batch := &pb.SolveBatchRequest{TimeLimit: hard.TimeLimit}
	batch.Cases = append(batch.Cases, &pb.Case{Puzzle: &pb.Case_Walls{Walls: hard}}, &pb.Case{Puzzle: &pb.Case_Darts{Darts: aGame}})
	reply, err := pb.NewBatchServiceClient(r.Conn()).SolveBatch(testbed.Context(t), batch)
	if err != nil {
		t.Fatal(err)
	}
	got := reply.GetResults()
	if got[0].GetWalls().GetStatus() != pb.SearchStatus_SEARCH_STATUS_FEASIBLE || got[1].GetDarts().GetScore() != 37 {
		t.Errorf("SolveBatch: first %v, last %v", got[0].GetError(), got[1])
	}
}

func TestDraining(t *testing.T) {
	r := start(t, onePlace(1), func(c *Config) { c.Limits.DrainTimeout = 4 * time.Second })
	health, err := healthpb.NewHealthClient(r.Conn()).Watch(testbed.Context(t), &healthpb.HealthCheckRequest{})
	if first, _ := health.Recv(); err != nil || first.GetStatus() != healthpb.HealthCheckResponse_SERVING {
		t.Fatal(first, err)
	}
	var streams sync.WaitGroup
	t.Cleanup(streams.Wait)
	streams.Go(func() {
		_, err := lastOf(r.Frames(testbed.Context(t), &pb.SimulatePinballRequest{Board: testbed.Board(t, 1, 10, 0), TickInterval: seconds(3600)}))
		if status.Code(err) != codes.Unavailable {
			t.Errorf("the game ended with %v", err)
		}
	})
	streams.Go(func() {
		last, err := lastOf(r.SearchWalls(testbed.Context(t), &pb.SearchWallsRequest{Rows: testbed.HardWalls(t).GetRows(), TimeLimit: seconds(3600)}))
		if err != nil || !last.GetFinal() || last.GetBreakCount() == 0 || last.GetStopReason() != pb.StopReason_STOP_REASON_DRAINING {
			t.Errorf("the search ended with %v", err)
		}
	})
	r.awaitMetric("puzzled_frames_sent_total", 1)
	r.awaitMetric(running, 1)
	waiting := r.occupy(testbed.Context(t), queued)

	r.server.Shutdown()
	streams.Wait()
	// The queued search is sent elsewhere, unless it got the place that the other left.
	if outcome := testbed.Receive(t, "the queued search", waiting); outcome.reply.GetBreakCount() == 0 {
		wantFailure(t, outcome.err, codes.Unavailable, "DRAINING")
	}
	notice, _ := health.Recv()
	if _, err := health.Recv(); notice.GetStatus() != healthpb.HealthCheckResponse_NOT_SERVING || status.Code(err) != codes.Unavailable {
		t.Errorf("the health watch got %v and then %v", notice, err)
	}
}

func TestDrainingSendsAnUnfinishedBatchElsewhere(t *testing.T) {
	r := start(t)
	hard, failed := &pb.Case{Puzzle: &pb.Case_Walls{Walls: testbed.HardWalls(t)}}, make(chan error, 1)
	go func() {
		_, err := r.SolveBatch(testbed.Context(t), &pb.SolveBatchRequest{Cases: []*pb.Case{hard, hard}, TimeLimit: seconds(60)})
		failed <- err
	}()
	r.awaitMetric(running, 1)
	r.server.Shutdown()
	wantFailure(t, testbed.Receive(t, "the batch", failed), codes.Unavailable, "DRAINING")
}

func TestNoGoroutineOutlivesItsCall(t *testing.T) {
	r := start(t)
	if _, err := r.ScoreDarts(testbed.Context(t), aGame); err != nil || r.metric(running) != 0 {
		t.Fatal(err)
	}
	idle := goleak.IgnoreCurrent()
	hard, board := testbed.HardWalls(t), testbed.HardBoard(t, 400)
	abandoned := map[string]proto.Message{
		"ConnectRegions":  hard,
		"SearchWalls":     &pb.SearchWallsRequest{Rows: hard.GetRows()},
		"SearchPinball":   &pb.SearchPinballRequest{Board: board},
		"SimulatePinball": &pb.SimulatePinballRequest{Board: crowded, TickInterval: seconds(3600)},
		"WatchPinball":    r.share(&pb.SharePinballRequest{Board: crowded, Loop: true}),
	}
	for _, m := range schema.Methods() {
		_, req := testbed.Example(t, m)
		if _, err := invoke(testbed.Context(t), r.Client, m, req); err != nil {
			t.Error(err)
		}
		if req = abandoned[string(m.Name())]; req != nil {
			ctx, cancel := context.WithCancel(testbed.Context(t))
			ended := make(chan error, 1)
			go func() { _, err := invoke(ctx, r.Client, m, req); ended <- err }()
			underWay := running
			if m.Name() == "SimulatePinball" || m.Name() == "WatchPinball" {
				underWay = "puzzled_open_streams"
			}
			r.awaitMetric(underWay, 1)
			cancel()
			if err := testbed.Receive(t, "the call", ended); status.Code(err) != codes.Canceled {
				t.Errorf("%s: got %v", m.Name(), err)
			}
			r.awaitMetric(running, 0)
			r.awaitMetric("puzzled_open_streams", 0)
		}
	}
	r.awaitMetric(running, 0)
	goleak.VerifyNone(t, idle)
}

func TestBadSettingsAreNamed(t *testing.T) {
	limits := DefaultLimits()
	limits.PoolCores, limits.RateLimit, limits.DrainDelay = 0, -1, time.Minute
	_, err := New(Config{Limits: limits, CORSOrigins: []string{"https://example.com/"}, Tokens: []string{"two words"}})
	for _, want := range []string{"pool-cores", "rate-limit", "drain-delay", "cors-origins", "token 1"} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "two words") {
			t.Errorf("no %q in %v", want, err)
		}
	}
}

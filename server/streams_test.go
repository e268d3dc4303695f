package server

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
)

func seconds(s float64) *durationpb.Duration {
	return durationpb.New(time.Duration(s * float64(time.Second)))
}

func (r *rig) simulate(req *pb.SimulatePinballRequest) (messages []*pb.SimulatePinballResponse) {
	r.t.Helper()
	for m, err := range r.SimulatePinball(testbed.Context(r.t), req) {
		if err != nil {
			r.t.Fatal(err)
		}
		messages = append(messages, m)
	}
	return messages
}

func (r *rig) share(req *pb.SharePinballRequest) *pb.WatchPinballRequest {
	r.t.Helper()
	reply, err := r.SharePinball(testbed.Context(r.t), req)
	if err != nil {
		r.t.Fatal(err)
	}
	return &pb.WatchPinballRequest{Token: reply.GetToken()}
}

func equal[M proto.Message](a, b M) bool { return proto.Equal(a, b) }

func TestAGameMessageByMessage(t *testing.T) {
	t.Parallel()
	m := method("SimulatePinball")
	got, err := invoke(testbed.Context(t), start(t).Client, m, fromJSON(t, m.Input(), `{"board": {"rows": ["1"], "launch": "1010"}, "tick_interval": "0.001s"}`))
	var want []proto.Message
	for _, json := range []string{
		`{"header": {"board": {"rows": ["/"], "launch": "1010"}, "status": "SEARCH_STATUS_OPTIMAL", "upperBound": 0, "lastTick": 1, "tickInterval": "0.001s"}}`,
		`{"frame": {"tick": 0, "escaped": 0, "destroyed": 0, "balls": [
			{"id": 1, "row": 0, "col": 1, "heading": "HEADING_DOWN"}, {"id": 3, "row": 2, "col": 1, "heading": "HEADING_UP"}]}}`,
		`{"frame": {"tick": 1, "escaped": 0, "destroyed": 2, "collisions": [{"row": 1, "col": 1, "ballIds": [1, 3], "headings": ["HEADING_DOWN", "HEADING_UP"]}]}}`,
		`{"summary": {"escaped": 0, "destroyed": 2, "fates": [
			{"id": 1, "fate": "FATE_DESTROYED", "tick": 1, "row": 1, "col": 1}, {"id": 3, "fate": "FATE_DESTROYED", "tick": 1, "row": 1, "col": 1}]}}`,
	} {
		want = append(want, fromJSON(t, m.Output(), json))
	}
	if err != nil || !slices.EqualFunc(got, want, equal) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestFromTickGivesTheRestOfTheSameGame(t *testing.T) {
	t.Parallel()
	r := start(t)
	for seed := range uint64(10) {
		board := testbed.Board(t, seed, 10, 5)
		whole := r.simulate(&pb.SimulatePinballRequest{Board: board})
		last := int(whole[0].GetHeader().GetLastTick())
		solved, err := r.SolvePinball(testbed.Context(t), &pb.SolvePinballRequest{Board: board})
		if err != nil || len(whole) != last+3 || whole[last+2].GetSummary().GetEscaped() != solved.GetEscaped() {
			t.Fatalf("seed %d: %d messages for last tick %d; %v", seed, len(whole), last, err)
		}
		for _, from := range []int{1, last, last + 1, 1<<31 - 1} {
			rest := r.simulate(&pb.SimulatePinballRequest{Board: board, FromTick: int32(from)})
			if !slices.EqualFunc(rest, slices.Concat(whole[:1], whole[1+min(from, last+1):]), equal) {
				t.Errorf("seed %d from tick %d: got %v", seed, from, rest)
			}
		}
	}
}

func TestAStreamEndsWhenItsCallerLeaves(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, err := range r.Frames(testbed.Context(t), &pb.SimulatePinballRequest{Board: testbed.Board(t, 1, 10, 0), TickInterval: seconds(3600)}) {
		if err != nil {
			t.Fatal(err)
		}
		r.awaitMetric("puzzled_open_streams", 1)
		break
	}
	r.awaitMetric("puzzled_open_streams", 0)
}

func TestWatchersOnTwoReplicasFollowOneClock(t *testing.T) {
	t.Parallel()
	first, second := start(t), start(t)
	board := testbed.Board(t, 1, 10, 5)
	game := first.simulate(&pb.SimulatePinballRequest{Board: board})
	last, summary := game[0].GetHeader().GetLastTick(), game[len(game)-1].GetSummary()
	// With hour-long ticks, the present tick does not depend on this test's speed.
	for _, test := range []struct {
		hoursAgo int32
		loop     bool
		tick     int32 // or -1 for the summary
		round    int64
	}{{3, false, 3, 0}, {last, false, last, 0}, {last + 1, false, -1, 0}, {last + 2, true, -1, 1}, {7*(last+5) + 2, true, 2, 8}} {
		frame := proto.CloneOf(game[1+test.tick].GetFrame())
		if summary.Round = test.round; frame != nil {
			frame.Round = test.round
		}
		began := time.Now().Add(-time.Duration(test.hoursAgo) * time.Hour)
		watch := first.share(&pb.SharePinballRequest{Board: board, TickInterval: seconds(3600), StartTime: timestamppb.New(began), Loop: test.loop})
		for _, replica := range []*rig{first, second} {
			for m, err := range replica.WatchPinball(testbed.Context(t), watch) {
				if header := m.GetHeader(); header != nil {
					if !slices.Equal(header.GetGivenRows(), board.GetRows()) || header.GetLoop() != test.loop || header.GetServerTime() == nil {
						t.Errorf("%+v: the header is %v", test, header)
					}
					continue
				}
				if err != nil || !proto.Equal(m.GetFrame(), frame) || test.tick < 0 && !proto.Equal(m.GetSummary(), summary) {
					t.Errorf("%+v: got %v, %v", test, m, err)
				}
				break
			}
		}
	}
}

func TestAWholeGameComesAtOnceAndEnds(t *testing.T) {
	t.Parallel()
	r, board := start(t), testbed.Board(t, 1, 10, 5)
	want := r.simulate(&pb.SimulatePinballRequest{Board: board})
	watch := r.share(&pb.SharePinballRequest{Board: board, TickInterval: seconds(3600), Loop: true})
	watch.WholeGame = true
	for m, err := range r.WatchPinball(testbed.Context(t), watch) {
		if err != nil || len(want) == 0 || !proto.Equal(m.GetFrame(), want[0].GetFrame()) || !proto.Equal(m.GetSummary(), want[0].GetSummary()) {
			t.Fatalf("with %d messages to come, got %v, %v", len(want), m, err)
		}
		want = want[1:]
	}
	if len(want) > 0 {
		t.Errorf("%d messages never came", len(want))
	}
}

func TestAChosenSettingIsSharedAsItIs(t *testing.T) {
	t.Parallel()
	r, played := start(t), []string{"..", "/."}
	watch := r.share(&pb.SharePinballRequest{Board: &pb.Board{Rows: []string{".?", "/."}, Launch: "11000100"}, PlayedRows: played})
	for m, err := range r.WatchPinball(testbed.Context(t), watch) {
		header := m.GetHeader()
		if !slices.Equal(header.GetBoard().GetRows(), played) || header.GetUpperBound() != 3 || header.GetStatus() != pb.SearchStatus_SEARCH_STATUS_FEASIBLE {
			t.Errorf("got %v, %v", header, err)
		}
		break
	}
}

func TestEachRoundOfALoopEndsWithTheSummary(t *testing.T) {
	t.Parallel()
	r := start(t)
	rounds, before := 0, int32(-1)
	for m, err := range r.WatchPinball(testbed.Context(t), r.share(&pb.SharePinballRequest{Board: testbed.Board(t, 1, 4, 1), TickInterval: seconds(0.002), Loop: true})) {
		switch {
		case err != nil:
			t.Fatal(err)
		case m.GetSummary() != nil:
			if rounds, before = rounds+1, -1; rounds == 3 {
				return
			}
		case m.GetFrame() != nil:
			if m.GetFrame().GetTick() <= before {
				t.Fatalf("tick %d came after %d", m.GetFrame().GetTick(), before)
			}
			before = m.GetFrame().GetTick()
		}
	}
	t.Error("the loop ended")
}

// crowded has frames of several kilobytes, a few of which fill a stream's window.
var crowded = testbed.Straight(256)

func TestASlowWatcherSkipsButASlowSimulationDoesNot(t *testing.T) {
	t.Parallel()
	r := start(t)
	simulation, err := pb.NewPinballServiceClient(r.Conn()).SimulatePinball(testbed.Context(t), &pb.SimulatePinballRequest{Board: crowded, TickInterval: seconds(0.001)})
	if err != nil {
		t.Fatal(err)
	}
	watch := r.share(&pb.SharePinballRequest{Board: crowded, TickInterval: seconds(0.004)})
	slow, err := pb.NewPinballServiceClient(r.Conn()).WatchPinball(testbed.Context(t), watch)
	if err != nil {
		t.Fatal(err)
	}
	// Neither is read until another watcher has seen the game out.
	if last, err := lastOf(r.WatchPinball(testbed.Context(t), watch)); last.GetSummary().GetEscaped() != 512 {
		t.Fatal(last, err)
	}
	watched, simulated := 0, 0
	for _, err = slow.Recv(); err == nil; _, err = slow.Recv() {
		watched++
	}
	for _, err = simulation.Recv(); err == nil; _, err = simulation.Recv() {
		simulated++
	}
	if skipped := r.metric("puzzled_frames_skipped_total"); err != io.EOF || simulated != 260 || watched > 100 || skipped < 100 { //nolint:errorlint // gRPC returns io.EOF itself
		t.Errorf("%d messages simulated, %d watched and %g frames skipped; %v", simulated, watched, skipped, err)
	}
}

func TestAStalledReaderIsCutOff(t *testing.T) {
	t.Parallel()
	const stalled = "waited too long for its caller"
	r := start(t, func(c *Config) { c.Limits.StallTimeout = 100 * time.Millisecond })
	stream, err := pb.NewPinballServiceClient(r.Conn()).SimulatePinball(testbed.Context(t), &pb.SimulatePinballRequest{Board: crowded})
	testbed.Eventually(t, "the stall is logged", func() bool { return strings.Contains(r.log.String(), stalled) })
	r.awaitMetric("puzzled_open_streams", 0)
	for err == nil {
		_, err = stream.Recv()
	}
	if !strings.Contains(err.Error(), stalled) {
		t.Errorf("got %v", err)
	}
	// A long wait between ticks is no stall.
	if got := r.simulate(&pb.SimulatePinballRequest{Board: &pb.Board{Rows: []string{"/"}, Launch: "1010"}, TickInterval: seconds(0.3)}); len(got) != 4 {
		t.Errorf("got %v", got)
	}
}

func TestOpenStreamsAreBounded(t *testing.T) {
	t.Parallel()
	for name, limit := range map[string]func(*Config){
		"count":  func(c *Config) { c.Limits.MaxStreams = 1 },
		"memory": func(c *Config) { c.Limits.StreamMemory = 1 << 20 },
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, limit)
			req := &pb.SimulatePinballRequest{Board: crowded, TickInterval: seconds(3600)}
			for _, err := range r.Frames(testbed.Context(t), req) {
				if err != nil {
					t.Fatal(err)
				}
				_, err := lastOf(r.Frames(testbed.Context(t), req))
				wantFailure(t, err, codes.ResourceExhausted, "SERVER_BUSY")
				break
			}
			r.awaitMetric("puzzled_open_streams", 0)
			r.simulate(&pb.SimulatePinballRequest{Board: crowded, FromTick: 1000})
		})
	}
}

func TestSearchesStreamEverBetterAnswers(t *testing.T) {
	t.Parallel()
	r := start(t)
	ctx, cancel := context.WithTimeout(testbed.Context(t), time.Minute)
	defer cancel()
	var walls []*pb.SearchWallsResponse
	for m, err := range r.SearchWalls(ctx, &pb.SearchWallsRequest{Rows: testbed.HardWalls(t).GetRows(), TimeLimit: seconds(0.5)}) {
		if err != nil || len(m.GetBreaks()) != int(m.GetBreakCount()) || m.GetLowerBound() > m.GetBreakCount() {
			t.Fatal(m.GetBreakCount(), m.GetLowerBound(), err)
		}
		if n := len(walls); n > 0 && (m.GetBreakCount() > walls[n-1].GetBreakCount() || m.GetLowerBound() < walls[n-1].GetLowerBound()) {
			t.Errorf("walls message %d is worse than the one before", n+1)
		}
		walls = append(walls, m)
	}
	var pinball []*pb.SearchPinballResponse
	for m, err := range r.SearchPinball(ctx, &pb.SearchPinballRequest{Board: testbed.HardBoard(t, 400), TimeLimit: seconds(0.5)}) {
		if err != nil || m.GetEscaped() > m.GetUpperBound() {
			t.Fatal(m.GetEscaped(), m.GetUpperBound(), err)
		}
		if n := len(pinball); n > 0 && (m.GetEscaped() < pinball[n-1].GetEscaped() || m.GetUpperBound() > pinball[n-1].GetUpperBound()) {
			t.Errorf("pinball message %d is worse than the one before", n+1)
		}
		pinball = append(pinball, m)
	}
	if len(walls) < 2 || len(pinball) < 2 || r.metric(`puzzled_searches_total{puzzle="walls",status="feasible"}`) != 1 {
		t.Errorf("%d messages for walls and %d for pinball", len(walls), len(pinball))
	}
}

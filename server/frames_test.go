package server

import (
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
)

func TestACollisionTellsWhichWayEachBallCame(t *testing.T) {
	t.Parallel()
	r, onMirrors := start(t), 0
	for seed := range uint64(20) {
		game := r.simulate(&pb.SimulatePinballRequest{Board: testbed.Board(t, seed, 8, 3)})
		before := map[int32]pb.Heading{}
		for _, m := range game {
			for _, c := range m.GetFrame().GetCollisions() {
				var want []pb.Heading
				for _, id := range c.GetBallIds() {
					want = append(want, before[id])
				}
				if !slices.Equal(c.GetHeadings(), want) {
					t.Fatalf("seed %d: got %v, want the headings %v", seed, c, want)
				}
				if game[0].GetHeader().GetBoard().GetRows()[c.GetRow()-1][c.GetCol()-1] != '.' {
					onMirrors++
				}
			}
			for _, ball := range m.GetFrame().GetBalls() {
				before[ball.GetId()] = ball.GetHeading()
			}
		}
	}
	if onMirrors == 0 {
		t.Error("no collision fell on a mirror")
	}
}

func TestAStreamResumedWithPlayedRowsRemembersItsWildcards(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, wildcards := range []int32{4, 9} { // within contest size, and past it
		board := testbed.Board(t, 3, 9, wildcards)
		whole := r.simulate(&pb.SimulatePinballRequest{Board: board})
		header := whole[0].GetHeader()
		resumed := r.simulate(&pb.SimulatePinballRequest{Board: board, PlayedRows: header.GetBoard().GetRows(), FromTick: 2, TimeLimit: seconds(30)})
		want := slices.Delete(whole, 1, 3)
		if len(header.GetGivenRows()) == 0 || !slices.EqualFunc(resumed, want, equal) {
			t.Errorf("%d wildcards: got %v, want %v", wildcards, resumed, want)
		}
	}
	board := &pb.Board{Rows: []string{"03", "10"}, Launch: "11000100"}
	poor := r.simulate(&pb.SimulatePinballRequest{Board: board, PlayedRows: []string{"00", "10"}})
	if header := poor[0].GetHeader(); header.GetBoard().GetRows()[0] != ".." || header.GetUpperBound() != 3 || header.GetStatus() != pb.SearchStatus_SEARCH_STATUS_FEASIBLE {
		t.Errorf("a setting that is not the best: got %v", header)
	}
}

func TestEachMessageOfALoopingGameHasItsRound(t *testing.T) {
	t.Parallel()
	r := start(t)
	began := time.UnixMilli(0) // so long ago that the round passes 32 bits
	shared, err := r.SharePinball(testbed.Context(t), &pb.SharePinballRequest{
		Board: &pb.Board{Rows: []string{"0"}, Launch: "1000"}, Loop: true, TickInterval: seconds(0.005), StartTime: timestamppb.New(began),
	})
	if err != nil {
		t.Fatal(err)
	}
	var length time.Duration
	var ended, playing, summaries int64 // the latest summary's round, and that of the frames since
	for m, err := range r.WatchPinball(testbed.Context(t), &pb.WatchPinballRequest{Token: shared.GetToken()}) {
		if err != nil {
			t.Fatal(err)
		}
		if header := m.GetHeader(); header != nil {
			length = header.GetRoundDuration().AsDuration()
			if ended = int64(header.GetServerTime().AsTime().Sub(began) / length); header.GetRound() != ended+1 {
				t.Fatalf("got %v, want round %d", header, ended+1)
			}
			continue
		}
		round := m.GetFrame().GetRound() + m.GetSummary().GetRound()
		if round <= ended || round > int64(time.Since(began)/length)+1 || playing != 0 && round != playing {
			t.Fatalf("got %v after the end of round %d", m, ended)
		}
		if playing = round; m.GetSummary() != nil {
			if ended, playing, summaries = round, 0, summaries+1; summaries == 3 {
				break
			}
		}
	}
}

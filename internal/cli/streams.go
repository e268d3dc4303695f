package cli

import (
	"context"
	"iter"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/puzzle/pinball/draw"
)

// The SDK has a method for each stream of the API. This file joins them to the commands
// that otherwise know no puzzle by name.

// follow solves a search through its stream of progress, and yields each message as a result.
func follow(ctx context.Context, service *client.Client, c *pb.Case, limit *durationpb.Duration) iter.Seq2[*pb.CaseResult, error] {
	if grid := c.GetWalls(); grid != nil {
		return followWalls(ctx, service, &pb.SearchWallsRequest{
			Rows: grid.GetRows(), MaxBreaks: grid.MaxBreaks, Explain: grid.GetExplain(), Diagonal: grid.GetDiagonal(), TimeLimit: limit,
		})
	}
	req := &pb.SearchPinballRequest{Board: c.GetPinball().GetBoard(), TimeLimit: limit}
	return asResults(service.SearchPinball(ctx, req), func(m *pb.SearchPinballResponse) *pb.CaseResult {
		return &pb.CaseResult{Result: &pb.CaseResult_Pinball{Pinball: &pb.SolvePinballResponse{
			Status: m.Status, Escaped: m.Escaped, UpperBound: m.UpperBound, Board: m.Board, StopReason: m.StopReason,
		}}}
	})
}

func followWalls(ctx context.Context, service *client.Client, req *pb.SearchWallsRequest) iter.Seq2[*pb.CaseResult, error] {
	return asResults(service.SearchWalls(ctx, req), func(m *pb.SearchWallsResponse) *pb.CaseResult {
		return &pb.CaseResult{Result: &pb.CaseResult_Walls{Walls: &pb.ConnectRegionsResponse{
			Status: m.Status, BreakCount: m.BreakCount, LowerBound: m.LowerBound, Breaks: m.Breaks,
			RegionCount: m.RegionCount, Regions: m.Regions, StopReason: m.StopReason,
		}}}
	})
}

func asResults[M any](stream iter.Seq2[M, error], convert func(M) *pb.CaseResult) iter.Seq2[*pb.CaseResult, error] {
	return func(yield func(*pb.CaseResult, error) bool) {
		for m, err := range stream {
			var result *pb.CaseResult
			if err == nil {
				result = convert(m)
			}
			if !yield(result, err) {
				return
			}
		}
	}
}

// drawWorking draws how a case was solved, from only what the API sends. A result holds
// no balls' paths, so those come from the service's own game.
func drawWorking(ctx context.Context, service *client.Client, p *puzzle.Puzzle, c *pb.Case, result *pb.CaseResult) (string, error) {
	played := result.GetPinball().GetBoard()
	if played == nil {
		return p.Diagnosis.Working(c, result)
	}
	game := service.SimulatePinball(ctx, &pb.SimulatePinballRequest{Board: played})
	return draw.Paths(c.GetPinball().GetBoard(), played, game, puzzle.Phrases(nil).Say)
}

package server

import (
	"context"
	"strings"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/catalog/pack"
	"github.com/puzzled/puzzled/internal/catalog/statement"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/search"
)

func (judgeService) ListPuzzles(context.Context, *pb.ListPuzzlesRequest) (*pb.ListPuzzlesResponse, error) {
	reply := &pb.ListPuzzlesResponse{}
	for _, p := range catalog.Puzzles {
		reply.Puzzles = append(reply.Puzzles, listed(p))
	}
	return reply, nil
}

func listed(p *puzzle.Puzzle) *pb.Puzzle {
	return &pb.Puzzle{
		Name: p.Name, Title: p.Posing.Title, Origin: p.Posing.Origin, Method: strings.TrimPrefix(p.Service.Method, "/"),
		ContestLimits: p.Posing.ContestLimits, ServiceLimits: p.Posing.ServiceLimits,
		MaxSize: int32(p.Generator.MaxSize), MaxCases: int32(p.MaxCases), Example: p.Posing.Example, Styles: p.Generator.StyleNames(),
	}
}

func (judgeService) GetPuzzle(ctx context.Context, req *pb.GetPuzzleRequest) (*pb.GetPuzzleResponse, error) {
	p, err := catalog.Named(req.GetPuzzle())
	if err != nil {
		return nil, err
	}
	language, err := statement.In(req.GetLanguage())
	if err != nil {
		return nil, err
	}
	posed, err := language.Pose(ctx, p, solveOwn)
	if err != nil {
		return nil, err
	}
	reply := &pb.GetPuzzleResponse{
		Puzzle: listed(p), Language: language.Code, Languages: statement.Codes(),
		Title: posed.Title, Statement: posed.Markdown(), Body: posed.Body, Samples: posed.Samples,
	}
	for _, limit := range p.Posing.Limits {
		reply.Limits = append(reply.Limits, &pb.Limit{
			Name: limit.Name, Description: limit.Description, Min: puzzle.Number(limit.Min), Max: puzzle.Number(limit.Max),
		})
	}
	return reply, nil
}

func (judgeService) GetTests(ctx context.Context, req *pb.GetTestsRequest) (*pb.GetTestsResponse, error) {
	p, err := catalog.Named(req.GetPuzzle())
	if err != nil {
		return nil, err
	}
	tests, err := answeredTests(ctx, p, req.Seed)
	return &pb.GetTestsResponse{Tests: tests}, err
}

func answeredTests(ctx context.Context, p *puzzle.Puzzle, seed *uint64) (tests []*pb.Test, err error) {
	set := p.Posing.Tests()
	if seed != nil {
		set = p.SeededTests(*seed)
	}
	for _, test := range set {
		doc, err := p.Read(test.Input, contest.Options{})
		if err != nil {
			return nil, err
		}
		results, err := solveOwn(ctx, doc.Cases)
		if err != nil {
			return nil, err
		}
		output, _ := p.Output(results) // contest size is always proven
		tests = append(tests, &pb.Test{Name: test.Name, Sample: &test.Sample, Purpose: test.Purpose, Input: test.Input, Output: output})
	}
	return tests, nil
}

func (judgeService) GetPackage(ctx context.Context, req *pb.GetPackageRequest) (*pb.GetPackageResponse, error) {
	p, err := catalog.Named(req.GetPuzzle())
	if err != nil {
		return nil, err
	}
	format, err := pack.FormatNamed(req.GetFormat())
	if err != nil {
		return nil, err
	}
	tests, err := answeredTests(ctx, p, req.Seed)
	statements := make([]statement.Posed, len(statement.Languages))
	for i := 0; i < len(statements) && err == nil; i++ {
		statements[i], err = statement.Languages[i].Pose(ctx, p, solveOwn)
	}
	if err != nil {
		return nil, err
	}
	files, err := pack.Files(p, format, statements, tests)
	return &pb.GetPackageResponse{Files: files}, err
}

func (judgeService) ValidateInput(_ context.Context, req *pb.ValidateInputRequest) (*pb.ValidateInputResponse, error) {
	p, err := catalog.Named(req.GetPuzzle())
	if err != nil {
		return nil, err
	}
	return p.Validate(req.GetText()), nil
}

// solveOwn solves the service's own cases. They are of contest size, so none is a search.
func solveOwn(ctx context.Context, cases []*pb.Case) ([]*pb.CaseResult, error) {
	results := make([]*pb.CaseResult, len(cases))
	for i, t := range tasks(cases) {
		err := t.Err
		if err == nil {
			results[i], _, err = t.Solve(ctx, search.Budget{})
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

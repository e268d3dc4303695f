// Package served poses one of the service's puzzles to package stress. Inputs and verdicts
// come over the API, and the program under test never leaves the user's machine.
package served

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/stress"
)

const (
	// extremeEvery is how often a random input is an extreme one.
	extremeEvery = 3
	// mostDisputed is how many draws in a row are passed over before the options are blamed.
	mostDisputed = 200
)

// Problem is a puzzle of the service. It is a stress.Problem and a stress.Anatomy.
type Problem struct {
	Service *client.Client
	Puzzle  *puzzle.Puzzle
	// Inputs describes the random inputs; its seed is that of the first.
	Inputs *pb.GenerateInputRequest
	// Judging is the request to which each input and output is added.
	Judging *pb.CheckOutputRequest
	// Required are the inputs that come first.
	Required []string
}

// Shaped reports whether the user has asked for a style or a shape of input.
func (p *Problem) Shaped() bool {
	return !proto.Equal(p.Inputs, &pb.GenerateInputRequest{Puzzle: p.Puzzle.Name, Seed: p.Inputs.GetSeed()})
}

// RequireTestSet puts the puzzle's test set first. A largest input comes second, so that a
// program with too little room is found out at once.
func (p *Problem) RequireTestSet(ctx context.Context) error {
	reply, err := p.Service.GetTests(ctx, &pb.GetTestsRequest{Puzzle: p.Puzzle.Name})
	if err != nil {
		return err
	}
	largest := 0
	for i, test := range reply.GetTests() {
		if p.Required = append(p.Required, test.GetInput()); len(test.GetInput()) >= len(p.Required[largest]) {
			largest = i
		}
	}
	if largest > 1 {
		input := p.Required[largest]
		p.Required = slices.Insert(slices.Delete(p.Required, largest, largest+1), 1, input)
	}
	return nil
}

// Tests implements stress.Problem.
func (p *Problem) Tests() int { return len(p.Required) }

// Input implements stress.Problem.
func (p *Problem) Input(ctx context.Context, index int) (string, error) {
	if index < len(p.Required) {
		return p.Required[index], nil
	}
	req := p.request(uint64(index - len(p.Required)))
	for range mostDisputed {
		reply, err := p.Service.GenerateInput(ctx, req)
		if err != nil || !p.disputed(p.read(reply.GetText())...) {
			return reply.GetText(), err
		}
		req.Seed += 1<<32 + 1
	}
	return "", errors.New("these options give only cases that the contest may not have, and no program is blamed for those")
}

// request asks for the user's shape, or else for the edge cases and then for random inputs
// with extremes among them.
func (p *Problem) request(index uint64) *pb.GenerateInputRequest {
	req, edges := proto.CloneOf(p.Inputs), uint64(len(p.Puzzle.Generator.Edges))
	switch turn := index - edges; {
	case p.Shaped():
		req.Seed += index
	case index < edges:
		req.Style, req.Seed = contest.EdgeStyle, index
	case !slices.Contains(p.Puzzle.Generator.StyleNames(), contest.ExtremeStyle):
		req.Seed += turn
	case turn%extremeEvery == extremeEvery-1:
		req.Style, req.Seed = contest.ExtremeStyle, req.GetSeed()+turn/extremeEvery
	default:
		req.Seed += turn - turn/extremeEvery
	}
	return req
}

// read returns the cases of an input that the puzzle's own writer made.
func (p *Problem) read(input string) []*pb.Case {
	opts, _ := p.Puzzle.Settings.Options(p.Judging) // each flag has checked its own value
	doc, _ := p.Puzzle.Read(input, opts)
	return doc.Cases
}

func (p *Problem) disputed(cases ...*pb.Case) bool {
	return p.Puzzle.Diagnosis.Disputed != nil && slices.ContainsFunc(cases, p.Puzzle.Diagnosis.Disputed)
}

// Answer implements stress.Problem.
func (p *Problem) Answer(ctx context.Context, input string) (string, bool, error) {
	reply, err := p.Service.SolveBatch(ctx, &pb.SolveBatchRequest{Cases: p.read(input), TimeLimit: p.Judging.GetTimeLimit()})
	for _, result := range reply.GetResults() {
		err = cmp.Or(err, client.CaseError(result))
	}
	if err != nil {
		return "", false, err
	}
	output, proven := p.Puzzle.Output(reply.GetResults())
	return output, proven, nil
}

// Judge implements stress.Problem.
func (p *Problem) Judge(ctx context.Context, input, output string) (stress.Verdict, error) {
	req := proto.CloneOf(p.Judging)
	req.Input, req.Output, req.VerdictOnly = input, strings.ToValidUTF8(output, "\ufffd"), true
	reply, err := p.Service.CheckOutput(ctx, req)
	if err != nil {
		return stress.Verdict{}, err
	}
	verdict := stress.Verdict{
		Outcome: stress.Malformed, Message: reply.GetMessage(),
		Case: int(reply.GetCaseNumber()), Expected: reply.GetExpected(), Given: reply.GetGiven(),
	}
	switch reply.GetVerdict() {
	case pb.Verdict_VERDICT_ACCEPTED:
		verdict.Outcome = stress.Right
	case pb.Verdict_VERDICT_WRONG_ANSWER:
		verdict.Outcome = stress.Wrong
	case pb.Verdict_VERDICT_UNDECIDED:
		verdict.Outcome = stress.Unknown
	}
	for _, n := range reply.GetWrongCases() {
		verdict.WrongCases = append(verdict.WrongCases, int(n))
	}
	return verdict, nil
}

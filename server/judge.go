package server

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/catalog"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/search"
	"github.com/puzzled/puzzled/internal/task"
)

// Past these, a verdict comes without its drawn working, and without a likely cause.
const (
	maxDrawn      = 64 << 10
	maxSuspecting = time.Second
)

const noCause = "this output does not tell the cause; puzzle stress runs the program on many inputs, and looks for the line at fault"

type judgeService struct {
	pb.UnimplementedJudgeServiceServer
	*Server
}

func (s judgeService) ParseText(_ context.Context, req *pb.ParseTextRequest) (*pb.ParseTextResponse, error) {
	text, err := s.read(req, req.GetText(), nil)
	if err != nil {
		return nil, err
	}
	return &pb.ParseTextResponse{Cases: text.Cases, Notes: text.Notes}, nil
}

func (s judgeService) SolveText(ctx context.Context, req *pb.SolveTextRequest) (*pb.SolveTextResponse, error) {
	text, err := s.read(req, req.GetText(), req.GetTimeLimit())
	if err != nil {
		return nil, err
	}
	checked := tasks(text.Cases)
	if leastOutput(checked) > task.MaxReply {
		return nil, task.ErrReplyTooLarge
	}
	results, err := s.solve(ctx, text, checked)
	if err != nil {
		return nil, err
	}
	output, proven := text.puzzle.Output(results)
	reply := &pb.SolveTextResponse{Output: output, Proven: &proven}
	reply.Notes, reply.StopReason = text.remarks(results)
	return reply, nil
}

func (judgeService) GenerateInput(_ context.Context, req *pb.GenerateInputRequest) (*pb.GenerateInputResponse, error) {
	p, err := catalog.Named(req.GetPuzzle())
	if err != nil {
		return nil, err
	}
	plan, err := p.Plan(req)
	if err != nil {
		return nil, err
	}
	return &pb.GenerateInputResponse{Text: plan.Text(), Notes: plan.Notes()}, nil
}

func (s judgeService) CheckOutput(ctx context.Context, req *pb.CheckOutputRequest) (*pb.CheckOutputResponse, error) {
	text, err := s.read(req, req.GetInput(), req.GetTimeLimit())
	if err != nil {
		return nil, input.Rename(err, strings.NewReplacer("text", "input").Replace)
	}
	results, err := s.solve(ctx, text, tasks(text.Cases))
	if err != nil {
		return nil, err
	}
	strict := contest.Strictness{Case: req.GetExact() || req.GetCaseSensitive(), Space: req.GetExact() || req.GetSpaceChangeSensitive()}
	reply := text.puzzle.Check(text.Cases, results, req.GetOutput(), strict)
	reply.Notes, reply.StopReason = text.remarks(results)
	if reply.CaseNumber == nil {
		return reply, nil
	}
	i := reply.GetCaseNumber() - 1
	reply.CaseInput = text.puzzle.Input(text.Cases[i])
	if req.GetVerdictOnly() {
		return reply, nil
	}
	s.explain(ctx, reply, text, text.Cases[i], results[i])
	if reply.GetVerdict() == pb.Verdict_VERDICT_WRONG_ANSWER {
		suggestCause(ctx, reply, text, req.GetOutput())
	}
	if reply.SizeVT() > task.MaxReply {
		reply.Working = nil
		leaveOut(reply, "it would not fit the reply", "working")
	}
	return reply, nil
}

// leaveOut says that a verdict lacks some fields. It stands without them, so the call succeeds.
func leaveOut(reply *pb.CheckOutputResponse, why string, fields ...string) {
	reply.LeftOut = append(reply.LeftOut, fields...)
	reply.Notes = append(reply.Notes, fmt.Sprintf("left out the %s, since %s", strings.ReplaceAll(fields[0], "_", " "), why))
}

// explain adds the working of the case at fault.
func (s judgeService) explain(ctx context.Context, reply *pb.CheckOutputResponse, doc document, c *pb.Case, result *pb.CaseResult) {
	if !doc.puzzle.Service.Searches {
		// A search's witness is its working, but these cases must be asked for theirs.
		again, _ := doc.puzzle.Read(reply.GetCaseInput(), contest.Options{Explain: true})
		explained, err := s.solve(ctx, doc, tasks(again.Cases))
		if err != nil {
			leaveOut(reply, "there was too little time", "working", "working_text")
			return
		}
		result = explained[0]
	}
	if reply.Working = result; c.SizeVT()+result.SizeVT() > maxDrawn {
		leaveOut(reply, "it would be too long", "working_text")
		return
	}
	reply.WorkingText, _ = doc.puzzle.Diagnosis.Working(c, result) // fails only on a result that is not its own
}

// suggestCause names the known mistakes that would print all of an output, if they can be
// tried in a short time.
func suggestCause(ctx context.Context, reply *pb.CheckOutputResponse, doc document, output string) {
	var wrong []int
	for _, n := range reply.GetWrongCases() {
		wrong = append(wrong, int(n))
	}
	left := maxSuspecting
	if deadline, ok := ctx.Deadline(); ok {
		left = min(left, time.Until(deadline)/2)
	}
	ctx, stop := context.WithTimeout(ctx, left)
	defer stop()
	var untried string
	if reply.LikelyCause, untried = doc.puzzle.LikelyCause(ctx, doc.Cases, output, wrong); untried != "" {
		leaveOut(reply, untried, "likely_cause")
	} else if reply.GetLikelyCause() == "" {
		reply.Notes = append(reply.Notes, noCause)
	}
}

// textRequest is a request that holds a contest input.
type textRequest interface {
	proto.Message
	GetPuzzle() string
}

// document is a text that has been read, and the time left to solve it.
type document struct {
	contest.Document
	puzzle *puzzle.Puzzle
	ends   time.Time
}

// remarks returns what a reply must say besides the answers. Only a search has any such thing
// to say, and a text holds one.
func (doc document) remarks(results []*pb.CaseResult) (notes []string, stop pb.StopReason) {
	if len(results) == 0 {
		return doc.Notes, stop
	}
	answer := doc.puzzle.Answer(results[0])
	if answer.Note != "" {
		return append(doc.Notes, answer.Note), answer.Stop
	}
	return doc.Notes, answer.Stop
}

// read reads a text, and starts its clock.
func (s judgeService) read(req textRequest, text string, limit *durationpb.Duration) (document, error) {
	allowed, err := s.runner.Allowed(limit)
	if err != nil {
		return document{}, err
	}
	doc := document{ends: time.Now().Add(allowed)}
	if doc.puzzle, err = catalog.Named(req.GetPuzzle()); err != nil {
		return document{}, err
	}
	// A bad setting is refused even where it is another puzzle's, and would be ignored.
	var opts contest.Options
	for _, p := range catalog.Puzzles {
		own, err := p.Settings.Options(req)
		if err != nil {
			return document{}, err
		}
		if p == doc.puzzle {
			opts = own
		}
	}
	doc.Document, err = doc.puzzle.Read(text, opts)
	return doc, err
}

// solve answers every one of the tasks, or fails.
func (s judgeService) solve(ctx context.Context, doc document, tasks []task.Task[*pb.CaseResult]) ([]*pb.CaseResult, error) {
	results := make(allResults, len(tasks))
	return results, task.Batch(ctx, s.runner, tasks, task.Left(time.Until(doc.ends)), results)
}

// allResults collects results that are not sent as they are, and stops at an error.
type allResults []*pb.CaseResult

func (allResults) Room(int) int { return math.MaxInt }

func (all allResults) Collect(index int, result *pb.CaseResult, err error) error {
	all[index] = result
	return err
}

func (all allResults) Restate(index int, why search.Stop) { restate(all[index], why) }

// leastOutput returns a size that a text's output is sure to reach. Only a text of many
// cases can pass a reply's limit, and such cases have no witness: a reply is its answer.
func leastOutput(tasks []task.Task[*pb.CaseResult]) (size int) {
	for _, t := range tasks {
		if t.LeastReply != nil && len(tasks) > 1 {
			size += t.LeastReply()
		}
	}
	return size
}

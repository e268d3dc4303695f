package server

import (
	"context"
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

// Estimates of the work on a text, and of the memory that it takes.
const (
	readPerByte   = 15 * time.Nanosecond
	copiesOfText  = 3
	bytesPerCase  = 350 // as a case and as a task
	drawnPerItem  = 50 * time.Nanosecond
	copiesOfDrawn = 8

	judgedPerByte   = 20 * time.Nanosecond
	judgedPerCase   = 500 * time.Nanosecond
	bytesPerAnswer  = 200
	workingPerByte  = time.Microsecond
	copiesOfWorking = 128 // a stack of pancakes is drawn again after each flip
	suspectsMemory  = 256 << 10
)

// Past these, a verdict comes without its drawn working, and without a likely cause.
const (
	maxDrawn      = 64 << 10
	maxSuspecting = time.Second
)

type judgeService struct {
	pb.UnimplementedJudgeServiceServer
	*Server
}

func (s judgeService) ParseText(ctx context.Context, req *pb.ParseTextRequest) (*pb.ParseTextResponse, error) {
	text, err := s.read(ctx, req, req.GetText(), 0, nil)
	if err != nil {
		return nil, err
	}
	return &pb.ParseTextResponse{Cases: text.Cases, Notes: text.Notes}, nil
}

func (s judgeService) SolveText(ctx context.Context, req *pb.SolveTextRequest) (*pb.SolveTextResponse, error) {
	text, err := s.read(ctx, req, req.GetText(), 0, req.GetTimeLimit())
	if err != nil {
		return nil, err
	}
	tasks := s.tasks(text.Cases)
	if leastOutput(tasks) > task.MaxReply {
		return nil, task.ErrReplyTooLarge
	}
	results, err := s.solve(ctx, text, tasks)
	if err != nil {
		return nil, err
	}
	output, proven := text.puzzle.Output(results)
	return &pb.SolveTextResponse{Output: output, Proven: &proven, Notes: text.Notes}, nil
}

func (s judgeService) GenerateInput(ctx context.Context, req *pb.GenerateInputRequest) (*pb.GenerateInputResponse, error) {
	p, err := catalog.Named(req.GetPuzzle())
	if err != nil {
		return nil, err
	}
	plan, err := p.Plan(req)
	if err != nil {
		return nil, err
	}
	cost := task.Linear(time.Millisecond, 0)
	return task.Run(ctx, s.runner, task.Direct(cost, nil, func() *pb.GenerateInputResponse {
		return &pb.GenerateInputResponse{Text: plan.Text(), Notes: plan.Notes()}
	}))
}

func (s judgeService) CheckOutput(ctx context.Context, req *pb.CheckOutputRequest) (*pb.CheckOutputResponse, error) {
	text, err := s.read(ctx, req, req.GetInput(), len(req.GetOutput()), req.GetTimeLimit())
	if err != nil {
		return nil, input.Rename(err, strings.NewReplacer("text", "input").Replace)
	}
	results, err := s.solve(ctx, text, s.tasks(text.Cases))
	if err != nil {
		return nil, err
	}
	strict := contest.Strictness{Case: req.GetExact() || req.GetCaseSensitive(), Space: req.GetExact() || req.GetSpaceChangeSensitive()}
	reply, err := task.Run(ctx, s.runner, task.Direct(judging(text, req.GetOutput()), nil, func() *pb.CheckOutputResponse {
		return text.puzzle.Check(text.Cases, results, req.GetOutput(), strict)
	}))
	if err != nil {
		return nil, err
	}
	reply.Notes = text.Notes
	if reply.CaseNumber == nil {
		return reply, nil
	}
	i := reply.GetCaseNumber() - 1
	reply.CaseInput = text.puzzle.Input(text.Cases[i])
	if req.GetVerdictOnly() {
		return reply, nil
	}
	// The verdict stands without what follows, so a busy server does not fail the call.
	reply.Working = results[i]
	if !text.puzzle.Service.Searches {
		// A search's witness is its working, but these cases must be asked for theirs.
		doc, _ := text.puzzle.Read(reply.CaseInput, contest.Options{Explain: true})
		if explained, err := s.solve(ctx, text, s.tasks(doc.Cases)); err == nil {
			reply.Working = explained[0]
		}
	}
	if text.puzzle.Service.Searches || reply.GetWorking() != results[i] {
		reply.WorkingText = s.drawWorking(ctx, text.puzzle, text.Cases[i], reply.GetWorking())
	}
	if reply.GetVerdict() == pb.Verdict_VERDICT_WRONG_ANSWER {
		reply.LikelyCause = s.likelyCause(ctx, text, req.GetOutput(), len(reply.GetWrongCases()))
	}
	if reply.SizeVT() > task.MaxReply {
		reply.Working = nil
	}
	return reply, nil
}

// judging is the cost of going through an output.
func judging(doc document, output string) task.Cost {
	return task.Linear(time.Duration(len(output))*judgedPerByte+time.Duration(len(doc.Cases))*judgedPerCase,
		copiesOfText*len(output)+bytesPerAnswer*len(doc.Cases))
}

// drawWorking returns the working of a case, or nothing if that would be long.
func (s judgeService) drawWorking(ctx context.Context, p *puzzle.Puzzle, c *pb.Case, result *pb.CaseResult) string {
	size := c.SizeVT() + result.SizeVT()
	if size > maxDrawn {
		return ""
	}
	drawn, _ := task.Run(ctx, s.runner, task.Task[string]{
		Cost:  task.Linear(time.Duration(size)*workingPerByte, copiesOfWorking*size),
		Solve: func(ctx context.Context, _ search.Budget) (string, error) { return p.Diagnosis.Working(c, result) },
	})
	return drawn
}

// likelyCause names the known mistakes that would print all of an output, if they can
// be tried in the time that is left.
func (s judgeService) likelyCause(ctx context.Context, doc document, output string, wrongCases int) string {
	work := maxSuspecting
	if work == 0 || work > maxSuspecting {
		return ""
	}
	cause, _ := task.Run(ctx, s.runner, task.Task[string]{
		Cost:      judging(doc, output).Plus(task.Linear(work, suspectsMemory)),
		TimeLimit: durationpb.New(max(0, time.Until(doc.ends))),
		Solve: func(ctx context.Context, _ search.Budget) (string, error) {
			return doc.puzzle.LikelyCause(ctx, doc.Cases, output, wrongCases), nil
		},
	})
	return cause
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

// read reads a text, at a cost that counts the bytes of any output beside it.
func (s judgeService) read(ctx context.Context, req textRequest, text string, beside int, limit *durationpb.Duration) (document, error) {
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
	size := len(text) + beside
	doc.Document, err = task.Run(ctx, s.runner, task.Task[contest.Document]{
		Cost:      reading(doc.puzzle, text, beside),
		TimeLimit: limit,
		Solve:     func(context.Context, search.Budget) (contest.Document, error) { return doc.puzzle.Read(text, opts) },
	})
	if err != nil {
		return document{}, err
	}
	return doc, task.Hold(ctx, size+bytesPerCase*len(doc.Cases))
}

// reading is the cost of reading a text, with so many other bytes beside it.
func reading(p *puzzle.Puzzle, text string, beside int) task.Cost {
	size, cases := len(text)+beside, min(len(text)/2, p.MaxCases) // a case takes two bytes or more
	return task.Linear(time.Duration(size)*readPerByte, 0).Using(copiesOfText*size + bytesPerCase*cases)
}

// solve answers every one of the tasks, or fails.
func (s judgeService) solve(ctx context.Context, doc document, tasks []task.Task[*pb.CaseResult]) ([]*pb.CaseResult, error) {
	results := make(allResults, 0, len(tasks))
	left := durationpb.New(max(0, time.Until(doc.ends)))
	_, err := task.Run(ctx, s.runner, task.Batch(s.runner, tasks, left, &results))
	return results, err
}

// allResults collects results that are not sent as they are, and stops at an error.
type allResults []*pb.CaseResult

func (*allResults) Room() int { return math.MaxInt }

func (all *allResults) Collect(result *pb.CaseResult, err error) error {
	*all = append(*all, result)
	return err
}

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

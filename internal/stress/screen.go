package stress

import (
	"context"
	"iter"
	"strings"
	"time"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

const (
	// screenCases is how many random cases are screened after the edge cases, in at most screenTime
	// unless the user has set a time-out.
	screenCases = 300
	screenTime  = 1500 * time.Millisecond
)

// screened yields the inputs, with a case that looks likely to fail after the first. Starting
// a process is most of a run, so where one process can call a function on many cases, it gets
// through more of them than the whole hunt would. Such a run blames nothing by itself.
func (h *Hunt) screened(ctx context.Context, inputs iter.Seq[[]*pb.Case]) iter.Seq[[]*pb.Case] {
	if !h.Program.Batches || h.shaped() || len(h.tried) > 0 || h.Runs <= len(h.Puzzle.Generator.Edges) {
		return inputs
	}
	return func(yield func([]*pb.Case) bool) {
		done := false
		for cases := range inputs {
			if !yield(cases) {
				return
			}
			if !done {
				if suspect := h.screen(ctx); suspect != nil && !yield(suspect) {
					return
				}
			}
			done = true
		}
	}
}

// screen returns the first of many cases that the function gets wrong or stops at, if any.
func (h *Hunt) screen(ctx context.Context) []*pb.Case {
	ahead := Hunt{Service: h.Service, Puzzle: h.Puzzle, Program: h.Program, Inputs: h.Inputs, Judging: h.Judging}
	if h.Hasty {
		ahead.Program.Timeout = screenTime
	}
	var cases []*pb.Case
	for more := range first(len(h.Puzzle.Generator.Edges)+screenCases, ahead.generated(ctx)) {
		cases = append(cases, more...)
	}
	trial, err := ahead.try(ctx, cases, h.Puzzle.Input(cases...))
	if err != nil {
		return nil // the hunt meets it for itself
	}
	at := len(strings.Fields(trial.Output))
	if trial.Fault != "" && at > 0 && at < len(cases) {
		// The answers before it stopped may hold a wrong one.
		trial.Verdict, _ = ahead.judge(ctx, h.Puzzle.Input(cases[:at]...), trial.Output)
	}
	if n := int(trial.Verdict.GetCaseNumber()); n > 0 {
		at = n - 1
	}
	if at >= len(cases) {
		return nil
	}
	return cases[at : at+1]
}

package stress

import (
	"context"
	"os"

	"github.com/puzzled/puzzled/internal/stress/source"
)

// Build builds a solution within a folder that the caller removes. Where the options name a
// function and the file defines it, that is called, unless the file is a program that answers
// by itself.
func Build(ctx context.Context, problem Problem, file *source.File, o source.Options) (built *source.Built, err error) {
	build := func(function string) (*source.Built, error) {
		own := o
		if own.Dir, err = os.MkdirTemp(o.Dir, ""); err != nil {
			return nil, err
		}
		own.Function = function
		return file.Build(ctx, own)
	}
	asFunction := file.Defines(o.Function) && !o.Base.ReadsFile() && !o.Base.WritesFile() && !o.Base.TakesWords()
	if !asFunction || file.Reads() {
		if built, err = build(""); !asFunction || err == nil && answersAlone(ctx, problem, built) {
			return built, err
		}
	}
	if built, err = build(o.Function); err == nil && file.Reads() {
		built.Notes = append(built.Notes, "its function "+o.Function+" was called, since as a program it does not print just the answer")
	}
	return built, err
}

// answersAlone tells a program that reads a case and prints just its answer from one that
// only has an unused reader, or prints more, and whose function is better called. A sample
// call prints the same whatever the input.
func answersAlone(ctx context.Context, problem Problem, built *source.Built) bool {
	outputs := map[string]bool{}
	for index := 0; index < probes && len(outputs) < 2; index++ {
		input, _ := problem.Input(ctx, index) // the hunt meets any error for itself
		run, _ := built.Program.Run(ctx, input)
		if verdict, _ := problem.Judge(ctx, input, run.Output); verdict.Outcome != Malformed {
			outputs[run.Output] = true
		} else if run.TimedOut {
			break
		}
	}
	return len(outputs) > 1
}

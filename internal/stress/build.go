package stress

import (
	"cmp"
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
	if !asFunction {
		return build("")
	}
	if !file.Reads() {
		return build(o.Function)
	}
	trouble := "does not build"
	if built, err = build(""); err == nil {
		if trouble = troubleAlone(ctx, problem, built); trouble == "" {
			return built, nil
		}
	}
	if built, err = build(o.Function); err == nil {
		built.Notes = append(built.Notes, "only its function "+o.Function+" was tested, since as a program it "+trouble)
	}
	return built, err
}

// troubleAlone is empty for a program that reads a case and prints just its answer. Another
// has only an unused reader, or prints more, and its function is better called. A sample call
// prints the same whatever the input.
func troubleAlone(ctx context.Context, problem Problem, built *source.Built) (trouble string) {
	outputs := map[string]bool{}
	for index := range probes {
		input, _ := problem.Input(ctx, index) // the hunt meets any error for itself
		run, _ := built.Program.Run(ctx, input)
		if verdict, _ := problem.Judge(ctx, input, run.Output); verdict.Outcome != Malformed {
			outputs[run.Output] = true
		}
		if trouble = cmp.Or(run.Fault, "does not print just the answer"); len(outputs) > 1 {
			return ""
		} else if run.TimedOut {
			break
		}
	}
	return trouble
}

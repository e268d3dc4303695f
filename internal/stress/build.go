package stress

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/puzzled/puzzled/internal/stress/source"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// buildTime is the most that one step of a build may take.
const buildTime = 2 * time.Minute

// Build makes the program from a source file, within a folder that the caller removes. Its
// Args so far are passed on to it. It reports whether the puzzle's function is called.
func (p *Program) Build(ctx context.Context, of *puzzle.Puzzle, file *source.File, dir string) (called bool, err error) {
	asFunction := file.Defines(of.Posing.Function) && !p.ReadsFile() && !p.WritesFile() && !p.TakesWords()
	if !asFunction || file.Reads() {
		whole, err := p.built(ctx, file, dir, "")
		if !asFunction || err == nil && whole.answersAlone(ctx, of) {
			*p = whole
			return false, err
		}
	}
	*p, err = p.built(ctx, file, dir, of.Posing.Function)
	return true, err
}

// answersAlone tells a program that reads a case and prints just its answer from one that
// only has an unused reader, or prints more, and whose function is better called.
func (p Program) answersAlone(ctx context.Context, of *puzzle.Puzzle) bool {
	run, err := p.Run(ctx, of.Posing.Example)
	twice, _ := p.Run(ctx, of.Generator.Edges[0]+"\n") // a sample call prints the same for both
	_, formed := of.Given(run.Output, 1)
	return err == nil && formed && twice.Output != run.Output
}

func (p Program) built(ctx context.Context, file *source.File, dir, function string) (Program, error) {
	dir, err := os.MkdirTemp(dir, "")
	if err != nil {
		return p, err
	}
	command, err := file.Build(ctx, source.Build{Dir: dir, Function: function, AsJudge: !p.namesFiles(), Run: tools(dir).run})
	if function != "" {
		p.Args = []string{InputMark, OutputMark}
	}
	p.Args, p.Env, p.Script, p.Warn, p.Built = slices.Concat(command.Args, p.Args), command.Env, command.Script, command.Warn, true
	p.Batches = command.Batches
	return p, err
}

// tools runs compilers, with their own temporary files in a folder that will be removed.
type tools string

// run runs a compiler as it would a solution, so that its children end with it too.
func (dir tools) run(ctx context.Context, env []string, args ...string) (string, error) {
	tool := Program{Args: args, Env: append(env, "TMPDIR="+string(dir)), Timeout: buildTime, MaxOutput: 1 << 20}
	run, err := tool.execute(ctx, folder{args: args}, "")
	switch printed := run.Output + run.Stderr; {
	case err != nil || run.Fault == "":
		return printed, err
	case run.TimedOut:
		return "", errors.New(args[0] + " " + run.Fault)
	default:
		return "", &source.Failure{Printed: strings.TrimRight(printed, "\n") + "\n"}
	}
}

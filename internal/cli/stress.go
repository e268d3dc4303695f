package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/protobuf/proto"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/cli/served"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/puzzle"
	"github.com/puzzled/puzzled/internal/stress"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// A generator and a reference are trusted, and may be slow.
const helperTimeout, helperOutput = 30 * time.Second, 64 << 20

// stressJob is one use of the stress command.
type stressJob struct {
	stress.Limits
	caseFlags
	inputs *pb.GenerateInputRequest
	// base has the files and the limits of every program under test.
	base                             program.Program
	save, only, generator, reference string
	compilerFlags                    string
	asJSON                           bool
	// passedOn holds the flags that a repeat of a run needs too.
	passedOn []string

	// puzzle is nil for a learner's own problem.
	puzzle  *puzzle.Puzzle
	problem stress.Problem
}

func (a *app) stressCommand() *cobra.Command {
	job := &stressJob{inputs: &pb.GenerateInputRequest{}, base: program.Program{MaxOutput: 4 << 20}}
	cmd := &cobra.Command{
		Use:   "stress {NAME | --generator GEN --reference RIGHT} {FILE... | -- PROGRAM} [ARGS...]",
		Short: "Find an input that a program gets wrong, and the line at fault",
		Long: `Run a solution on a puzzle's whole test set, and then on random inputs. If it
fails, show a small failing input with both answers, when it fails, and the line
to look at. Several files, or a folder, get a row each.

For any other problem, give a generator, which prints an input for the seed in
its argument, and a reference solution that is right.

FILE is source in Python, JavaScript, TypeScript, C, C++, Java, Kotlin, C#, Go,
Rust or Ruby, which is built with your own toolchain. For any other language, put
-- and then the command that runs it. A file that only defines darts' solution
has that function called. A solution reads standard input and writes standard
output, unless you name its files. In ARGS, {input} and {output} stand for such
files, and {words} for the words of the input. It runs only on this machine.`,
		Example: `  puzzle stress darts Solution.java
  puzzle stress walls submissions/
  puzzle stress --generator gen.py --reference slow.py fast.cpp
  puzzle stress pancakes b.py --input-file B-large.in --output-file B-large.out
  puzzle stress pinball --duration 30s --save bad.txt -- ./mine`,
		ValidArgsFunction: completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			solutions, several, err := job.prepare(cmd, args)
			if err != nil {
				return err
			}
			return a.stress(cmd.Context(), job, solutions, several)
		},
	}
	set := cmd.Flags()
	set.StringVar(&job.generator, "generator", "", "a `program` that prints an input for the seed in its argument")
	set.StringVar(&job.reference, "reference", "", "a `program` that answers those inputs rightly")
	set.DurationVar(&job.TestTime, "test-time", time.Minute, "the most time for the test set; a program that needs more is undecided")
	set.IntVar(&job.Runs, "runs", 2000, "the most inputs to try after the test set")
	set.DurationVar(&job.Duration, "duration", 4*time.Second, "the most time for those")
	set.DurationVar(&job.ShrinkTime, "shrink-time", 3*time.Second, "the most time to make a failing input smaller")
	set.DurationVar(&job.ExplainTime, "explain-time", 20*time.Second, "the most time to find when it fails, and the line")
	set.DurationVar(&job.base.Timeout, "timeout", 8*time.Second, "the most time that one run may take")
	set.Var(&job.base.MaxOutput, "max-output", "the most that one run may print")
	set.IntVar(&job.Jobs, "jobs", runtime.GOMAXPROCS(0), "runs at once")
	set.StringVar(&job.compilerFlags, "compiler-flags", "", "more `flags` for the compiler or the interpreter of each FILE")
	set.StringArrayVar(&job.base.InputFiles, "input-file", nil, "the `name` of a file that the program reads its input from; may be repeated")
	set.StringVar(&job.base.OutputFile, "output-file", "", "the `name` of a file that the program writes its answers to")
	set.StringVar(&job.save, "save", "", "write the failing input to this `file`")
	set.StringVar(&job.only, "only", "", "try just the input in this `file`")
	set.BoolVar(&job.asJSON, "json", false, "print a line of JSON for each file")
	set.Uint64Var(&job.inputs.Seed, "seed", 1, "the `number` that decides the first random input")
	addShapeFlags(cmd, job.inputs)
	job.add(set)
	job.addExact(set)
	cmd.MarkFlagsRequiredTogether("generator", "reference")
	return cmd
}

// prepare checks the flags, and returns the solutions that the arguments name.
func (job *stressJob) prepare(cmd *cobra.Command, args []string) (solutions []solution, several bool, err error) {
	dash := cmd.ArgsLenAtDash()
	if job.generator == "" && len(args) > 1 && dash != 0 {
		if job.puzzle, err = lookup(args[0]); err != nil {
			return nil, false, err
		}
		job.inputs.Puzzle, args, dash = args[0], args[1:], dash-1
	}
	if len(args) == 0 || job.generator == "" && job.puzzle == nil {
		return nil, false, usageError(cmd, errors.New("expected a puzzle's name, or --generator and --reference; then source files, or -- and a program"))
	}
	if job.Jobs < 1 || job.Runs < 0 || min(job.Duration, job.TestTime, job.base.Timeout) <= 0 || job.base.MaxOutput < 1 {
		return nil, false, errors.New("--jobs, --duration, --test-time, --timeout and --max-output must each be more than 0, and --runs no less")
	}
	job.Strict, job.passedOn = cmd.Flags().Changed("timeout"), slices.Clone(job.typed)
	for _, name := range job.base.InputFiles {
		job.passedOn = append(job.passedOn, "--input-file="+name)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains([]string{"generator", "reference", "compiler-flags", "output-file", "timeout", "max-output", "exact"}, flag.Name) {
			job.passedOn = append(job.passedOn, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	if job.puzzle == nil && (job.typed != nil || !proto.Equal(job.inputs, &pb.GenerateInputRequest{Seed: job.inputs.GetSeed()})) {
		return nil, false, errors.New("only a puzzle's own inputs have a style, a shape or settings; with --generator, the generator decides")
	}
	if solutions, several, err = job.solutions(args, dash); err == nil && several && job.save != "" {
		err = errors.New("--save takes the failure of one file; for several, --json gives each input")
	}
	return solutions, several, err
}

// pose makes the problem, building any helper within a folder.
func (a *app) pose(ctx context.Context, job *stressJob, only, dir string) (err error) {
	if only != "" {
		job.Runs, job.ShrinkTime, job.ExplainTime = 0, 0, 0
	}
	if job.puzzle == nil {
		own := &stress.Own{FirstSeed: job.inputs.GetSeed(), Exact: job.settings.GetExact(), Only: only}
		job.problem = own
		if own.Generator, err = buildHelper(ctx, "generator", job.generator, dir); err == nil {
			own.Reference, err = buildHelper(ctx, "reference", job.reference, dir)
		}
		return err
	}
	problem := &served.Problem{Puzzle: job.puzzle, Inputs: job.inputs, Judging: job.judging(job.puzzle)}
	job.problem = problem
	switch problem.Service, err = a.connect(); {
	case only != "":
		problem.Required = []string{only}
	case err == nil && !problem.Shaped():
		err = problem.RequireTestSet(ctx)
	}
	return err
}

// readOnly returns the one input that the user has picked, if they have.
func (job *stressJob) readOnly() (string, error) {
	if job.only == "" {
		return "", nil
	}
	if job.puzzle != nil {
		cases, err := readInput(job.puzzle, job.only, job.options(job.puzzle))
		return job.puzzle.Input(cases...), err
	}
	data, err := readAll(job.only)
	if err != nil {
		return "", err
	}
	text, err := contest.Decode(data)
	if err == nil && strings.TrimSpace(text) == "" {
		err = errors.New("found no input")
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", displayName(job.only), err)
	}
	return text, nil
}

// stress tests each solution. When it returns, no child and no temporary file is left.
func (a *app) stress(ctx context.Context, job *stressJob, solutions []solution, several bool) error {
	only, err := job.readOnly()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "puzzle-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	testing, stop := signal.NotifyContext(ctx, program.EndingSignals()...)
	defer stop()
	if err := a.pose(testing, job, only, dir); testing.Err() != nil {
		return exitUnproven
	} else if err != nil {
		return err
	}
	if !several && !job.asJSON {
		return a.printReport(ctx, job, job.test(testing, solutions[0], dir))
	}
	var rows []result
	for _, s := range solutions {
		row := job.test(testing, s, dir)
		if rows = append(rows, row); job.asJSON {
			if err := a.printRow(job, row); err != nil {
				return err
			}
		}
		// The rest would meet the same trouble.
		if err = row.sharedTrouble(); err != nil {
			break
		}
	}
	if !job.asJSON {
		err = errors.Join(a.printTable(rows), err)
	}
	if err != nil {
		return err
	}
	return worstStatus(rows)
}

// test builds a solution and hunts.
func (job *stressJob) test(ctx context.Context, s solution, dir string) (r result) {
	r.solution = s
	status := newStatusLine(input.Escape(s.name()) + ": building")
	defer status.clear()
	hunt := stress.Hunt{Problem: job.problem, Limits: job.Limits, Progress: func(stage stress.Stage, done, of int) {
		if of > 0 {
			status.set("%s: %s, %d of %d", input.Escape(s.name()), stage, done, of)
		} else {
			status.set("%s: %s, %s", input.Escape(s.name()), stage, input.Count(done, "run"))
		}
	}}
	if hunt.Dir, r.err = os.MkdirTemp(dir, ""); r.err != nil {
		return r
	}
	defer os.RemoveAll(hunt.Dir)
	if hunt.Program, r.built, r.err = job.build(ctx, s, hunt.Dir); ctx.Err() != nil {
		r.Doubt, r.err = "it was interrupted", nil
	} else if r.err == nil {
		hunt.Source = r.built
		r.Report, r.err = hunt.Run(ctx)
	}
	return r
}

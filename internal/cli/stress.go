package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/input"
	"github.com/puzzled/puzzled/internal/stress"
	"github.com/puzzled/puzzled/internal/stress/source"
)

// sourceGrace is how far past the default time-out a source file may run, as judges allow
// the slower languages several times their limit.
const sourceGrace = 6 * time.Second

// defaultOverrun is how much longer than the default duration a slow program may be hunted.
const defaultOverrun = 3 * time.Second

// stressJob is one use of the stress command.
type stressJob struct {
	stress.Hunt
	caseFlags
	save, only string
	shrinkTime time.Duration
	// given is the program and its arguments as the user typed them, and dashed whether -- came first.
	given  []string
	dashed bool
	// file is the source to build, if there is one, and called whether its function is called.
	file   *source.File
	called bool
	// passedOn holds the flags that a repeat of the run needs too.
	passedOn []string
}

func (a *app) stressCommand() *cobra.Command {
	job := &stressJob{Hunt: stress.Hunt{Inputs: &pb.GenerateInputRequest{}, Program: stress.Program{MaxOutput: 4 << 20}}}
	cmd := &cobra.Command{
		Use:   "stress NAME {FILE | -- PROGRAM} [ARGS...]",
		Short: "Find an input that a program gets wrong, and say why",
		Long: `Run a solution on edge cases, random ones and extreme ones. On a wrong answer, a
crash or a time-out, shrink the input and show it with both answers, the working,
when it fails, the nearest input that passes and any likely cause.

FILE is Python, JavaScript, C, C++, Java or Go source, which is built once with
your own toolchain. A file that only defines darts' solution(dartResult) has that
function called. A solution reads standard input and writes standard output,
unless you name its files. In ARGS, {input} and {output} stand for such files,
and {words} for the words of the input. It runs only on this machine.`,
		Example: `  puzzle stress darts Solution.java
  puzzle stress pancakes b.py --input-file B-large.in --output-file B-large.out
  puzzle stress sheep a.js {input}
  puzzle stress pinball --duration 30s --save bad.txt -- ./mine`,
		ValidArgsFunction: completeName,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); len(args) < 2 || dash == 0 || dash > 1 && !source.Known(args[1]) {
				return usageError(cmd, errors.New("expected a puzzle's name, then a source file, or -- and a program"))
			}
			if min(job.Jobs, job.Runs) < 1 || min(job.Duration, job.Program.Timeout) <= 0 || job.Program.MaxOutput < 1 {
				return errors.New("--jobs, --runs, --duration, --timeout and --max-output must each be more than 0")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := job.prepare(cmd, args); err != nil {
				return err
			}
			if job.Service, err = a.connect(); err != nil {
				return err
			}
			return a.stress(cmd.Context(), job)
		},
	}
	set := cmd.Flags()
	set.IntVar(&job.Runs, "runs", 2000, "the most inputs to try")
	set.DurationVar(&job.Duration, "duration", 4*time.Second, "the most time to look for a failure; a report is due 5s after it")
	set.DurationVar(&job.shrinkTime, "shrink-time", 0, "the most time to shrink one (default a share of the time until the report is due)")
	set.DurationVar(&job.Program.Timeout, "timeout", 2*time.Second, "the most time that one run may take; a FILE gets up to 6s more unless this is given")
	set.Var(&job.Program.MaxOutput, "max-output", "the most that one run may print")
	set.IntVar(&job.Jobs, "jobs", runtime.GOMAXPROCS(0), "runs at once")
	set.StringArrayVar(&job.Program.InputFiles, "input-file", nil, "the `name` of a file that the program reads its input from; may be repeated")
	set.StringVar(&job.Program.OutputFile, "output-file", "", "the `name` of a file that the program writes its answers to")
	set.StringVar(&job.save, "save", "", "write the failing input to this `file`")
	set.StringVar(&job.only, "only", "", "try just the input in this `file`")
	set.Uint64Var(&job.Inputs.Seed, "seed", 1, "the `number` that decides the first random input")
	addShapeFlags(cmd, job.Inputs)
	job.add(set)
	job.addExact(set)
	return cmd
}

// prepare takes the arguments, and reads the files that they name.
func (job *stressJob) prepare(cmd *cobra.Command, args []string) (err error) {
	if job.Puzzle, err = lookup(args[0]); err != nil {
		return err
	}
	job.Inputs.Puzzle, job.Judging, job.given, job.dashed = args[0], job.judging(job.Puzzle), args[1:], cmd.ArgsLenAtDash() == 1
	if cmd.Flags().Changed("shrink-time") {
		job.ShrinkTime = &job.shrinkTime
	}
	if !cmd.Flags().Changed("duration") {
		job.Overrun = defaultOverrun
	}
	job.Hasty = !cmd.Flags().Changed("timeout")
	job.passedOn = slices.Clone(job.typed)
	for _, name := range job.Program.InputFiles {
		job.passedOn = append(job.passedOn, "--input-file="+name)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains([]string{"output-file", "timeout", "max-output", "exact"}, flag.Name) {
			job.passedOn = append(job.passedOn, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	if job.only != "" {
		if job.Only, err = readInput(job.Puzzle, job.only, job.options(job.Puzzle)); err != nil {
			return err
		}
	}
	if job.file, err = job.sourceFile(); err != nil {
		return err
	}
	if err := job.Program.KeepFilesInRun(job.file); err != nil {
		return fmt.Errorf("--input-file or --output-file: %w", err)
	}
	if job.file == nil {
		job.Program.Args = slices.Clone(job.given)
		return job.Program.Locate()
	}
	if job.Program.Args = job.given[1:]; job.Hasty {
		job.Grace = sourceGrace
	}
	return nil
}

// sourceFile reads the file to build, or returns nil for a program that runs as it is.
// An executable script does, unless there is only a function in it to call.
func (job *stressJob) sourceFile() (*source.File, error) {
	name := job.given[0]
	if job.dashed || !source.Known(name) {
		return nil, nil
	}
	file, err := source.Read(name)
	if _, notExecutable := exec.LookPath(name); notExecutable != nil {
		return file, err
	}
	if err == nil && (runtime.GOOS == "windows" || !file.HasInterpreterLine() || file.Defines(job.Puzzle.Posing.Function) && !file.Reads()) {
		return file, nil
	}
	return nil, nil
}

// run builds the program and hunts. When it returns, no child and no temporary file is left.
func (job *stressJob) run(ctx context.Context) (report stress.Report, interrupted bool, err error) {
	ctx, stop := signal.NotifyContext(ctx, stress.EndingSignals()...)
	defer stop()
	status := newStatusLine("starting")
	defer status.clear()
	if job.file != nil {
		dir, err := os.MkdirTemp("", "puzzle-build-")
		if err != nil {
			return report, false, err
		}
		defer os.RemoveAll(dir)
		status.set("building")
		if job.called, err = job.Program.Build(ctx, job.Puzzle, job.file, dir); ctx.Err() != nil {
			return report, true, nil
		} else if err != nil {
			return report, false, errors.New(strings.TrimSpace(err.Error()))
		}
	}
	job.Progress = func(stage stress.Stage, runs int, failure *stress.Trial) {
		switch {
		case failure == nil:
			status.set("%d runs passed", runs)
		case stage == stress.Explaining:
			status.set("found a failure; learning when it comes, from %d runs", runs)
		default:
			status.set("found a failure; shrinking it, now %d bytes", len(failure.Input))
		}
	}
	report, err = job.Run(ctx)
	return report, ctx.Err() != nil, err
}

// longer is a --duration to suggest when time has run out.
func (job *stressJob) longer() time.Duration { return max(time.Minute, 4*job.Duration) }

func (a *app) stress(ctx context.Context, job *stressJob) error {
	timeout := job.Program.Timeout
	report, interrupted, err := job.run(ctx)
	switch {
	case job.file != nil && report.MissingLibrary() != "":
		return fmt.Errorf("%s needs the library %s, which is not installed", job.given[0], report.MissingLibrary())
	case report.Failure != nil:
		if err != nil {
			say("stopped early: %v", err)
		}
		if err := a.printFailure(ctx, job, report); err != nil {
			return err
		}
		return exitWrong
	case err != nil:
		return err
	}
	a.printf("passed %s\n", input.Count(report.Runs-report.Undecided, "run"))
	if report.Undecided > 0 {
		a.printf("%d more could not be judged within --time-limit\n", report.Undecided)
	}
	if job.Grace > 0 && report.Slowest > timeout {
		a.printf("the slowest took %v, which a judge may not allow; --timeout %v makes that a failure\n", report.Slowest.Round(100*time.Millisecond), timeout)
	}
	if report.UsualStatus != 0 {
		a.printf("it ends with exit status %d, which a judge may take for a crash; return 0 from main\n", report.UsualStatus)
	}
	if report.OutOfTime {
		if err := a.out.Flush(); err != nil {
			return err
		}
		say("time ended the hunt after %v, at %d of %d runs; to run longer, add --duration %v", report.Hunted, report.Runs, job.Runs, job.longer())
	}
	if interrupted || report.Undecided == report.Runs {
		return exitUnproven
	}
	return nil
}

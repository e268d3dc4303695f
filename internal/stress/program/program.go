// Package program runs someone's program on one input, within limits, and leaves no
// process and no file behind.
package program

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/puzzled/puzzled/internal/input/bytesize"
)

// Stack is the size of a program's stack. Judges let it grow to the memory limit.
const Stack = 256 << 20

const (
	// keptAside is how much is kept, from each end, of what a program prints beside its answers.
	keptAside = 16 << 10
	// pipeGrace is how long a pipe may stay open after the program's group has
	// ended, which takes a child that has left the group.
	pipeGrace = time.Second
	// mostChosenStatus is the highest exit status that is surely the program's own. Higher
	// ones are how shells and Windows report a signal or an exception.
	mostChosenStatus = 125
)

// Program is someone's solution. It always gets its input on standard input, and answers
// on standard output unless it is said to write a file.
type Program struct {
	Args []string
	// Env is added to the user's environment.
	Env []string
	// InputFiles and OutputFile are the names of files that it opens, if it does. Each of
	// the first holds the whole input.
	InputFiles []string
	OutputFile string
	// Built marks a program made from a source file, which starts in an empty folder.
	Built bool
	// Script is the argument that names that file, if an interpreter reads it.
	Script string
	// Merged takes its standard error as part of its output, as suits a compiler.
	Merged    bool
	Timeout   time.Duration
	MaxOutput bytesize.Size
	// UsualStatus is an exit status beside 0 that is no crash, unless it comes with a complaint.
	UsualStatus int
}

// Run is what a program did with one input.
type Run struct {
	// Output is its answers. Where those are in a file, Printed is its standard output.
	Output, Printed, Stderr string
	// Fault says how the run went wrong, such as "timed out after 2s", if it did.
	Fault    string
	TimedOut bool
	// Took is the time by the clock, and Computed the processor's.
	Took, Computed time.Duration
	Memory         Memory
	// Unwritten reports that there is no output file, and Stray names one that nobody asked for.
	Unwritten bool
	Stray     string
	// Status is its exit status, or -1 if a signal ended it.
	Status int
}

// Memory is the most that a run held at once.
type Memory struct {
	Bytes int64
	// AtMost marks a figure that is only a bound.
	AtMost bool
}

// EndedQuietly reports whether the program chose a status other than 0, with no complaint.
func (r Run) EndedQuietly() bool {
	return r.Stderr == "" && r.Status > 0 && r.Status <= mostChosenStatus
}

// Run starts the program, and ends it and its children. An error means that it
// could not be started or that ctx ended, and is no fault of the run.
func (p Program) Run(ctx context.Context, input string) (Run, error) {
	files, err := p.newFolder(input)
	defer files.remove()
	if err != nil {
		return Run{}, fmt.Errorf("cannot make a folder for the run: %w", err)
	}
	run, err := p.execute(ctx, files, input)
	if at := slices.Index(p.Args, p.Script); at >= 0 && p.Script != "" {
		run.Stderr = strings.ReplaceAll(run.Stderr, files.args[at], p.Script) // which may have run as a copy
	}
	if run.Stray = files.stray(); err != nil || !p.WritesFile() {
		return run, err
	}
	data, written := files.readOutput(int64(p.MaxOutput) + 1)
	run.Printed, run.Output, run.Unwritten = run.Output, string(data), !written
	if len(data) > int(p.MaxOutput) {
		run.Fault, run.TimedOut = fmt.Sprintf("wrote more than %v", &p.MaxOutput), false
	}
	return run, nil
}

func (p Program) execute(ctx context.Context, files folder, input string) (Run, error) {
	// With pipes of its own, Wait does not wait for children that inherit them.
	var readers, writers [3]*os.File
	for i := range readers {
		var err error
		if readers[i], writers[i], err = os.Pipe(); err != nil {
			return Run{}, err
		}
		defer readers[i].Close()
		defer writers[i].Close()
	}
	running, stop := context.WithTimeoutCause(ctx, p.Timeout, fmt.Errorf("timed out after %v", p.Timeout))
	defer stop()
	running, cutOff := context.WithCancelCause(running)
	defer cutOff(nil)
	cmd := exec.CommandContext(running, files.args[0], files.args[1:]...)
	if p.movesIn() {
		cmd.Dir = files.start
	}
	cmd.Env = append(inheritable(cmd.Environ()), p.Env...)
	began := time.Now()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = readers[0], writers[1], writers[2]
	if p.Merged {
		cmd.Stderr = cmd.Stdout
	}
	endGroup, err := startGroup(cmd)
	if err != nil {
		return Run{}, fmt.Errorf("cannot run the program: %w", err)
	}
	readers[0].Close()
	writers[1].Close()
	writers[2].Close()

	// Errors on the pipes are left out: each means that the program has gone.
	var stdout, stderr []byte
	var pipes sync.WaitGroup
	flood := fmt.Errorf("printed more than %v", &p.MaxOutput)
	pipes.Go(func() {
		_, _ = io.WriteString(writers[0], input)
		writers[0].Close()
	})
	pipes.Go(func() {
		if p.WritesFile() {
			stdout = keepEnds(readers[1])
		} else if stdout, _ = io.ReadAll(io.LimitReader(readers[1], int64(p.MaxOutput)+1)); len(stdout) > int(p.MaxOutput) {
			cutOff(flood)
		}
	})
	pipes.Go(func() { stderr = keepEnds(readers[2]) })
	exit := cmd.Wait()
	cause := context.Cause(running)
	took, memory := time.Since(began), endGroup()
	defer time.AfterFunc(pipeGrace, func() {
		writers[0].Close()
		readers[1].Close()
		readers[2].Close()
	}).Stop()
	pipes.Wait()

	if ctx.Err() != nil {
		return Run{}, ctx.Err()
	}
	state := cmd.ProcessState
	if state == nil {
		return Run{}, exit
	}
	run := Run{
		Output: string(stdout), Stderr: string(stderr), Status: state.ExitCode(),
		Took: took, Computed: state.UserTime() + state.SystemTime(), Memory: memory,
	}
	switch {
	case len(stdout) > int(p.MaxOutput) && !p.WritesFile():
		run.Fault = flood.Error()
	case state.Success():
	case cause != nil:
		run.Fault, run.TimedOut = cause.Error(), true
	case !run.EndedQuietly() || run.Status != p.UsualStatus:
		run.Fault = "crashed (" + state.String() + ")"
	}
	return run, nil
}

// keepEnds reads all of a stream, and returns its start and its end. Some languages name the
// place of a crash first, and some last.
func keepEnds(stream io.Reader) (kept []byte) {
	for {
		more, _ := io.ReadAll(io.LimitReader(stream, keptAside))
		if len(more) == 0 {
			return kept
		}
		if kept = append(kept, more...); len(kept) > 2*keptAside {
			kept = slices.Delete(kept, keptAside, len(kept)-keptAside)
		}
	}
}

// inheritable leaves out of an environment the service's settings, which hold its token, and
// what makes a runtime colour its output or stay open after the program.
func inheritable(env []string) []string {
	return slices.DeleteFunc(env, func(setting string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(setting), "=")
		return strings.HasPrefix(name, "PUZZLE_") || strings.HasPrefix(name, "PUZZLED_") ||
			slices.Contains([]string{"FORCE_COLOR", "CLICOLOR_FORCE", "PYTHON_COLORS", "PYTHONINSPECT", "PYTHONWARNINGS", "PYTHONIOENCODING"}, name)
	})
}

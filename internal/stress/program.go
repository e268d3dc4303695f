package stress

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/puzzled/puzzled/internal/input/bytesize"
)

const (
	// keptAside is how much is kept to show of what a program prints beside its answers.
	keptAside = 4 << 10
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
	// Batches marks a function whose harness takes many cases in one run, and loads it anew for each.
	Batches bool
	// Script is the argument that names that file, if an interpreter reads it.
	Script string
	// Warn, if set, asks its compiler for a warning that would explain a crash.
	Warn      func(context.Context) string
	Timeout   time.Duration
	MaxOutput bytesize.Size
	// usualStatus is an exit status beside 0 that is no crash, unless it comes with a complaint.
	usualStatus int
}

// Run is what a program did with one input.
type Run struct {
	// Output is its answers. Where those are in a file, Printed is its standard output.
	Output, Printed, Stderr string
	// Fault says how the run went wrong, such as "timed out after 2s", if it did.
	Fault    string
	TimedOut bool
	Took     time.Duration
	// Unwritten reports that there is no output file, and Stray names one that nobody asked for.
	Unwritten bool
	Stray     string
	// quietStatus is the exit status, if the program chose it and wrote no standard error.
	quietStatus int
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
	running, stop := context.WithTimeoutCause(ctx, p.Timeout, timedOut(p.Timeout))
	defer stop()
	running, cutOff := context.WithCancelCause(running)
	defer cutOff(nil)
	cmd := exec.CommandContext(running, files.args[0], files.args[1:]...)
	if p.movesIn() {
		cmd.Dir = files.start
	}
	cmd.Env = append(cmd.Environ(), p.Env...)
	began := time.Now()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = readers[0], writers[1], writers[2]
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
			stdout = keepStart(readers[1])
		} else if stdout, _ = io.ReadAll(io.LimitReader(readers[1], int64(p.MaxOutput)+1)); len(stdout) > int(p.MaxOutput) {
			cutOff(flood)
		}
	})
	pipes.Go(func() { stderr = keepStart(readers[2]) })
	exit := cmd.Wait()
	cause := context.Cause(running)
	endGroup()
	defer time.AfterFunc(pipeGrace, func() {
		writers[0].Close()
		readers[1].Close()
		readers[2].Close()
	}).Stop()
	pipes.Wait()

	run := Run{Output: string(stdout), Stderr: string(stderr), Took: time.Since(began)}
	switch crash, crashed := errors.AsType[*exec.ExitError](exit); {
	case ctx.Err() != nil:
		return Run{}, ctx.Err()
	case len(stdout) > int(p.MaxOutput) && !p.WritesFile():
		run.Fault = flood.Error()
	case crashed && cause != nil:
		run.Fault, run.TimedOut = cause.Error(), true
	case crashed:
		if status := crash.ExitCode(); len(stderr) == 0 && status > 0 && status <= mostChosenStatus {
			run.quietStatus = status
		}
		if run.quietStatus == 0 || run.quietStatus != p.usualStatus {
			run.Fault = "crashed (" + crash.String() + ")"
		}
	}
	return run, nil
}

func timedOut(after time.Duration) error { return fmt.Errorf("timed out after %v", after) }

// keepStart reads all of a stream, and returns its start.
func keepStart(stream io.Reader) []byte {
	start, _ := io.ReadAll(io.LimitReader(stream, keptAside))
	_, _ = io.Copy(io.Discard, stream)
	return start
}
